"""Settings: dotted keys with JSON values."""

import json
import os
from pathlib import Path
from typing import Any

from deskhand import paths
from deskhand.sdk import Json
from deskhand.store.database import Database


class Settings:
    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self, key: str, default: Any = None) -> Any:
        rows = self._database.query("select value from settings where key = ?", [key])
        return json.loads(rows[0]["value"]) if rows else default

    def under(self, prefix: str) -> Json:
        """The settings named `prefix.NAME`, by NAME."""
        # "/" follows "." in ASCII, so this is a range over the key's index.
        rows = self._database.query(
            "select * from settings where key > ? and key < ?", [f"{prefix}.", f"{prefix}/"]
        )
        return {row["key"][len(prefix) + 1 :]: json.loads(row["value"]) for row in rows}

    def set(self, key: str, value: Any) -> None:
        """None restores the default."""
        with self._database.write() as db:
            if value is None:
                db.execute("delete from settings where key = ?", [key])
            else:
                db.execute("insert or replace into settings values (?, ?)", [key, json.dumps(value)])

    @property
    def offline(self) -> bool:
        """Whether nothing may leave the machine."""
        return os.environ.get("DESKHAND_OFFLINE", "") not in ("", "0") or bool(self.get("offline"))

    @property
    def output_folder(self) -> Path:
        return Path(self.get("output.folder") or paths.default_output()).expanduser().resolve()

    @property
    def folders(self) -> list[Path]:
        """The folders that the user granted."""
        return [Path(folder) for folder in self.get("folders", [])]
