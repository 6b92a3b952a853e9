from deskhand.sdk import Context, Json
from deskhand.sdk.language import language_of
from deskhand.sdk.prose.checks import Facts
from deskhand.sdk.prose.prompts import prompts_beside
from deskhand.sdk.prose.recasting import Recasting

_SHORTEST = 4
"""Given a greeting, a heading or a signature alone, the model writes a letter around it."""


def run(args: Json, ctx: Context) -> Json:
    recasting = Recasting(ctx, prompts_beside(__file__), _faults, {"how": args["how"]}, shortest=_SHORTEST)
    return {"text": recasting.apply(args["text"]), "kept": recasting.kept}


def _faults(part: str, draft: str) -> set[str]:
    """What was lost, and what was made up."""
    faults = set() if language_of(part) == language_of(draft) else {"another language"}
    for facts, other in ((Facts(draft), part), (Facts(part), draft)):
        faults |= facts.lacks_numbers(other) | facts.lacks_names(other) | facts.lacks_addresses(other)
    return faults
