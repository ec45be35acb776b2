"""The shipped line detector against plain OpenCV, with all that follows it unchanged."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from unittest import mock

import cv2
import numpy as np

from benchmarks.sets import cases, cer, measure, table
from inkread import Recognizer
from inkread.evaluation import read_case
from inkread.pipeline import found as finding


def ridges(picture: np.ndarray) -> np.ndarray:
    """Bands where the ink, smeared along the lines, is denser than above and below."""
    grey = picture if picture.ndim == 2 else cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY)
    grey = cv2.resize(
        grey,
        None,
        fx=1000 / max(grey.shape),
        fy=1000 / max(grey.shape),
        interpolation=cv2.INTER_AREA,
    )
    dark = cv2.morphologyEx(grey, cv2.MORPH_BLACKHAT, np.ones((11, 11), np.uint8))
    ink = cv2.threshold(dark, 0, 1, cv2.THRESH_OTSU)[1]
    ink &= ~cv2.morphologyEx(ink, cv2.MORPH_OPEN, np.ones((1, 41), np.uint8))
    heights = cv2.connectedComponentsWithStats(ink)[2][1:, cv2.CC_STAT_HEIGHT]
    size = float(np.median(heights[heights > 4])) if (heights > 4).any() else 10.0
    narrow, wide = (
        cv2.GaussianBlur(ink.astype(np.float32), (0, 0), 1.2 * size, sigmaY=part * size)
        for part in (0.3, 0.7)
    )
    return (narrow - wide > 0.25 * np.percentile((narrow - wide)[ink > 0], 70)).astype(np.uint8)


def rows() -> Iterator[list[object]]:
    for name, language, step in (("csafe", "en", 3), ("copiste", "fr", 1)):
        read, found = partial(read_case, Recognizer(language)), []
        for detector in (finding._detector(), ridges):
            with mock.patch.object(finding, "_detector", return_value=detector):
                outcomes, spent = measure(cases(name)[::step], read)
            found += [cer(outcomes), f"{spent:.0f}"]
        yield [name, len(outcomes), *found]


if __name__ == "__main__":
    table(["set", "pages", "detector CER", "ms", "OpenCV CER", "ms"], rows())
