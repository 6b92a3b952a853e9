"""Everything that retrieval knows about the installed skills and the host's own routes."""

import threading
from collections.abc import Container, Iterable, Sequence
from functools import cache, partial

from deskhand import paths
from deskhand.registry.loading import read_manifest
from deskhand.registry.manifest import Manifest, Skill
from deskhand.routing import drafting, odds, wording
from deskhand.routing.caches import Floats
from deskhand.routing.descriptions import Descriptions
from deskhand.routing.embeddings import Embeddings
from deskhand.routing.head import Head
from deskhand.routing.learning import Lesson
from deskhand.store.corrections import Correction

HOST = "@"
"""Begins the route of a host's manifest, which no skill's name can."""

CHAT = "@chat"
UNSUPPORTED = "@unsupported"

_PLENTY = 40
"""A head would bury a skill with fewer examples, so such a one also competes by its description."""

_SWITCHED_OFF = 0.07
_STAND_IN = 0.4
"""Described skills that are this likely together take over from a winner that is switched off."""

_MOST_LESSONS = 7000
_MOST_ROUTES = 120
_MOST_CORRECTIONS = 500


@cache
def host_routes() -> dict[str, Manifest]:
    folders = sorted(path.parent for path in (paths.bundled("resources") / "routes").glob("*/skill.yaml"))
    return {HOST + manifest.name: manifest for manifest in map(read_manifest, folders)}


def _lessons(manifests: Iterable[tuple[str, Manifest]]) -> list[Lesson]:
    """A fit takes the cube of their number in time, so the skills past a limit go by description instead."""
    lessons: list[Lesson] = []
    taught = [(route, manifest) for route, manifest in manifests if manifest.examples]
    for route, manifest in taught[:_MOST_ROUTES]:
        if len(lessons) + len(manifest.examples) <= _MOST_LESSONS:
            lessons += [Lesson(wording.of_example(example), route) for example in manifest.examples]
    return list(dict.fromkeys(lessons))


class Index:
    def __init__(
        self,
        skills: Sequence[Skill],
        corrections: Sequence[Correction],
        embeddings: Embeddings,
        cancel: threading.Event | None,
    ) -> None:
        self.embeddings = embeddings
        in_order = [skill.manifest for skill in sorted(skills, key=lambda s: s.source != "builtin")]
        manifests = {manifest.name: manifest for manifest in drafting.with_drafts(in_order)}
        lessons = _lessons((host_routes() | manifests).items())
        self._taught = taught = {lesson.route for lesson in lessons}
        self.corrected = {
            wording.Wording(correction.text, correction.attached): correction.skill or CHAT
            for correction in corrections[-_MOST_CORRECTIONS:]
            if correction.skill is None or correction.skill in manifests
        }
        lessons += [Lesson(asked, route, corrected=True) for asked, route in self.corrected.items()]
        self.head = Head(lessons, embeddings, cancel)

        # The head weighs an example against every other route's. Likeness alone would credit "tomorrow at 3".
        described = [
            manifest.model_copy(update={"examples": [] if name in taught else manifest.examples[:_PLENTY]})
            for name, manifest in manifests.items()
            if len(manifest.examples) < _PLENTY or name not in taught
        ]
        self._descriptions = (
            Descriptions(described, built_in(skills), embeddings, cancel) if described else None
        )

    def newcomers(
        self,
        request: str,
        embedding: Floats,
        scores: Floats,
        enabled: Container[str],
        opinion: odds.Opinion | None,
    ) -> dict[str, float]:
        """The probability of the leading skills that compete by description, given the head's `scores`.

        Switching a skill off is how a user prefers another that does the same, so such a one is no rival.
        """
        if not (described := self._descriptions):
            return {}
        names = [manifest.name for manifest in described.manifests]
        by_route = dict(zip(self.head.routes, scores.tolist(), strict=True))
        rivals = {route for route in by_route if route in enabled}.difference(names)
        hosts = {route for route in by_route if route.startswith(HOST) and route != UNSUPPORTED}
        rival = max((by_route[route] for route in rivals), default=0)
        against = partial(
            odds.newcomer_odds,
            newcomers=len(names),
            skill=rival,
            familiarity=self.head.familiarity(embedding, rivals | hosts),
        )
        match = described.match(request, embedding)
        for row, name in enumerate(names):
            if name in self._taught:
                match[row] = odds.with_examples(match[row], by_route[name], rival)
            if name not in enabled:
                match[row] -= _SWITCHED_OFF
        shares = odds.shares(request, described.manifests, match, against, opinion)
        leader, total = max(by_route, key=by_route.__getitem__), sum(shares.values())
        if leader not in enabled and not leader.startswith(HOST) and total > _STAND_IN:
            return {name: share / total for name, share in shares.items()}
        return shares


def built_in(skills: Iterable[Skill]) -> list[Manifest]:
    return [skill.manifest for skill in skills if skill.source == "builtin"]
