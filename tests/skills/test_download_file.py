from pathlib import Path

from deskhand.events import Frontend, Progress
from tests.support.web import Reply, serving

DATA = bytes(range(256)) * 4000


def test_a_file_is_kept_with_progress_and_without_a_question(run, core):
    events = []
    with serving({"/%E6%8A%A5%E5%91%8A.zip": DATA}) as server:
        envelope = run("download_file", url=server.url + "/报告.zip", front=Frontend(emit=events.append))
    assert envelope.data["files"] == [
        {"path": str(core.settings.output_folder / "报告.zip"), "bytes": len(DATA)}
    ]
    assert Path(envelope.data["files"][0]["path"]).read_bytes() == DATA
    assert Progress("Downloading", len(DATA), len(DATA)) in events


def test_the_server_cannot_choose_the_place(run):
    reply = Reply(b"x", headers={"Content-Disposition": 'attachment; filename="../../.profile"'})
    with serving({"/get": reply}) as server:
        envelope = run("download_file", url=server.url + "/get", destination="desktop")
    assert envelope.data["files"][0]["path"] == str(Path.home() / "Desktop/profile")


def test_the_address_is_required(run):
    assert run("download_file").error["field"] == "url"


def test_a_failed_download_leaves_no_file(run, core):
    with serving({"/cut.zip": Reply(b"half", headers={"Content-Length": 100})}) as server:
        assert run("download_file", url=server.url + "/cut.zip").error["code"] == "network"
        assert run("download_file", url=server.url + "/absent.zip").error["code"] == "http_error"
    assert not core.settings.output_folder.exists()
