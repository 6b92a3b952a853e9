from deskhand.runtime.arguments import check_result
from deskhand.sdk import Context, Json


def run(args: Json, ctx: Context) -> None:
    check_result(**args)
