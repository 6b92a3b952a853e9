"""The measuring data for routing, each case with the list of skills that would be right."""

import json
import re
from hashlib import sha256

import yaml

from benchmarks.common import read_lines
from deskhand import paths

# Model-labelled, by name and description: ToolE tools that overlap neither a built-in skill nor each other.
NEWCOMERS = (
    *("ABCmouse", "AbleStyle", "ArtCollection", "AusSurfReport", "CharityTool", "Chess", "CribbageScorer"),
    *("DietTool", "Dr_Thoths_Tarot", "GifApi", "HouseRentingTool", "IndoorPlants", "JobTool", "LawTool"),
    *("Planfit", "Sudoku", "diceroller", "korea_subway", "sakenowa", "uberchord"),
)


def held_out(case):
    """Half of each set, by its id. Constants are chosen on the other half."""
    return bool(sha256(case["id"].encode()).digest()[0] % 2)


class Cases:
    def __init__(self, folder):
        self._folder = folder
        self.builtin = self._read("builtin")
        self.tools = self._read("toole_tools")

    def _read(self, name):
        return read_lines(self._folder / f"{name}.jsonl")

    def by_intent(self, name):
        skills = json.loads((self._folder / "intent_skills.json").read_bytes())
        return [c | {"expected": skills[c["intent"]]} for c in self._read(name) if c["intent"] in skills]

    def no_skill(self):
        return [case | {"expected": []} for case in self._read("clinc_no_skill")]

    def bfcl(self, name):
        cases = self._read(f"bfcl_{name}")
        return [c | {"expected": [c["expected"]["skill"]] if c["expected"] else []} for c in cases]

    def toole(self):
        return self._read("toole_queries")

    def for_newcomers(self):
        return [
            c | {"expected": [skill_name(c["expected"])]} for c in self.toole() if c["expected"] in NEWCOMERS
        ]


def skill_name(tool):
    return re.sub(r"[^a-z0-9]+", "_", re.sub(r"(?<=[a-z])(?=[A-Z])", "_", tool).lower())


def install(tools):
    """As skills of the user's own, with a description alone."""
    for tool in tools:
        folder = paths.home() / "skills" / skill_name(tool["name"])
        folder.mkdir(parents=True)
        manifest = {"name": folder.name, "version": "1.0.0", "description": tool["description"]}
        (folder / "skill.yaml").write_text(yaml.safe_dump(manifest | {"parameters": {}}), encoding="utf-8")
        (folder / "executor.py").write_text("def run(args, ctx):\n    return {}\n", encoding="utf-8")
