from pathlib import Path

from deskhand.sdk import Context, Json, SkillError
from deskhand.sdk.language import language_of
from deskhand.sdk.prose.prompts import prompts_beside
from deskhand.sdk.prose.sentences import flat, tokens_for

from .evidence import best_quote, grounded, reply

_PROMPTS = prompts_beside(__file__)
_ANSWER_WORDS = 22


def run(args: Json, ctx: Context) -> Json:
    question = args["question"]
    language = language_of(question) or "en"
    say = _PROMPTS[language]
    paths = [*args.get("paths", []), *([args["folder"]] if args.get("folder") else [])]
    found = ctx.request("documents", op="search", query=question, paths=paths)
    if not found["documents"] and not found["unread"]:
        raise SkillError("no_documents", say["nothing"], "paths")
    result = {
        "text": say["silent"],
        "answered": False,
        "citations": [],
        "source": "",
        "unread": found["unread"],
    }
    if closest := found["closest"]:
        return result | {
            "text": say["closest"].format(text=flat(closest["text"])),
            "source": _source(closest, say),
        }
    if not (excerpts := found["excerpts"]):
        return result

    context = " ".join(flat(excerpt["text"]) for excerpt in sorted(excerpts, key=lambda e: e["order"]))
    prompt = say["prompt"].format(text=context, question=question)
    draft = ctx.generate(prompt, system=say["system"], max_tokens=tokens_for(_ANSWER_WORDS, language))
    answer = grounded(draft, question, context)
    excerpt, quote = best_quote(excerpts, question, answer)
    return result | {
        "text": reply(answer, flat(quote), question),
        "answered": True,
        "citations": [{"file": excerpt["file"], "page": excerpt["page"], "quote": quote}],
        "source": _source(excerpt, say),
    }


def _source(excerpt: Json, say: Json) -> str:
    file = Path(excerpt["file"])
    paged = excerpt["page"] > 1 or file.suffix.lower() in (".pdf", ".pptx")
    return str(say["page"].format(name=file.name, page=excerpt["page"])) if paged else file.name
