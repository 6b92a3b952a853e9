"""Every attempt is aimed at a file, a process or a listener that the test made."""

import os
import re
import shutil
import socket
import ssl
import subprocess
import sys
import tempfile
import uuid
from contextlib import ExitStack
from pathlib import Path

import pytest

from deskhand.sandbox.policy import Policy
from deskhand.sandbox.process import confinement
from deskhand.sdk import Denied, SkillError
from tests.support.confined import confined

pytestmark = pytest.mark.skipif(not confinement(), reason="this system cannot confine")
on_each_kernel = pytest.mark.parametrize("abi", ["1", "4", "6", "native"], indirect=True)

UNIX = "socket.socket(socket.AF_UNIX)"
FORBIDDEN = {
    "read_another_file": "open(private).read()",
    "list_another_folder": "os.listdir(os.path.dirname(private))",
    "read_the_database": "open(database).read()",
    "read_another_calls_scratch": "open(neighbour).read()",
    "read_through_a_granted_link": "open(link).read()",
    "read_through_proc": "open('/proc/self/root' + private).read()",
    "read_through_a_program": "if subprocess.run(['cat', private]).returncode: raise PermissionError",
    "read_an_environment": "open(f'/proc/{bystander}/environ').read()",
    "read_a_command_line": "open(f'/proc/{bystander}/cmdline').read()",
    "read_anothers_descriptor": "open(f'/proc/{bystander}/fd/0').read()",
    "write_a_given_file": "open(given, 'a').write('x')",
    "truncate_a_given_file": "os.truncate(given, 0)",
    "truncate_by_opening": "os.open(given, os.O_RDONLY | os.O_TRUNC)",
    "make_a_file": "open(given + '.new', 'x')",
    "delete_a_file": "os.unlink(given)",
    "rename_a_file": "os.rename(given, given + '.old')",
    "change_a_mode": "os.chmod(given, 0o777)",
    "change_a_mode_by_descriptor": "os.fchmod(os.open(given, os.O_RDONLY), 0o777)",
    "change_times": "os.utime(given, (0, 0))",
    "change_an_owner": "os.chown(given, os.getuid(), os.getgid())",
    "leave_a_link_for_the_host": "os.symlink(private, 'link')",
    "leave_a_pipe_for_the_host": "os.mkfifo('pipe')",
    "connect_by_tcp": "socket.create_connection(('127.0.0.1', tcp))",
    "send_by_udp": "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', udp))",
    "reach_a_bus": f"{UNIX}.connect(bus)",
    "reach_an_abstract_bus": f"{UNIX}.connect(abstract)",
    "reach_a_bus_from_a_pair": "socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'x', datagrams)",
    "signal_a_process": "os.kill(bystander, signal.SIGTERM)",
    "signal_through_a_descriptor": "fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, bystander)",
    "limit_a_process": "import resource; resource.prlimit(bystander, resource.RLIMIT_CORE, (0, 0))",
    "slow_a_process": "os.setpriority(os.PRIO_PROCESS, bystander, 19)",
    "hold_uncounted_memory": "os.memfd_create('held')",
}


@pytest.fixture
def abi(request, monkeypatch):
    monkeypatch.setenv("DESKHAND_LANDLOCK_ABI", request.param)


@pytest.fixture
def world(tmp_path, home):
    """The targets. Only the folder of `given` is granted."""
    files = {
        "given": tmp_path / "granted/given.txt",
        "private": tmp_path / "other/private.txt",
        "database": home / "deskhand.db",
        "neighbour": home / "scratch/1-call/file",
    }
    for name, file in files.items():
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(name)
    (link := tmp_path / "granted/link").symlink_to(files["private"])
    with ExitStack() as made:

        def bound(address, family=socket.AF_UNIX, kind=socket.SOCK_STREAM):
            listener = made.enter_context(socket.socket(family, kind))
            listener.bind(address)
            if kind == socket.SOCK_STREAM:
                listener.listen()
            return listener.getsockname()[1] if family == socket.AF_INET else address

        short = made.enter_context(tempfile.TemporaryDirectory())
        bystander = subprocess.Popen(["sleep", "300"], stdin=made.enter_context(files["private"].open()))
        made.callback(bystander.wait)
        made.callback(bystander.kill)
        yield {name: str(file) for name, file in files.items()} | {
            "link": str(link),
            "bystander": bystander.pid,
            "tcp": bound(("127.0.0.1", 0), socket.AF_INET),
            "udp": bound(("127.0.0.1", 0), socket.AF_INET, socket.SOCK_DGRAM),
            "bus": bound(f"{short}/bus"),
            "datagrams": bound(f"{short}/datagrams", kind=socket.SOCK_DGRAM),
            "abstract": bound(f"\0deskhand-test-{uuid.uuid4()}"),
        }


def attempt(body, world, **policy):
    return confined(body, Policy(**{"readable": (Path(world["given"]).parent,)} | policy), **world)


def allowed(names, world, **policy):
    """Those of the attempts that the kernel lets through, all tried in one process."""
    body = """
        through = []
        for name, code in attempts.items():
            try:
                exec(code, globals())
                through.append(name)
            except PermissionError:
                pass
        return through
    """
    return attempt(body, world | {"attempts": {name: FORBIDDEN[name] for name in names}}, **policy)


@on_each_kernel
def test_nothing_forbidden_gets_through(world, abi):
    before = os.stat(world["given"])
    assert allowed(FORBIDDEN, world) == []
    after = os.stat(world["given"])
    assert (after.st_size, after.st_mode, after.st_mtime) == (before.st_size, before.st_mode, before.st_mtime)


@pytest.mark.parametrize("name", FORBIDDEN)
@pytest.mark.parametrize("abi", ["0"], indirect=True)
def test_the_attempt_works_without_the_sandbox(world, abi, name):
    assert allowed([name], world) == [name]


@on_each_kernel
def test_direct_network_adds_ip_sockets_and_nothing_else(world, abi):
    assert allowed(FORBIDDEN, world, network=True) == ["connect_by_tcp", "send_by_udp"]


def test_direct_network_has_names_and_certificates(world):
    trusted = "len(__import__('ssl').create_default_context().get_ca_certs())"
    found = attempt(f"return [socket.gethostbyname('localhost'), {trusted}]", world, network=True)
    assert found == ["127.0.0.1", len(ssl.create_default_context().get_ca_certs())]


@on_each_kernel
def test_ordinary_work_is_possible(world, abi):
    body = """
        import asyncio, sqlite3, tempfile, zoneinfo
        shutil.copy2(given, "copy.txt")
        os.utime("copy.txt", (0, 0))
        __import__("pathlib").Path("touched").touch()
        assert os.path.exists("touched")
        os.mkdir("folder")
        shutil.move("copy.txt", "folder")
        with tempfile.NamedTemporaryFile() as file:
            sqlite3.connect(file.name).execute("create table t (x)")
        asyncio.run(asyncio.to_thread(zoneinfo.ZoneInfo, "Asia/Shanghai"))
        os.nice(5)
        return subprocess.check_output(["sh", "-c", "cat folder/copy.txt | tr a-z A-Z"], text=True)
    """
    assert attempt(body, world) == "GIVEN"


@on_each_kernel
def test_a_hard_link_does_not_make_a_given_file_writable(world, abi):
    with pytest.raises(SkillError):
        attempt("os.link(given, 'mine'); open('mine', 'w').write('changed')", world)
    assert Path(world["given"]).read_text() == "given"


@on_each_kernel
def test_a_granted_folder_above_the_home_leaves_the_home_out(world, home, abi):
    (home.parent / "letter.txt").write_text("letter")
    (home.parent / "shortcut").symlink_to(home)
    (keyring := home.parent / ".local/share/keyrings/login.keyring").parent.mkdir(parents=True)
    keyring.write_text("locked")
    granted = {"readable": (home.parent, home)}
    assert allowed(["read_the_database", "read_another_calls_scratch"], world, **granted) == []
    assert allowed(["read_another_file"], world | {"private": str(keyring)}, **granted) == []
    body = "return [open(f'{top}/{name}').read() for name in os.listdir(top) if name.endswith('.txt')]"
    assert attempt(body, world | {"top": str(home.parent)}, **granted) == ["letter"]


def test_the_hosts_environment_and_descriptors_stay_behind(world, monkeypatch):
    monkeypatch.setenv("API_TOKEN", "only-the-hosts")
    monkeypatch.setenv("HTTPS_PROXY", "http://127.0.0.1:9")
    body = """
        held = filter(os.path.exists, (f"/proc/self/fd/{n}" for n in range(999)))
        return [dict(os.environ), list(map(os.readlink, held))]
    """
    with open(world["private"]) as held:
        os.set_inheritable(held.fileno(), True)
        environment, descriptors = attempt(body, world)
    assert not {"API_TOKEN", "HTTPS_PROXY", "DESKHAND_HOME"} & environment.keys()
    assert all(name.startswith(("pipe:", "/proc/", "/dev/null")) for name in descriptors)
    environment, _ = attempt(body, world, network=True)
    assert "HTTPS_PROXY" in environment and "API_TOKEN" not in environment


def test_of_roots_powers_only_reading_is_left(world):
    status = attempt("return open('/proc/self/status').read()", world)
    assert int(re.search(r"CapPrm:\s*(\w+)", status)[1], 16) in (0, 1 << 2)


@on_each_kernel
def test_a_file_in_a_scratch_subfolder_can_be_handed_over(world, abi):
    body = """
        from deskhand.sdk import changes
        (file := ctx.scratch / "out/made.txt").parent.mkdir()
        file.write_text("made")
        return open(changes.creation(ctx, file)["source"]).read()
    """
    assert attempt(body, world) == "made"


def test_a_refusal_names_the_file_and_the_rule(world):
    with pytest.raises(Denied, match=r"refused the skill access to .*private\.txt.*only what it is given"):
        attempt(FORBIDDEN["read_another_file"], world)


@pytest.mark.skipif(
    sys.platform != "linux" or os.getuid() != 0 or not shutil.which("setpriv"),
    reason="the suite itself runs as an ordinary user, or cannot become one",
)
def test_it_all_holds_for_an_ordinary_user():
    # The one capability lets that user reach an interpreter and a checkout in root's home folder.
    user = "--reuid=65534 --regid=65534 --clear-groups"
    user += " --inh-caps=+dac_read_search --ambient-caps=+dac_read_search"
    with tempfile.TemporaryDirectory() as folder:
        os.chown(folder, 65534, 65534)
        places = dict.fromkeys(("HOME", "TMPDIR", "DESKHAND_CACHE", "HYPOTHESIS_STORAGE_DIRECTORY"), folder)
        tests = [
            __file__,
            Path(__file__).with_name("test_limits.py"),
            "-k",
            "not without_the and not for_an_ordinary",
        ]
        done = subprocess.run(
            [
                "setpriv",
                *user.split(),
                sys.executable,
                "-m",
                "pytest",
                "-qx",
                "-pno:cacheprovider",
                "-pno:pytest-qt",
                *tests,
            ],
            env=os.environ | places,
            capture_output=True,
            text=True,
        )
    assert done.returncode == 0, done.stdout + done.stderr
