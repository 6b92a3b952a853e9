"""The `http` service."""

from deskhand.runtime.services.web.service import Web

__all__ = ["Web"]
