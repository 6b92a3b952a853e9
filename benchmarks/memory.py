"""The memory of all processes, with every model and the largest contexts, and the prompt cache's size."""

import psutil

from benchmarks.common import fresh_core, options, print_table
from deskhand import paths
from deskhand.assistant.assistant import Assistant
from deskhand.events import Frontend

PASSAGE = "The harbour bridge will close for repairs in May, and a free ferry will run. " * 20


def resident_gigabytes():
    """Pages that two processes share count twice, so this errs on the high side."""
    host = psutil.Process()
    return sum(process.memory_info().rss for process in (host, *host.children(recursive=True))) / 1e9


def main():
    asked = options(__doc__).parse_args()
    with fresh_core(asked.model) as core:
        assistant, models = Assistant(core), core.models
        core.filler.prepare(skill.manifest for skill in core.registry.snapshot.skills.values())
        for request in ("hi there", "convert 5 miles to km"):
            assistant.ask(request, [], None, Frontend())
        models.encoder.embed([PASSAGE] * 8)
        models.encoder.rerank("When does the bridge close?", [PASSAGE] * 8)
        models.encoder.extract("When does the bridge close?", PASSAGE)
        for conversation in (False, True):
            turns = [{"role": "user", "content": PASSAGE * 8}]
            models.llm.generate(turns, max_tokens=1, conversation=conversation)
        memory = resident_gigabytes()
    cache = sum(path.stat().st_size for path in (paths.cache() / "prompts").iterdir()) / 1e9
    rows = [["Memory, all processes but the window", memory, 4], ["Prompt cache on disk", cache, 1.5]]
    print_table(["Measure", "GB", "Limit, GB"], rows)


if __name__ == "__main__":
    main()
