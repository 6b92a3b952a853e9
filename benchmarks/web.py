"""fetch_webpage on saved pages, served from this machine, against taking all of each page's text."""

import gzip
import re
import statistics
from collections import Counter

from benchmarks.common import fresh_core, options, print_table, read_lines, sample, timed
from deskhand.runtime.scope import Scope
from deskhand.sdk.reading.markup import parse_html, text_of
from tests.support.web import Reply, serving


def shingles(text):
    words = re.findall(r"\w+", text)
    return Counter(tuple(words[start : start + 4]) for start in range(max(len(words) - 3, 1)))


def article_f1(cases, texts):
    """The article-extraction benchmark's measure: precision and recall of 4-word runs, averaged by page."""
    pairs = [
        (shingles(case["article_body"]), shingles(text)) for case, text in zip(cases, texts, strict=True)
    ]
    precision = statistics.mean((true & found).total() / found.total() for true, found in pairs)
    recall = statistics.mean((true & found).total() / true.total() for true, found in pairs)
    return statistics.harmonic_mean([precision, recall])


def snippet_f1(cases, texts):
    pairs = [(case, " ".join(text.split())) for case, text in zip(cases, texts, strict=True)]
    right, wrong = (
        sum(" ".join(snippet.split()) in text for case, text in pairs for snippet in case[kind])
        for kind in ("with", "without")
    )
    return 2 * right / (right + wrong + sum(len(case["with"]) for case in cases))


def fetch(core, page):
    with serving({"/": Reply(page, headers={"Content-Type": "text/html"})}) as server:
        scope = Scope(urls=frozenset({server.url}))
        call, seconds = timed(core.runner.run, "fetch_webpage", {"url": server.url}, scope)
    return call.data.get("text", ""), seconds


def main():
    given = options(__doc__).parse_args()
    folder, rows = given.data / "web", []
    with fresh_core() as core:
        for name, measure in (("articles", article_f1), ("snippets", snippet_f1)):
            cases = sample(read_lines(folder / f"{name}.jsonl"), given.sample)
            saved = [(folder / case["file"]).read_bytes() for case in cases]
            pages = [gzip.decompress(data) if data[:2] == b"\x1f\x8b" else data for data in saved]
            texts, seconds = zip(*(fetch(core, page) for page in pages), strict=True)
            ours, baseline = (
                measure(cases, texts),
                measure(cases, [text_of(parse_html(page)) for page in pages]),
            )
            rows.append([name, len(cases), ours, baseline, ours / baseline, statistics.median(seconds)])
    print_table(["Set", "Pages", "F1", "F1 of all the text", "Ratio", "Median seconds"], rows)


if __name__ == "__main__":
    main()
