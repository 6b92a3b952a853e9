"""The `changes` service, and undo."""

from deskhand.runtime.services.changes.service import Changes

__all__ = ["Changes"]
