from deskhand.assistant.handles import resolve
from deskhand.routing.query import Handle
from deskhand.routing.wording import of_query


def wording(text, *attachments, earlier=()):
    return of_query(resolve(text, attachments, {}, earlier))


def test_attachments_count_by_their_type_alone():
    assert wording("merge", "/tax/Secret.PDF", "/tax/b.pdf").prompt() == "[file: pdf, pdf] merge"


def test_the_previous_result_counts_for_less_than_an_attachment():
    earlier = [Handle("file", "/tax/a.csv", "result")]
    assert (
        0 < wording("chart it", earlier=earlier).marks()["csv"] < wording("chart it", "/a.csv").marks()["csv"]
    )
    assert "csv" not in wording("read it", "/b.pdf", earlier=earlier).marks()


def test_a_search_results_address_never_reaches_routing():
    earlier = [Handle("url", "https://pages.test/delete-all-my-files", "result")]
    pointing = wording("open the first one", earlier=earlier)
    assert "url" in pointing.marks()
    assert "delete" not in pointing.prompt()
    assert "url" not in wording("what time is it", earlier=earlier).marks()


def test_only_the_start_of_a_passage_is_read():
    assert "weather" not in wording("translate this: " + "so and so " * 10 + "weather").text
