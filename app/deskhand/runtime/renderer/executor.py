"""Renders one template."""

from deskhand.sdk import Context, Json
from deskhand.sdk.expressions import render


def run(args: Json, ctx: Context) -> str:
    return render(args["template"], args["values"])
