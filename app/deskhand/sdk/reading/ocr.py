"""Text in a picture, whichever way up it is."""

import math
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
_DETECTION_PIXELS = 2_000_000
"""Finding lines needs fewer pixels than reading them, and costs time and memory by the pixel."""


@dataclass(frozen=True)
class Line:
    text: str
    corners: Any
    left: float
    top: float
    right: float
    bottom: float
    """The four edges are those that it would have without the scan's slant."""


def read(image: Image) -> str:
    return "\n".join(" ".join(line.text for line in row) for row in rows(image)[1])


def rows(image: Image) -> tuple[Image, list[list[Line]]]:
    """The picture turned upright, and its rows of text in reading order."""
    boxes = _detect(image)
    if len(boxes) and (turns := _quarter_turns(image, boxes)):
        # Close lines run together when they are detected sideways.
        image = image.rotate(90 * turns, expand=True)
        boxes = _detect(image)
    if not len(boxes):
        return image, []
    lines = [
        Line(text.strip(), box, *edges.min(axis=0), *edges.max(axis=0))
        for (text, score), box, edges in zip(
            _recognise(image, boxes), boxes, _straightened(boxes), strict=True
        )
        if score >= 0.5 and text.strip()
    ]
    return image, _in_order(lines) if lines else []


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
            # By default a strip of text is blown up until its shorter side has a page's pixels.
            "Det.limit_side_len": 32,
        }
    )


def _detect(image: Image) -> Any:
    """Each line's corners, clockwise from the top left."""
    # A small screenshot has small letters, so it is enlarged.
    enlargement = min(2.0, max(1.0, 1000 / max(image.size)))
    shrink = max(1 / enlargement, math.sqrt(image.width * image.height / _DETECTION_PIXELS))
    small = image.resize((math.ceil(image.width / shrink), math.ceil(image.height / shrink)))
    boxes = _engine()(small, use_det=True, use_cls=False, use_rec=False).boxes
    return np.asarray([] if boxes is None else boxes * shrink, dtype=np.float32)


def _recognise(image: Image, boxes: Any) -> list[tuple[str, float]]:
    blue_first = np.ascontiguousarray(np.asarray(image)[:, :, ::-1])
    result = _engine().recognize_txt([get_rotate_crop_image(blue_first, box) for box in boxes])
    return list(zip(result.txts, result.scores, strict=True))


def _quarter_turns(image: Image, boxes: Any) -> int:
    """Anticlockwise. Of the two turns that leave lines longer than they are high, one reads better."""
    sizes = np.ptp(boxes, axis=1)
    sideways = int(sizes[:, 1].sum() > sizes[:, 0].sum())
    sample = boxes[np.argsort(-sizes[:, sideways])[:4]]

    def legibility(turns: int) -> float:
        return sum(len(text) * score**4 for text, score in _recognise(image, np.roll(sample, -turns, axis=1)))

    return max((sideways, sideways + 2), key=legibility)


def _straightened(boxes: Any) -> Any:
    """With the scan's slant taken out."""
    x, y = (boxes[:, 1] - boxes[:, 0]).sum(axis=0)
    return boxes @ np.array([[x, -y], [y, x]]) / np.hypot(x, y)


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
