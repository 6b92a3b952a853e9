"""A skill's permissions, in words."""

from deskhand.sdk import Json
from deskhand.ui.kit.language import tr


def permission_lines(asked: Json) -> list[str]:
    wordings = {
        "file_changes": tr("Create files, and propose other changes for you to approve"),
        "generate": tr("Use the model"),
        "network": tr("Use the network directly: where it connects is not checked"),
        "notes": tr("Read and change your notes"),
        "reminders": tr("Read and change your reminders"),
        "documents": tr("Read and search the folders that you added"),
    }
    lines = []
    for name, value in asked.items():
        if name == "hosts":
            lines.append(
                tr("Reach any website") if "*" in value else tr("Reach {hosts}", hosts=", ".join(value))
            )
        elif name == "secrets":
            lines += [
                tr("Have any of your secrets sent to its own hosts")
                if secret == "*"
                else tr("Have the secret {name} sent to {host}", name=secret, host=host)
                for secret, host in value.items()
            ]
        else:
            lines.append(wordings.get(name, f"{name}: {value}"))
    return [f"• {line}" for line in lines]
