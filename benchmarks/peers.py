"""inkread beside its peers: the same samples, one core, one run.

Usage: python -m benchmarks.peers [SET...]
Needs Debian's tesseract-ocr, tesseract-ocr-deu, tesseract-ocr-fra, zinnia-utils and
tegaki-zinnia-japanese, and the extras `benchmarks` and `best`.
"""

from __future__ import annotations

import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np
from PIL import Image

from benchmarks.engines import Task, trial
from benchmarks.sets import cases, cer, interval, table
from benchmarks.symbols import sound_kanji, splits
from inkread.evaluation import Case, Outcome
from inkread.ink import Ink

_OCR = ("inkread", "RapidOCR", "Tesseract")
_LARGE = ("inkread", "inkread, best", "TrOCR-base")


class Contest(NamedTuple):
    name: str
    step: int
    """Every how-manyth sample is used."""
    engines: tuple[str, ...]
    kind: str = "line"
    language: str = "en"


CONTESTS = (
    Contest("iam-ondb-lines", 2, _OCR),
    Contest("iam-ondb-lines", 36, _LARGE),
    Contest("iam-lines", 2, _OCR),
    Contest("iam-lines", 15, _LARGE),
    Contest("dhsd-words", 1, _OCR, language="de"),
    Contest("csafe", 2, _OCR, "page"),
    Contest("copiste", 1, _OCR, "page", "fr"),
    Contest("kanjicanvas", 1, ("inkread", "Zinnia"), "character"),
    Contest("dollar-one-gestures", 7, ("inkread", "dollarpy"), "gesture"),
    Contest("mmg-gestures", 11, ("inkread", "dollarpy"), "gesture"),
)


def drawn(ink: Ink) -> Image.Image:
    """Closely cropped and 64 pixels high, for the engines that read only pictures."""
    points = (ink.points - ink.box[:2]) * 56 / ink.box.height + 4
    image = np.full((64, int(points[:, 0].max()) + 4), 255, np.uint8)
    strokes = [(16 * stroke).astype(np.int32) for stroke in ink.moved(points)]
    return Image.fromarray(cv2.polylines(image, strokes, False, (0,), 2, cv2.LINE_AA, shift=4))


def as_file(writing: Path | Ink | Image.Image, file: Path) -> Path:
    """Uncompressed, so that loading it adds next to nothing to a peer's time."""
    if isinstance(writing, Path):
        return writing
    (drawn(writing) if isinstance(writing, Ink) else writing).convert("RGB").save(file, "BMP")
    return file


def prepared(contest: Contest) -> list[tuple[Case, Any]]:
    """Each case with its writing as inkread takes it."""
    if contest.kind == "gesture":
        return [
            (case, (examples, list(case.writing)))
            for taught, tests in splits(contest.name)
            for examples in [[(list(example.writing), example.text) for example in taught]]
            for case in tests
        ]
    chosen = sound_kanji() if contest.kind == "character" else cases(contest.name)
    return [(c, list(c.writing) if isinstance(c.writing, Ink) else c.writing) for c in chosen]


def rows(contest: Contest, folder: Path) -> Iterator[list[object]]:
    chosen, writings = zip(*prepared(contest)[:: contest.step], strict=True)
    label, own = f"{contest.name}, {len(chosen):,}", None
    for engine in contest.engines:
        samples = writings
        if contest.kind in ("line", "page") and not engine.startswith("inkread"):
            samples = [as_file(c.writing, folder / f"{at}.bmp") for at, c in enumerate(chosen)]
        result = trial(engine, Task(contest.kind, contest.language, samples))
        pairs = zip(chosen, result.texts, strict=True)
        if contest.kind == "gesture":  # a label is right or wrong as a whole
            outcomes = [
                Outcome(case, "=", "=" if text == case.text else "") for case, text in pairs
            ]
        else:
            outcomes = [Outcome.of(*pair) for pair in pairs]
        own = own or result.milliseconds
        spent = f"{result.milliseconds:,.{max(0, 2 - int(np.log10(result.milliseconds * 10)))}f}"
        ratio = f"{result.milliseconds / own:,.{1 if result.milliseconds < 30 * own else 0}f}"
        yield [
            label,
            engine,
            cer(outcomes),
            interval(outcomes),
            spent,
            ratio,
            round(result.megabytes),
        ]
        label = ""


if __name__ == "__main__":
    wanted = [c for c in CONTESTS if c.name in sys.argv[1:] or not sys.argv[1:]]
    with tempfile.TemporaryDirectory() as scratch:
        table(
            ["Set, samples", "Engine", "Errors, %", "95% interval", "ms each", "Time ratio", "MB"],
            (row for contest in wanted for row in rows(contest, Path(scratch))),
        )
