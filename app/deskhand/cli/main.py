"""Parsing the command line. Only the chosen command's module is imported."""

import argparse
import importlib
import io
import sys
from collections.abc import Sequence

COMMANDS = {
    "ask": ("ask", "answer a request, calling skills as needed"),
    "route": ("route", "show what a request would call, and run nothing"),
    "run": ("run", "run one skill with the given arguments"),
    "skills": ("skills", "list, switch, install and write skills"),
    "models": ("models", "list, download and choose models"),
    "log": ("log", "show the calls made, newest first"),
    "undo": ("undo", "reverse the latest request that changed files"),
    "folders": ("folders", "grant a folder and index it, or take that back"),
    "secrets": ("secrets", "keep secrets in the system's keyring"),
    "config": ("config", "show or change settings"),
    "chats": ("chats", "list, search and export chats"),
    "backup": ("backup", "save everything to a zip file, or restore it"),
    "doctor": ("doctor", "check what works, and what is enforced, on this machine"),
    "eval": ("evaluate", "measure routing on a file of cases"),
}
INTERRUPTED = 130


def build_parser(chosen: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "deskhand",
        description="A private desktop assistant. With no command, opens the window.",
        epilog="With --json, any command prints JSON alone on standard output.",
    )
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")
    commands.add_parser("quick", help="raise the quick-ask box; bind this to a key")
    for name, (module_name, summary) in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary, epilog=parser.epilog)
        if name == chosen:
            module = importlib.import_module(f"deskhand.cli.{module_name}")
            module.add_arguments(command)
            command.set_defaults(handler=getattr(module, "run", None))
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    given = list(sys.argv[1:] if argv is None else argv)
    words = [word for word in given if word != "--json"]
    args = build_parser(words[0] if words else None).parse_args(words)
    args.json = "--json" in given
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    if args.command in (None, "quick"):
        from deskhand.ui.app import main as open_window

        return open_window(quick=args.command == "quick")
    try:
        return _run(args)
    except KeyboardInterrupt:
        return INTERRUPTED


def _run(args: argparse.Namespace) -> int:
    from deskhand.assistant.core import Core
    from deskhand.cli.terminal import fail
    from deskhand.sdk import SkillError

    try:
        if alone := getattr(args, "without_core", None):
            return int(alone(args))
        with Core() as core:
            return int(args.handler(core, args))
    except SkillError as error:
        return fail(args, error)
    except BrokenPipeError:
        return 0
    except OSError as error:
        return fail(
            args, SkillError("os_error", f"{error.strerror or error}: {error.filename or ''}".rstrip(": "))
        )
