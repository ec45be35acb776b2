"""The lines that each reader is trained and validated on."""

from __future__ import annotations

import random
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import numpy as np

from inkread.alphabet import as_written
from inkread.errors import InkreadError
from inkread.formats.corpus import Sample
from inkread.ink import Ink, Singles
from inkread.readers.levelling import level
from inkread.readers.pen_features import pen_features
from inkread.readers.picture_features import draw, picture_features
from inkread.sheet import Grey
from inkread.training.batches import Example, by_length, ctc_loss, pool
from inkread.training.composer import Composer
from inkread.training.distort import reshape, rewrite
from inkread.training.latin import ALPHABET
from inkread.training.pictures import Fonts, Scans, picture_of
from inkread.training.sentences import Sentences
from inkread.training.stock import Stock
from inkread.training.trainer import Task

_MOST_FRAMES = 260
_MOST_TRIES = 2000
_REWRITTEN = 0.4  # the share of drawn lines that get the pen's habits, few of which show
_VALIDATION_LINES, _LONGEST_VALIDATION_TEXT = 300, 60
_DRAWN_INK, _SCANS, _FONTS = 0.6, 0.26, 0.14


def pen_task(stock: Stock, sentences: Sentences) -> Task[list[Example]]:
    composer = Composer(stock.hands, sentences)

    def example() -> Example:
        line = composer.line()
        return pen_features(level(rewrite(reshape(line.ink)))).frames, line.text

    def frames(sample: Sample) -> Singles:
        assert isinstance(sample.writing, Ink)
        return pen_features(level(sample.writing)).frames

    return _task(example, [s for s in stock.held_out if isinstance(s.writing, Ink)], frames)


def picture_task(
    stock: Stock, sentences: Sentences, folders: Sequence[Path]
) -> Task[list[Example]]:
    sources: dict[Callable[[], tuple[Grey, str]], float] = {}
    if stock.hands:
        composer = Composer(stock.hands, sentences)
        sources[partial(_drawn, composer)] = _DRAWN_INK
    if (scans := Scans(stock.pictures, stock.weights)).lines:
        sources[scans.line] = _SCANS
    if (fonts := Fonts(folders, sentences)).fonts:
        sources[fonts.line] = _FONTS
    if not sources:
        raise InkreadError("the corpus has no ink or image whose text is in the alphabet")

    def example() -> Example:
        picture, text = random.choices(list(sources), list(sources.values()))[0]()
        return picture_features(picture).frames, text

    def frames(sample: Sample) -> Singles:
        if isinstance(sample.writing, Ink):
            return picture_features(draw(level(sample.writing))).frames
        return picture_features(np.asarray(sample.writing.convert("L"))).frames

    return _task(example, stock.held_out, frames)


def _drawn(composer: Composer) -> tuple[Grey, str]:
    line = composer.line()
    ink = reshape(line.ink)
    return picture_of(rewrite(ink) if random.random() < _REWRITTEN else ink), line.text


def _task(
    example: Callable[[], Example], held_out: list[Sample], frames: Callable[[Sample], Singles]
) -> Task[list[Example]]:
    usable = [
        (sample, text)
        for sample in held_out
        if 1 < len(text := as_written(sample.text)) <= _LONGEST_VALIDATION_TEXT
        and ALPHABET.can_spell(text)
    ]
    chosen = random.sample(usable, min(len(usable), _VALIDATION_LINES))
    validation = by_length((frames(sample), text) for sample, text in chosen)
    return Task(partial(pool, partial(_of_usable_length, example)), ctc_loss, validation)


def _of_usable_length(example: Callable[[], Example]) -> Example:
    """Leave out lines that are slow to train on, unless there are hardly any others."""
    for misses in range(_MOST_TRIES):
        frames, text = example()
        if 1.3 * len(text) < len(frames) and (len(frames) < _MOST_FRAMES or misses > 4):
            return frames, text
    raise InkreadError("the corpus's texts are too long for the writing that goes with them")
