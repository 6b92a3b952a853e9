"""The first token of plain chat, at turns 1 and 20: a whole request against the warm, bare model."""

import threading
import time
from statistics import median

from benchmarks.common import fresh_core, options, print_table
from benchmarks.stock import bare_model
from deskhand.assistant.assistant import Assistant
from deskhand.assistant.conversation import prompt
from deskhand.calls import new_id
from deskhand.events import Frontend, Message, TextWritten

QUESTIONS = (
    "hi there",
    "why is the sky blue?",
    "tell me a short joke",
    "what is a good name for a grey cat?",
    "how are you today?",
    "explain what inflation is",
    "who wrote Pride and Prejudice?",
)


def history(turns):
    earlier = []
    for turn in range(1, turns):
        earlier.append({"role": "user", "content": f"Give me idea {turn} for a rainy day."})
        earlier.append({"role": "assistant", "content": f"Idea {turn}: bake some bread."})
    return earlier


def ours(assistant, chat, question):
    """Seconds to the first text; the rest of the answer is not waited for."""
    first, stop = [], threading.Event()

    def emit(event):
        if isinstance(event, TextWritten) and event.text.strip():
            first.append(time.perf_counter())
            stop.set()

    start = time.perf_counter()
    assistant.ask(question, [], chat, Frontend(emit=emit, cancel=stop))
    return (first[0] if first else time.perf_counter()) - start


def chat_with(core, assistant, earlier):
    """A chat that has had these turns in one sitting, with the model's state as the last of them left it."""
    chat = core.chats.create()
    if earlier:
        ours(assistant, chat, "good morning")
    for turn in earlier:
        core.chats.add(Message(chat, turn["role"], turn["content"], new_id(), prose=True))
    turns = [{"role": message.role, "content": message.text.strip()} for message in core.chats.messages(chat)]
    core.models.llm.generate([prompt("conversation"), *turns], max_tokens=0, conversation=True)
    return chat


def bare(model, earlier, question):
    turns = [prompt("conversation"), *earlier]
    model.create_chat_completion([*turns, {"role": "user", "content": ""}], max_tokens=1)
    start = time.perf_counter()
    next(model.create_chat_completion([*turns, {"role": "user", "content": question}], stream=True))
    return time.perf_counter() - start


def main():
    asked = options(__doc__, sample=len(QUESTIONS)).parse_args()
    rows = []
    with fresh_core(asked.model) as core:
        assistant, model = Assistant(core), bare_model(core.models.path(asked.model))
        core.selector.warm()
        ours(assistant, None, "good morning")
        for turn in (1, 20):
            earlier = history(turn)
            pairs = [
                (
                    ours(assistant, chat_with(core, assistant, earlier), question),
                    bare(model, earlier, question),
                )
                for question in QUESTIONS[: asked.sample]
            ]
            added = [own - baseline for own, baseline in pairs]
            rows.append([turn, *map(median, zip(*pairs, strict=True)), median(added), max(added)])
    print_table(
        ["Turn", "Deskhand, median s", "bare model, median s", "added, median s", "added, worst s"], rows
    )


if __name__ == "__main__":
    main()
