"""One request, read by the model for one skill."""

import math
import re
import threading
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from deskhand.engine.interface import EngineError, Models, Turn
from deskhand.registry.manifest import format_of
from deskhand.routing.binding import Binding
from deskhand.routing.dating import DATE_FORMATS, Dating
from deskhand.routing.evidence import Evidence
from deskhand.routing.form import Field, Form, as_json, wording
from deskhand.routing.grounding import Grounding, is_copied
from deskhand.routing.omissions import omissions
from deskhand.routing.ordinals import is_reference, leads_away, points, without_references
from deskhand.routing.query import Query
from deskhand.routing.view import View
from deskhand.sdk import Json, SkillError
from deskhand.sdk.terms import UNSPACED, terms

_SPARE_TOKENS = 128
"""What the model may write beyond the length of the request."""

_LIKELY = math.log(0.4)
_LIFT = math.log(6)
"""By how much a request must raise the odds of a value that it does not say."""

_LONGEST_SHOWN = 200
_FIGURES = re.compile(r"[\d\W]+")
_FIGURE = re.compile(r"\d+(?:[.,]\d+)*%?")


@dataclass
class Reading:
    models: Models
    form: Form
    query: Query
    cancel: threading.Event | None
    cache: bool
    earlier: Json
    """The arguments of the call that the request amends."""

    @cached_property
    def binding(self) -> Binding:
        return Binding(self.form.manifest, self.query)

    @cached_property
    def copies(self) -> bool:
        """Whether the model copies the passage from the request, rather than a handle giving it."""
        passages, given = self.binding.parameters("text"), self.binding.own("text")
        hinted = all(handle.typed for handle in given)
        return not given or (hinted and (self.form.takes_own_words or len(given) < len(passages)))

    @cached_property
    def open(self) -> dict[str, Field]:
        """What the model is asked for."""
        return {
            name: asked
            for name, asked in self.form.fields.items()
            if format_of(asked.schema) != "text"
            or (self.copies and (not self.earlier or name in self._shown))
        }

    def values(self, problem: SkillError | None = None) -> Json:
        """What the model writes, as far as the request supports it. `problem` is its last try's fault."""
        written = self._write(problem) if self._leaves_a_choice() else {}
        values = self._supported(written)
        # A small model may make up a required value that the request lacks, and stop before what it does say.
        needed = {f.name for f in self.open.values() if f.required and format_of(f.schema) != "text"}
        made_up = needed & written.keys()
        if made_up and not values and self.form.shots and not self.earlier and self._leaves_a_choice(made_up):
            values = self._supported(self._write(problem, made_up))
            # With nothing else to write, it copies the instruction: "set a reminder".
            return {name: value for name, value in values.items() if value != self._view.words}
        return values

    def _supported(self, written: Json) -> Json:
        dating = Dating(self._view.words, self.query.context)
        written = {n: v for n, v in written.items() if n in self.open and v != self._shown.get(n)}
        written = {
            name: self._view.mended(_renumbered(self._shown.get(name), v)) for name, v in written.items()
        }
        dated, others = dating.settle(written, list(self.open.values()))
        evidence = Evidence(self._view.words)
        kept = Grounding(evidence, self._implied, self.open).arguments(others, self.open)
        kept |= {name: v for name, v in others.items() if evidence.rewords(self._shown.get(name), v)}
        kept |= omissions(
            self.open, kept, Evidence(self._view.own_words), dating, taught=bool(self.form.shots)
        )
        return dated | {
            name: self._view.spelled_out(value)
            for name, value in kept.items()
            if self._says_something(name, kept)
        }

    def _leaves_a_choice(self, withheld: Collection[str] = ()) -> bool:
        """Whether the request could hold anything that code does not find by itself."""
        if not self._view.words or not self.models.state.usable:
            return False
        asked = [f for f in self.open.values() if f.name not in withheld and self._could_be_set(f)]
        if len(asked) < 2 and all(field.schema.get("format") in DATE_FORMATS for field in asked):
            return False
        if any(field.required and format_of(field.schema) != "text" for field in asked):
            return True
        on_disk = [handle for handle in self.query.handles if handle.kind != "url"]
        if self.binding.parameters("destination") and len(on_disk) > 1 and any(h.typed for h in on_disk):
            return True
        return bool(set(terms(without_references(self._view.own_words))) - self.form.idle_terms)

    def _could_be_set(self, field: Field) -> bool:
        kind, evidence = field.schema.get("type"), Evidence(self._view.own_words)
        if field.required or field.name in self._shown:
            return True
        if kind == "boolean":
            return not field.shown or any(map(evidence.share, self.form.cues(field)))
        if field.choices:
            return True
        if kind in ("integer", "number"):
            return bool(evidence.numbers)
        if field.shown and all(_FIGURES.fullmatch(str(value)) for _, value in field.shown):
            return bool(evidence.numbers or evidence.share(field.name))
        return True

    def _schema(self, withheld: Collection[str]) -> Json:
        """A bare schema stays whole: barred from one key, a model without examples misuses another."""
        offered = (field for field in self.open.values() if field.name not in withheld)
        asked = [field for field in offered if not self.form.shots or self._could_be_set(field)]
        schema = self.form.schema([f.name for f in asked], [f.name for f in asked if self.form.insists_on(f)])
        for field in asked:
            if field.has_two_parts:
                unset = "" if field.required else f"|{re.escape(str(field.schema.get('default', '')))}"
                schema["properties"][field.name].setdefault("pattern", f"^([^,]+, .+{unset})$")
        # What is copied cannot be in another script, which stops the model from translating it.
        text = self._view.words + as_json(list(self._shown.values()))
        barred = UNSPACED if text.isascii() else "" if re.search("[A-Za-z]", text) else "A-Za-z"
        for field in filter(is_copied, asked if barred else ()):
            written = schema["properties"][field.name]
            written = written.get("items", written)
            if written.get("type") == "string" and not field.choices:
                written.setdefault("pattern", f"^[^{barred}]*$")
        return schema

    def _write(self, problem: SkillError | None, withheld: Collection[str] = ()) -> Json:
        form, request = self.form, self._view.words
        if problem:
            request = wording()["repair"].format(request=request, **problem.as_json())
        history: list[Turn] = []
        if self._shown:
            history = form.exchange(" ".join(map(str, self._shown.values())), self._shown)
        try:
            written: Json = self.models.llm.fill(
                form.prefix,
                request,
                self._schema(withheld),
                history=history,
                lead=form.lead,
                cache=self.cache,
                max_tokens=len((request + as_json(self._shown)).encode()) + _SPARE_TOKENS,
                cancel=self.cancel,
            )
        except EngineError as error:
            if error.code != "unfinished":
                raise
            message = f"The arguments of {form.manifest.name} are unclear. Please reword that."
            raise SkillError("invalid_argument", message) from error
        return written

    def _implied(self, asked: Field, value: Any) -> bool:
        """A value that the model would write for any request is its own idea, not the user's."""
        if not (whole := self.open.get(asked.name)):
            return asked.required and bool(asked.choices)  # a part of an object, which cannot be asked for
        lead = (
            f"{self.form.lead}{{{as_json(asked.name)}: {'[' if whole.schema.get('type') == 'array' else ''}"
        )
        option = as_json(value).removesuffix('"')

        def score(request: str) -> float:
            [found] = self.models.llm.score(
                self.form.prefix, request, lead, [option], cache=self.cache, cancel=self.cancel
            )
            return min(found, -1e-3)

        if (here := score(self._view.words)) < _LIKELY:
            return False
        anywhere = score(wording()["blank"])
        return _log_odds(here) - _log_odds(anywhere) > _LIFT

    @cached_property
    def _shown(self) -> Json:
        """The earlier call, without what handles gave it."""
        handles = {handle.value for handle in self.query.handles if handle.kind != "text"}
        return {
            name: self.earlier[name]
            for name in self.form.fields
            if name in self.earlier
            and len(as_json(self.earlier[name])) <= _LONGEST_SHOWN
            and str(self.earlier[name]) not in handles
        }

    @cached_property
    def _view(self) -> View:
        return View(self.query, self.binding, taught=bool(self.form.shots), hides_passages=not self.copies)

    def _says_something(self, name: str, written: Json) -> bool:
        """Whether a copied text is the material itself, rather than "that", a file or the instruction."""
        value, schema = str(written[name]), self.open[name].schema
        if format_of(schema) == "destination":
            if leads_away(self._view.words, value):
                return False
            addresses = (handle.value for handle in self.query.handles if handle.kind == "url")
            if any(value in address and value not in self._view.own_words for address in addresses):
                return False
        if format_of(schema) != "text":
            return not (self.open[name].shown and is_reference(value))
        own = set(terms(without_references(self._view.nameless(value))))
        # "File it in my notes", copied whole, is all instruction but for a verb.
        if value == self._view.words and points(value) and len(own - self.form.common_terms) < 2:
            return False
        if self.binding.arguments({}).get(name):
            others = (str(text) for other, text in written.items() if other != name)
            own -= self.form.instruction_terms(name) | set(terms(" ".join(others)))
        return bool(own)


def _renumbered(old: Any, new: Any) -> Any:
    """A bare number takes the place of the last one like it: "and 12?" after "5 miles" is "12 miles"."""
    if not (isinstance(old, str) and isinstance(new, str) and _FIGURE.fullmatch(new)):
        return new
    alike = [found for found in _FIGURE.finditer(old) if found[0].endswith("%") == new.endswith("%")]
    return old[: alike[-1].start()] + new + old[alike[-1].end() :] if alike and " " in old else new


def _log_odds(log_probability: float) -> float:
    return log_probability - math.log(-math.expm1(log_probability))
