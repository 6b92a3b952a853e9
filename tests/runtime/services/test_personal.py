from dataclasses import replace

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


def test_only_the_home_city_is_remembered_and_only_by_a_built_in_skill(core, tmp_path):
    stranger = caller_for(tmp_path, {}, declares=["home_city", "folders"])
    ours = replace(stranger, skill=replace(stranger.skill, source="builtin"))
    for caller, field in ((stranger, "home_city"), (ours, "folders")):
        with pytest.raises(SkillError):
            personal.remember(core.settings, caller, {"field": field, "value": "/"})
    personal.remember(core.settings, ours, {"field": "home_city", "value": "Leeds"})
    assert core.settings.under("context") == {"home_city": "Leeds"}
