import pytest

from deskhand.assistant import backup
from deskhand.assistant.core import Core
from deskhand.sdk import SkillError


def test_a_restore_brings_everything_back_and_keeps_what_it_replaced(tmp_path, write_skill):
    archive = tmp_path / "backup.zip"
    with Core() as core:
        core.settings.set("city", "Oslo")
        skill = write_skill("wave", "def run(args, ctx): return {}")
        backup.back_up(archive)
        core.settings.set("city", "Lima")
        (skill / "executor.py").unlink()
        with pytest.raises(SkillError, match="Close Deskhand"):
            backup.restore(archive)
    kept = backup.restore(archive)
    with Core() as core:
        assert core.settings.get("city") == "Oslo"
        assert "wave" in core.registry.enabled()
    assert b"Lima" in (kept / "deskhand.db").read_bytes()


def test_a_damaged_backup_changes_nothing(tmp_path):
    with Core() as core:
        core.settings.set("city", "Oslo")
    backup.back_up(tmp_path / "backup.zip")
    (tmp_path / "cut.zip").write_bytes((tmp_path / "backup.zip").read_bytes()[:-40])
    with pytest.raises(SkillError, match="not a whole Deskhand backup"):
        backup.restore(tmp_path / "cut.zip")
    with Core() as core:
        assert core.settings.get("city") == "Oslo"


def test_a_skill_comes_back_with_its_lock_file_and_its_program(tmp_path, write_skill):
    Core().close()
    skill = write_skill("wave", command=["./wave"])
    (skill / "wave").touch(0o700)
    (skill / "yarn.lock").touch()
    backup.back_up(tmp_path / "backup.zip")
    backup.restore(tmp_path / "backup.zip")
    assert [(skill / name).stat().st_mode & 0o777 for name in ("wave", "yarn.lock")] == [0o700, 0o600]
