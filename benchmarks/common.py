"""What the benchmarks share: options, data, a throwaway home, timing and the printed table."""

import argparse
import json
import os
import random
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from deskhand.assistant.core import Core


def options(description, sample=100):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--data", type=Path, help="the folder of measuring data")
    parser.add_argument("--model", default="smollm2-1.7b")
    parser.add_argument("--sample", type=int, default=sample, help="cases from each slow set")
    return parser


def read_lines(path):
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines if line.strip()]


def sample(cases, count):
    """The same cases on every run; a smaller sample is the start of a larger one."""
    return random.Random(0).sample(cases, len(cases))[:count]


@contextmanager
def fresh_core(model="smollm2-1.7b"):
    """A core with an empty home, offline, on the user's model cache."""
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(DESKHAND_HOME=home, DESKHAND_MODEL=model, DESKHAND_OFFLINE="1")
        with Core() as core:
            yield core


def timed(work, *arguments, **named):
    """The result, and the seconds that it took."""
    start = time.perf_counter()
    return work(*arguments, **named), time.perf_counter() - start


def print_table(header, rows):
    for row in (header, ["---"] * len(header), *rows):
        print(
            "|",
            " | ".join(f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in row),
            "|",
            flush=True,
        )
