"""What a confined process may do, as data. Each system's module translates it."""

import os
import sys
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

import platformdirs

from deskhand import paths

_NETWORK_VARIABLES = {
    *("http_proxy", "https_proxy", "all_proxy", "no_proxy"),
    *("ssl_cert_file", "ssl_cert_dir", "requests_ca_bundle", "node_extra_ca_certs"),
}


@dataclass(frozen=True)
class Policy:
    """What is allowed beyond the interpreter, the system's libraries and the process's scratch folder."""

    readable: tuple[Path, ...] = ()
    writable: tuple[Path, ...] = ()
    network: bool = False
    """IP sockets, with name resolution, certificates and the proxy variables. Never Unix sockets."""

    environment: Mapping[str, str] = field(default_factory=dict)
    memory_mb: int = 1024
    disk_mb: int = 1024
    """In the scratch folder, and in any one file."""

    processes: int = 32
    threads: int = 1024


@dataclass(frozen=True)
class Usage:
    """What a process and its descendants hold."""

    processes: int = 0
    threads: int = 0
    memory: int = 0
    unlinked: int = 0
    """Bytes in files that are open but deleted, which no walk of the scratch folder finds."""


def base_environment() -> dict[str, str]:
    return {name: os.environ[name] for name in ("TZ", "SYSTEMROOT") if name in os.environ} | {
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), "/usr/local/bin", os.defpath]),
        "LANG": "C.UTF-8",
        # Each thread's stack and arena count against the memory limit.
        "OPENBLAS_NUM_THREADS": "1",
        "MALLOC_ARENA_MAX": "2",
        "ORT_DISABLE_TELEMETRY": "1",
    }


def network_environment() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name.lower() in _NETWORK_VARIABLES}


def private_folders() -> list[Path]:
    """What a grant of a folder above them leaves out: Deskhand's data, keyrings, and other processes."""
    data = platformdirs.user_data_path()
    return [
        paths.home(),
        (data / "keyrings").resolve(),
        (data / "kwalletd").resolve(),
        Path("/proc"),
        Path("/dev"),
    ]


def carve(granted: Iterable[Path], private: list[Path]) -> tuple[list[Path], list[Path]]:
    """Resolved grants, less the private folders: paths that are granted whole, and folders to list only.

    The kernel's rules can only add, so a folder above a private one is replaced by its other entries.
    """
    above = {parent for folder in private for parent in folder.parents}
    listed = []

    def split(path: Path) -> Iterator[Path]:
        if path in above:
            listed.append(path)
            for entry in path.glob("*"):
                # A link's target is not part of the folder that was granted.
                if not entry.is_symlink():
                    yield from split(entry)
        elif path not in private:
            yield path

    return [whole for path in granted for whole in split(path)], listed
