"""A chat as Markdown or JSON, with secrets masked."""

import json
from dataclasses import asdict
from pathlib import Path

from deskhand.assistant.core import Core
from deskhand.sdk import Json


def exported(core: Core, chat: int) -> Json:
    messages = []
    for message in core.chats.messages(chat):
        calls = core.log.of_request(message.request) if message.role == "assistant" else []
        fields = {
            name: getattr(message, name) for name in ("role", "text", "attachments", "citations", "created")
        }
        messages.append(fields | {"calls": [asdict(call) for call in calls]})
    masked: Json = core.secrets.mask({"title": core.chats.get(chat).title, "messages": messages})
    return masked


def chat_json(core: Core, chat: int) -> str:
    return json.dumps(exported(core, chat), ensure_ascii=False, indent=2)


def chat_markdown(core: Core, chat: int) -> str:
    whole = exported(core, chat)
    parts = [f"# {whole['title']}"]
    for message in whole["messages"]:
        parts += ["## You" if message["role"] == "user" else "## Deskhand", message["text"]]
        parts += [f"Attached: `{Path(path).name}`" for path in message["attachments"]]
        parts += [f"> {c['quote']}\n>\n> {c['file']}, page {c['page']}" for c in message["citations"]]
        parts += [
            f"Called `{c['skill']}`: {c['envelope']['status']}" for c in message["calls"] if c["envelope"]
        ]
    return "\n\n".join(filter(None, parts)) + "\n"
