"""Each writer's supply of phrases, labels, formulas and bullets, for pages to be filled with."""

from __future__ import annotations

import random
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import TypeVar

import numpy as np

from inkread.alphabet import as_written
from inkread.formats.page_corpus import LabelledPage
from inkread.ink import Ink
from inkread.language.formulas import is_flat, runs
from inkread.layout.clusters import members
from inkread.layout.graph import letter_height
from inkread.layout.segmenter import Kind, Role
from inkread.readers.ensemble import Reader
from inkread.training.composer import Composer, MissingLetterError
from inkread.training.distort import reshape, rewrite
from inkread.training.hands import Hand, Piece
from inkread.training.notes import run_of_stroke
from inkread.training.pages.sketch import NO_LINE, NO_ROLE, Sketch
from inkread.training.sentences import Sentences
from inkread.training.typesetting import Typesetter
from inkread.training.zones import measured_heights

ROLES = {
    "line": Role.LINE,
    "more": Role.CONTINUATION,
    "heading": Role.HEADING,
    "list": Role.ITEM,
    "table": Role.CELL,
    "label": Role.LABEL,
}
_LETTER_HEIGHT = 1.4  # in x-heights
_SHORT = 9.0  # the widest label
_LONGEST_LATEX, _WIDEST = 160, 90
_PHRASES, _LABELS, _FORMULAS, _NUMBERS, _BULLETS = 22, 12, 20, 8, 3
_TRIES = 50
_Made = TypeVar("_Made")


@dataclass(slots=True)
class Writer:
    phrases: list[Sketch] = field(default_factory=list)
    labels: list[Sketch] = field(default_factory=list)
    formulas: list[Sketch] = field(default_factory=list)
    numbers: list[Sketch] = field(default_factory=list)
    bullets: list[list[Sketch]] = field(default_factory=list)
    """Several of each sort."""
    items: list[Sketch] = field(default_factory=list)
    """Real lines that begin with their bullets."""


def composed_writer(
    hand: Hand, composer: Composer, sentences: Sentences, symbols: Mapping[str, Sequence[Ink]]
) -> Writer:
    def line(piece: Piece, kind: Kind = Kind.TEXT) -> Sketch:
        ink = rewrite(piece.ink) if random.random() < 0.6 else piece.ink
        return Sketch.line(reshape(ink) if random.random() < 0.4 else ink, kind)

    def spelled(kind: str) -> Sketch:
        return line(composer.spelled(hand, sentences.jotting(kind).split()))

    def bullets() -> list[Sketch]:
        bullet = sentences.jotting("bullet")
        return [line(composer.spelled(hand, [bullet])) for _ in range(2)]

    writer = Writer(
        phrases=_several(_PHRASES, lambda: line(composer.phrase(hand)))
        + _several(1, lambda: spelled("code"))
        + _several(1, lambda: spelled("sum")),
        labels=_several(_LABELS, lambda: line(composer.label(hand))),
        numbers=_several(_NUMBERS, lambda: spelled(random.choice(("n", "n", "number", "term")))),
        bullets=_several(_BULLETS, bullets),
    )
    typesetter = Typesetter(partial(composer.letter, hand), symbols)
    for latex in random.choices(sentences.formulas or [""], k=2 * _FORMULAS):
        # Most formulas in prose are a single letter, and those that stand alone are needed more.
        wanted = len(latex) < _LONGEST_LATEX and random.random() < 0.15 + len(latex) / 25
        with suppress(MissingLetterError):
            if wanted and (piece := typesetter.formula(latex)) and piece.width < _WIDEST:
                formula = Sketch.line(piece.ink, _kind(f"${latex}$"))
                (writer.formulas if piece.width > 3 else writer.labels).append(formula)
    return writer


def _several(count: int, make: Callable[[], _Made]) -> list[_Made]:
    """So many, leaving out those with a character that nobody in the corpus wrote."""
    made: list[_Made] = []
    for _ in range(_TRIES * count):
        with suppress(MissingLetterError):
            made.append(make())
        if len(made) == count:
            break
    return made


def sketch_of(page: LabelledPage, pen: Reader) -> Sketch:
    """A real page, in x-heights. `pen` finds the formulas within its lines."""
    count = len(page.ink)
    kinds, lines, roles = np.repeat([[Kind.DRAWING], [NO_LINE], [NO_ROLE]], count, axis=1)
    for number, item in enumerate(page.items):
        lines[item.strokes], roles[item.strokes] = number, ROLES.get(item.kind, NO_ROLE)
        if item.kind == "struck" or not (text := as_written(item.text)):
            kinds[item.strokes] = Kind.STRUCK
            continue
        by_run = [_kind(run) for run, _ in runs(text)]
        kinds[item.strokes] = np.take(by_run, run_of_stroke(page.ink.take(item.strokes), text, pen))
    written = np.flatnonzero(lines != NO_LINE)
    size = letter_height(page.ink.take(written) if len(written) else page.ink) / _LETTER_HEIGHT
    return Sketch(page.ink.moved(page.ink.points / size), kinds, lines, roles)


def _kind(text: str) -> Kind:
    return Kind.TEXT if is_flat(text) else Kind.MATHEMATICS


def real_writers(pages: Iterable[tuple[str, Sketch]], stand_ins: Sequence[Writer]) -> list[Writer]:
    """From each writer's pages. What one of them never wrote comes from a stand-in."""
    writers: dict[str, Writer] = defaultdict(Writer)
    for name, page in pages:
        for strokes in members(page.lines):
            ink, kinds, role = page.ink.take(strokes), page.kinds[strokes], page.roles[strokes[0]]
            if role == NO_ROLE:
                continue
            origin = (ink.box.left, measured_heights(ink)[0] + 0.6)
            line, own = Sketch.line(ink.moved(ink.points - origin), kinds), writers[name]
            if role == Role.ITEM:
                own.items.append(line)
            elif ink.box.width < _SHORT:
                own.labels.append(line)
            else:
                (own.formulas if (kinds == Kind.MATHEMATICS).mean() > 0.7 else own.phrases).append(
                    line
                )
    for writer in writers.values():
        other = random.choice(stand_ins)
        writer.numbers, writer.bullets = other.numbers, other.bullets
        for name in ("phrases", "labels", "formulas"):
            own_lines = getattr(writer, name)
            own_lines += getattr(other, name)[: max(0, 8 - len(own_lines))]
    return list(writers.values())
