"""Making a catalogue entry present: download it, convert it if it needs that, and move it into place."""

import shutil
import threading
from contextlib import closing

import filelock

from deskhand.calls import Cancelled
from deskhand.engine import download
from deskhand.engine.catalogue import Entry
from deskhand.engine.gateway import Gateway
from deskhand.engine.interface import EngineError, OnProgress
from deskhand.engine.worker import Worker


def install(entry: Entry, gateway: Gateway, progress: OnProgress, cancel: threading.Event) -> None:
    if entry.present:
        return
    # The window and a command may both be after the same model.
    lock = filelock.FileLock(f"{entry.staging}.lock")
    try:
        with lock.acquire(cancel_check=cancel.is_set):
            if not entry.present:
                download.fetch(entry, gateway, progress, cancel)
                _finish(entry, progress, cancel)
    except filelock.Timeout:
        raise Cancelled from None
    except OSError as error:
        raise EngineError(
            "download_failed", f"{entry.title} could not be saved: {error.strerror}."
        ) from error


def _finish(entry: Entry, progress: OnProgress, cancel: threading.Event) -> None:
    finished = entry.staging
    if entry.pre_tokenizer:
        progress(f"Converting {entry.title}", 0, None)
        finished /= "converted.gguf"
        with closing(
            Worker("deskhand.engine.llama.convert", f"The conversion of {entry.title}", {})
        ) as worker:
            worker.call(
                "convert",
                cancel,
                folder=entry.staging,
                target=finished,
                title=entry.title,
                pre_tokenizer=entry.pre_tokenizer,
            )
    elif entry.path.suffix == ".gguf":
        finished /= entry.files[0]
    entry.path.parent.mkdir(exist_ok=True)
    finished.replace(entry.path)
    shutil.rmtree(entry.staging, ignore_errors=True)
