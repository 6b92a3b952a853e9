import re
import unicodedata

from deskhand.sdk import Context, Json
from deskhand.sdk.prose.sentences import sentences
from deskhand.sdk.terms import UNSPACED

# Silent reading by adults.
_WORDS_A_MINUTE = 238
_CHARACTERS_A_MINUTE = 300


def run(args: Json, ctx: Context) -> Json:
    text = unicodedata.normalize("NFC", args["text"]).replace("\r\n", "\n").replace("\f", "\n")
    spaced, unspaced = re.subn(f"[{UNSPACED}\U00020000-\U0003134f]", " ", text)
    words = sum(any(map(str.isalnum, token)) for token in re.split(r"[\s—，。、；：！？]+", spaced))
    return {
        "words": words + unspaced,
        "chinese_characters": unspaced,
        "characters": len(text) - text.count("\n"),
        "characters_without_spaces": len("".join(text.split())),
        "sentences": len(sentences(text)),
        "lines": len(text.splitlines()),
        "reading_minutes": round(words / _WORDS_A_MINUTE + unspaced / _CHARACTERS_A_MINUTE, 1),
    }
