"""Which skills run, and which version of each."""

import sys
import time
from argparse import Namespace
from dataclasses import asdict
from functools import partial

from deskhand.assistant.core import Core
from deskhand.cli.skills.actions import Actions
from deskhand.cli.terminal import plain, show, table
from deskhand.registry.consent import in_words
from deskhand.sdk import Json


def add_actions(actions: Actions) -> None:
    actions.add("list", "every skill and its switch", _list)
    actions.add("enable NAME", "switch on, and consent to its permissions", partial(_switch, True))
    actions.add("disable NAME", "switch off", partial(_switch, False))
    actions.add("trial NAME", "ask before each of its calls", partial(_set_trial, True))
    actions.add("promote NAME", "end its trial", partial(_set_trial, False))
    actions.add("versions NAME", "the versions that are kept", _versions)
    rollback = actions.add("rollback NAME", "use an earlier version, until the next edit", _roll_back)
    rollback.add_argument("version", nargs="?", metavar="VERSION", help="by default the one before")


def _list(core: Core, args: Namespace) -> int:
    registry, snapshot, enabled = core.registry, core.registry.snapshot, core.registry.enabled()
    listed: list[Json] = [
        skill.manifest.model_dump(include={"name", "description", "parameters", "version"})
        | {"enabled": name in enabled, "source": skill.source}
        for name, skill in sorted(snapshot.skills.items())
    ]

    def state(name: str) -> str:
        if name in enabled:
            return "on trial" if registry.on_trial(name) else "on"
        waits = name in snapshot.asks and registry.unconsented(snapshot.skills[name], snapshot.skills)
        return "needs consent" if waits else "off"

    for folder, problem in snapshot.problems.items():
        print(plain(f"Not loaded: {folder}: {problem}"), file=sys.stderr)
    rows = ((s["name"], state(s["name"]), " ".join(s["description"].split())[:100]) for s in listed)
    return show(args, listed, "" if args.json else table(rows))


def _switch(on: bool, core: Core, args: Namespace) -> int:
    core.registry.switch(args.name, on)
    allowed = in_words(core.registry.asks(args.name)) if on else []
    said = f"{args.name} is {'on' if on else 'off'}.{' It may:' if allowed else ''}"
    return show(args, {"name": args.name, "enabled": on}, "\n  ".join([said, *allowed]))


def _set_trial(on: bool, core: Core, args: Namespace) -> int:
    core.registry.set_trial(core.registry.get(args.name).name, on)
    said = "asks before each call" if on else "runs without asking"
    return show(args, {"name": args.name, "on_trial": on}, f"{args.name} {said}.")


def _versions(core: Core, args: Namespace) -> int:
    versions = core.registry.versions(args.name)
    rows = (
        (v.version, v.id, time.strftime("%Y-%m-%d %H:%M", time.localtime(v.added)), "in use" * v.live)
        for v in versions
    )
    return show(args, list(map(asdict, versions)), table(rows) or "Only your own skills have versions.")


def _roll_back(core: Core, args: Namespace) -> int:
    version = core.registry.roll_back(args.name, args.version)
    said = f"{args.name} is at version {version.version} ({version.id}). Its folder was not changed."
    if args.name not in core.registry.enabled():
        said += f" It is off: see deskhand skills enable {args.name}"
    return show(args, {"name": args.name, "version": version.version, "id": version.id}, said)
