"""What reading gives: a tree from the document down to its characters, each with its geometry."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from inkread.ink import Box, Ink

if TYPE_CHECKING:
    from inkread.sheet import Grey, Sheet


class Alternative(str):
    """Another text that the writing may be. It is a string, with a `confidence` from 0 to 1."""

    confidence: float

    def __new__(cls, text: str, confidence: float = 0.0) -> Alternative:
        alternative = str.__new__(cls, text)
        alternative.confidence = confidence
        return alternative

    @property
    def text(self) -> str:
        return str(self)


class StrokePart(NamedTuple):
    """The points `start` to `stop - 1` of the page's stroke number `stroke`."""

    stroke: int
    start: int
    stop: int


class _Node:
    """What every part of a page derives from its children."""

    __slots__ = ()

    @property
    def _children(self) -> tuple[_Node | Character, ...]:
        raise NotImplementedError

    @property
    def box(self) -> Box:
        """In the coordinates of the input."""
        return Box.union(child.box for child in self._children)

    @property
    def parts(self) -> tuple[StrokePart, ...]:
        """The ink that this was read from, by stroke number. Empty for a picture."""
        merged: list[StrokePart] = []
        for part in sorted(part for child in self._children for part in child.parts):
            if merged and (merged[-1].stroke, merged[-1].stop) == (part.stroke, part.start):
                merged[-1] = merged[-1]._replace(stop=part.stop)
            else:
                merged.append(part)
        return tuple(merged)

    @property
    def strokes(self) -> tuple[int, ...]:
        """The numbers of the strokes that `parts` touches: indices into the page's strokes."""
        return _strokes(self.parts)


def _strokes(parts: tuple[StrokePart, ...]) -> tuple[int, ...]:
    return tuple(sorted({part.stroke for part in parts}))


class Character(NamedTuple):
    text: str
    box: Box
    parts: tuple[StrokePart, ...] = ()

    @property
    def strokes(self) -> tuple[int, ...]:
        return _strokes(self.parts)


Writing = Callable[[], "Ink | Grey"]
"""Gives the upright ink or picture of a line or word, so that it can be learned from."""


@dataclass(frozen=True, slots=True)
class Word(_Node):
    """What stands between two spaces, with its punctuation."""

    characters: tuple[Character, ...] = field(repr=False)
    text: str
    confidence: float
    """The probability that `text` is exactly right."""
    alternatives: tuple[Alternative, ...] = ()
    """Other readings, best first."""
    opinions: Mapping[str, Alternative] = field(default_factory=dict, repr=False)
    """What each reader that was asked, and the language, would have chosen alone."""
    writing: Writing | None = field(default=None, repr=False, compare=False)

    @property
    def _children(self) -> tuple[Character, ...]:
        return self.characters


@dataclass(frozen=True, slots=True)
class Line(_Node):
    words: tuple[Word, ...] = ()
    alternatives: tuple[Alternative, ...] = ()
    """Other readings of the whole line, best first."""
    typed: bool = False
    """Whether the file holds this as typed text, so that nothing had to be recognised."""
    writing: Writing | None = field(default=None, repr=False, compare=False)

    @property
    def _children(self) -> tuple[Word, ...]:
        return self.words

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)

    @property
    def confidence(self) -> float:
        """The probability that every word is right; 0 for a line without words."""
        confidence = float(bool(self.words))
        for word in self.words:
            confidence *= word.confidence
        return confidence


@dataclass(frozen=True, slots=True)
class Paragraph(_Node):
    lines: tuple[Line, ...]

    @property
    def _children(self) -> tuple[Line, ...]:
        return self.lines

    @property
    def text(self) -> str:
        return "\n".join(line.text for line in self.lines)

    @property
    def words(self) -> tuple[Word, ...]:
        return tuple(word for line in self.lines for word in line.words)


@dataclass(frozen=True, slots=True)
class Page(_Node):
    paragraphs: tuple[Paragraph, ...]
    sheet: Sheet = field(repr=False, compare=False)
    """The page as it was given: its strokes, or a way to load its picture."""
    turn: float = 0.0
    """The direction of the writing, in degrees clockwise from left-to-right."""

    @property
    def _children(self) -> tuple[Paragraph, ...]:
        return self.paragraphs

    @property
    def text(self) -> str:
        return "\n\n".join(paragraph.text for paragraph in self.paragraphs)

    @property
    def lines(self) -> tuple[Line, ...]:
        return tuple(line for paragraph in self.paragraphs for line in paragraph.lines)

    @property
    def words(self) -> tuple[Word, ...]:
        return tuple(word for line in self.lines for word in line.words)

    @property
    def set_aside(self) -> tuple[int, ...]:
        """The strokes that are in no word: drawings, underlines, highlights and erased ink."""
        return tuple(sorted(set(self.sheet.numbers.tolist()) - set(self.strokes)))


@dataclass(frozen=True, slots=True)
class Document:
    pages: tuple[Page, ...]

    @property
    def text(self) -> str:
        """A line of text for each line of writing, and a blank line between paragraphs."""
        return "\n\n".join(paragraph.text for paragraph in self.paragraphs)

    @property
    def paragraphs(self) -> tuple[Paragraph, ...]:
        return tuple(paragraph for page in self.pages for paragraph in page.paragraphs)

    @property
    def lines(self) -> tuple[Line, ...]:
        return tuple(line for page in self.pages for line in page.lines)

    @property
    def words(self) -> tuple[Word, ...]:
        return tuple(word for page in self.pages for word in page.words)
