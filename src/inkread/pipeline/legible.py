"""Keep only the words that are really there. What is drawn, or cannot be read, stays ink."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from operator import itemgetter

import numpy as np

from inkread.decoding.reading import WordReading
from inkread.document import Alternative, Line, Unread, Word
from inkread.ink import Floats
from inkread.layout.segmenter import Kind
from inkread.pipeline.line import ReadLine

# The least log likelihood for each character, by the readers, at which writing is believed.
_LINE_FIT, _LONE_FIT = -2.2, -1.5
_FORMULA_FIT, _FORMULA_CONFIDENCE = -0.7, 0.1
_SURELY_TEXT, _LIKELY_FORMULA, _SURE_FORMULA = 0.4, 0.6, 0.9  # the odds of mathematics
_LEAST_KEPT = 5  # characters: less in a picture is more often a stain than writing
_SURELY_WRITTEN = 0.15  # the odds of a drawing, below which the segmenter needs no second opinion


def legible(read: ReadLine, kinds: Mapping[int, Floats]) -> Line | None:
    """The line with only the words to believe, or None if it is no writing at all.

    `kinds` has the segmenter's probabilities for each stroke, where there are strokes.
    """
    line, reading = read.line, read.reading
    if not kinds:
        if line.words and _reads_as_writing(read):
            return line
        return _without(line, [False] * len(line.words)) if len(line.text) >= _LEAST_KEPT else None
    mean = np.mean(list(kinds.values()), axis=0)
    drawn = float(mean[Kind.DRAWING] + mean[Kind.STRUCK])
    if not line.words or (drawn > _SURELY_WRITTEN and _sureness(line) < drawn):
        return None
    is_legible = _reads_as_writing(read) or (drawn < _SURELY_WRITTEN and line.confidence > 0.2)
    if not is_legible and (len(kinds) < 3 or drawn > _SURELY_WRITTEN):
        return None

    chances = [_formula_odds(word, kinds) for word in line.words]
    # In a line of text, a word needs more against it than in a line of mathematics.
    doubt = np.interp(
        mean[Kind.MATHEMATICS], (0, _LIKELY_FORMULA), (_SURE_FORMULA, _LIKELY_FORMULA)
    )
    believed = [
        is_legible and bool(chance < (_SURE_FORMULA if _is_clear(word) else doubt))
        for word, chance in zip(reading.words, chances, strict=True)
    ]
    if mean[Kind.MATHEMATICS] > _LIKELY_FORMULA and not all(believed):
        # Scraps of a formula, such as its equals signs, would only mislead.
        believed = [is_legible and chance < _SURELY_TEXT for chance in chances]
    return _without(line, believed)


def _formula_odds(word: Word, kinds: Mapping[int, Floats]) -> float:
    own = [kinds[part.stroke][Kind.MATHEMATICS] for c in word.characters for part in c.parts]
    return float(sum(own) / max(len(own), 1))


def _is_clear(word: WordReading) -> bool:
    return word.fit > _FORMULA_FIT and word.confidence > _FORMULA_CONFIDENCE


def _without(line: Line, believed: Sequence[bool]) -> Line:
    """The line with each run of the other words as an unread passage."""
    words: list[Word] = []
    unread = []
    for keep, run in groupby(zip(line.words, believed, strict=True), key=itemgetter(1)):
        passage = Line(tuple(word for word, _ in run))
        if keep:
            words += passage.words
        else:
            unread.append(Unread(passage.box, passage.parts, len(words)))
    if not unread:
        return line
    # What it looked like stays at hand, so that a transcript can still be matched to it.
    guess = (Alternative(line.text, line.confidence),)
    return replace(line, words=tuple(words), unread=tuple(unread), alternatives=guess)


def is_beyond_reading(kinds: Mapping[int, Floats]) -> bool:
    """Whether a line is so surely a formula that no reader of text need be asked."""
    return bool(kinds) and all(
        chance[Kind.MATHEMATICS] > _SURE_FORMULA for chance in kinds.values()
    )


def is_formula(line: Line, kinds: Mapping[int, Floats]) -> bool:
    """Whether the line is mathematics through and through, and not all of it could be read."""
    chances = [chance[Kind.MATHEMATICS] for chance in kinds.values()]
    return bool(line.unread and chances and np.mean(chances) > _LIKELY_FORMULA)


def _sureness(line: Line) -> float:
    """A few strokes of a drawing can make one clear letter, but hardly a clear word."""
    return max(word.confidence * min(len(word.text) / 3 + 0.25, 1) for word in line.words)


def _reads_as_writing(read: ReadLine) -> bool:
    """A doodle reads as a few doubtful characters. Bad handwriting reads as many, and is kept."""
    letters = sum(map(str.isalnum, read.line.text))
    surest = max(word.confidence for word in read.line.words)
    return letters > 0 and (
        read.reading.fit > (_LINE_FIT if letters > 1 else _LONE_FIT)
        or (letters > 5 and surest > 0.3)
        or letters > 12
    )
