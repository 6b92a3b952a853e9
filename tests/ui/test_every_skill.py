"""Every built-in skill, from a plain request typed in the window to what the window shows."""

import pytest
from reportlab.platypus import SimpleDocTemplate, Table

from deskhand.ui.chat.cards import DiffCard, FilesCard, ImageCard, ResultsCard, TableCard, TextCard
from deskhand.ui.chat.citations import Citation
from tests.support.web import open_meteo, page, searxng, serving
from tests.support.window import words_of, write_pdf

LEASE = """The rent for the flat is 1450 pounds a month.
The tenant must give 60 days of notice before moving out.
The landlord repairs the heating and the roof."""
TIDES = "Tidal power is predictable, because the tides follow the moon and not the weather."


@pytest.fixture
def files(user, tmp_path):
    write_pdf(tmp_path / "lease.pdf", LEASE)
    write_pdf(tmp_path / "annex.pdf", "The annex.")
    prices = Table(
        [["Item", "Price"], ["Tea", "3"], ["Cake", "4"]], style=[("GRID", (0, 0), (-1, -1), 1, "black")]
    )
    SimpleDocTemplate(str(tmp_path / "prices.pdf")).build([prices])
    for name, text in {
        "sales.csv": "region,amount\nNorth,10\nSouth,25\nNorth,7\n",
        "old.txt": "We meet on Monday.",
        "new.txt": "We meet on Friday.",
        "letter.txt": "Please write to office@example.org about the order.",
    }.items():
        (tmp_path / name).write_text(text)
    user.core.library.add(tmp_path)
    return tmp_path


@pytest.fixture
def site(user):
    routes = {"/tides": page("Tides", TIDES), "/a.zip": b"zip", "/v1/items": {"stock": 12}}
    with serving(routes | open_meteo()) as server:
        server.routes |= searxng([("Tides explained", f"{server.url}/tides", "How they work.")])
        for key in ("search.url", "weather.url"):
            user.core.settings.set(key, server.url)
        yield server.url


def requests(site):
    """The skill, the words, the attachments, and the text or the card that must show."""
    return [
        ("calculate", "what is 17.5% of 2340", "", "409.5"),
        ("convert_units", "convert 5 miles to km", "", "8.04"),
        ("get_datetime", "what time is it in Tokyo?", "", "Tokyo"),
        ("make_qr_code", "make a QR code for https://example.org", "", ImageCard),
        ("read_document", "read this file", "lease.pdf", TextCard),
        ("describe_file", "how big is this file?", "lease.pdf", "1 page"),
        ("extract_tables", "extract the tables from this", "prices.pdf", TableCard),
        (
            "ask_documents",
            "according to this document, how much notice must the tenant give?",
            "lease.pdf",
            Citation,
        ),
        ("find_files", "find my files named lease", "", FilesCard),
        ("edit_pdf", "merge these PDFs", "lease.pdf annex.pdf", "2 pages"),
        ("save_file", 'save "eggs and flour" as list.txt', "", "list.txt"),
        ("organize_files", "rename this file to extra.pdf", "annex.pdf", "extra.pdf"),
        ("query_table", "what is the total amount?", "sales.csv", "42"),
        ("plot_table", "draw a bar chart of amount by region", "sales.csv", ImageCard),
        ("summarize_text", "summarize this", "lease.pdf", "Summarized from"),
        ("translate_text", 'translate "Good morning" into French', "", "jour"),
        ("rewrite_text", 'make this more formal: "hey, send me the report by 5 ok"', "", "report"),
        ("extract_fields", "extract the email addresses from this", "letter.txt", TableCard),
        ("compare_texts", "compare these two files", "old.txt new.txt", DiffCard),
        ("count_words", "count the words in this", "old.txt", "4 words"),
        ("set_reminder", "remind me to water the plants tomorrow at 4pm", "", "16:00"),
        ("list_reminders", "what reminders do I have?", "", "water the plants"),
        ("save_note", "remember that my gate code is 5521", "", "5521"),
        ("search_notes", "search my notes for the gate code", "", "5521"),
        ("fetch_webpage", f"fetch the page {site}/tides", "", "follow the moon"),
        ("search_web", "search the web for tidal power", "", ResultsCard),
        ("download_file", f"download {site}/a.zip", "", "a.zip"),
        ("call_api", f"send a GET request to {site}/v1/items", "", '"stock": 12'),
        ("get_weather", "what's the weather in Leeds?", "", "light rain"),
        ("research_topic", "research tidal power and write me a brief with sources", "", f"{site}/tides"),
        ("digest_report", "digest this report for my notes", "lease.pdf", "notes"),
    ]


@pytest.mark.model
@pytest.mark.timeout(900)
def test_every_skill_works_from_a_plain_request(user, files, site):
    assert {skill for skill, *_ in requests(site)} == user.core.registry.snapshot.skills.keys()
    user.approving, wrong = True, []
    for skill, words, attached, expected in requests(site):
        user.window.new_chat()
        reply = user.ask(words, *(files / name for name in attached.split()))
        calls = [(call.skill, call.status) for call in user.core.log.of_request(reply.request, nested=False)]
        view = user.pane.conversation.views[-1]
        user.wait(lambda view=view: words_of(view).strip())
        shows = expected in words_of(view) if isinstance(expected, str) else view.findChild(expected)
        if calls != [(skill, "ok")] or not shows:
            wrong.append(f"{words!r} made {calls} and showed {words_of(view)!r}")
    assert not wrong, "\n".join(wrong)
