"""What a skill asks of the user, whether they have agreed to it, and how it is put to them."""

import re
import shlex
from collections.abc import Callable, Mapping

from deskhand.registry.manifest import LAUNCHERS, Server, Skill
from deskhand.registry.workflows import dependencies
from deskhand.sdk import Json

SECRET = re.compile(r"\$\{(?:env:|input:)?(\w[\w.-]*)\}")
"""In a server's `args`, `env`, `url` or `headers`, this stands for a secret from the keyring."""

Say = Callable[..., str]
"""Puts values into an English sentence, which it may translate first."""


def asks(skill: Skill, skills: Mapping[str, Skill]) -> Json:
    """A workflow asks for all that its steps do: it decides what they are given."""
    if skill.tool:
        return server_asks(skill.tool.server)
    manifest = skill.manifest
    if skill.source == "agent":
        # Instructions alone can only word an answer.
        return {"scripts": True, "file_changes": True} if manifest.permissions.file_changes else {}
    asked = manifest.permissions.asked()
    if manifest.requirements:
        asked["requirements"] = manifest.requirements
    for name in sorted(dependencies(manifest) & skills.keys()):
        asked = union(asked, asks(skills[name], skills))
    return asked


def server_asks(server: Server) -> Json:
    values = [*server.args, *server.env.values(), server.url or "", *server.headers.values()]
    asked = {
        "program": server.command and shlex.join([server.command, *server.args]),
        "download": server.command in LAUNCHERS,
        "server": server.url,
        "read": server.read,
        "write": server.write,
        "network": "direct" if server.network else None,
        "keys": sorted({name for value in values for name in SECRET.findall(value)}),
    }
    return {name: value for name, value in asked.items() if value}


def union(first: Json, second: Json) -> Json:
    both = first | second
    for name in first.keys() & second.keys():
        if isinstance(both[name], list):
            both[name] = list(dict.fromkeys(first[name] + second[name]))
        elif isinstance(both[name], dict):
            both[name] = union(first[name], second[name])
        elif first[name] != second[name]:
            both[name] = f"{first[name]}, {second[name]}"
    return both


def beyond(asked: Json, granted: Json) -> Json:
    """The part of `asked` that `granted` does not cover."""
    more: Json = {}
    for name, value in asked.items():
        had = granted.get(name)
        if isinstance(value, list) and had:
            value = [] if name == "hosts" and "*" in had else [item for item in value if item not in had]
        elif isinstance(value, dict) and had:
            value = beyond(value, had)
        elif value == had:
            continue
        if value:
            more[name] = value
    return more


def in_words(asked: Json, say: Say = str.format) -> list[str]:
    lines = []
    for name, value in asked.items():
        if name == "secrets":
            lines += [
                say(WORDINGS["any_secret" if secret == "*" else "secret"], name=secret, host=host)
                for secret, host in value.items()
            ]
        elif name == "hosts" and "*" in value:
            lines.append(say(WORDINGS["any_host"]))
        else:
            lines.append(
                say(WORDINGS[name], **{name: ", ".join(value) if isinstance(value, list) else value})
            )
    return list(map(visible, lines))


def visible(line: str) -> str:
    """A line break or a direction mark in a manifest or a name could make a question say something else."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in line)


WORDINGS = {
    "hosts": "Reach {hosts}",
    "any_host": "Reach any website",
    "secret": "Have the secret {name} sent to {host}",
    "any_secret": "Have any of your secrets sent to its own hosts",
    "file_changes": "Create files, and propose other changes for you to approve",
    "generate": "Use the model",
    "network": "Use the network directly: where it connects is not checked",
    "notes": "Read and change your notes",
    "reminders": "Read and change your reminders",
    "documents": "Read and search the folders that you added",
    "requirements": "Install the Python packages {requirements}",
    "scripts": "Run its own scripts in the sandbox",
    "program": "Run in the sandbox: {program}",
    "download": "Download that package once, with those that it needs",
    "server": "Send what its tools are given to {server}",
    "read": "Read {read}",
    "write": "Read, change and delete in {write}, with no preview and no undo",
    "keys": "Be given the secrets {keys}",
    "install": "{name} {version} asks to:",
    "update": "{name} {version} asks for more than you allowed before:",
    "install_several": "Install {count} skills?",
    "add_server": "The server {name} asks to:",
    "new_tools": "The server {name} has new tools:",
}
