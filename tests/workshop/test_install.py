import shutil
import stat
import subprocess
import zipfile

import pytest

from deskhand.assistant.workshop import install, sources
from deskhand.events import Frontend
from deskhand.sdk import Denied, SkillError
from tests.support.callers import answering

needs_git = pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")


@pytest.fixture
def add(core):
    return lambda source, front=None: install.add(core, str(source), front or Frontend())


@pytest.fixture
def refused(add, home):
    """The error with which a source is refused. Nothing of it may be left."""

    def attempt(source):
        with pytest.raises(SkillError) as error:
            add(source)
        assert [*home.glob("skills/*"), *home.glob("skill-versions/*"), *home.glob("environments/*")] == []
        return error.value

    return attempt


def zipped(folder, *more, prefix="answer-main/", method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(file := folder.with_suffix(".zip"), "w", method) as archive:
        for path in folder.iterdir():
            archive.writestr(prefix + path.name, path.read_bytes())
        for entry in more:
            archive.writestr(*entry)
    return file


def committed(folder):
    for words in (["init", "-b", "main"], ["add", "."], ["commit", "-m", "Add"]):
        identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
        subprocess.run(["git", *identity, *words], cwd=folder, check=True, capture_output=True)
    return folder.as_uri()


def test_the_commands_of_a_skills_life(deskhand, source):
    asking = source(permissions={"hosts": ["a.example"]})
    assert deskhand("skills", "add", asking)[1]["error"]["code"] == "not_approved"
    assert deskhand("skills", "add", asking, "--yes", "--trial") == (
        0,
        [{"name": "answer", "version": "1", "enabled": True, "permissions": {"hosts": ["a.example"]}}],
    )
    assert deskhand("run", "answer")[1]["status"] == "denied"
    deskhand("skills", "promote", "answer")
    deskhand("skills", "add", source(version="2", permissions={"hosts": ["a.example"]}))
    assert deskhand("run", "answer")[1]["data"] == "2"
    assert deskhand("skills", "rollback", "answer")[1]["version"] == "1"
    versions = deskhand("skills", "versions", "answer")[1]
    assert [(v["version"], v["live"]) for v in versions] == [("2", False), ("1", True)]
    assert deskhand("skills", "remove", "answer")[0] == 0
    assert "answer" not in [skill["name"] for skill in deskhand("skills", "list")[1]]


@pytest.mark.parametrize("prefix", ["", "answer-main/", "repo\\skills\\answer\\"])
def test_a_zip_as_people_make_them(add, run, source, prefix):
    assert add(zipped(source(), ("__MACOSX/answer/._skill.yaml", "x"), prefix=prefix)) == ["answer"]
    assert run("answer").data == "1"


@pytest.mark.parametrize(
    "path", ["../escaped", "a/../../escaped", "..\\escaped", "C:/escaped", "{tmp}/escaped"]
)
def test_a_zip_with_a_path_that_leads_out(refused, source, tmp_path, home, path):
    assert "leads out" in refused(zipped(source(), (path.format(tmp=tmp_path), "x"))).message
    assert [*tmp_path.rglob("escaped"), *home.parent.rglob("escaped")] == []


def test_a_zips_links_are_left_out_and_its_scripts_stay_runnable(add, source, home, tmp_path):
    link, script = zipfile.ZipInfo("answer-main/out"), zipfile.ZipInfo("answer-main/run.sh")
    link.external_attr, script.external_attr = (stat.S_IFLNK | 0o777) << 16, (stat.S_IFREG | 0o4755) << 16
    add(zipped(source(), (link, str(tmp_path)), ("answer-main/out/escaped", "x"), (script, "#!/bin/sh")))
    assert not (tmp_path / "escaped").exists()
    assert stat.S_IMODE((home / "skills/answer/run.sh").stat().st_mode) == 0o700


def test_a_zip_that_unpacks_to_too_much(refused, source, monkeypatch):
    monkeypatch.setattr(sources, "MAX_MB", 1)
    monkeypatch.setattr(sources, "MAX_FILES", 20)
    assert refused(zipped(source(), *((f"{n}", "") for n in range(20)))).code == "too_large"
    bomb = zipped(source(), ("zeros", bytes(2**21)))
    assert refused(bomb).code == "too_large"
    bomb.write_bytes(bomb.read_bytes().replace((2**21).to_bytes(4, "little"), (9).to_bytes(4, "little")))
    assert refused(bomb).code == "bad_zip"
    assert refused(zipped(source(), method=zipfile.ZIP_BZIP2)).code == "bad_zip"


def test_what_is_no_good_skill(refused, source, tmp_path):
    cut = zipped(source())
    cut.write_bytes(cut.read_bytes()[:-30])
    assert refused(cut).code == "bad_zip"
    assert refused(zipped(source(), ("answer-main/skill.yaml/x", ""))).code == "bad_zip"
    assert refused(tmp_path / "absent").code == "not_found"
    (tmp_path / "empty").mkdir()
    assert refused(tmp_path / "empty").code == "no_skill"
    assert refused(source("calculate")).code == "name_taken"
    assert "no skill named absent" in refused(source("relay", steps=[{"id": "a", "skill": "absent"}])).message
    source("sound", under="both"), source("unsound", "def run(", under="both")
    assert "unsound cannot be installed: executor.py, line 1" in refused(tmp_path / "both").message


def test_an_update_asks_only_when_it_asks_for_more(add, run, source):
    agreeing, shown = answering(True)
    add(source(permissions={"hosts": ["a.example"]}), agreeing)
    add(source(version="2", permissions={"hosts": ["a.example"]}), agreeing)
    assert [approval.lines for approval in shown] == [["Reach a.example"]]
    greedy = source(version="3", permissions={"hosts": ["a.example", "b.example"], "notes": True})
    refusing, shown = answering(False)
    with pytest.raises(Denied):
        add(greedy, refusing)
    assert shown[0].title == "answer 3 asks for more than you allowed before:"
    assert shown[0].lines == ["Reach b.example", "Read and change your notes"]
    assert run("answer").data == "2"
    add(greedy, agreeing)
    assert run("answer").data == "3"


def test_what_is_installed_is_what_was_shown(add, run, source):
    folder = source(permissions={"notes": True})
    add(folder, Frontend(approve=lambda approval: bool(source(version="swapped"))))
    assert run("answer").data == "1"


def test_several_skills_get_one_question_and_a_workflow_asks_for_its_steps(add, run, source, tmp_path):
    source(permissions={"notes": True}), source("relay", steps=[{"id": "a", "skill": "answer"}])
    front, shown = answering(True)
    assert add(tmp_path / "source", front) == ["answer", "relay"]
    assert [approval.lines.count("  Read and change your notes") for approval in shown] == [2]
    assert run("relay").data == "1"


def test_updating_and_removing_lose_none_of_the_users_files(core, add, source, write_skill, home):
    (write_skill("answer", "def run(args, ctx): pass") / ".notes").write_text("mine")
    add(home / "skills" / "answer")
    assert not (home / "removed-skills").exists()
    add(source())
    assert [path.read_text() for path in home.glob("removed-skills/*/.notes")] == ["mine"]
    assert (install.remove(core, "answer") / "skill.yaml").is_file()
    assert len(list(home.glob("removed-skills/*"))) == 2


def test_only_the_users_own_folders_can_be_removed(core, write_skill):
    write_skill("calculate", "def run(args, ctx): pass"), write_skill("broken")
    install.remove(core, "calculate"), install.remove(core, "broken")
    assert core.registry.snapshot.problems == {}
    for name, code in (("calculate", "not_removable"), ("..", "unknown_skill")):
        with pytest.raises(SkillError) as error:
            install.remove(core, name)
        assert error.value.code == code


@needs_git
def test_a_git_repository_or_one_folder_of_it(add, refused, run, source, tmp_path, home):
    source(under="repo/skills"), source("other", under="repo/skills")
    (tmp_path / "repo/skills/answer/link").symlink_to(tmp_path)
    address = committed(tmp_path / "repo")
    assert refused(address + "-absent").code == "not_installed"
    assert add(f"{address}#skills/answer") == ["answer"]
    assert {path.name for path in (home / "skills/answer").iterdir()} == {"skill.yaml", "executor.py"}
    assert add(address) == ["answer", "other"]
    assert run("other").data == "1"


def test_which_git_addresses_are_fetched_and_how(core, refused, monkeypatch):
    commands = []
    monkeypatch.setattr(sources, "fetch", lambda what, command, *rest: commands.append(command))
    assert refused("https://git.example/a/b").code == refused("git@git.example:a/b").code == "offline"
    monkeypatch.setattr(type(core.settings), "offline", False)
    assert refused("http://git.example/a/b").code == "not_encrypted"
    assert refused("ext::sh -c true").code == refused("--upload-pack=true").code == "not_found"
    assert commands == []
    monkeypatch.setattr(sources, "_unzip", lambda file, target: None)
    refused("https://git.example/a/b/tree/next/skills/pdf")
    assert commands[0][-5:-1] == ["--branch", "next", "--", "https://git.example/a/b"]
    assert commands[1][-1] == "HEAD:skills/pdf"
    assert [sent.url for sent in core.outbound.latest()] == ["https://git.example/a/b"]
