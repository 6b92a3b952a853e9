"""Has the model follow a SKILL.md: it picks one of the skill's scripts to run, or writes the answer."""

import subprocess
import sys
from pathlib import Path

from deskhand.sdk import Context, Json, SkillError, changes
from deskhand.sdk.guides import INTERPRETERS, scripts_in
from deskhand.sdk.prose.prompts import prompts_beside

from .passages import BUDGET, cut, guide_for

_PROMPTS = prompts_beside(__file__)
_NONE = "none"
_MOST_OUTPUT = 1_000_000


def run(args: Json, ctx: Context) -> Json:
    folder, request = Path(args["folder"]), cut(args["request"], BUDGET)
    guide = guide_for(request, folder)
    scripts = {script.name: script for script in scripts_in(folder)}
    if scripts:
        files = args.get("files", [])
        chosen = _choose(ctx, guide, request, list(scripts), files)
        if chosen["script"] != _NONE:
            return _run_script(ctx, scripts[chosen["script"]], chosen["arguments"], files)
    return _write(ctx, guide, request, args.get("text", ""))


def _write(ctx: Context, guide: str, request: str, text: str) -> Json:
    kept = cut(text, 2 * BUDGET)
    prompt = _PROMPTS["with_text"].format(text=kept, request=request) if kept not in request else request
    answer = ctx.generate(prompt, system=_PROMPTS["follow"].format(guide=guide), max_tokens=400, stream=True)
    if kept != text:
        notice = "\n\n" + _PROMPTS["cut"].format(kept=len(kept), whole=len(text))
        ctx.show(notice)
        answer += notice
    return {"text": answer}


def _choose(ctx: Context, guide: str, request: str, scripts: list[str], files: list[str]) -> Json:
    names = ", ".join(Path(file).name for file in files)
    words = {"type": "array", "items": {"type": "string", "maxLength": 200}, "maxItems": 8}
    chosen: Json = ctx.generate(
        _PROMPTS["with_files"].format(request=request, files=names) if files else request,
        system=_PROMPTS["choose_script"].format(guide=guide),
        schema={
            "type": "object",
            "properties": {"script": {"enum": [*scripts, _NONE]}, "arguments": words},
            "required": ["script", "arguments"],
            "additionalProperties": False,
        },
    )
    return chosen


def _run_script(ctx: Context, script: Path, words: list[str], files: list[str]) -> Json:
    """The model names files and never types their paths. What the script leaves behind is kept."""
    paths = {Path(file).name: file for file in files}
    arguments = [paths.get(Path(word).name, word) for word in words]
    arguments += [file for file in files if file not in arguments]
    program = sys.executable if script.suffix == ".py" else INTERPRETERS[script.suffix]
    try:
        ended = subprocess.run(
            [program, script, *arguments], capture_output=True, text=True, errors="replace", check=False
        )
    except FileNotFoundError as error:
        raise SkillError("no_program", f"{script.name} needs {program}, which is not installed.") from error
    if ended.returncode:
        said = (ended.stderr or ended.stdout).strip()[-600:]
        raise SkillError("script_failed", f"{' '.join([script.name, *words])} failed: {said}")
    left = [changes.creation(ctx, file) for file in sorted(ctx.scratch.glob("[!.]*")) if file.is_file()]
    made = [change["path"] for change in changes.apply(ctx, left)] if left else []
    text = "\n".join([ended.stdout.strip()[:_MOST_OUTPUT], *made]).strip()
    return {"text": text, "command": [script.name, *arguments], "files": [{"path": path} for path in made]}
