"""Asking the user before a service acts."""

from collections.abc import Iterable

from deskhand.events import Approval
from deskhand.registry.consent import visible
from deskhand.runtime.scope import Caller
from deskhand.sdk import Denied


def confirm(caller: Caller, english: str, chinese: str, lines: Iterable[str]) -> None:
    front, in_chinese = caller.scope.front, caller.scope.context.get("language") == "zh"
    approved = front.approve(Approval(chinese if in_chinese else english, list(map(visible, lines))))
    front.raise_if_cancelled()
    if not approved:
        raise Denied(
            "not_approved",
            "未获批准，所以没有执行。" if in_chinese else "This was not approved, so it was not done.",
        )
