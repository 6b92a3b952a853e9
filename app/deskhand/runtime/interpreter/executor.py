"""Evaluates a workflow's expressions, and asks the host to run each step."""

from typing import Any

from deskhand.sdk import Context, Json, SkillError
from deskhand.sdk.expressions import braced, evaluate


def _evaluated(value: Any, variables: Json, where: str) -> Any:
    try:
        return evaluate(value, variables)
    except MemoryError:
        raise
    except Exception as error:
        raise SkillError("bad_expression", f"An expression in {where} failed: {error}.") from error


def _calls(step: Json, variables: Json) -> list[Json | None]:
    """The arguments of each call that the step makes; None for one that its condition leaves out."""
    where = f"step {step['id']}"
    items = _evaluated(braced(step["for_each"]), variables, where) if step["for_each"] else [None]
    if not isinstance(items, list | None):
        raise SkillError("bad_expression", f"The for_each of {where} is not a list.")
    return [
        _evaluated(step["arguments"], inside, where)
        if not step["when"] or _evaluated(braced(step["when"]), inside, where)
        else None
        for inside in (variables | {"item": item} for item in items or [])
    ]


def run(program: Json, ctx: Context) -> Any:
    variables, last = {"args": program["args"], "context": ctx.context}, None
    for step in program["steps"]:
        results = ctx.request("step", calls=_calls(step, variables))
        variables[step["id"]] = results if step["for_each"] else results[0]
        if variables[step["id"]] is not None:
            last = variables[step["id"]]
    return last if program["output"] is None else _evaluated(program["output"], variables, "the output")
