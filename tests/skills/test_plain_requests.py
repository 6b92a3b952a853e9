"""The web, personal and file-changing skills, from the user's words to the reply, with a real model."""

import pytest

from deskhand.assistant import context, handles
from deskhand.assistant.phrases import Phrases
from deskhand.assistant.reply import receipt
from deskhand.runtime.scope import Scope
from tests.support.callers import answering
from tests.support.web import open_meteo, page, searxng, serving


@pytest.mark.model
def test_each_skill_answers_a_plain_request(core, tmp_path):
    (tmp_path / "lease.pdf").touch()
    routes = open_meteo() | searxng([("Kettles compared", "https://example.com/k", "")])
    routes |= {"/story": page("Harbour", "The ferry is back."), "/a.zip": b"zip", "/v1/items": {"stock": 12}}
    with serving(routes) as server:
        for key in ("search.url", "weather.url"):
            core.settings.set(key, server.url)
        for skill, words, expected in [
            ("fetch_webpage", f"read {server.url}/story", "The ferry is back."),
            ("search_web", "search the web for kettles", "https://example.com/k"),
            ("download_file", f"download {server.url}/a.zip", "a.zip (3 Bytes)"),
            ("call_api", f"call {server.url}/v1/items", '"stock": 12'),
            ("get_weather", "weather in Leeds", "light rain, 7.5°C"),
            ("set_reminder", "remind me to water the plants tomorrow at 4pm", "16:00**: water the plants"),
            ("list_reminders", "what reminders do I have?", "water the plants"),
            ("save_note", "remember that my gate code is 5521", "gate code is 5521"),
            ("search_notes", "what's my gate code?", "5521"),
            ("save_file", 'save "eggs and flour" as list.txt', "list.txt"),
            ("organize_files", f"move {tmp_path}/lease.pdf to my desktop", "Desktop/lease.pdf"),
        ]:
            query = handles.resolve(words, [], context.gather(core.settings, words))
            urls = frozenset(handle.value for handle in query.handles if handle.kind == "url")
            scope = Scope(answering(True)[0], paths=frozenset({tmp_path}), urls=urls, context=query.context)
            call = core.runner.run(skill, core.filler.fill(core.registry.get(skill).manifest, query).arguments, scope)
            assert expected in receipt(core, call, query.context, Phrases("en")), call
