from pathlib import Path

from deskhand.sdk import Context, Json, SkillError
from deskhand.sdk.language import language_of
from deskhand.sdk.prose.prompts import prompts_beside
from deskhand.sdk.prose.sentences import flat, tokens_for

from .evidence import abstains, best_quote, grounded, is_stitched, reply

_PROMPTS = prompts_beside(__file__)
_ANSWER_WORDS = 14


def run(args: Json, ctx: Context) -> Json:
    question = args["question"]
    language = language_of(question) or "en"
    say = _PROMPTS[language]
    paths = [*args.get("paths", []), *([args["folder"]] if args.get("folder") else [])]
    found = ctx.request("documents", op="search", query=question, paths=paths)
    if not found["documents"] and not found["unread"]:
        raise SkillError("no_documents", say["nothing"], "paths")
    silent = {
        "text": say["silent"],
        "answered": False,
        "citations": [],
        "source": "",
        "unread": found["unread"],
    }

    def pointing_to(closest: Json) -> Json:
        return silent | {
            "text": say["closest"].format(text=flat(closest["text"])),
            "source": _source(closest, say),
        }

    def citing(excerpt: Json, quote: str, answer: str) -> Json:
        return silent | {
            "text": reply(answer, flat(quote), question),
            "answered": True,
            "citations": [{"file": excerpt["file"], "page": excerpt["page"], "quote": quote}],
            "source": _source(excerpt, say),
        }

    if exact := found.get("pinpointed"):
        return citing(exact, exact["text"], exact["answer"])
    if not (excerpts := found["excerpts"]):
        return pointing_to(found["closest"]) if found["closest"] else silent

    context = " ".join(flat(excerpt["text"]) for excerpt in sorted(excerpts, key=lambda e: e["order"]))
    prompt = say["prompt"].format(text=context, question=question)
    draft = ctx.generate(prompt, system=say["system"], max_tokens=tokens_for(_ANSWER_WORDS, question))
    answer = grounded(draft, question, context)
    if abstains(draft, context) or not (answer or found["sure"]):
        return pointing_to(excerpts[0])
    excerpt, quote = best_quote(excerpts, question, answer)
    if found.get("doubted") and is_stitched(answer, quote, context):
        return pointing_to(excerpt)
    return citing(excerpt, quote, answer)


def _source(excerpt: Json, say: Json) -> str:
    file = Path(excerpt["file"])
    paged = excerpt["page"] > 1 or file.suffix.lower() in (".pdf", ".pptx")
    return str(say["page"].format(name=file.name, page=excerpt["page"])) if paged else file.name
