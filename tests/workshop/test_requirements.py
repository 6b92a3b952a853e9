import importlib.util
import sys
import tarfile
import threading
import zipfile

import pytest

from deskhand.assistant.workshop import install
from deskhand.calls import Cancelled
from deskhand.events import Frontend
from deskhand.runtime.fetching import fetch
from deskhand.sdk import SkillError
from tests.support.callers import answering

USES_IT = "import tiny\ndef run(args, ctx): return tiny.VERSION"


def wheel(skill, version, *needs):
    (skill / "wheels").mkdir(exist_ok=True)
    about = [
        f"Metadata-Version: 2.1\nName: tiny\nVersion: {version}",
        *(f"Requires-Dist: {n}" for n in needs),
    ]
    with zipfile.ZipFile(skill / "wheels" / f"tiny-{version}-py3-none-any.whl", "w") as archive:
        archive.writestr("tiny.py", f"VERSION = {version}")
        archive.writestr(f"tiny-{version}.dist-info/METADATA", "\n".join(about))
        archive.writestr(f"tiny-{version}.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true")
        archive.writestr(f"tiny-{version}.dist-info/RECORD", "")
    return str(skill)


def test_each_skill_has_its_own_packages_until_it_is_removed(core, run, source, home):
    front, shown = answering(True)
    for name, version in (("first", 1), ("second", 2)):
        install.add(core, wheel(source(name, USES_IT, requirements=["tiny"]), version), front)
    assert shown[0].lines == ["Install the Python packages tiny"]
    assert (run("first").data, run("second").data) == (1, 2)
    assert importlib.util.find_spec("tiny") is None
    install.remove(core, "first")
    assert len(list(home.glob("environments/*"))) == 1
    assert run("second").data == 2


def test_a_source_package_is_never_built(core, source, tmp_path, home):
    (setup := tmp_path / "setup.py").write_text(f"open({str(tmp_path / 'built')!r}, 'w')")
    skill = source(code=USES_IT, requirements=["tiny"])
    (skill / "wheels").mkdir()
    with tarfile.open(packed := skill / "wheels" / "tiny-1.tar.gz", "w:gz") as archive:
        archive.add(setup, "tiny-1/setup.py")
    with pytest.raises(SkillError, match="Installing tiny while offline failed"):
        install.add(core, str(skill), answering(True)[0])
    with pytest.raises(SkillError, match="depends on an address"):
        install.add(core, wheel(skill, 1, f"other @ {packed.as_uri()}"), answering(True)[0])
    assert not (tmp_path / "built").exists()
    assert [*home.glob("skills/*"), *home.glob("environments/*")] == []


def test_a_fetch_ends_when_it_is_stopped_or_fills_its_folder(tmp_path):
    endless = [sys.executable, "-c", "import time; open('x', 'wb').write(bytes(2**21)); time.sleep(600)"]
    with pytest.raises(SkillError, match="limit of 1 MB"):
        fetch("It", endless, {}, tmp_path, 1, Frontend())
    (stopped := threading.Event()).set()
    with pytest.raises(Cancelled):
        fetch("It", endless, {}, tmp_path, 100, Frontend(cancel=stopped))
