"""Short runs of the two long benchmarks."""

from benchmarks import kills, soak


def test_mixed_calls_leak_nothing(core):
    before, after, wrong = soak.soak(core, 40)
    assert not wrong
    assert not soak.leaks(before, after)
    assert (after["processes"], after["scratch folders"]) == (1, 0)


def test_seeded_kills_lose_nothing(tmp_path):
    rounds = list(kills.rounds(tmp_path.resolve(), 3))
    assert {activity for activity, *_ in rounds} == {"chat", "file moves", "indexing"}
    assert [faults for *_, faults in rounds if faults] == []
