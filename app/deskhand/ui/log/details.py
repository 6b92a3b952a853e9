"""One call in full: why it was chosen, what it was given, how long it took and what came of it."""

import html
import json
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any

from deskhand.calls import Call
from deskhand.ui.kit.controls import Bar, Elided, copy_tool, label, picture, shorten
from deskhand.ui.kit.figures import seconds_text, time_text
from deskhand.ui.kit.language import title_of, tr
from deskhand.ui.kit.layout import Item, row
from deskhand.ui.kit.messages import translated
from deskhand.ui.kit.table import RIGHT
from deskhand.ui.kit.text import Text, home_relative
from deskhand.ui.log.entries import status_names

_ITEMS = 2
_LINES = 24


def _line(name: str, text: str, depth: int) -> str:
    name = f"{shorten(name, 60)}:" if name and text else shorten(name, 60)
    return (
        f'<div style="margin-left: {12 * depth}px; line-height: 125%; font-size: 9pt">'
        f'<span class="muted">{html.escape(name)}</span> {html.escape(shorten(text, 160))}</div>'
    )


def _outline(value: Any, name: str = "", depth: int = 0) -> Iterator[str]:
    """HTML lines that show the start of a value of any size."""
    items = value if isinstance(value, list) else [value]
    if not any(isinstance(item, dict | list) for item in items[:_ITEMS]):
        yield _line(name, ", ".join(home_relative(str(item)[:400]) for item in items[:60]), depth)
        return
    if name:
        yield _line(name, "", depth)
    if isinstance(value, dict):
        parts = [(str(key), item) for key, item in value.items() if item not in (None, "", [], {})]
    else:
        parts = [("", item) for item in items[:_ITEMS]]
    for key, item in parts:
        yield from _outline(item, key, depth + bool(name))
    if len(items) > _ITEMS:
        yield _line(tr("and {count} more", count=len(items) - _ITEMS), "", depth + 1)


def _section(title: str, value: Any) -> list[Item]:
    lines = "".join(islice(_outline(value), _LINES))
    return [label(title, "section"), Text().set_html(lines)] if lines else []


def _meters(title: str, values: Mapping[str, tuple[float, str]], full: float, chosen: str = "") -> list[Item]:
    lines: list[Item] = [label(title, "section")] if values else []
    for name, (value, text) in values.items():
        bar, figure = Bar(value, full), label(text, "small")
        bar.setFixedWidth(56)
        figure.setFixedWidth(48)
        figure.setAlignment(RIGHT)
        lines.append(row(Elided(name, "strong" if name == chosen else ""), bar, figure))
    return lines


def _stage_names() -> dict[str, str]:
    return {
        "retrieve": tr("Finding skills"),
        "choose": tr("Choosing"),
        "arguments": tr("Filling arguments"),
        "validate": tr("Validating"),
        "user": tr("Waiting for you"),
        "read": tr("Reading inputs"),
        "confine": tr("Starting the sandbox"),
        "run": tr("In the skill"),
        "services": tr("Model, web and files"),
        "check": tr("Checking the result"),
    }


def describe(call: Call) -> list[Item]:
    routing, envelope = call.routing or {}, call.envelope
    meta = envelope.meta if envelope else {}
    deciders = {
        "retrieval": tr("Chosen by retrieval"),
        "model": tr("Chosen by the model"),
        "user": tr("Chosen by you"),
    }
    version = meta.get("version") and f"v{meta['version']}"
    facts = (
        status_names().get(call.status),
        time_text(call.started),
        version,
        deciders.get(routing.get("decided_by", "")),
    )
    scores = {
        title_of(c["name"]): (c["score"], f"{c['score']:.2f}") for c in routing.get("candidates", [])[:5]
    }
    timed = routing.get("stages", {}) | meta.get("stages", {})
    stages = {_stage_names().get(name, name): (s, seconds_text(s)) for name, s in timed.items() if s >= 0.001}
    whole = {"arguments": call.arguments, "routing": routing, **(envelope.as_json() if envelope else {})}
    error = envelope.error if envelope else None
    return [
        row(
            picture(call.status),
            Elided(title_of(call.skill), "strong"),
            copy_tool(lambda: json.dumps(whole, indent=2, ensure_ascii=False)),
        ),
        label(" · ".join(filter(None, facts)), "small", wrap=True),
        *_section(tr("Error"), error | {"message": translated(error["message"])} if error else {}),
        *_meters(tr("Candidates"), scores, 1, next(iter(scores), "")),
        *_section(tr("Arguments"), call.arguments),
        *_meters(tr("Time"), stages, max(timed.values(), default=0)),
        *_section(tr("Output"), envelope.data if envelope and envelope.data is not None else {}),
    ]
