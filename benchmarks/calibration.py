"""Is a word's confidence the probability that it is right?

Usage: python -m benchmarks.calibration [--fit]
"""

from __future__ import annotations

import sys
from collections.abc import Iterator
from unittest import mock

import numpy as np
from rapidfuzz.distance import Levenshtein

from benchmarks.sets import cases, rewrite_bundle, table
from inkread import Recognizer
from inkread.alphabet import tidy
from inkread.decoding import slots
from inkread.decoding.confidence import Evidence

# Each set with every how-manyth sample that is used.
FITTED_ON = {"iam-ondb-lines": 1, "unipen-words": 3, "iam-lines": 3}
MEASURED_ON = {"imadoc-sentences": 2, "unipen-texts": 2, "csafe": 3}


def rightness(found: list[str], text: str) -> list[bool]:
    right = [False] * len(found)
    for block in Levenshtein.opcodes(found, tidy(text).split()):
        if block.tag == "equal":
            right[block.src_start : block.src_end] = [True] * (block.src_end - block.src_start)
    return right


def fit() -> None:
    recognizer, rows, right = Recognizer(), [], []
    for name, step in FITTED_ON.items():
        for case in cases(name)[::step]:
            with mock.patch.object(slots, "confidence", wraps=slots.confidence) as asked:
                right += rightness(recognizer.read_line(case.writing).text.split(), case.text)
            rows += [(*call.args[0], 1) for call in asked.call_args_list]
    x, weights = np.array(rows), np.zeros(len(rows[0]))
    for _ in range(25):  # Newton's method
        chance = 1 / (1 + np.exp(-x @ weights))
        curvature = x.T @ (x * (chance * (1 - chance))[:, None]) + np.eye(len(weights))
        weights += np.linalg.solve(curvature, x.T @ (right - chance) - weights)
    calibration = dict(zip((*Evidence._fields, "bias"), weights.round(3).tolist(), strict=True))
    for reader in ("pen", "picture"):
        rewrite_bundle(reader, calibration=calibration)


def rows() -> Iterator[list[object]]:
    recognizer = Recognizer()
    for name, step in MEASURED_ON.items():
        fold, sure, right = str.lower if name.startswith("imadoc") else str, [], []
        for case in cases(name)[::step]:
            found = recognizer.read(case.writing).words
            sure += [word.confidence for word in found]
            right += rightness([fold(word.text) for word in found], case.text)
        bins = (np.array(sure) * 10).astype(int).clip(max=9)
        error = np.abs(np.bincount(bins, np.subtract(sure, right))).sum() / len(sure)
        yield [
            name,
            len(sure),
            *(f"{100 * value:.1f}" for value in (np.mean(right), np.mean(sure), error)),
        ]


if __name__ == "__main__":
    if "--fit" in sys.argv:
        fit()
    else:
        table(["set", "words", "% right", "mean confidence", "expected calibration error"], rows())
