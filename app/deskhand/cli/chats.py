"""`deskhand chats`."""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict

from deskhand.assistant import export
from deskhand.assistant.core import Core
from deskhand.cli.terminal import show, table


def add_arguments(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", required=True, metavar="ACTION")
    actions.add_parser("list", help="every chat")
    actions.add_parser("search", help="messages that hold these words").add_argument("words", metavar="WORDS")
    actions.add_parser("export", help="print one as Markdown, or JSON").add_argument(
        "chat", type=int, metavar="ID"
    )


def run(core: Core, args: Namespace) -> int:
    if args.action == "export":
        return show(args, export.exported(core, args.chat), export.chat_markdown(core, args.chat))
    if args.action == "search":
        found = core.chats.search(args.words)
        rows = ((message.chat, " ".join(message.text[:100].split())) for message in found)
        return show(args, [asdict(message) for message in found], table(rows) or "Nothing found.")
    chats = core.chats.all()
    return show(
        args,
        [asdict(chat) for chat in chats],
        table((chat.id, chat.title) for chat in chats) or "No chats yet.",
    )
