"""`skills new` and `skills check`."""

from argparse import Namespace
from dataclasses import asdict

from deskhand.assistant.core import Core
from deskhand.cli.skills.actions import Actions
from deskhand.cli.terminal import Terminal, plain, progress, show


def add_actions(actions: Actions) -> None:
    new = actions.add("new NAME", "make a working skill with its cases", _new)
    new.add_argument("--description", default="", metavar="TEXT", help="what it does, in a sentence")
    new.add_argument("--node", action="store_true", help="in JavaScript, for Node.js")
    summary = "try the manifest, cases and routing of a skill, given by its name or its folder"
    check = actions.add("check SKILL", summary, _check, asks=True)
    check.add_argument("--draft", action="store_true", help="instead, draft use_when, not_when and examples")


def _new(core: Core, args: Namespace) -> int:
    from deskhand.assistant.workshop import scaffold

    folder = scaffold.create(core, args.name, args.description, node=args.node)
    said = f"{args.name} is live. Edit it in {folder}\nThen run: deskhand skills check {args.name}"
    return show(args, {"name": args.name, "folder": folder}, said)


def _check(core: Core, args: Namespace) -> int:
    import yaml

    from deskhand.assistant.workshop import checking, drafting
    from deskhand.registry.loading import read_manifest

    folder, front = checking.folder_of(core, args.skill), Terminal(yes=args.yes).front
    if args.draft:
        lines = drafting.draft(core, read_manifest(folder), front.cancel)
        written = yaml.safe_dump(lines, allow_unicode=True, sort_keys=False, width=200)
        return show(
            args, lines, f"# Model-written: correct these, then copy them into skill.yaml.\n{written}"
        )
    findings = []
    for finding in checking.check(core, folder, front):
        findings.append(finding)
        progress("")
        if not args.json:
            print(plain(f"{finding.level:<6}{finding.about.replace('_', ' '):<12}{finding.text}"), flush=True)
    faults = sum(finding.level == "fault" for finding in findings)
    report = {"ok": not faults, "findings": list(map(asdict, findings))}
    show(args, report, f"Faults: {faults}" if faults else "No faults.")
    return int(faults > 0)
