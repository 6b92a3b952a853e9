"""What a front end can ask for. Each method blocks, and reports through its `Frontend` as it goes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from deskhand import paths
from deskhand.assistant import actions
from deskhand.assistant.conversation import Conversation
from deskhand.assistant.core import Core
from deskhand.assistant.handles import path_handle
from deskhand.assistant.turn import Turn
from deskhand.assistant.upkeep import Upkeep
from deskhand.assistant.workshop import health
from deskhand.calls import Call, Cancelled, new_id
from deskhand.events import Frontend, Message, MessageSaved
from deskhand.sdk import Json, SkillError

MAX_MESSAGE_CHARS = 2_000_000
MAX_ATTACHMENTS = 1000


@dataclass(frozen=True)
class Outcome:
    message: Message
    calls: list[Call]
    failed: bool


class Assistant:
    def __init__(self, core: Core) -> None:
        self.core = core
        self._conversation = Conversation(core)
        self._upkeep = Upkeep(core, self._conversation)

    def start(self, progress: Callable[..., None] = lambda *report: None) -> None:
        """Load the models, prepare the skills and keep the library current, in the background."""
        self._upkeep.start(progress)

    def close(self) -> None:
        self._upkeep.close()

    def ask(self, text: str, attachments: Sequence[str | Path], chat: int | None, front: Frontend) -> Outcome:
        """A message with attachments and no words reads them."""
        if len(text) > MAX_MESSAGE_CHARS:
            raise SkillError(
                "too_long", f"A message holds up to {MAX_MESSAGE_CHARS:,} characters. Attach it as a file."
            )
        if len(attachments) > MAX_ATTACHMENTS:
            raise SkillError(
                "too_many", f"A message takes up to {MAX_ATTACHMENTS:,} files. Attach their folder."
            )
        if not text.strip():
            if not attachments:
                raise SkillError("empty", "The message is empty.")
            return self._turn(chat, "", attachments, front, lambda turn: self._read(turn, attachments))
        return self._turn(chat, text, attachments, front, Turn.answer)

    def read(self, path: str | Path, chat: int | None, front: Frontend) -> Outcome:
        """Extract a dropped file at once. It goes with the next message as if attached to it."""
        return self.ask("", [path], chat, front)

    def run(self, skill: str, arguments: Json, chat: int | None, front: Frontend) -> Outcome:
        """A call whose form the user filled by hand."""

        def work(turn: Turn) -> None:
            turn.calling.grant(self.core.registry.get(skill).manifest, arguments)
            turn.run(skill, arguments)

        return self._turn(chat, f"/{skill}", [], front, work)

    def accept(self, message: Message, offer: Json, front: Frontend) -> Outcome:
        """A click on one of a reply's buttons."""
        if offer["action"] == "choose":
            return self.correct(message, offer["skill"], front)

        def work(turn: Turn) -> None:
            if offer["action"] == "run":
                turn.run(offer["skill"], offer["arguments"])
            else:
                turn.draft.add(turn.say("dismissed"))

        return self._turn(message.chat, offer["label"], [], front, work)

    def correct(self, message: Message, skill: str | None, front: Frontend) -> Outcome:
        """Answer a reply's request again with the right skill, or with none, and remember the correction."""
        asked = self._question_of(message)
        health.note_correction(self.core, message.request, skill)
        return self._turn(
            asked.chat, asked.text, asked.attachments, front, lambda t: t.answer_with(skill), asked.id
        )

    def undo(self, request: str | None, chat: int, front: Frontend) -> Outcome:
        def work(turn: Turn) -> None:
            turn.draft.add(actions.undo(self.core, chat, request, front, turn.say))

        return self._turn(chat, "/undo", [], front, work)

    def resend(self, message: Message, text: str | None, front: Frontend) -> Outcome:
        """Edit a request, or with no `text` ask it again. The chat branches, so the original is kept."""
        asked = self._question_of(message)
        return self.ask(text or asked.text, asked.attachments, self.core.chats.branch(asked), front)

    def purge_deleted(self) -> None:
        """Erase deleted chats for good, with what was extracted from their files."""
        chats = self.core.chats
        if not (deleted := chats.deleted()):
            return
        kept = {file for other in chats.all() for file in chats.attachments(other.id)}
        for chat in deleted:
            used = (self.core.log.argument_values(chat, name) for name in ("path", "folder"))
            files = set(chats.attachments(chat)).union(*used) - kept
            self.core.library.forget([Path(file) for file in files])
            for file in map(Path, files):
                if paths.pasted() in file.parents:
                    file.unlink(missing_ok=True)
            chats.purge(chat)

    def _question_of(self, message: Message) -> Message:
        return next(m for m in self.core.chats.of_request(message.request) if m.chat == message.chat)

    def _read(self, turn: Turn, attachments: Sequence[str | Path]) -> None:
        for handle in (path_handle(Path(path)) for path in attachments):
            name = Path(handle.value).name
            if handle.kind == "folder":
                turn.draft.add(turn.say("attached", name=name))
            elif (
                turn.run("read_document", {"path": handle.value})
                and "summarize_text" in self.core.registry.enabled()
            ):
                label = turn.say("summarize") + (f" {name}" if len(attachments) > 1 else "")
                turn.draft.offers.append(
                    {
                        "label": label,
                        "action": "run",
                        "skill": "summarize_text",
                        "arguments": {"text": handle.value},
                    }
                )

    def _turn(
        self,
        chat: int | None,
        text: str,
        attachments: Sequence[str | Path],
        front: Frontend,
        work: Callable[[Turn], None],
        before: int | None = None,
    ) -> Outcome:
        """Save the user's message, do the work, and save whatever came of it."""
        core = self.core
        chat = core.chats.create() if chat is None else core.chats.get(chat).id
        asked = Message(chat, "user", text, new_id(), [path_handle(Path(path)).value for path in attachments])
        asked = self._save(asked, front)
        with self._upkeep.paused():
            core.registry.reload()
            core.recover()
            turn = Turn(core, self._conversation, asked, front, before or asked.id)
            try:
                work(turn)
            except Cancelled:
                turn.draft.add(turn.say("stopped"))
            except SkillError as error:
                turn.draft.fail(error)
            except BaseException:
                turn.draft.add(turn.say("unfinished"))
                raise
            finally:
                reply = self._save(turn.draft.message(chat, asked.request), front)
            calls = turn.calling.calls
            return Outcome(reply, calls, turn.draft.failed or any(call.status != "ok" for call in calls))

    def _save(self, message: Message, front: Frontend) -> Message:
        saved = self.core.chats.add(replace(message, text=self.core.secrets.mask_known(message.text)))
        front.emit(MessageSaved(saved))
        return saved
