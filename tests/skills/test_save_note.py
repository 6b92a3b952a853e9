from deskhand.events import Frontend


def texts(core):
    return [note.text for note in core.notes.all()]


def test_a_note_is_kept_once_and_as_written(run, core):
    for _ in range(2):
        assert run("save_note", text="wifi password: abc12345", front=Frontend()).status == "ok"
    assert texts(core) == ["wifi password: abc12345"]


def test_a_correction_replaces_the_one_note_meant(run, core):
    for text in ("car parked on level 2", "car insurance ends in May"):
        core.notes.add(text)
    assert run("save_note", text="level 5", replaces="car").error["field"] == "replaces"
    assert (
        run("save_note", text="parked on 5", replaces="parking").data["replaced"] == "car parked on level 2"
    )
    assert texts(core) == ["parked on 5", "car insurance ends in May"]


def test_the_text_is_required(run):
    assert run("save_note").error["field"] == run("save_note", text=" ").error["field"] == "text"


def test_a_note_past_the_limit_is_refused(run, core):
    assert run("save_note", text="x" * 1_000_001).status == "error"
    assert texts(core) == []
