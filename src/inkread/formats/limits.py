"""How much a file may hold. Each limit is checked before the work that it bounds."""

from __future__ import annotations

from typing import NamedTuple

from inkread.errors import InkreadError

MB = 2**20

_EXPANSION = 100  # real files unpack to about ten times their size
_FREE_EXPANSION = 16 * MB


class Limit(NamedTuple):
    most: int
    name: str
    """What is counted, after its number: "pages in a file"."""
    unit: int = 1

    def check(self, count: int) -> None:
        if count > self.most:
            raise self.error()

    def error(self) -> InkreadError:
        return InkreadError(f"over the limit of {self.most // self.unit:,} {self.name}")


class Tally:
    """A running total that must stay within a limit."""

    def __init__(self, limit: Limit) -> None:
        self._limit, self._total = limit, 0

    def add(self, count: int) -> None:
        self._total += count
        self._limit.check(self._total)


BYTES = Limit(256 * MB, "MB in a file, once unpacked", MB)
"""Of a file that is held in memory. Pictures and PDFs are read page by page."""
PAGES = Limit(10_000, "pages in a file")
STROKES = Limit(200_000, "strokes on a page")
TYPED = Limit(200_000, "typed characters on a page")
LINE = Limit(2_000, "characters in a line of handwriting")
CHARACTER_STROKES = 5
"""A line has at least one character for so many strokes."""
ELEMENTS = Limit(1_000_000, "elements in a file")


def expansion(size: int) -> Limit:
    """How far a file of that size may grow, by unpacking or by using its parts again and again."""
    return Limit(
        max(_EXPANSION * size, _FREE_EXPANSION),
        f"MB on expansion ({_EXPANSION} times the file's size, or {_FREE_EXPANSION // MB} MB)",
        MB,
    )
