"""All the models together: which are present, which is in use, and what state they are in."""

import importlib.util
import os
import shutil
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from deskhand.engine import catalogue
from deskhand.engine.catalogue import Entry
from deskhand.engine.interface import EngineError, ModelState, OnProgress, Writer
from deskhand.engine.local import NO_ENCODER, LocalEncoder, LocalModel
from deskhand.store.outbound import Outbound
from deskhand.store.secrets import Secrets
from deskhand.store.settings import Settings

if TYPE_CHECKING:
    from deskhand.engine.endpoint import Endpoint
    from deskhand.engine.gateway import Gateway

_IDLE_MINUTES = 30
_GPU_BACKENDS = ("cuda", "metal", "vulkan", "hip", "sycl")


def _built_for_gpu() -> bool:
    """Going by llama.cpp's libraries, since the host never loads it."""
    spec = importlib.util.find_spec("llama_cpp")
    libraries = Path(spec.origin if spec and spec.origin else "").parent / "lib"
    return any(any(libraries.glob(f"*ggml-{backend}*")) for backend in _GPU_BACKENDS)


def _own_file(model: str) -> Path | None:
    """The user's own GGUF, if `model` is a path rather than a catalogue id."""
    is_path = model.lower().endswith(".gguf") or Path(model).name != model
    return Path(model).expanduser().resolve() if is_path else None


class Engine:
    def __init__(self, settings: Settings, secrets: Secrets, outbound: Outbound) -> None:
        self._settings = settings
        self._secrets = secrets
        self._outbound = outbound
        self._catalogue = catalogue.load()
        self._override = os.environ.get("DESKHAND_MODEL")
        self._subscribers: list[Callable[[], None]] = []
        self._lock = threading.RLock()
        self._llm: LocalModel | None = None
        self._llm_file: tuple[Path, int] | None = None
        self._idle_seconds = float(settings.get("models.idle_minutes", _IDLE_MINUTES)) * 60 or None
        self.encoder = LocalEncoder(self._catalogue, self._idle_seconds, self._announce)

    @property
    def selected(self) -> str | None:
        """A catalogue id or a path: the user's choice, or else the best model that is present."""
        present = sorted((e for e in self._catalogue.chat if e.present), key=lambda entry: not entry.fits)
        return self._override or self._settings.get("model") or (present[0].id if present else None)

    @property
    def llm(self) -> LocalModel:
        with self._lock:
            if not (model := self.selected):
                raise EngineError(
                    "no_model",
                    "No model is downloaded yet. Get one in Settings, or run: "
                    f"deskhand models get {self.recommended().id}",
                )
            path = self.path(model)
            if not self._llm or self._llm_file != (path, path.stat().st_mtime_ns):
                self._unload()
                entry = None if _own_file(model) else self._catalogue.entry(model)
                title, thresholds = (entry.title, entry.thresholds) if entry else (path.stem, {})
                self._llm = LocalModel(path, title, thresholds, self._idle_seconds, self._announce)
                self._llm_file = (path, path.stat().st_mtime_ns)
            return self._llm

    @property
    def writer(self) -> Writer:
        return self._endpoint() or self.llm

    @property
    def remote_host(self) -> str | None:
        """The other machine that chat, answers and summaries are sent to, if there is one."""
        endpoint = self._endpoint()
        return endpoint.remote_host if endpoint else None

    @property
    def state(self) -> ModelState:
        try:
            return self.llm.worker.state
        except EngineError as error:
            return ModelState("missing" if error.code == "no_model" else "failed", error.message)

    @property
    def encoder_state(self) -> ModelState:
        return self.encoder.worker.state if self.encoder.present else ModelState("missing", NO_ENCODER)

    def subscribe(self, callback: Callable[[], None]) -> None:
        """`callback` is called, from any thread, when a state or the set of models may have changed."""
        self._subscribers.append(callback)

    def start(self) -> None:
        """Begin loading whatever is present."""
        with suppress(EngineError):
            if self.encoder.present:
                self.encoder.worker.start()
            self.llm.worker.start()

    def catalogue(self) -> list[Entry]:
        return self._catalogue.chat

    def recommended(self) -> Entry:
        return self._catalogue.recommended(_built_for_gpu())

    def path(self, model: str) -> Path:
        """The GGUF of a model that is present."""
        if own := _own_file(model):
            if not own.is_file():
                raise EngineError(
                    "no_model", f"The model file {own} does not exist. Choose another in Settings."
                )
            if not os.access(own, os.R_OK):
                raise EngineError("model_unreadable", f"The model file {own} cannot be read.")
            return own
        entry = self._catalogue.entry(model)
        if not entry.present:
            raise EngineError(
                "no_model",
                f"{entry.title} is not downloaded yet. Get it in Settings, or run: "
                f"deskhand models get {entry.id}",
            )
        return entry.path

    def select(self, model: str) -> None:
        """Use a model that is present from now on, and remember it."""
        with self.path(model).open("rb") as file:
            if file.read(4) != b"GGUF":
                raise EngineError("model_corrupt", f"{file.name} is not a GGUF model file.")
        with self._lock:
            self._override = None
            self._settings.set("model", str(_own_file(model) or model))
            if self.state.phase == "failed":
                self._unload()
        self._announce()

    def get(
        self,
        model: str | None = None,
        progress: OnProgress = lambda note, done, total: None,
        cancel: threading.Event | None = None,
    ) -> Path:
        """Make a chat model ready, with the embedders, the reranker and the reader.

        With none named, that is the recommended one or, if the hub refuses it, the next that it serves.
        """
        from deskhand.engine.download import Refused
        from deskhand.engine.install import install

        cancel = cancel or threading.Event()
        if model is None:
            *preferred, last = self.catalogue()[self.catalogue().index(self.recommended()) :]
            for entry in preferred:
                try:
                    install(entry, self._gateway(), progress, cancel)
                    return self.get(entry.id, progress, cancel)
                except Refused as refusal:
                    progress(f"{refusal.message} Going on to the next model.", 0, None)
            model = last.id
        if not _own_file(model):
            install(self._catalogue.entry(model), self._gateway(), progress, cancel)
        path = self.path(model)
        try:
            for entry in self._catalogue.encoders:
                install(entry, self._gateway(), progress, cancel)
            try:
                install(self._catalogue.reader, self._gateway(), progress, cancel)
            except EngineError as failure:
                progress(f"{failure.message} Going on without it.", 0, None)
        finally:
            self._announce()
        return path

    def remove(self, model: str) -> None:
        """Delete a downloaded model, or what there is of it. A file of the user's own is only forgotten."""
        with self._lock:
            if self.selected == model:
                self._unload()
                self._override = None
            if self._settings.get("model") == model:
                self._settings.set("model", None)
            if not _own_file(model):
                entry = self._catalogue.entry(model)
                entry.path.unlink(missing_ok=True)
                shutil.rmtree(entry.staging, ignore_errors=True)
        self._announce()

    def close(self) -> None:
        self._subscribers.clear()
        self.encoder.worker.close()
        if self._llm:
            self._llm.worker.close()

    def _unload(self) -> None:
        if self._llm:
            self._llm.worker.close()
        self._llm = None

    def _announce(self) -> None:
        for callback in list(self._subscribers):
            callback()

    def _gateway(self) -> "Gateway":
        from deskhand.engine.gateway import Gateway

        return Gateway(self._settings, self._outbound)

    def _endpoint(self) -> "Endpoint | None":
        if not self._settings.get("endpoint.url"):
            return None
        from deskhand.engine.endpoint import Endpoint

        return Endpoint(self._settings, self._secrets, self._gateway())
