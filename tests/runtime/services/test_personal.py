import pytest

from deskhand.runtime.services import personal
from deskhand.sdk import Denied, SkillError
from tests.support.callers import caller_for


def test_notes_and_reminders_need_their_permissions(core, tmp_path):
    with pytest.raises(Denied):
        personal.serve_notes(core.notes, caller_for(tmp_path, {"reminders": True}), {"do": "list"})
    with pytest.raises(Denied):
        personal.serve_reminders(core.reminders, caller_for(tmp_path, {"notes": True}), {"do": "list"})


@pytest.mark.parametrize("fields", [{}, {"due": "soon"}, {"due": 1e300}, {"due": 5, "repeat": "often"}])
def test_a_reminder_that_could_never_fire_is_refused(core, tmp_path, fields):
    with pytest.raises(SkillError):
        personal.serve_reminders(
            core.reminders, caller_for(tmp_path, {"reminders": True}), {"do": "add"} | fields
        )
    assert core.reminders.waiting() == []


def test_a_skill_remembers_only_a_declared_field_that_the_host_does_not_go_by(core, tmp_path):
    caller = caller_for(tmp_path, {}, declares=["shoe_size", "search_url"])
    personal.remember(core.settings, caller, {"field": "shoe_size", "value": 41})
    for field in ("home_city", "search_url"):
        with pytest.raises(Denied):
            personal.remember(core.settings, caller, {"field": field, "value": "x"})
    assert core.settings.under("context") == {"shoe_size": 41}
