"""The parts of `benchmarks.documents` that need no chat model."""

import csv
import itertools
import logging
import random
import statistics
import tempfile
import time
import unicodedata
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

import numpy as np
import pdfplumber
import psutil

from benchmarks.common import fresh_core, read_lines, timed
from deskhand import paths
from deskhand.documents.passages import WORDS
from deskhand.documents.store import signature
from deskhand.runtime.exchange import data_of
from deskhand.runtime.scope import Scope
from tests.support.callers import caller_for
from tests.support.documents import prose_pdf, text_file

logging.getLogger("pdfminer").setLevel(logging.ERROR)


def call(core, skill, file, **arguments):
    return core.runner.run(skill, arguments, Scope(paths=frozenset({Path(file).resolve()})))


def share(outcomes):
    outcomes = list(outcomes)
    return f"{sum(outcomes) / len(outcomes):.0%} ({sum(outcomes)}/{len(outcomes)})"


def squeezed(text):
    normal = unicodedata.normalize("NFKC", text)
    return "".join(c for c in normal if not c.isspace() and c != "|" and unicodedata.category(c) != "Cf")


def _found(case, pages):
    return [squeezed(p["text"]) in squeezed(pages[(p["page"] or 1) - 1]) for p in case["phrases"]]


def _rested(core):
    """As between two drops of a file: the spare interpreter has started."""
    core.runner.warm()
    time.sleep(0.6)


def _plumbed(path, password):
    with pdfplumber.open(path, password=password) as pdf:
        return [page.extract_text() for page in pdf.pages]


def text(args):
    ours, theirs, pages, seconds = [], [], 0, Counter()
    with fresh_core() as core:
        core.library.status()
        for case in read_lines(args.data / "documents/expected.jsonl"):
            path = (args.data / "documents" / case["file"]).resolve()
            _rested(core)
            read, spent = timed(call, core, "read_document", path, path=str(path), password=case["password"])
            ours += _found(case, [page["text"] for page in data_of(read)["pages"]])
            if case["format"] == "pdf":
                plumbed, slow = timed(_plumbed, path, case["password"])
                theirs += _found(case, plumbed)
                if "scanned" not in case["traits"]:
                    pages += case["pages"]
                    seconds.update(ours=spent, theirs=slow)
    yield "Phrases on the right page", "95%", share(ours), f"{share(theirs)} of the PDF ones"
    speed = f"{pages / seconds['ours']:.0f} ({seconds['theirs'] / seconds['ours']:.1f}x)"
    yield "Text PDFs, pages a second", "20x", speed, f"{pages / seconds['theirs']:.1f}"


def _cells(rows):
    return Counter(filter(None, (squeezed(str(cell)) for row in rows for cell in row if cell is not None)))


def tables(args):
    expected, ours, theirs = 0, 0, 0
    with fresh_core() as core:
        for case in (c for c in read_lines(args.data / "documents/expected.jsonl") if "expected_csv" in c):
            path, page = (args.data / "documents" / case["file"]).resolve(), case["expected_csv_page"]
            with (args.data / "documents" / case["expected_csv"]).open(encoding="utf-8") as file:
                wanted = _cells(csv.reader(file))
            found = data_of(call(core, "extract_tables", path, path=str(path), pages=str(page)))["tables"]
            with pdfplumber.open(path) as pdf:
                plumbed = itertools.chain(*pdf.pages[page - 1].extract_tables())
            expected += wanted.total()
            ours += (wanted & _cells(row for t in found for row in [t["columns"], *t["rows"]])).total()
            theirs += (wanted & _cells(plumbed)).total()
    yield "Table cells found", "no worse", f"{ours}/{expected}", f"{theirs}/{expected}"


def _invented_prose(count, words):
    """Paragraphs whose words are as unevenly common as a language's."""
    chance = random.Random(0)
    vocabulary = ["".join(chance.choices("etaoinshrdlucm", k=chance.randint(3, 9))) for _ in range(50_000)]
    weights = list(itertools.accumulate(1 / rank for rank in range(1, len(vocabulary) + 1)))

    def sentence():
        return " ".join(chance.choices(vocabulary, cum_weights=weights, k=words // 5)).capitalize() + "."

    return [" ".join(sentence() for _ in range(5)) for _ in range(count)]


def large_pdf(args):
    paragraphs = _invented_prose(5000, 100)
    with fresh_core() as core, ThreadPoolExecutor(1) as pool:
        pages = ["\n\n".join(paragraphs[at : at + 5]) for at in range(0, 5000, 5)]
        path = prose_pdf(
            paths.private_folder(paths.home() / "large") / "large.pdf", pages, "Report, page {page}"
        )
        _rested(core)

        def ready():
            read = call(core, "read_document", path, path=path)
            assert core.library.index.add(read.envelope.meta["cache"]["id"])

        parsers, peak = psutil.Process().children(), 0
        work = pool.submit(timed, ready)
        while not work.done():
            for parser in parsers:
                with suppress(psutil.Error):
                    peak = max(peak, parser.memory_info().rss)
            time.sleep(0.02)
    yield (
        "1,000 pages, ready for a question",
        "5 s, 500 MB",
        f"{work.result()[1]:.1f} s, {peak / 1e6:.0f} MB",
        "",
    )


class _Reranking(Exception):
    """Stops the clock."""


def _fill(core, folder, paragraphs):
    """A hundred passages a file. The stored vectors are random, since embedding them takes an hour."""
    index, encoder, chance = core.library.index, core.models.encoder, np.random.default_rng(0)
    documents = []
    for at in range(0, len(paragraphs), 100):
        text = "\n\n".join(paragraphs[at : at + 100])
        path = Path(text_file(folder / f"{at}.txt", text))
        documents.append(index.link(path, signature(path.stat()), path.name))
        index.keep(documents[-1], 1, {1: text})
        index.add(documents[-1])
    width = encoder.embed(["loaded"]).shape[1]
    noise = SimpleNamespace(
        key=encoder.key, embed=lambda texts, cancel: chance.normal(0, width**-0.5, (len(texts), width))
    )
    assert index.embed_some(noise, documents, 2 * len(paragraphs)) == len(paragraphs)
    core.library.add(folder)


def large_library(args):
    """From the skill's request to the reranker: the check for changed files, keywords, and embedding."""
    paragraphs = _invented_prose(100_000, WORDS - 10)
    with fresh_core() as core, tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary).resolve()
        _fill(core, folder / "library", paragraphs)
        caller = caller_for(folder / "scratch", {"documents": True})

        def search(paragraph):
            with patch.object(core.models.encoder, "rerank", side_effect=_Reranking), suppress(_Reranking):
                core.library.serve(caller, {"op": "search", "query": " ".join(paragraph.split()[:10])})

        first, *rest = (timed(search, paragraph)[1] * 1000 for paragraph in paragraphs[::2000])
    figures = f"median {statistics.median(rest):.0f} ms, slowest {max(rest):.0f} ms, first {first:.0f} ms"
    yield "100,000 passages in 1,000 files, search before reranking", "150 ms", figures, ""
