"""`deskhand models`."""

import sys
from argparse import ArgumentParser, Namespace
from dataclasses import dataclass
from pathlib import Path

from deskhand.assistant.core import Core
from deskhand.cli.terminal import progress, show, table


def add_arguments(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", required=True, metavar="ACTION")
    actions.add_parser("list", help="the catalogue, and what is present")
    get = actions.add_parser("get", help="make a chat model ready, with the search models")
    get.add_argument("model", nargs="?", metavar="ID", help="by default, the best for this machine")
    for name, summary in (
        ("path", "print a model's GGUF"),
        ("use", "choose a model, or a GGUF of your own"),
        ("remove", "delete a downloaded model"),
    ):
        actions.add_parser(name, help=summary).add_argument("model", metavar="ID")


@dataclass
class _Reporter:
    """A line for each stage, which a log keeps too, and the share done on a terminal."""

    note: str = ""

    def __call__(self, note: str, done: float, total: float | None) -> None:
        if note != self.note:
            self.note = note
            progress("")
            print(note, file=sys.stderr)
        progress(" ", done, total)


def _list(core: Core, args: Namespace) -> int:
    selected = core.models.selected
    listed = [
        {name: getattr(entry, name) for name in ("id", "title", "size", "present", "fits")}
        | {"selected": entry.id == selected}
        for entry in core.models.catalogue()
    ]
    rows = (
        (
            entry["id"],
            f"{entry['size'] / 1e9:.1f} GB",
            "in use" if entry["selected"] and entry["present"] else "present" if entry["present"] else "",
            "" if entry["fits"] else "too large for this machine",
        )
        for entry in listed
    )
    return show(args, listed, table(rows))


def _get(core: Core, model: str | None) -> Path:
    report = _Reporter()
    path = core.models.get(model, report)
    # Done now, these one-off jobs do not hold up the first request.
    report("Indexing the skills", 0, None)
    core.models.encoder.embed([])
    core.selector.warm()
    progress("")
    return path


def run(core: Core, args: Namespace) -> int:
    models = core.models
    if args.action in ("get", "path"):
        path = _get(core, args.model) if args.action == "get" else models.path(args.model)
        return show(args, str(path), str(path))
    if args.action == "use":
        models.select(args.model)
    elif args.action == "remove":
        models.remove(args.model)
    return _list(core, args)
