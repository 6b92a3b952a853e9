"""A new skill that works as it is, for its author to change."""

import json
import os
import tempfile
from pathlib import Path
from string import Template

from deskhand import paths
from deskhand.assistant.core import Core
from deskhand.assistant.workshop.cases import CASES
from deskhand.registry.folders import user_root
from deskhand.registry.loading import MANIFEST
from deskhand.registry.validation import name_fault
from deskhand.sdk import SkillError


def create(core: Core, name: str, description: str = "", *, node: bool = False) -> Path:
    """Among the user's skills, where it is live at once."""
    if fault := name_fault(name):
        raise SkillError("invalid_argument", f"The {fault.replace(':', '', 1)}.", "name")
    core.registry.reload()
    folder = paths.private_folder(user_root()) / name
    if name in core.registry.snapshot.skills or os.path.lexists(folder):
        raise SkillError("name_taken", f"There is a skill or a folder named {name} already.", "name")
    templates, words = paths.bundled("resources") / "new_skill", name.replace("_", " ")
    described = json.dumps(" ".join(description.split()) or f"{words.capitalize()}.", ensure_ascii=False)
    with tempfile.TemporaryDirectory(prefix=".", dir=folder.parent) as temporary:
        draft = paths.private_folder(Path(temporary, name))
        for file in (MANIFEST, CASES, "index.js" if node else "executor.py"):
            text = Template((templates / file).read_text(encoding="utf-8"))
            filled = text.safe_substitute(name=name, words=words, description=described)
            if node and file == MANIFEST:
                filled += "\ncommand: [node, index.js]\n"
            (draft / file).write_text(filled, encoding="utf-8")
        draft.rename(folder)
    core.registry.reload()
    return folder
