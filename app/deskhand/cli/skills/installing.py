"""`skills add` and `skills remove`."""

from argparse import Namespace

from deskhand.assistant.core import Core
from deskhand.cli.skills.actions import Actions
from deskhand.cli.terminal import Terminal, progress, show
from deskhand.registry.consent import in_words


def add_actions(actions: Actions) -> None:
    add = actions.add("add SOURCE", "install or update from a folder, a zip or a git URL", _add, asks=True)
    add.add_argument("--trial", action="store_true", help="ask before each call, until it is promoted")
    actions.add("remove NAME", "take one away; its folder is put aside", _remove)


def _add(core: Core, args: Namespace) -> int:
    from deskhand.assistant.workshop import install

    names = install.add(core, args.source, Terminal(yes=args.yes).front, trial=args.trial)
    progress("")
    registry, enabled = core.registry, core.registry.enabled()
    added, lines = [], []
    for name in names:
        version, asked = registry.get(name).manifest.version, registry.asks(name)
        added.append({"name": name, "version": version, "enabled": name in enabled, "permissions": asked})
        off = "" if name in enabled else ", and is switched off"
        lines += [f"{name} {version} is installed{off}.", *(f"  {line}" for line in in_words(asked))]
    return show(args, added, "\n".join(lines))


def _remove(core: Core, args: Namespace) -> int:
    from deskhand.assistant.workshop import install

    kept = install.remove(core, args.name)
    return show(args, {"name": args.name, "kept": kept}, f"{args.name} is removed. Its folder is now {kept}")
