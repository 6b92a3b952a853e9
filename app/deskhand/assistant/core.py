"""Deskhand's parts, joined. Each is imported and built when first used, so that start-up is quick."""

import threading
from collections.abc import Callable
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any, Generic, Self, TypeVar

from deskhand import paths
from deskhand.sdk import Json
from deskhand.store.chats import Chats
from deskhand.store.database import Database
from deskhand.store.log import CallLog
from deskhand.store.settings import Settings

if TYPE_CHECKING:
    from deskhand.documents.library import Library
    from deskhand.engine.engine import Engine
    from deskhand.registry.registry import Registry
    from deskhand.routing.filler import Filler
    from deskhand.routing.selector import Selector
    from deskhand.runtime.runner import Runner
    from deskhand.runtime.scope import Caller
    from deskhand.runtime.services.changes import Changes
    from deskhand.runtime.services.web import Web
    from deskhand.store.notes import Notes
    from deskhand.store.outbound import Outbound
    from deskhand.store.reminders import Reminders
    from deskhand.store.secrets import Secrets

DATABASE = "deskhand.db"

T = TypeVar("T")


class _part(Generic[T]):
    """Built once, whichever thread asks first, and closed with the core."""

    def __init__(self, build: Callable[["Core"], T]) -> None:
        self._build = build
        self._lock = threading.RLock()

    def __get__(self, core: "Core", owner: type) -> T:
        name = self._build.__name__
        with self._lock:
            if name not in vars(core):
                vars(core)[name] = built = self._build(core)
                if close := getattr(built, "close", None):
                    core.exits.callback(close)
            part: T = vars(core)[name]
            return part


class Core:
    def __init__(self) -> None:
        self.exits = ExitStack()
        self.database = Database(paths.home() / DATABASE)
        self.exits.callback(self.database.close)
        self.settings = Settings(self.database)
        self.chats = Chats(self.database)
        self.log = CallLog(self.database)
        self.log.close_abandoned()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: Any) -> None:
        self.close()

    def close(self) -> None:
        self.exits.close()

    def recover(self) -> None:
        """Roll back file changes that a kill left half done, which `Changes` does when it is built."""
        _ = self.changes

    @_part
    def registry(self) -> "Registry":
        from deskhand.registry.registry import Registry

        return Registry(self.database)

    @_part
    def secrets(self) -> "Secrets":
        from deskhand.store.secrets import Secrets

        return Secrets(self.settings)

    @_part
    def outbound(self) -> "Outbound":
        from deskhand.store.outbound import Outbound

        return Outbound(self.database)

    @_part
    def notes(self) -> "Notes":
        from deskhand.store.notes import Notes

        return Notes(self.database)

    @_part
    def reminders(self) -> "Reminders":
        from deskhand.store.reminders import Reminders

        return Reminders(self.database)

    @_part
    def models(self) -> "Engine":
        from deskhand.engine.engine import Engine

        return Engine(self.settings, self.secrets, self.outbound)

    @_part
    def web(self) -> "Web":
        from deskhand.runtime.services.web import Web

        return Web(self.settings, self.secrets, self.outbound)

    @_part
    def changes(self) -> "Changes":
        from deskhand.runtime.services.changes import Changes

        return Changes(self.database, self.settings)

    @_part
    def library(self) -> "Library":
        from deskhand.documents.library import Library

        return Library(self.settings, self.runner, self.models, self.notes)

    @_part
    def runner(self) -> "Runner":
        from deskhand.runtime.runner import Runner
        from deskhand.runtime.services import personal

        def generate(caller: "Caller", asked: Json) -> Any:
            from deskhand.runtime.services import generation

            return generation.serve(self.models, self.secrets, caller, asked)

        return Runner(
            self.registry,
            self.log,
            self.settings,
            self.secrets,
            self.outbound,
            {
                "http": lambda caller, asked: self.web.serve(caller, asked),
                "changes": lambda caller, asked: self.changes.serve(caller, asked),
                "documents": lambda caller, asked: self.library.serve(caller, asked),
                "generate": generate,
                "notes": lambda caller, asked: personal.serve_notes(self.notes, caller, asked),
                "reminders": lambda caller, asked: personal.serve_reminders(self.reminders, caller, asked),
                "remember": lambda caller, asked: personal.remember(self.settings, caller, asked),
            },
        )

    @_part
    def selector(self) -> "Selector":
        from deskhand.routing.selector import Selector

        return Selector(self.registry, self.models, self.database)

    @_part
    def filler(self) -> "Filler":
        from deskhand.routing.filler import Filler

        return Filler(self.models)
