import shutil

import pytest

pytestmark = pytest.mark.usefixtures("no_builtins")

NODE = """
const fs = require("fs");
const lines = require("readline").createInterface({input: process.stdin})[Symbol.asyncIterator]();
const receive = async () => JSON.parse((await lines.next()).value);
const send = message => console.log(JSON.stringify(message));

(async () => {
  const {args, scratch} = await receive();
  console.log("a line that is only printed");
  send({request: "progress", arguments: {note: "reading"}});
  await receive();
  try {
    fs.writeFileSync(scratch + "/copy", fs.readFileSync(args.path || args.other));
    send({data: {text: fs.readFileSync(scratch + "/copy", "utf8").toUpperCase()}});
  } catch (error) {
    send({error: {code: error.code, message: error.message}});
  }
})();
"""


@pytest.mark.skipif(not shutil.which("node"), reason="Node.js is not installed")
def test_a_skill_in_node(run, write_skill, tmp_path):
    parameters = {"properties": {"path": {"format": "file"}, "other": {}}}
    (write_skill("shout", command=["node", "index.js"], parameters=parameters) / "index.js").write_text(NODE)
    (file := tmp_path / "words.txt").write_text("привет", encoding="utf-8")
    assert run("shout", path=str(file)).data == {"text": "ПРИВЕТ"}
    assert run("shout", other=str(file)).error["code"] == "EACCES"


@pytest.mark.parametrize(
    ("script", "code"),
    [
        ("echo broken >&2; exit 4", "crashed"),
        ("sleep 60 & exit 0", "crashed"),
        ("echo '{oops'", "bad_output"),
        ("echo '{\"request\": 1}'", "bad_output"),
        ("yes", "timeout"),
        ("sleep 60", "timeout"),
    ],
)
def test_a_program_that_misbehaves_and_reads_nothing(run, write_skill, script, code):
    write_skill("odd", command=["sh", "-c", script], timeout=0.5 if code == "timeout" else 30)
    assert run("odd", text="x" * (2**20 if script == "sleep 60" else 1)).error["code"] == code


def test_a_script_in_the_skills_folder(run, write_skill):
    script = write_skill("local", command=["./run.sh"]) / "run.sh"
    script.write_text("#!/bin/sh\nread call\necho '{\"data\": 7}'\n")
    script.chmod(0o700)
    assert run("local").data == 7
