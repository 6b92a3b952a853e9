"""One request, read by the model for one skill."""

import math
import re
import threading
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from deskhand.engine.interface import EngineError, Models, Turn
from deskhand.registry.manifest import format_of
from deskhand.routing.binding import TAKES, Binding, short_names
from deskhand.routing.dating import Dating
from deskhand.routing.evidence import Evidence
from deskhand.routing.form import Field, Form, as_json, wording
from deskhand.routing.grounding import Grounding
from deskhand.routing.ordinals import is_reference, without_references
from deskhand.routing.query import Handle, Query
from deskhand.sdk import Json, SkillError
from deskhand.sdk.terms import terms

_SPARE_TOKENS = 128
"""What the model may write beyond the length of the request."""

_LIKELY = math.log(0.4)
_LIFT = math.log(6)
"""By how much a request must raise the odds of a value that it does not say."""

_LONGEST_SHOWN = 200


@dataclass
class Reading:
    models: Models
    form: Form
    query: Query
    cancel: threading.Event | None
    cache: bool
    earlier: Json = field(default_factory=dict)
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
        dating = Dating(self._words, self.query.context)
        written = self._write(problem) if self._leaves_a_choice() else {}
        written = {name: value for name, value in written.items() if value != self._shown.get(name)}
        dated, others = dating.settle(written, list(self.open.values()))
        evidence = Evidence(self._words)
        kept = Grounding(evidence, self._implied).arguments(others, self.open)
        kept |= {name: v for name, v in others.items() if evidence.rewords(self._shown.get(name), v)}
        return dated | {
            name: _spelled_out(value, self._names)
            for name, value in kept.items()
            if self._says_something(name, kept)
        }

    def _leaves_a_choice(self) -> bool:
        """Whether the request could hold anything that code does not find by itself."""
        words = self._words
        for short in self._names:
            words = words.replace(short, " ")
        unsettled = [f for f in self.open.values() if f.schema.get("format") not in ("date", "date-time")]
        if not self._words or not self.models.state.usable or (not unsettled and len(self.open) < 2):
            return False
        if any(asked.required for asked in unsettled if format_of(asked.schema) != "text"):
            return True
        if unsettled and all(asked.schema.get("type") in ("integer", "number") for asked in unsettled):
            return len(unsettled) < len(self.open) or bool(Evidence(words).numbers)
        named_place = self._names and self.binding.parameters("destination") and len(self.query.handles) > 1
        return bool(named_place or set(terms(without_references(words))) - self.form.idle_terms)

    def _write(self, problem: SkillError | None) -> Json:
        form, request = self.form, self._words
        if problem:
            request = wording()["repair"].format(request=request, **problem.as_json())
        history: list[Turn] = []
        if self._shown:
            history = form.exchange(" ".join(map(str, self._shown.values())), self._shown)
        required = [name for name, asked in self.open.items() if form.insists_on(asked)]
        try:
            written: Json = self.models.llm.fill(
                form.prefix,
                request,
                form.schema(self.open, required),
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
            return False  # a part of an object
        lead = (
            f"{self.form.lead}{{{as_json(asked.name)}: {'[' if whole.schema.get('type') == 'array' else ''}"
        )
        option = as_json(value).removesuffix('"')

        def score(request: str) -> float:
            [found] = self.models.llm.score(
                self.form.prefix, request, lead, [option], cache=self.cache, cancel=self.cancel
            )
            return min(found, -1e-3)

        if (here := score(self._words)) < _LIKELY:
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
    def _names(self) -> dict[str, Handle]:
        """The handles that short names stand for. A skill that takes none may want a part of an address."""
        takes_handles = any(self.binding.parameters(form) for form in (*TAKES, "destination"))
        return short_names(self.query.handles) if takes_handles or self.form.shots else {}

    @cached_property
    def _words(self) -> str:
        """The request as the model reads it."""
        words = self.query.text
        if not self.copies:
            for handle in self.binding.own("text"):
                if handle.kind == "text" and handle.typed:
                    words = words.replace(handle.typed, "…")
        for short, handle in sorted(self._names.items(), key=lambda named: -len(named[1].typed)):
            words = words.replace(handle.typed, short)
        return words.strip()

    def _says_something(self, name: str, written: Json) -> bool:
        """Whether a copied text is the material itself, rather than "that", a file or the instruction."""
        value, schema = str(written[name]), self.open[name].schema
        if format_of(schema) != "text":
            return not (self.open[name].shown and is_reference(value))
        for short in self._names:
            value = value.replace(short, " ")
        own = set(terms(without_references(value)))
        if self.binding.arguments({}).get(name):
            others = (str(text) for other, text in written.items() if other != name)
            own -= self.form.instruction_terms(name) | set(terms(" ".join(others)))
        return bool(own)


def _log_odds(log_probability: float) -> float:
    return log_probability - math.log(-math.expm1(log_probability))


def _spelled_out(value: Any, names: dict[str, Handle]) -> Any:
    if isinstance(value, list):
        return [_spelled_out(item, names) for item in value]
    if isinstance(value, str) and names:
        pattern = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
        return re.sub(
            rf"(?<![A-Za-z0-9/])(?:{pattern})/?(?![A-Za-z0-9])",
            lambda found: names[found[0] if found[0] in names else found[0][:-1]].typed,
            value,
        )
    return value
