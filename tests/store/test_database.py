import sqlite3
import stat
import sys
import types
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from deskhand.store import database
from deskhand.store.database import Database, StoreError
from deskhand.store.settings import Settings


def test_the_database_is_private(home):
    with closing(Database(home / "a.db")) as opened:
        Settings(opened).set("key", 1)
        assert {stat.S_IMODE(path.stat().st_mode) for path in home.glob("a.db*")} == {0o600}
    assert stat.S_IMODE(home.stat().st_mode) == 0o700


def test_a_database_from_a_newer_version_is_refused_untouched(tmp_path):
    path = tmp_path / "a.db"
    with closing(Database(path)) as opened, opened.write() as db:
        db["_sqlite_migrations"].insert({"migration_set": "deskhand", "name": "m999_future"})
    before = path.read_bytes()
    with pytest.raises(StoreError, match="newer Deskhand"):
        Database(path)
    assert path.read_bytes() == before


def test_a_corrupt_database_is_named_and_left_alone(tmp_path):
    path = tmp_path / "a.db"
    path.write_bytes(b"not a database" * 100)
    with pytest.raises(StoreError, match=r"a\.db.*not a database"):
        Database(path)
    assert path.read_bytes() == b"not a database" * 100


def test_a_backup_precedes_a_migration_and_a_failed_one_changes_nothing(tmp_path, monkeypatch):
    path = tmp_path / "a.db"
    with closing(Database(path)) as opened:
        Settings(opened).set("kept", "yes")

    def migrate(db):
        db.execute("delete from settings")
        db.execute("this is not SQL")

    with monkeypatch.context() as patch:
        names = [*database._migration_names(), "m999_next"]
        patch.setattr(database, "_migration_names", lambda: names)
        patch.setitem(
            sys.modules, "deskhand.store.migrations.m999_next", types.SimpleNamespace(migrate=migrate)
        )
        with pytest.raises(StoreError):
            Database(path)
    (backup,) = tmp_path.glob("*.backup")
    for kept in (backup, path):
        with closing(sqlite3.connect(kept)) as connection:
            assert connection.execute("select value from settings").fetchall() == [('"yes"',)]


def test_a_full_disk_is_named_and_loses_nothing(core):
    core.settings.set("kept", "yes")
    core.database.query("pragma max_page_count = 1")
    with pytest.raises(StoreError, match="full"):
        core.settings.set("large", "x" * 1_000_000)
    assert core.settings.get("kept") == "yes"


def test_a_second_instance_sees_the_first_ones_writes(core):
    with closing(Database(core.database.path)) as second:
        core.settings.set("switch.a", False)
        Settings(second).set("switch.b", True)
    assert core.settings.under("switch") == {"a": False, "b": True}


def test_a_read_does_not_wait_for_another_threads_write(core):
    core.settings.set("answer", 1)
    with core.database.write(), ThreadPoolExecutor(1) as other:
        core.settings.set("answer", 2)
        assert other.submit(core.settings.get, "answer").result(timeout=60) == 1
        assert core.settings.get("answer") == 2
