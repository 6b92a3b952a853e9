import yaml

from tests.support.docs import blocks


def test_the_workflow_in_the_docs(core, run, write_skill, tmp_path):
    write_skill(**yaml.safe_load(blocks("workflows.md", "yaml")[0]))
    core.registry.reload()
    core.registry.switch("measure_documents", True)
    contents = {"a.txt": "one two three", "b.txt": "four five", "cut.pdf": "%PDF-1.7"}
    for name, text in contents.items():
        (tmp_path / name).write_text(text)
    files = [str(tmp_path / name) for name in contents]
    assert run("measure_documents", files=files, note_above=4).data == {"words": 5, "noted": True}
    assert len(core.notes.all()) == 1
