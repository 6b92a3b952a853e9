"""Checks either a call's arguments or its result."""

from deskhand.registry.manifest import Manifest
from deskhand.runtime.arguments import check, check_result
from deskhand.sdk import Context, Json


def run(args: Json, ctx: Context) -> Json | None:
    manifest = Manifest(**args["manifest"])
    if "arguments" in args:
        return check(manifest, args["arguments"], args["context"], patient=True)
    check_result(manifest, args["result"])
    return None
