"""The text that was typed on a page of a notebook."""

from inkread.formats.limits import TYPED, Tally
from inkread.ink import Box
from inkread.sheet import TypedText


class TypedLines:
    def __init__(self) -> None:
        self.lines: list[TypedText] = []
        self._characters = Tally(TYPED)

    def add(self, text: str, left: float, top: float, size: float) -> None:
        """A block of text in a font of that size. Widths are estimates: fonts are not at hand."""
        self._characters.add(len(text))
        text = "".join(c for c in text.replace("\t", " ") if c.isprintable() or c.isspace())
        for row, line in enumerate(text.splitlines()):
            if line.strip():
                y = float(top + 1.25 * size * row)
                box = Box(left, y, left + 0.5 * size * len(line), y + size)
                self.lines.append(TypedText(line.strip(), box))
