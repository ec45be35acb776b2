"""What reading gives: a tree from the document down to its characters, each with its geometry."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, NamedTuple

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
    def _children(self) -> tuple[_Node | Character | Unread, ...]:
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


class Unread(NamedTuple):
    """A drawing, or writing that cannot be read. It stays ink."""

    box: Box
    parts: tuple[StrokePart, ...] = ()
    place: int = 0
    """In a line, how many of its words come before it."""

    @property
    def strokes(self) -> tuple[int, ...]:
        return _strokes(self.parts)


WordKind = Literal["text", "formula"]
BlockKind = Literal["paragraph", "heading", "list", "table", "formula", "diagram", "drawing"]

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
    kind: WordKind = "text"
    struck: bool = False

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
    unread: tuple[Unread, ...] = ()

    @property
    def _children(self) -> tuple[Word | Unread, ...]:
        return self.words + self.unread

    @property
    def pieces(self) -> list[Word | Unread]:
        """The words and the unread passages, from left to right."""
        pieces: list[Word | Unread] = list(self.words)
        for passage in reversed(self.unread):
            pieces.insert(passage.place, passage)
        return pieces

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


class Item(NamedTuple):
    """One entry of a list."""

    lines: tuple[int, ...]
    """Indices into the block's lines."""
    depth: int = 0
    marker: str = ""
    """The bullet, number or box that its first line's text starts with, if that was read."""
    checked: bool | None = None
    """None unless it has a check box."""


Cell = tuple[int, ...]
"""Indices into the block's lines: none for an empty cell."""


@dataclass(frozen=True, slots=True)
class Block(_Node):
    lines: tuple[Line, ...] = ()
    """Of a drawing, its labels."""
    kind: BlockKind = "paragraph"
    level: int = 0
    """Of a heading, from 1 for the page's most prominent."""
    items: tuple[Item, ...] = ()
    rows: tuple[tuple[Cell, ...], ...] = ()
    drawing: Unread | None = None
    """The ink of a drawing, or the rules of a table."""
    follows: bool = False
    """Whether it stands right under the block before, with no gap between them."""

    @property
    def _children(self) -> tuple[Line | Unread, ...]:
        return (*self.lines, self.drawing) if self.drawing else self.lines

    @property
    def text(self) -> str:
        """A line of text for each line of writing, or for each row of a table with tabs."""
        if self.rows:
            cells = ((_joined(" ", (self.lines[at] for at in c)) for c in row) for row in self.rows)
            return "\n".join(map("\t".join, cells))
        return _joined("\n", self.lines)

    @property
    def words(self) -> tuple[Word, ...]:
        return tuple(word for line in self.lines for word in line.words)


Paragraph = Block


class _Blocks:
    """What a page and a document derive from their blocks."""

    __slots__ = ()

    if TYPE_CHECKING:

        @property
        def blocks(self) -> tuple[Block, ...]: ...

    @property
    def text(self) -> str:
        """A line of text for each line of writing, and a blank line between paragraphs."""
        return _joined("\n\n", self.paragraphs)

    @property
    def paragraphs(self) -> tuple[Block, ...]:
        """The runs of lines that gaps set apart, whatever blocks they are in."""
        runs: list[Block] = []
        for block in self.blocks:
            runs.append(Block(runs.pop().lines + block.lines) if block.follows else block)
        return tuple(run for run in runs if any(line.words for line in run.lines))

    @property
    def lines(self) -> tuple[Line, ...]:
        return tuple(line for block in self.blocks for line in block.lines)

    @property
    def words(self) -> tuple[Word, ...]:
        return tuple(word for line in self.lines for word in line.words)


@dataclass(frozen=True, slots=True)
class Page(_Node, _Blocks):
    blocks: tuple[Block, ...] = field()
    """In reading order."""
    sheet: Sheet = field(repr=False, compare=False)
    """The page as it was given: its strokes, or a way to load its picture."""
    turn: float = 0.0
    """The direction of the writing, in degrees clockwise from left-to-right."""
    struck: tuple[Word, ...] = ()
    """What the writer crossed out, which is in no block and no text."""

    @property
    def _children(self) -> tuple[Block, ...]:
        return self.blocks

    @property
    def extent(self) -> Box:
        return self.sheet.extent

    @property
    def set_aside(self) -> tuple[int, ...]:
        """The strokes that are in no word: drawings, underlines, highlights and erased ink."""
        read = {part.stroke for word in self.words for c in word.characters for part in c.parts}
        return tuple(sorted(set(self.sheet.numbers.tolist()) - read))


@dataclass(frozen=True, slots=True)
class Document(_Blocks):
    pages: tuple[Page, ...]

    @property
    def blocks(self) -> tuple[Block, ...]:
        return tuple(block for page in self.pages for block in page.blocks)


def _joined(separator: str, nodes: Iterable[Line | Block]) -> str:
    return separator.join(filter(None, (node.text for node in nodes)))
