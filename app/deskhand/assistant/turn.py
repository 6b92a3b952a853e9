"""One turn: from the user's words to the steps that answer them."""

import time
from contextlib import suppress
from pathlib import Path

from deskhand.assistant import actions, amending, carrying, context
from deskhand.assistant.calling import Calling, batch_of
from deskhand.assistant.conversation import Conversation
from deskhand.assistant.core import Core
from deskhand.assistant.draft import Draft
from deskhand.assistant.handles import readings
from deskhand.assistant.phrases import Phrases
from deskhand.assistant.plan import Step, chosen, narrow, routing_of, understand
from deskhand.assistant.recall import recall
from deskhand.calls import Call
from deskhand.events import Frontend, Message
from deskhand.routing.ordinals import pointed_at
from deskhand.routing.query import Choice, Query
from deskhand.runtime.scope import Scope
from deskhand.sdk import Json, SkillError, dates
from deskhand.sdk.terms import terms

_SURE_OF_NEW_REQUEST = 0.9


class Turn:
    def __init__(
        self, core: Core, conversation: Conversation, asked: Message, front: Frontend, before: int
    ) -> None:
        """The request refers to what the chat held ahead of the message `before`."""
        chat = asked.chat
        self._core = core
        self._conversation = conversation
        self._chat = chat
        self._front = front
        self._recalled = recall(core, chat, before)
        self._readings = readings(
            asked.text,
            [*self._recalled.dropped, *asked.attachments],
            context.gather(core.settings, asked.text, self._recalled.context),
            self._recalled.handles,
            self._recalled.previous_skill,
        )
        self._query = self._readings[0]
        given = [handle for handle in self._query.handles if handle.origin == "message"]
        granted = [Path(handle.value) for handle in given if handle.kind in ("file", "folder")]
        self.scope = Scope(
            front=front,
            request=asked.request,
            chat=chat,
            paths=frozenset([*granted, *core.settings.folders]),
            urls=frozenset(
                [*(handle.value for handle in given if handle.kind == "url"), *self._recalled.urls]
            ),
            context=self._query.context,
            reachable=self._recalled.reachable,
            quoted={handle.value.strip() for handle in self._recalled.handles if handle.kind == "text"},
        )
        self.say = Phrases(self._query.context["language"])
        self.draft = Draft(front)
        self.calling = Calling(core, self.scope, self._recalled, self.draft, self.say)

    def answer(self) -> None:
        if not self._answers_question():
            self._query, steps = understand(self._core, self._readings, self._front.cancel)
            self._follow(steps)

    def answer_with(self, skill: str | None) -> None:
        """The user named the skill, so routing learns from it."""
        self._core.selector.correct(self._query, skill)
        self._follow([Step(self._query.text, chosen("skill" if skill else "chat", skill))])

    def run(self, skill: str, arguments: Json) -> bool:
        manifest = self._core.registry.get(skill).manifest
        return self.calling.run(manifest, [arguments], "", routing_of(chosen("skill", skill)))

    def _answers_question(self) -> bool:
        """Complete the call that waits for a value, unless the user has moved on to something else."""
        pending = self._recalled.pending
        if not pending or "field" not in pending or pending["skill"] not in self._core.registry.enabled():
            return False
        manifest = self._core.registry.get(pending["skill"]).manifest
        if terms(self._query.text) == terms(self.say("dismiss")):
            self.draft.add(self.say("dismissed"))
            return True
        if self._moves_on(manifest.name):
            return False
        try:
            value = self._core.filler.answer(manifest, pending["field"], self._query, self._front.cancel)
        except SkillError:
            return False
        arguments = pending["arguments"] | {pending["field"]: value}
        rest = [Step(step["words"], chosen(step["kind"], step["name"])) for step in pending.get("rest", ())]
        if missing := [name for name in manifest.required if name not in arguments]:
            self.calling.ask(manifest, arguments, SkillError("missing_argument", "", missing[0]))
            self._leave(rest)
        elif self.run(manifest.name, arguments):
            self._follow(rest, begun=True)
        else:
            self._leave(rest)
        return True

    def _moves_on(self, waiting: str) -> bool:
        """Whether the message is a request of its own. A bare date is none, though a skill could take it."""
        with suppress(SkillError):
            dates.parse(self._query.text, dates.clock(self._query.context))
            return False
        other = self._core.selector.choose(self._query, self._front.cancel, quick=True)
        return (
            other.kind in ("skill", "disabled", "action")
            and other.name not in (waiting, "amend_request", "pick_item")
            and other.confidence >= _SURE_OF_NEW_REQUEST
        )

    def _follow(self, steps: list[Step], *, begun: bool = False) -> None:
        if len(steps) > 1 and not begun:
            names = (step.choice.name or step.words for step in steps)
            self.draft.add(self.say("plan", steps=" → ".join(f"`{name}`" for name in names)))
        for number, step in enumerate(steps):
            first = number == 0 and not begun
            query = narrow(
                self._query,
                step.words,
                None if first else self._recalled.handles,
                self._recalled.previous_skill,
            )
            done = False
            try:
                self._front.raise_if_cancelled()
                done = self._take(step.choice, query, first)
            except SkillError as error:
                self.draft.fail(error)
            finally:
                if not done and (len(steps) > 1 or begun):
                    self._leave(steps[number + bool(self.draft.pending) :])
            if not done:
                return

    def _leave(self, steps: list[Step]) -> None:
        """Say which steps did not happen. A question keeps them for after its answer."""
        if steps:
            key = "waiting" if self.draft.pending else "not_done"
            self.draft.add(self.say(key, steps="; ".join(step.words for step in steps)))
        if self.draft.pending:
            self.draft.pending["rest"] = [
                {"words": s.words, "kind": s.choice.kind, "name": s.choice.name} for s in steps
            ]

    def _take(self, choice: Choice, query: Query, first: bool) -> bool:
        """Whether the step was done."""
        previous = self._recalled.previous
        match choice.kind, choice.name:
            case "skill", str(name):
                done = self._call(name, choice, query)
                if done and choice.or_chat and self.calling.calls[-1].data.get("answered") is False:
                    self.draft.add(self.say("from_memory"))
                    return self._chat_reply(choice, "")
                return done
            case "action", "amend_request" if previous:
                return self._call(previous.skill, choice, query, previous)
            case "action", "pick_item":
                return self._pick(query)
            case "action", "undo":
                self.draft.add(actions.undo(self._core, self._chat, None, self._front, self.say))
            case "action", "list_skills":
                self.draft.add(actions.abilities(self._core, self.say))
            case (("unsupported" | "disabled"), _):
                self.draft.add(actions.refusal(self._core, choice, self.say))
                return False
            case "tie", _:
                self.draft.add(f"{self.say('tie')}\n\n{actions.nearest(self._core, choice, self.say)}")
                self.draft.offers += actions.buttons(choice, self.say)
                self.draft.pending = {"kind": "question"}
                return False
            case _:
                self.draft.prose = first
                return self._chat_reply(choice, "" if first else self.draft.text)
        return True

    def _call(self, skill: str, choice: Choice, query: Query, amended: Call | None = None) -> bool:
        if skill not in self._core.registry.enabled():
            self.draft.add(self.say("disabled", skill=skill))
            return False
        manifest = self._core.registry.get(skill).manifest
        earlier = carrying.question(self._recalled.previous, manifest, query)
        superseded = amending.superseded(amended, query.text) if amended else {}
        if amended:
            earlier = amending.kept(amended)
            if renumbered := amending.renumbered(manifest, earlier, query):
                return self.calling.run(manifest, [renumbered], query.text, routing_of(choice), superseded)
        query = carrying.with_value(self._recalled.previous, manifest, query)
        query = carrying.with_tables(self._recalled, manifest, query)
        start = time.perf_counter()
        filled = self._core.filler.fill(manifest, query, self._front.cancel, earlier)
        routing = routing_of(choice, time.perf_counter() - start)
        if filled.problem:
            self.calling.ask(manifest, filled.arguments, filled.problem)
            return False
        arguments = (
            amending.retimed(manifest, earlier, filled.arguments, query) if earlier else filled.arguments
        )
        if self.calling.repeats(manifest, arguments):
            self.draft.add(self.say("repeated"))
            return False
        return self.calling.run(
            manifest, batch_of(manifest, arguments, query), query.text, routing, superseded
        )

    def _pick(self, query: Query) -> bool:
        items = [handle for handle in self._recalled.result if handle.kind != "text"]
        item = pointed_at(query.text, items)
        if item is None:
            self.draft.add(self.say("nothing_to_pick"))
            return False
        if item.kind == "url":
            return self.run("fetch_webpage", {"url": item.value})
        self.draft.attachments.append(item.value)
        self._recalled.push([item], self._recalled.previous)
        self.draft.add(self.say("picked", name=Path(item.value).name))
        return True

    def _chat_reply(self, choice: Choice, done: str) -> bool:
        """`done` is what the turn's earlier steps gave."""
        self.draft.add("")
        try:
            self._conversation.answer(self._chat, done, self.draft.write, self._front)
        except SkillError as error:
            self.draft.prose = False
            if self._core.models.state.usable or not choice.candidates:
                raise
            self.draft.offers += actions.buttons(choice, self.say)
            raise SkillError(error.code, self.say("no_model", reason=error.message)) from error
        return True
