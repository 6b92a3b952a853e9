"""`deskhand backup`. It opens no database, so that it works when the database does not."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from deskhand.assistant import backup
from deskhand.cli.terminal import show
from deskhand.sdk import SkillError


def add_arguments(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(required=True, metavar="ACTION")
    for name, work, summary in (
        ("save", _save, "write a backup"),
        ("restore", _restore, "go back to a backup"),
    ):
        action = actions.add_parser(name, help=summary)
        action.add_argument("file", type=Path, metavar="FILE")
        action.set_defaults(without_core=work)


def _save(args: Namespace) -> int:
    target = args.file.resolve()
    if target.exists():
        raise SkillError("exists", f"{target} is there already. Choose another name.")
    backup.back_up(target)
    return show(args, {"path": target}, f"Saved {target}")


def _restore(args: Namespace) -> int:
    kept = backup.restore(args.file)
    return show(args, {"kept": kept}, f"Restored. What was here before is in {kept}")
