"""Part the words from the mathematics in real lines, by aligning them with their labels."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from PIL import Image

from inkread.alphabet import BLANK, SPACE, as_written
from inkread.decoding.ctc import align, log_likelihood
from inkread.formats.corpus import Sample
from inkread.formats.page_corpus import LabelledPage
from inkread.ink import Floats, Indices, Ink
from inkread.language.formulas import runs
from inkread.readers.ensemble import Reader
from inkread.readers.levelling import level
from inkread.readers.network import Scores

_ANYTHING = "\ufffc"
_ANYTHING_ODDS = 0.4  # against the likeliest label of a frame, so that words keep their own frames
_MOST_SURPRISE = 1.5  # for each character of a run; beyond that it was cut in the wrong place


def run_of_stroke(line: Ink, text: str, pen: Reader) -> Indices:
    """For each stroke of a line, which of the text's `runs` it belongs to."""
    if len(runs(text)) < 2:
        return np.zeros(len(line), dtype=np.int64)
    scores = pen.read(level(line))
    assert scores.frame_of_point is not None
    middles = np.add.reduceat(scores.frame_of_point, line.starts[:-1]) / line.counts
    return np.searchsorted(_borders(scores, text), middles)


def ink_samples(page: LabelledPage, pen: Reader) -> Iterator[Sample]:
    """The runs of words on a page."""
    for item in page.items:
        line, parts = page.ink.take(item.strokes), runs(as_written(item.text))
        if item.kind == "struck" or all(is_formula for _, is_formula in parts):
            continue
        owner = run_of_stroke(line, as_written(item.text), pen)
        for at, (text, is_formula) in enumerate(parts):
            ink = line.take(np.flatnonzero(owner == at))
            if (
                not is_formula
                and len(ink)
                and (len(parts) == 1 or _fits(pen.read(level(ink)), text))
            ):
                yield Sample(page.id, page.writer, text, ink, page.language)


def picture_samples(sample: Sample, reader: Reader) -> Iterator[Sample]:
    """The runs of words in a line's picture."""
    parts = runs(as_written(sample.text))
    if not any(is_formula for _, is_formula in parts):
        yield sample
        return
    assert isinstance(sample.writing, Image.Image)
    picture = np.asarray(sample.writing.convert("L"))
    scores = reader.read(picture)
    borders = (scores.left + scores.pitch * _borders(scores, as_written(sample.text))).astype(int)
    for (text, is_formula), part in zip(parts, np.hsplit(picture, borders.clip(0)), strict=True):
        if not is_formula and len(text) > 3 and part.size and _fits(reader.read(part), text):
            yield replace(sample, text=text, writing=Image.fromarray(part))


def _borders(scores: Scores, text: str) -> Floats:
    """The frames at which one run ends and the next begins. A formula may read as anything."""
    alphabet, probabilities = scores.alphabet, scores.probabilities
    spelled = [
        _ANYTHING if is_formula else alphabet.nearest_spelling(run) or _ANYTHING
        for run, is_formula in runs(text)
    ]
    anything = _ANYTHING_ODDS * probabilities.max(axis=1)
    widened = np.column_stack([probabilities, np.maximum(anything, probabilities[:, BLANK])])
    widened[:, SPACE] += 0.01 * probabilities[:, BLANK]
    frames = align(widened, alphabet.extended(_ANYTHING).encode(" ".join(spelled)))
    spaces = np.cumsum([len(run) + 1 for run in spelled[:-1]], dtype=np.int64) - 1
    return (frames[spaces].sum(axis=1) + 1) / 2


def _fits(scores: Scores, text: str) -> bool:
    labels = scores.alphabet.encode(scores.alphabet.nearest_spelling(text))
    return -log_likelihood(scores.probabilities, labels) < 4 + _MOST_SURPRISE * len(labels)
