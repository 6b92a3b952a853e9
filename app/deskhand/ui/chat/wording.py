"""The host's own words in a reply, as the window shows them: translated, and with skills by their titles."""

import re
from collections.abc import Sequence

from deskhand.calls import Call
from deskhand.events import Message
from deskhand.ui.kit.language import title_of
from deskhand.ui.kit.messages import translated

_BULLET = "- "
_PLAN = re.compile(r"\S+ ?`(\w+)`(?: → `\w+`)+$", re.MULTILINE)


def worded(message: Message, calls: Sequence[Call]) -> str:
    """What the model or a document says is left alone, even where it reads like one of our sentences."""
    text = message.text
    if calls and (plan := _PLAN.match(text)) and plan[1] == calls[0].skill:
        text = re.sub(r"`(\w+)`", lambda name: title_of(name[1]), plan[0]) + text[plan.end() :]
    for call in calls:
        if call.envelope and (error := call.envelope.error):
            text = text.replace(error["message"], translated(error["message"]))
            text = text.replace(f"`{call.skill}` ", f"{title_of(call.skill)} ")
    if message.prose or calls:
        return text
    return "\n".join(
        _BULLET + translated(line.removeprefix(_BULLET)) if line.startswith(_BULLET) else translated(line)
        for line in text.split("\n")
    )
