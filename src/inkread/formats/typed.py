"""The text that was typed on a page of a notebook."""

from inkread.formats.limits import TYPED, Tally
from inkread.ink import Box
from inkread.sheet import TypedText

LINE_PITCH = 1.25  # in font sizes
INDENT = "    "
"""One level of a nested list."""


class TypedLines:
    def __init__(self) -> None:
        self.lines: list[TypedText] = []
        self._characters = Tally(TYPED)

    def add(
        self, text: str, left: float, top: float, size: float, *, is_heading: bool = False
    ) -> None:
        """A block of text in a font of that size. Widths are estimates: fonts are not at hand."""
        self._characters.add(len(text))
        text = "".join(c for c in text.replace("\t", " ") if c.isprintable() or c.isspace())
        for row, line in enumerate(text.splitlines()):
            if line.strip():
                y = float(top + LINE_PITCH * size * row)
                start, stop = (0.5 * size * at for at in (line.index(line.strip()), len(line)))
                box = Box(left + start, y, left + stop, y + size)
                self.lines.append(TypedText(line.strip(), box, is_heading))
