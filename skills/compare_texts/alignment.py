"""Where two sequences of words differ. difflib alone takes quadratic time on a long text."""

from bisect import bisect_left
from collections import Counter
from difflib import SequenceMatcher
from itertools import pairwise

Change = tuple[int, int, int, int]
"""Start and end in the old sequence, and in the new one."""

_RUN = 4
_AFFORDABLE = 4_000_000


def differences(old: list[str], new: list[str]) -> list[Change]:
    changes: list[Change] = []
    pending = [(0, len(old), 0, len(new))]
    while pending:
        a, b, c, d = pending.pop()
        while a < b and c < d and old[a] == new[c]:
            a, c = a + 1, c + 1
        while a < b and c < d and old[b - 1] == new[d - 1]:
            b, d = b - 1, d - 1
        if a == b and c == d:
            continue
        size = (b - a) * (d - c)
        if size > 10_000 and (anchors := _anchors(old[a:b], new[c:d])):
            edges = [(-1, -1), *anchors, (b - a, d - c)]
            gaps = pairwise(edges)
            pending += [
                (a + i + 1, a + k, c + j + 1, c + m) for (i, j), (k, m) in gaps if k - i > 1 or m - j > 1
            ]
        elif size <= _AFFORDABLE:
            steps = SequenceMatcher(None, old[a:b], new[c:d], autojunk=size > 250_000).get_opcodes()
            changes += [(a + i, a + k, c + j, c + m) for tag, i, k, j, m in steps if tag != "equal"]
        else:
            changes.append((a, b, c, d))
    return sorted(changes)


def _runs(words: list[str]) -> dict[tuple[str, ...], int]:
    """The position of each run of a few words that occurs only once."""
    runs = list(zip(*(words[shift:] for shift in range(_RUN)), strict=False))
    counts = Counter(runs)
    return {run: at for at, run in enumerate(runs) if counts[run] == 1}


def _anchors(old: list[str], new: list[str]) -> list[tuple[int, int]]:
    """The longest chain of such runs that both have in the same order, as in a patience diff."""
    in_new = _runs(new)
    pairs = [(at, in_new[run]) for run, at in _runs(old).items() if run in in_new]
    tops: list[int] = []
    lengths = []
    for _, position in pairs:
        length = bisect_left(tops, position)
        tops[length : length + 1] = [position]
        lengths.append(length)
    chain: list[tuple[int, int]] = []
    for pair, length in zip(reversed(pairs), reversed(lengths), strict=True):
        if length == len(tops) - 1 - len(chain):
            chain.append(pair)
    return chain[::-1]
