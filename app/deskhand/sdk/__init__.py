"""What a skill's executor may import. Nothing here imports the host."""

from deskhand.sdk.context import Context
from deskhand.sdk.errors import Denied, Json, SkillError

__all__ = ["Context", "Denied", "Json", "SkillError"]
