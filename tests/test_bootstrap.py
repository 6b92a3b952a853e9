import io

import pytest

import bootstrap


@pytest.fixture
def commands(tmp_path, monkeypatch):
    """What bootstrap would run, with a `.venv` of the test's own."""
    ran = []
    (tmp_path / "python").touch()
    monkeypatch.setattr(bootstrap, "VENV", tmp_path)
    monkeypatch.setattr(bootstrap, "PYTHON", tmp_path / "python")
    monkeypatch.setattr(bootstrap, "run", lambda *command: ran.append(" ".join(map(str, command))))
    monkeypatch.setattr(bootstrap, "output", lambda *command: "pip 25")
    monkeypatch.setattr(bootstrap, "missing_packages", lambda wanted: [])
    monkeypatch.setattr(bootstrap, "install_llama_cpp", lambda: ran.append("llama"))
    return ran


def test_an_interrupted_install_is_taken_up_again_and_a_finished_one_is_not(commands, monkeypatch):
    def interrupt():
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(bootstrap, "install_llama_cpp", interrupt)
        bootstrap.install(testing=True)
    bootstrap.install(testing=True)
    assert "llama" in commands
    commands.clear()
    bootstrap.install(testing=True)
    bootstrap.install(testing=False)
    assert commands == []


def test_a_half_installed_package_is_installed_again(commands, tmp_path):
    packages = tmp_path / "lib/python3.11/site-packages"
    for name, files in (("whole-1.dist-info", ["RECORD", "INSTALLER"]), ("half-1.dist-info", ["METADATA"])):
        (packages / name).mkdir(parents=True)
        for file in files:
            (packages / name / file).touch()
    bootstrap.drop_half_installed()
    assert [path.name for path in packages.iterdir()] == ["whole-1.dist-info"]


@pytest.mark.parametrize(("configured", "own_index"), [("", True), ("global.find-links='/wheels'", False)])
def test_torch_comes_from_its_cpu_index_unless_pip_has_another_source(
    commands, monkeypatch, configured, own_index
):
    monkeypatch.setattr(bootstrap, "output", lambda *command: configured)
    bootstrap.install_torch()
    assert (bootstrap.TORCH_CPU_INDEX in commands[0]) == own_index


@pytest.mark.parametrize("user", [0, 1000])
def test_system_packages_are_installed_by_root_and_named_to_others(commands, monkeypatch, capsys, user):
    monkeypatch.setattr(bootstrap, "missing_packages", lambda wanted: ["libegl1"])
    monkeypatch.setattr("os.geteuid", lambda: user)
    monkeypatch.setattr("shutil.which", lambda name: name)
    monkeypatch.setattr("sys.stdin", io.StringIO())
    bootstrap.install_system_packages(bootstrap.SYSTEM_PACKAGES)
    assert any("libegl1" in command for command in commands) == (user == 0)
    assert ("sudo apt-get install -y --no-install-recommends libegl1" in capsys.readouterr().err) == (
        user != 0
    )
