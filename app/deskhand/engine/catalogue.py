"""The models that Deskhand knows, and where each is kept once it is complete."""

from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import psutil
import yaml

from deskhand import paths
from deskhand.engine.interface import EngineError

_USABLE_MEMORY = 0.9
"""A machine sold with 16 GB reports somewhat less."""


def physical_cores() -> int:
    """The cores that this process may use. A second thread on a core only slows inference."""
    process = psutil.Process()
    allowed = len(process.cpu_affinity()) if hasattr(process, "cpu_affinity") else psutil.cpu_count()
    return min(psutil.cpu_count(logical=False) or 1, allowed or 1)


@dataclass(frozen=True)
class Entry:
    id: str
    title: str
    repository: str
    files: list[str]
    download_mb: int
    memory_gb: int = 0
    cores: int = 1
    pre_tokenizer: str | None = None
    thresholds: dict[str, float] = field(default_factory=dict)

    @property
    def path(self) -> Path:
        """A GGUF for a chat model, else a folder. Nothing is there until all of it has been checked."""
        is_gguf = self.pre_tokenizer or self.files[0].endswith(".gguf")
        return paths.cache() / "models" / (f"{self.id}.gguf" if is_gguf else self.id)

    @property
    def staging(self) -> Path:
        """Where its files gather while they are downloaded."""
        return paths.cache() / "downloads" / self.id

    @property
    def size(self) -> int:
        """Bytes to download."""
        return self.download_mb * 10**6

    @property
    def size_with_search(self) -> int:
        """With the search models that are still missing, since they are downloaded along with it."""
        return self.size + sum(entry.size for entry in (*load().encoders, load().reader) if not entry.present)

    @property
    def present(self) -> bool:
        return self.path.exists()

    @property
    def fits(self) -> bool:
        """Whether this machine has the memory for it."""
        return psutil.virtual_memory().total >= self.memory_gb * 2**30 * _USABLE_MEMORY


@dataclass(frozen=True)
class Catalogue:
    chat: list[Entry]
    embedder: Entry
    english_embedder: Entry
    reranker: Entry
    reader: Entry

    @property
    def encoders(self) -> list[Entry]:
        """Those that search cannot do without."""
        return [self.embedder, self.english_embedder, self.reranker]

    def entry(self, model: str) -> Entry:
        for entry in self.chat:
            if entry.id == model:
                return entry
        known = [entry.id for entry in self.chat]
        raise EngineError(
            "unknown_model",
            f"There is no model named {model}. Choose one of: {', '.join(known)}.",
            expected=known,
        )

    def recommended(self, gpu: bool) -> Entry:
        suited = (e for e in self.chat if e.fits and (gpu or physical_cores() >= e.cores))
        return next(suited, self.chat[-1])


@cache
def load() -> Catalogue:
    listed = yaml.safe_load((paths.bundled("models") / "catalogue.yaml").read_text(encoding="utf-8"))
    chat = [Entry(**entry) for entry in listed.pop("chat")]
    return Catalogue(chat, **{role: Entry(**entry) for role, entry in listed.items()})
