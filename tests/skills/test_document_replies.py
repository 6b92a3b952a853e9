"""The replies are Markdown, in which a lost line break runs a list or a warning into the text before it."""

import pytest

from deskhand.runtime import templates

POINTS = [{"page": 2, "text": "One."}, {"page": None, "text": "Two."}]
REPLIES = {
    "summarize_text": (
        {"text": "Gist.", "key_points": POINTS, "method": "How."},
        "Gist.\n\n**Key points**\n\n- One. (p. 2)\n- Two.\n\n*How.*",
    ),
    "ask_documents": (
        {"text": "Yes.", "source": "a.pdf, p. 1", "unread": ["b.pdf"]},
        "Yes. (a.pdf, p. 1)\n\nNot searched: b.pdf",
    ),
    "read_document": (
        {"path": "/x/a.pdf", "page_count": 3, "pages": [{"text": "Words."}]},
        "Read a.pdf (1 of 3 pages).\n\nWords.",
    ),
    "find_files": (
        {"count": 2, "files": [{"path": "/a"}, {"path": "/b"}], "unread": ["c"]},
        "Found 2 files:\n- /a\n- /b\n\nContent not searched: c",
    ),
    "describe_file": (
        {"name": "a", "type": "PDF", "page_count": 2, "size": "1 kB", "modified": "X", "metadata": {"A": 1}},
        "a: PDF, 2 pages, 1 kB, modified X.\n- A: 1",
    ),
    "translate_text": ({"text": "Salut.", "kept": ["x"]}, "Salut.\n\n*1 passage"),
    "rewrite_text": ({"text": "Hello.", "kept": ["x"]}, "Hello.\n\n*1 passage"),
}


@pytest.mark.parametrize("name", REPLIES)
def test_a_reply_keeps_its_paragraphs(core, name):
    data, start = REPLIES[name]
    core.registry.reload()
    reply = templates.reply(
        core.runner, core.registry.snapshot.get(name), data | {"context": {"language": "en"}}
    )
    assert reply.strip().startswith(start)
