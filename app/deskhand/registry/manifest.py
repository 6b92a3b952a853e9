"""What `skill.yaml` may say."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from pydantic import AliasChoices, BaseModel, ConfigDict, Field, field_validator, model_validator

from deskhand.sdk import Json

PATH_FORMATS = ("file", "directory")
"""Formats whose values the skill may read, once the user has granted them."""

LAUNCHERS = ("npx", "uvx")
"""Commands of MCP servers that name a package to download."""

LONGEST_TIMEOUT = 3600
"""Of an MCP tool, in seconds."""

CONTEXT_FIELDS = (
    *("language", "timezone", "now", "home_city", "request", "offline"),
    *("output_folder", "folders", "search_url", "weather_url", "background"),
)


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", populate_by_name=True)


class Permissions(_Part):
    hosts: list[str] = []
    """Host names, with `*` as a wildcard."""

    secrets: dict[str, str] = {}
    """Name to host. `"*": "*"` is any secret, each sent only to the hosts that the user bound it to."""

    file_changes: bool = False
    generate: bool = False
    network: Literal["direct"] | None = None
    notes: bool = False
    reminders: bool = False
    documents: bool = False
    """Search the library, and read the folders that the user granted."""

    def asked(self) -> Json:
        return self.model_dump(exclude_defaults=True)


class Example(_Part):
    """A request that the skill serves. A bare string is its `text`."""

    text: str
    attachments: list[str] = []
    """Suffixes of the files that come with it, such as `pdf`, or `folder`."""

    arguments: Json | None = None
    """The arguments that the model should write for it; a few such examples go into its prompt."""

    @model_validator(mode="before")
    @classmethod
    def _from_text(cls, value: Any) -> Any:
        return value if isinstance(value, dict | cls) else {"text": str(value)}


class Step(_Part):
    id: str
    skill: str
    arguments: Json = Field(default={}, alias="with")
    when: str | None = None
    for_each: str | None = None
    optional: bool = False
    """Whether the workflow goes on without this step, or without those of its items that fail."""


class Manifest(BaseModel):
    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)

    name: str
    version: str
    description: str = Field(min_length=1)
    parameters: Json
    group: str = "other"
    use_when: str = ""
    not_when: str = ""
    examples: list[Example] = []
    accepts: list[str] = []
    """Suffixes that its `format: file` arguments take; any, if empty."""

    returns: Json | None = None
    reply: str | None = None
    explain: bool = False
    """Whether the model answers the user's question from the result, after the card."""

    timeout: float = Field(default=30, gt=0)
    max_timeout: float | None = Field(default=None, gt=0)
    memory_mb: int = Field(default=1024, gt=0, le=8192)
    context: list[str] = []
    permissions: Permissions = Permissions()
    steps: list[Step] = []
    output: Json | None = None
    """A workflow's result, made from its steps; by default, the last step's."""

    command: list[str] = []
    requirements: list[str] = []
    """Python packages, which go into an environment of the skill's own."""

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, fields: Any) -> Any:
        """A key with nothing after it has its default."""
        if not isinstance(fields, dict):
            return {} if fields is None else fields
        none: Json = {"parameters": {}} if "parameters" in fields else {}
        return none | {key: value for key, value in fields.items() if value is not None}

    @field_validator("parameters")
    @classmethod
    def _object_schema(cls, schema: Json) -> Json:
        return {"type": "object", "properties": {}} | schema

    @property
    def properties(self) -> dict[str, Json]:
        return {name: s if isinstance(s, dict) else {} for name, s in self.parameters["properties"].items()}

    @property
    def required(self) -> list[str]:
        return list(self.parameters.get("required", []))


def format_of(schema: Json) -> str | None:
    """The format of a parameter, or of its items."""
    items = schema.get("items")
    found: str | None = schema.get("format") or (items.get("format") if isinstance(items, dict) else None)
    return found


class Server(BaseModel):
    """An entry of `mcpServers`. Keys that only other clients know are ignored."""

    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)

    command: str | None = None
    args: list[str] = []
    env: dict[str, str] = {}
    cwd: str | None = None
    url: str | None = Field(default=None, validation_alias=AliasChoices("url", "serverUrl", "httpUrl"))
    headers: dict[str, str] = {}
    read: list[str] = []
    write: list[str] = []
    network: bool = False
    timeout: float = Field(default=30, gt=0, le=LONGEST_TIMEOUT)


@dataclass(frozen=True)
class Tool:
    """Where a skill that is an MCP tool comes from."""

    name: str
    server_name: str
    server: Server


@dataclass(frozen=True)
class Skill:
    manifest: Manifest
    folder: Path
    """What a call runs from. For a user's skill that is a copy, which never changes."""

    source: str
    """`builtin`, `user`, `agent` (a SKILL.md folder) or `mcp`."""

    origin: Path | None = None
    """The folder that the user edits."""

    revision: str = ""
    """Tells apart two states of a folder, whatever their `version` says."""

    tool: Tool | None = None

    @property
    def name(self) -> str:
        return self.manifest.name
