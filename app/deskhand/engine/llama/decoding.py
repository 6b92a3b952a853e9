"""Writing tokens in as few passes through the model as possible.

A pass over four tokens costs less than two passes over one. So tokens that the grammar forces ride along
with the next pass, and so does a guess at what follows: the way that the same text went on in the prompt. A
guess is kept only as far as the model would have written it anyway.
"""

from collections.abc import Iterator

from deskhand.engine.llama.choosers import Chooser
from deskhand.engine.llama.context import ROWS, Context
from deskhand.engine.llama.weights import Weights

_LONGEST_MATCH = 24
_GUESS_BYTES = 64


class Copier:
    """Guesses that what is being written goes on as it does in one of the sources."""

    def __init__(self, sources: list[str], shortest_match: int) -> None:
        self._sources = [source.encode(errors="replace") for source in sources]
        self._shortest_match = shortest_match

    def guess(self, written: bytes) -> bytes:
        for length in range(min(len(written), _LONGEST_MATCH), self._shortest_match - 1, -1):
            for source in self._sources:
                if (start := source.find(written[-length:], 0, -1)) >= 0:
                    return source[start + length :][:_GUESS_BYTES]
        return b""


def write(
    weights: Weights, context: Context, prompt: list[int], chooser: Chooser, copier: Copier, max_tokens: int
) -> Iterator[bytes]:
    """Yield each token's text until the chooser has finished, or `max_tokens` or the context is used up."""
    unread = context.resume(prompt)
    limit = min(len(prompt) + max_tokens, context.size)
    written = b""
    streak = 0
    while True:
        for token in chooser.forced():
            unread.append(token)
            written += (piece := weights.piece(token))
            yield piece
        room = limit - len(context.tokens) - len(unread)
        if chooser.finished or (room <= 0 and written):
            return
        draft = []
        if weights.rewinds:
            expected = chooser.expected()
            length = (-len(unread) % ROWS) + (ROWS if streak >= ROWS - 1 else 0)
            guess = weights.continuation(expected + copier.guess(written + expected))
            draft = chooser.allowed(guess[: max(0, min(length, room - 1))])
        for streak, logits in enumerate(context.read(unread + draft, len(draft) + 1)):
            token = chooser.choose(logits)
            written += (piece := weights.piece(token))
            yield piece
            if chooser.finished or draft[streak : streak + 1] != [token]:
                break
        context.rewind(len(context.tokens) - len(draft) + streak)
        unread = [token]
