"""Read a page's lines in order, and go over them again with what the others have shown."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from inkread.document import Line
from inkread.layout.order import paragraphs
from inkread.layout.segmenter import Role
from inkread.pipeline.found import FoundLine
from inkread.pipeline.legible import is_beyond_reading, legible
from inkread.pipeline.lexicon import Lexicon
from inkread.pipeline.line import LineReading, ReadLine
from inkread.pipeline.sizes import initials, sizes
from inkread.structure.entries import Entry

_OPEN_LINES = 50  # whose scores are kept until the later ones have added to the lexicon
_BULLETS = "•-→*☐☑"
_MAYBE_ITEM, _BULLET_BONUS = 0.2, 8.0


@dataclass(frozen=True, slots=True)
class Passes:
    reading: LineReading
    lexicon: Lexicon
    sideways: bool

    def read(self, found: Sequence[FoundLine], typed: Sequence[Entry]) -> dict[int, Line]:
        """The lines that are writing, by their indices."""
        reading = self.reading
        bodies = np.array([line.body for line in found] + [entry.body for entry in typed])
        order = [at for group in paragraphs(bodies) for at in group]
        lines: dict[int, Line] = {}
        settings: dict[int, tuple[str, float | None]] = {}
        for start in range(0, len(order), _OPEN_LINES):
            open_lines: dict[int, ReadLine] = {}
            for at in order[start : start + _OPEN_LINES]:
                if at >= len(found):
                    reading.move_on(typed[at - len(found)].line.text)
                elif (unread := found[at].unread) and is_beyond_reading(found[at].kinds):
                    lines[at] = Line(unread=(unread(),))
                else:
                    # Nothing on the page shows whether its first line goes on from the context.
                    is_open = at == order[0] and bool(reading.context or len(order) == 1)
                    settings[at] = (reading.context, None) if is_open else self._setting(found[at])
                    read = self._read(found[at], settings[at])
                    if line := legible(read, found[at].kinds):
                        lines[at], open_lines[at] = line, read
                        reading.move_on(line.text)
                        self.lexicon.add(line)
            for at, read in open_lines.items():
                if (revised := self.lexicon.revised(read)) is not read:
                    lines[at] = legible(revised, found[at].kinds) or lines[at]

        after, script = reading.context, reading.setup.readers.script
        for at, large in sizes(lines, script, sideways=self.sideways).items():
            read = self._read(found[at], settings[at], large=large)
            lines[at] = legible(read, found[at].kinds) or lines[at]
        reading.context, reading.opening_odds = after, None
        return lines

    def _setting(self, found: FoundLine) -> tuple[str, float | None]:
        """The text that a line goes on from, and the odds that it opens a new thought."""
        if found.roles is None:
            return self.reading.context, None
        is_running = found.roles[[Role.LINE, Role.CONTINUATION]].sum() > 0.5
        return self.reading.context * bool(is_running), 1 - float(found.roles[Role.CONTINUATION])

    def _read(
        self, found: FoundLine, setting: tuple[str, float | None], *, large: bool | None = None
    ) -> ReadLine:
        self.reading.context, self.reading.opening_odds = setting
        read = found.read(large=large)
        bonuses = initials(read.line, self.reading.setup.readers.script, sideways=self.sideways)
        listed = 0.0 if found.roles is None else float(found.roles[Role.ITEM])
        if listed > _MAYBE_ITEM and len(read.line.words) > 1 and len(read.line.words[0].text) <= 2:
            bonuses[0] = dict.fromkeys(_BULLETS, _BULLET_BONUS * listed)
        return read.favouring(bonuses)
