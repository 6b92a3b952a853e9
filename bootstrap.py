#!/usr/bin/env python3
"""Install Deskhand into `.venv`, then run it. Needs only the standard library.

python3 bootstrap.py             opens the window
python3 bootstrap.py test [...]  runs the tests; further arguments go to pytest
python3 bootstrap.py ...         runs `deskhand ...`
"""

from __future__ import annotations

import hashlib
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
TORCH_CPU_INDEX = "https://download.pytorch.org/whl/cpu"
TORCH = "torch==2.13.0"
TEST_MODEL = "smollm2-360m"

# Debian's package, and the library, program or font that shows it is there under any name.
SYSTEM_PACKAGES = {
    "libseccomp2": "libseccomp.so.2",
    "libxcb-cursor0": "libxcb-cursor.so.0",
    "libxcb-icccm4": "libxcb-icccm.so.4",
    "libxcb-keysyms1": "libxcb-keysyms.so.1",
    "libxcb-image0": "libxcb-image.so.0",
    "libxcb-randr0": "libxcb-randr.so.0",
    "libxcb-render-util0": "libxcb-render-util.so.0",
    "libxcb-xinerama0": "libxcb-xinerama.so.0",
    "libxcb-shape0": "libxcb-shape.so.0",
    "libxkbcommon-x11-0": "libxkbcommon-x11.so.0",
    "libegl1": "libEGL.so.1",
    "libgl1": "libGL.so.1",
    "libglib2.0-0": "libglib-2.0.so.0",
    "libdbus-1-3": "libdbus-1.so.3",
    "fontconfig": "fc-list",
    "fonts-dejavu-core": ":lang=en",
    "fonts-wqy-microhei": ":lang=zh-cn",
    "build-essential": "c++",
}
TEST_PACKAGES = {
    "dbus": "dbus-run-session",
    "gnome-keyring": "gnome-keyring-daemon",
    "nodejs": "node",
    "git": "git",
}


def say(text: str, end: str = "\n") -> None:
    """Standard output belongs to the command that runs afterwards."""
    print(text, end=end, file=sys.stderr, flush=True)


def run(*command: str | Path) -> None:
    subprocess.run(command, check=True, stdin=subprocess.DEVNULL, stdout=sys.stderr)


def output(*command: str | Path) -> str:
    try:
        return subprocess.run(command, capture_output=True, text=True, errors="replace").stdout
    except OSError:
        return ""


def missing_packages(wanted: dict[str, str]) -> list[str]:
    libraries = output(shutil.which("ldconfig") or "/sbin/ldconfig", "-p")

    def present(sign: str) -> bool:
        if sign.startswith(":"):
            return bool(output("fc-list", sign))
        return sign in libraries if ".so" in sign else bool(shutil.which(sign))

    return [package for package, sign in wanted.items() if not present(sign)]


def install_system_packages(wanted: dict[str, str]) -> None:
    if sys.platform == "linux" and (missing := missing_packages(wanted)):
        install = ["apt-get", "install", "-y", "--no-install-recommends", *missing]
        if not shutil.which("apt-get"):
            say(
                f"Install your system's packages for: {', '.join(wanted.get(name, name) for name in missing)}"
            )
            return
        prefix = [] if os.geteuid() == 0 else ["sudo"]
        if prefix:
            say(f"Deskhand needs some system packages:\n  sudo {' '.join(install)}")
            if not (shutil.which("sudo") and sys.stdin.isatty()):
                return
            say("Run that now? [y/N] ", end="")
            if input().strip().lower() not in ("y", "yes"):
                return
        run(*prefix, "apt-get", "update", "-q")
        run(*prefix, "env", "DEBIAN_FRONTEND=noninteractive", *install)


def make_venv() -> None:
    """An interrupted run can leave a `.venv` without a working pip."""
    if not output(PYTHON, "-m", "pip", "--version"):
        say("Making .venv")
        if subprocess.run([sys.executable, "-m", "venv", "--clear", VENV], stdout=sys.stderr).returncode:
            raise SystemExit(
                "Python cannot make a virtual environment. On Debian: sudo apt-get install python3-venv"
            )


def drop_half_installed() -> None:
    """pip writes a package's RECORD last, and takes a package without one for installed."""
    for metadata in VENV.glob("[Ll]ib/**/site-packages/*.dist-info"):
        if not (metadata / "RECORD").exists() or not (metadata / "INSTALLER").exists():
            shutil.rmtree(metadata)


def install_torch() -> None:
    """On Linux the default build brings gigabytes of CUDA libraries, which Deskhand does not use."""
    if sys.platform == "linux":
        configured = re.search(r"index-url|find-links", output(PYTHON, "-m", "pip", "config", "list"))
        run(PYTHON, "-m", "pip", "install", TORCH, *([] if configured else ["--index-url", TORCH_CPU_INDEX]))


def install_llama_cpp() -> None:
    say("Installing llama.cpp. The first build takes about 7 minutes on two cores; pip keeps the result.")
    environment = {"CMAKE_ARGS": "-DLLAVA_BUILD=OFF", "CMAKE_BUILD_PARALLEL_LEVEL": str(os.cpu_count() or 2)}
    command = [str(PYTHON), "-m", "pip", "install", "--verbose", "llama-cpp-python>=0.3.38"]
    lines = []
    with subprocess.Popen(
        command,
        env={**environment, **os.environ},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
    ) as build:
        for line in build.stdout or ():
            lines.append(line)
            if step := re.match(r"\s*\[(\d+/\d+| *\d+%)\]", line):
                say(f"  compiling {step[1]}", end="\r" if sys.stderr.isatty() else "\n")
    if build.returncode:
        raise SystemExit("".join(lines[-40:]) + "llama.cpp could not be built. It needs a C++ compiler.")


def install(testing: bool) -> None:
    """The stamp is written last, so an interrupted install is taken up again."""
    recipe = (ROOT / "pyproject.toml").read_bytes() + Path(__file__).read_bytes() + os.fsencode(ROOT)
    version = hashlib.sha256(recipe).hexdigest()
    stamp = VENV / ("installed-for-tests" if testing else "installed")
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == version:
        return
    install_system_packages({**SYSTEM_PACKAGES, **(TEST_PACKAGES if testing else {})})
    make_venv()
    drop_half_installed()
    install_torch()
    install_llama_cpp()
    run(PYTHON, "-m", "pip", "install", "--editable", f"{ROOT}[dev]" if testing else ROOT)
    # The sandbox cannot write bytecode, so without this each call would compile its skill anew.
    run(PYTHON, "-m", "compileall", "-q", ROOT / "app", ROOT / "skills")
    for done in {stamp, VENV / "installed"}:
        done.write_text(version)


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 - this file is run by whatever Python the user has
        raise SystemExit("Deskhand needs Python 3.11 or later.")
    testing = arguments[:1] == ["test"]
    try:
        install(testing)
        if testing:
            run(PYTHON, "-m", "deskhand", "models", "get", TEST_MODEL)
            os.chdir(ROOT)
    except subprocess.CalledProcessError as error:
        raise SystemExit(
            f"Set-up stopped at: {' '.join(map(str, error.cmd))}\nRun this again to go on."
        ) from error
    command = [str(PYTHON), "-m", *(["pytest", *arguments[1:]] if testing else ["deskhand", *arguments])]
    if os.name == "posix":
        os.execv(PYTHON, command)
    return subprocess.run(command).returncode


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit("Interrupted. Run this again to go on.")
