"""Asks the host for the result that the case gives."""

from typing import Any

from deskhand.sdk import Context, Json


def run(args: Json, ctx: Context) -> Any:
    return ctx.request("given_result")
