"""Sort a corpus into each writer's stock of phrases, words and letters, all at one size."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import numpy as np

from inkread.alphabet import as_written
from inkread.formats.corpus import Sample
from inkread.ink import Floats, Ink
from inkread.training.latin import ALPHABET
from inkread.training.zones import expected_heights, measured_heights

_LONGEST_PHRASE = 45
_TALLEST, _WIDEST = 8.0, 5.0  # in x-heights, and for each character


@dataclass(frozen=True, slots=True)
class Piece:
    """Labelled ink in x-heights, starting at x = 0, with its baseline at y = 0."""

    text: str
    ink: Ink
    width: float
    spans: Floats | None = None
    """The left and right of each character, where they are known."""

    @classmethod
    def of(cls, text: str, ink: Ink, spans: Floats | None = None) -> Piece:
        """A piece of ink that has the right size and height, and may start anywhere."""
        left, right = ink.points[:, 0].min(), ink.points[:, 0].max()
        if len(text) == 1:
            spans = np.array([[left, right]])
        spans = None if spans is None else spans - left
        return cls(text, ink.moved(ink.points - (left, 0)), right - left, spans)


@dataclass(slots=True)
class Hand:
    """What one writer wrote."""

    weight: float = 1.0
    """How much more often it is drawn on than the size of its stock calls for."""
    phrases: list[Piece] = field(default_factory=list)
    words: list[Piece] = field(default_factory=list)
    letters: dict[str, list[Piece]] = field(default_factory=lambda: defaultdict(list))
    by_text: dict[str, list[Piece]] = field(default_factory=lambda: defaultdict(list))

    def add(self, piece: Piece) -> None:
        if piece.ink.box.height > _TALLEST or piece.width > _WIDEST * len(piece.text):
            return  # its size was misjudged, or it was cut badly
        if len(piece.text) == 1:
            self.letters[piece.text].append(piece)
        elif " " in piece.text:
            self.phrases.append(piece)
        else:
            self.words.append(piece)
            self.by_text[piece.text].append(piece)


def gather_hands(samples: Iterable[Sample], weight: float = 1.0) -> list[Hand]:
    """One `Hand` a writer. Samples with characters outside the alphabet are left out."""
    by_writer = defaultdict(list)
    for sample in samples:
        text = as_written(sample.text)
        if (
            text
            and ALPHABET.can_spell(text)
            and isinstance(sample.writing, Ink)
            and len(sample.writing)
        ):
            ink = _on_one_line(sample.writing) if " " in text else sample.writing
            by_writer[sample.writer].append((text, ink))
    hands = []
    for written in by_writer.values():
        hands.append(Hand(weight))
        for whole in _at_one_size(written):
            for piece in _parts(whole):
                hands[-1].add(piece)
    return hands


def _on_one_line(ink: Ink) -> Ink:
    """Set the lines of a text side by side, since labels do not say where lines break."""
    boxes = ink.boxes()
    height = np.percentile(boxes[:, 3] - boxes[:, 1], 70)
    middles = (boxes[:, 1] + boxes[:, 3]) / 2
    breaks = [0]
    for stroke in range(1, len(ink)):
        drop = np.median(middles[stroke : stroke + 3]) - np.median(middles[breaks[-1] : stroke])
        back = boxes[stroke - 1, 2] - boxes[stroke, 0]
        below = middles[stroke] - np.median(middles[breaks[-1] : stroke])
        if min(drop, below) > 1.1 * height and back > 0.8 * height:
            breaks.append(stroke)
    lines, x = [], 0.0
    for strokes in np.split(np.arange(len(ink)), breaks[1:]):
        line = ink.take(strokes)
        lines.append(line.moved(line.points - (line.box.left - x, measured_heights(line)[0])))
        x += line.box.width + height
    return Ink.join(lines)


def _at_one_size(written: list[tuple[str, Ink]]) -> Iterator[Piece]:
    """Each sample's size is a compromise between its writer's usual one and what it shows."""
    expected = np.array([expected_heights(text) for text, _ in written])
    measured = np.array([measured_heights(ink) for _, ink in written])
    sizes = measured[:, 1] / expected[:, 1] + 1e-9
    telling = np.array([any(map(str.isalnum, text)) for text, _ in written])
    usual = np.median(sizes[telling] if telling.any() else sizes)
    for row, (text, ink) in enumerate(written):
        size = usual
        if telling[row]:
            size = np.clip(np.sqrt(usual * sizes[row]), sizes[row] / 1.25, sizes[row] * 1.25)
        elif text[0] not in ".-_~•→←⇒":
            size = np.clip(usual, sizes[row] / 1.4, sizes[row] * 1.6)
        points = (ink.points - (0, measured[row, 0])) / size + (0, expected[row, 0])
        yield Piece.of(text, ink.moved(points))


def _parts(piece: Piece) -> Iterator[Piece]:
    """The piece, and the words and letters in it that gaps set clearly apart."""
    if " " not in piece.text:
        letters = _cut(piece, list(piece.text)) if len(piece.text) > 1 else []
        if letters:
            boxes = [ink.box for ink in letters]
            spans = np.array([(box.left, box.right) for box in boxes])
            piece = Piece.of(piece.text, piece.ink, spans)
            yield from map(on_baseline, piece.text, letters)
        yield piece
        return
    texts = piece.text.split()
    words = _cut(piece, texts)
    yield from runs_of_words(piece, words) if words else [piece]
    for text, word in zip(texts, words, strict=False):
        yield from _parts(on_baseline(text, word))


def runs_of_words(phrase: Piece, words: list[Ink]) -> Iterator[Piece]:
    """A long phrase in parts that are quicker to train on, given the ink of each of its words."""
    if len(phrase.text) <= _LONGEST_PHRASE:
        yield phrase
        return
    texts = phrase.text.split()
    for run in np.array_split(np.arange(len(texts)), len(phrase.text) // 30 + 1):
        if len(run) > 1:
            yield Piece.of(" ".join(texts[i] for i in run), Ink.join([words[i] for i in run]))


def on_baseline(text: str, ink: Ink) -> Piece:
    """A piece from ink that was cut out of a line which may slope."""
    return Piece.of(
        text, ink.moved(ink.points + (0, expected_heights(text)[0] - measured_heights(ink)[0]))
    )


def _cut(piece: Piece, texts: list[str]) -> list[Ink]:
    """The ink of each text, if exactly as many gaps stand out and the widths fit; else nothing."""
    boxes = piece.ink.boxes()
    order = boxes[:, 0].argsort()
    gaps = boxes[order[1:], 0] - np.maximum.accumulate(boxes[order, 2])[:-1]
    cuts = len(texts) - 1
    if cuts > len(gaps):
        return []
    widest = np.argsort(-gaps)
    least = gaps[widest[cuts - 1]]
    rival = gaps[widest[cuts]] if cuts < len(gaps) else -1.0
    if " " in piece.text:
        if least < 1.25 * max(rival, 0) + 0.1:
            return []
    elif least < -0.03 or rival > -0.1:
        return []
    groups = np.split(order, np.sort(widest[:cuts]) + 1)
    widths = np.array([boxes[group, 2].max() - boxes[group, 0].min() for group in groups]) + 0.8
    expected = (
        np.array([sum(0.4 if c in "il1.,:;'!I" else 1 for c in text) for text in texts]) + 0.6
    )
    misfit = np.log(widths / expected)
    if np.abs(misfit - np.median(misfit)).max() > 0.55:
        return []
    return [piece.ink.take(np.sort(group)) for group in groups]
