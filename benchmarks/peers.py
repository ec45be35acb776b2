"""inkread beside RapidOCR on the same samples, on one core, taking turns sample by sample."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator

import cv2
import numpy as np
from PIL import Image
from rapidocr import RapidOCR

from benchmarks.sets import cases, cer, table
from inkread import Recognizer
from inkread.evaluation import Case, Outcome, read_case
from inkread.ink import Ink

# Each set with its language, and every how-manyth sample is used.
SETS = (
    ("iam-ondb-lines", "en", 3),
    ("iam-lines", "en", 4),
    ("dhsd-words", "de", 1),
    ("csafe", "en", 2),
    ("copiste", "fr", 1),
)


def as_image(case: Case) -> np.ndarray:
    """Ink is drawn closely cropped, 64 pixels high. That is not counted in RapidOCR's time."""
    if not isinstance(ink := case.writing, Ink):
        return np.asarray(
            (ink if isinstance(ink, Image.Image) else Image.open(ink)).convert("RGB")
        )[..., ::-1].copy()
    points = (ink.points - ink.box[:2]) * 56 / ink.box.height + 4
    image = np.full((64, int(points[:, 0].max()) + 4, 3), 255, np.uint8)
    strokes = [(16 * stroke).astype(np.int32) for stroke in ink.moved(points)]
    return cv2.polylines(image, strokes, False, (0, 0, 0), 2, cv2.LINE_AA, shift=4)


def timed(read: Callable[..., str], *arguments: object) -> tuple[str, float]:
    began = time.process_time()
    return read(*arguments), 1000 * (time.process_time() - began)


def rows() -> Iterator[list[object]]:
    one_core = {f"EngineConfig.onnxruntime.{kind}_op_num_threads": 1 for kind in ("intra", "inter")}
    engine = RapidOCR(params={"Global.log_level": "error", **one_core})

    def theirs(image: np.ndarray, page: bool) -> str:
        return " ".join(engine(image, use_det=page, use_cls=page, use_rec=True).txts or ())

    for name, language, step in SETS:
        recognizer, samples, page = (
            Recognizer(language),
            cases(name)[::step],
            name in ("csafe", "copiste"),
        )
        runs = [
            (timed(read_case, recognizer, case), timed(theirs, as_image(case), page))
            for case in [samples[0], *samples]
        ]
        sides = list(zip(*runs[1:], strict=True))
        errors = [
            cer([Outcome.of(case, text) for case, (text, _) in zip(samples, side, strict=True)])
            for side in sides
        ]
        own, other = (np.mean([spent for _, spent in side]) for side in sides)
        yield [name, len(samples), *errors, f"{own:.1f}", f"{other:.1f}", f"{own / other:.2f}"]


if __name__ == "__main__":
    table(
        [
            "set",
            "samples",
            "inkread CER",
            "RapidOCR CER",
            "inkread ms",
            "RapidOCR ms",
            "time ratio",
        ],
        rows(),
    )
