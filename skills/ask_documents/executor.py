from pathlib import Path

from deskhand.sdk import Context, Json, SkillError
from deskhand.sdk.language import language_of
from deskhand.sdk.prose.prompts import prompts_beside
from deskhand.sdk.prose.sentences import flat, tokens_for

from .evidence import best_quote, grounded, worth_reading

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
    if not (passages := worth_reading(found["passages"])):
        return {
            "text": say["silent"],
            "answered": False,
            "citations": [],
            "source": "",
            "unread": found["unread"],
        }

    context = "\n".join(flat(passage["text"]) for passage in passages)
    prompt = say["prompt"].format(text=context, question=question)
    draft = ctx.generate(prompt, system=say["system"], max_tokens=tokens_for(_ANSWER_WORDS, language))
    answer = grounded(draft, question, context)
    passage, quote = best_quote(passages, question, answer)
    name = Path(passage["file"]).name
    return {
        "text": f"{answer}\n\n“{flat(quote)}”".strip(),
        "answered": True,
        "citations": [{"file": passage["file"], "page": passage["page"], "quote": quote}],
        "source": say["page"].format(name=name, page=passage["page"]) if Path(name).suffix else name,
        "unread": found["unread"],
    }
