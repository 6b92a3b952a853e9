"""Text in a picture, whichever way up it is."""

from dataclasses import dataclass
from functools import cache
from itertools import accumulate, pairwise
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
import rapidocr
from PIL.Image import Image
from rapidocr.utils.process_img import get_rotate_crop_image

from deskhand.sdk.prose.sentences import length_of

LONGEST_SIDE = 2000
_DETECTION_SIDE = 1600
"""Finding lines needs fewer pixels than reading them, and costs memory by the pixel."""


@dataclass(frozen=True)
class Line:
    text: str
    corners: Any
    """In the picture as it was given."""

    left: float
    top: float
    right: float
    bottom: float
    """The four edges are those on the upright page."""


def read(image: Image) -> str:
    return "\n".join(" ".join(line.text for line in row) for row in rows(image))


def rows(image: Image) -> list[list[Line]]:
    """The rows of text, in reading order."""
    pixels = np.ascontiguousarray(np.asarray(image)[:, :, ::-1])
    shrink = max(1.0, max(image.size) / _DETECTION_SIDE) if min(image.size) > 1000 else 1.0
    small = image.resize((round(image.width / shrink), round(image.height / shrink)))
    found = _engine()(small, use_det=True, use_cls=False, use_rec=False)
    if found.boxes is None:
        return []
    boxes = np.asarray(found.boxes, dtype=np.float32) * np.float32(shrink)
    turns = _quarter_turns(pixels, boxes)
    texts, scores = _recognise([_crop(pixels, box, turns) for box in boxes])
    upright = _straightened(boxes, turns)
    lines = [
        Line(text.strip(), box, *edges.min(axis=0), *edges.max(axis=0))
        for text, score, box, edges in zip(texts, scores, boxes, upright, strict=True)
        if score >= 0.5 and text.strip()
    ]
    return _in_order(lines) if lines else []


@cache
def _engine() -> Any:
    # Given no paths, RapidOCR checks its models against a download list and may fetch them.
    models = Path(rapidocr.__file__).with_name("models")
    return rapidocr.RapidOCR(
        params={
            "Global.log_level": "critical",
            "Global.max_side_len": 2 * LONGEST_SIDE,
            "Det.model_path": str(next(models.glob("*_det*.onnx"))),
            "Rec.model_path": str(next(models.glob("*_rec*.onnx"))),
            "Rec.rec_batch_num": 1,
        }
    )


def _recognise(crops: list[Any]) -> tuple[list[str], list[float]]:
    result = _engine().recognize_txt(crops)
    return list(result.txts), list(result.scores)


def _crop(pixels: Any, box: Any, turns: int) -> Any:
    """Corners run clockwise from the top left, so starting at a later one turns the line anticlockwise."""
    return get_rotate_crop_image(pixels, np.roll(box, -turns, axis=0))


def _quarter_turns(pixels: Any, boxes: Any) -> int:
    """Lines are longer than they are high; of the two turns that leave them so, one reads better."""
    sizes = np.ptp(boxes, axis=1)
    sideways = int(sizes[:, 1].sum() > sizes[:, 0].sum())
    sample = boxes[np.argsort(-sizes[:, sideways])[:4]]

    def legibility(turns: int) -> float:
        texts, scores = _recognise([_crop(pixels, box, turns) for box in sample])
        return sum(len(text) * score**4 for text, score in zip(texts, scores, strict=True))

    return max((sideways, sideways + 2), key=legibility)


def _straightened(boxes: Any, turns: int) -> Any:
    """The boxes on the upright page, with the scan's slant taken out."""
    corners = np.roll(boxes, -turns, axis=1)
    x, y = (corners[:, 1] - corners[:, 0]).sum(axis=0)
    return corners @ np.array([[x, -y], [y, x]]) / np.hypot(x, y)


def _in_order(lines: list[Line]) -> list[list[Line]]:
    """Columns of prose are read one after the other, and a table row by row."""
    across = sorted(lines, key=lambda line: line.left)
    reach = list(accumulate((line.right for line in across), max))
    for at in range(1, len(across)):
        if across[at].left > reach[at - 1] and _is_prose(across[:at]) and _is_prose(across[at:]):
            return _in_order(across[:at]) + _in_order(across[at:])
    found = _as_rows(lines)
    if len(found) == 1:
        return found
    # A title or a footer that spans the columns hides their gutter, until it is cut off.
    gaps = [
        min(line.top for line in below) - max(line.bottom for line in above)
        for above, below in pairwise(found)
    ]
    at = gaps.index(max(gaps)) + 1
    return [
        row for part in (found[:at], found[at:]) for row in _in_order([line for row in part for line in row])
    ]


def _is_prose(lines: list[Line]) -> bool:
    return len(lines) >= 3 and median(length_of(line.text) for line in lines) >= 4


def _as_rows(lines: list[Line]) -> list[list[Line]]:
    found: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: line.top + line.bottom):
        if found and (line.top + line.bottom) / 2 < found[-1][0].bottom:
            found[-1].append(line)
        else:
            found.append([line])
    return [sorted(row, key=lambda line: line.left) for row in found]
