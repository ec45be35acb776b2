"""Made-up pages of notes: prose, lists, formulas, tables, diagrams and plots, side by side."""

from __future__ import annotations

import random
from collections.abc import Sequence
from random import gauss, randint, uniform

import numpy as np

from inkread.ink import Box, Floats, Ink, rotation
from inkread.layout.segmenter import Kind, Role
from inkread.training.pages import figures
from inkread.training.pages.sketch import NO_ROLE, Sketch
from inkread.training.pages.writers import Writer


def _sometimes(chance: float) -> bool:
    return random.random() < chance


class PageMaker:
    """One page, in one writer's habits."""

    def __init__(self, writer: Writer, doodles: Sequence[Ink]) -> None:
        self._writer, self._doodles = writer, doodles
        self._pitch = random.triangular(2.3, 7.0, 3.6)
        self._space = random.triangular(0.7, 3.0, 1.2)
        self._mathematics = random.choice((0, 0, 0.15, 0.4)) if writer.formulas else 0
        self._untidy = random.choice((0.3, 0.6, 1, 1, 2))

    def page(self, strokes: int) -> Sketch:
        """Of at least so many strokes."""
        rows: list[Sketch] = []
        y = 0.0
        while strokes > 0:
            row = self.block()
            while row.box.width < 50 and _sometimes(0.3):
                row = self.beside(row, self.block())
            rows.append(row.at(random.choice((0, 0, uniform(0, 25))), y - row.box.top))
            y = rows[-1].box.bottom + random.choice((uniform(0.3, 2), uniform(1, 9)))
            if _sometimes(0.07):
                rows.append(Sketch.drawing([figures.rule((0, y), (uniform(20, 70), y))]))
                y += uniform(0.5, 3)
            strokes -= len(row.ink)
        return Sketch.join(rows)

    def block(self) -> Sketch:
        makers = (
            self.paragraph,
            self._list,
            self._formulas,
            self._table,
            self._diagram,
            self._plot,
        )
        shares = (0.25, 0.17, 0.25 * bool(self._writer.formulas), 0.09, 0.15, 0.06, 0.08)
        (make,) = random.choices((*makers, self._picture), shares)
        block = make()
        if make in makers[:3] and _sometimes(0.2):
            block = self._annotated(block)
        if _sometimes(0.22):
            heading = self._heading()
            x = random.choice(
                (gauss(-0.5, 1), uniform(0, max(block.box.width - heading.box.width, 1)))
            )
            above = block.box.top - heading.box.bottom - uniform(0.5, 3)
            block = Sketch.join([heading.at(block.box.left + x, above), block])
        return block.scaled(np.exp(gauss(0, 0.13)), gauss(0, 0.2 if _sometimes(0.06) else 0.015))

    def beside(self, left: Sketch, right: Sketch) -> Sketch:
        drop = left.box.top - right.box.top + random.choice((gauss(0, 0.5), uniform(-2, 6)))
        return Sketch.join([left, right.at(left.box.right + uniform(2, 9) + self._space, drop)])

    def paragraph(self) -> Sketch:
        width, indent = uniform(8, 65), random.choice((0, 0, 0, uniform(0, 5)))
        roles = [Role.LINE, *random.choices((Role.LINE, Role.CONTINUATION), k=randint(0, 6))]
        lines = [self.line(width * uniform(0.5, 1)).in_role(role) for role in roles]
        return self._stacked(lines, [indent * (role != Role.LINE) for role in roles])

    def label(self, role: Role = Role.LABEL) -> Sketch:
        source = self._writer.numbers if _sometimes(0.25) else self._writer.labels
        return random.choice(source).in_role(role)

    def line(self, width: float) -> Sketch:
        """Phrases and formulas in a row, now and then marked, framed or struck out."""
        writer, parts, x = self._writer, [], 0.0
        while x < width:
            source = writer.formulas if _sometimes(self._mathematics) else writer.phrases
            part = random.choice(source)
            if part.box.width > width - x + 10 or _sometimes(0.12):
                part = self._marked(self.label(Role.LINE))
            parts.append(part.at(x, gauss(0, 0.12 * self._untidy)))
            x = (
                parts[-1].box.right
                + self._space * uniform(0.7, 1.4)
                + _sometimes(0.06) * uniform(1, 5)
            )
        line = Sketch.join(parts, one_line=True)
        x_of, y_of = line.ink.points.T
        wave = (
            gauss(0, 0.2) * np.sin(x_of * uniform(0.04, 0.2) + uniform(0, 6))
            + gauss(0, 0.01) * x_of
        )
        line = line.with_points(np.column_stack([x_of, y_of + wave * self._untidy]))
        return self._struck(line) if _sometimes(0.008) and not line.lines.any() else line

    def _marked(self, word: Sketch) -> Sketch:
        box, mark = word.box, random.random()
        if mark < 0.07:
            return self._struck(word)
        if mark < 0.17:
            return _with(word, figures.underline(box.left, box.right, uniform(0.3, 0.9)))
        return _with(word, figures.frame(box, uniform(0.2, 0.6))) if mark < 0.21 else word

    def _struck(self, writing: Sketch) -> Sketch:
        ink = Ink.join([writing.ink, Ink.of(figures.strike(writing.box))])
        same = np.ones(len(ink), dtype=np.int64)
        return Sketch(ink, same * Kind.STRUCK, same, same * NO_ROLE)

    def _stacked(self, lines: Sequence[Sketch], lefts: Sequence[float]) -> Sketch:
        """Tails may reach into the next line, but tall formulas get room."""
        placed: list[Sketch] = []
        y = 0.0
        for line, left in zip(lines, lefts, strict=True):
            if placed:
                clear = placed[-1].box.bottom - line.box.top + uniform(-1.3, 0.3)
                y = max(y + self._pitch * uniform(0.92, 1.1), clear)
            placed.append(line.at(left + gauss(0, 0.4 * self._untidy), y))
        return Sketch.join(placed)

    def _heading(self) -> Sketch:
        words = self.line(uniform(2, 18)).in_role(Role.HEADING)
        mark, box = random.random(), words.box
        if mark < 0.55:
            words = _with(words, figures.underline(box.left, box.right, uniform(0.3, 1.1)))
        elif mark < 0.65:
            words = _with(words, figures.frame(box, uniform(0.3, 0.9)))
        return words.scaled(uniform(1, 1.6) if mark < 0.65 else uniform(1.25, 2.3))

    def _list(self) -> Sketch:
        writer, lines, lefts = self._writer, [], []
        width, gap, step, depth = uniform(5, 45), uniform(0.5, 2.5), uniform(2, 6), 0
        real, sorts = len(writer.items) > 3 and _sometimes(0.6), random.choices(writer.bullets, k=3)
        for _ in range(randint(1, 6)):
            bullet, text = random.choice(sorts[depth]).at(0, 0), self.line(width * uniform(0.3, 1))
            hang = bullet.box.right + gap * uniform(0.8, 1.2)
            item = Sketch.join([bullet, text.at(hang, 0)], one_line=True)
            lines.append((random.choice(writer.items) if real else item).in_role(Role.ITEM))
            lefts.append(depth * step)
            while _sometimes(0.25):
                lines.append(self.line(width * uniform(0.3, 1)).in_role(Role.CONTINUATION))
                lefts.append(depth * step + hang)
            depth = int(np.clip(depth + random.choice((0, 0, 0, 1, -1)), 0, 2))
        return self._stacked(lines, lefts)

    def _formulas(self) -> Sketch:
        rows, y, indent = [], 0.0, random.choice((0.4, 4))
        for _ in range(randint(1, 5)):
            row = random.choice(self._writer.formulas)
            while row.box.width < 35 and _sometimes(0.3):
                more = random.choice(
                    self._writer.formulas if _sometimes(0.7) else self._writer.labels
                )
                more = more.at(row.box.right + self._space * uniform(0.5, 2.5), gauss(0, 0.2))
                row = Sketch.join([row, more], one_line=True)
            row = row.in_role(Role.LINE)
            if _sometimes(0.07):
                row = _with(row, figures.frame(row.box, uniform(0.3, 1)))
            elif _sometimes(0.05):
                row = _with(
                    row, figures.underline(row.box.left, row.box.right, row.box.bottom + 0.4)
                )
            rows.append(row.at(abs(gauss(0, indent)), y - row.box.top))
            y = rows[-1].box.bottom + max(self._pitch - 2.6, 0.3) * uniform(0.5, 1.5)
        return Sketch.join(rows)

    def _table(self) -> Sketch:
        rows, columns, gap = randint(2, 6), randint(2, 5), uniform(2, 7)
        numeric = random.choice((0.5, 0.5, 1))
        sorts = (self._writer.numbers, self._writer.labels)
        stocks = random.choices(sorts, (numeric, 1 - numeric), k=columns)
        cells = {
            (r, c): random.choice(stocks[c] if r or numeric == 1 else sorts[1]).in_role(Role.CELL)
            for r in range(rows)
            for c in range(columns)
            if r == 0 or _sometimes(0.92)
        }
        widths = [
            max(cell.box.width for (_, at), cell in cells.items() if at == c)
            for c in range(columns)
        ]
        pitch = max(self._pitch, *(cell.box.height for cell in cells.values())) + uniform(0, 1)
        x, y = np.append(0, np.cumsum(np.add(widths, gap))), np.arange(rows + 1) * pitch
        centring = random.choice((0, 0.5))
        parts = [
            cells[r, c].at(
                x[c] + gap / 2 + centring * (widths[c] - cells[r, c].box.width) + gauss(0, 0.4),
                y[r] + pitch / 2 + 0.7 + gauss(0, 0.2),
            )
            for r, c in cells
        ]
        if _sometimes(0.3):  # filled in column by column
            parts.sort(key=lambda cell: np.searchsorted(x, cell.box.left + 0.5))
        across, down = random.choice(
            ((y, x), (y[1:2], x[1:-1]), (y[1:-1], x[1:-1]), (y[1:2], ()), ((), ()))
        )
        rules = [figures.rule((0, at), (x[-1], at)) for at in across]
        rules += [figures.rule((at, 0), (at, y[-1])) for at in down]
        if rules:
            parts.insert(random.choice((0, columns, len(parts))), Sketch.drawing(rules))
        return Sketch.join(parts)

    def _diagram(self) -> Sketch:
        """Labels on a loose grid, framed or not, with connectors between neighbours."""
        framed, small = random.choice((0, 0.5, 1)), _sometimes(0.3)
        nodes = []
        for _ in range(randint(2, 7)):
            lines = [self.label() for _ in range(random.choice((1, 1, 1, 2)))]
            node = (
                random.choice(self._writer.numbers).in_role(Role.LABEL)
                if small
                else self._stacked(lines, [0] * len(lines))
            )
            if _sometimes(framed):
                outline = Sketch.drawing(figures.frame(node.box, uniform(0.3, 1.8)))
                node = (
                    outline
                    if _sometimes(0.12)
                    else Sketch.join([outline, node][:: random.choice((1, -1))])
                )
            nodes.append(node)
        cell = np.max([(n.box.width, n.box.height) for n in nodes], axis=0) + (
            uniform(2.5, 9),
            uniform(2.5, 7),
        )
        columns, parts = randint(1, 4), []
        placed: list[Box] = []
        for at, node in enumerate(nodes):
            node = node.centred(
                *(cell * (at % columns, at // columns) + np.random.normal(0, 0.8, 2))
            )
            for other in {max(at - columns, 0), at - (1 if at % columns else columns)} - {at}:
                if other >= 0 and _sometimes(0.8):
                    parts += self._linked(*random.sample([placed[other], node.box], 2))
            placed.append(node.box)
            parts.insert(random.choice((len(parts), max(len(parts) - 1, 0))), node)
        return Sketch.join(parts)

    def _linked(self, source: Box, target: Box) -> list[Sketch]:
        start, end = _edge(source, target), _edge(target, source)
        parts = [Sketch.drawing(figures.connector(start, end))]
        if _sometimes(0.25) and np.hypot(*(end - start)) > 4:
            label = self.label().scaled(uniform(0.65, 1))
            is_level = abs(end[0] - start[0]) > abs(end[1] - start[1])
            aside = (0, -label.box.height / 2 - 0.6) if is_level else (label.box.width / 2 + 0.8, 0)
            parts.append(label.centred(*((start + end) / 2 + aside)))
        return parts

    def _plot(self) -> Sketch:
        width, height = uniform(8, 32), uniform(6, 20)
        strokes = figures.connector((0, 1), (0, -height)) + figures.connector((-1, 0), (width, 0))
        for _ in range(randint(0, 3)):
            path = figures.curve(width * uniform(0.6, 1), height * uniform(0.4, 0.9))
            strokes += figures.dashed(path) if _sometimes(0.15) else [path]
        if _sometimes(0.25):
            strokes += figures.hatching(uniform(0, width / 2), 0)
        for centre in np.random.uniform(0, 1, (random.choice((0, 0, 3, 7)), 2)) * (width, -height):
            strokes += figures.frame(Box(*centre, *centre), uniform(0.05, 0.3))[:1]
        parts = [Sketch.drawing(strokes)]
        for x in np.arange(1, random.choice((1, 3, 6))) * max(width / 6, 3.5):
            parts.append(Sketch.drawing([figures.rule((x, -0.5), (x, 0.5))]))
            number = random.choice(self._writer.numbers).in_role(Role.LABEL)
            parts += [number.centred(x, 2)] if number.box.width < 2.5 else []
        ends = (self.label().at(width + 1, uniform(0, 2)), self.label().centred(0, -height - 2))
        return Sketch.join([*parts, *ends[: randint(0, 2)]])

    def _picture(self) -> Sketch:
        if not self._doodles:
            return self._plot()
        ink = random.choice(self._doodles)
        size = random.triangular(3, 28, 8) / (max(ink.box.width, ink.box.height) + 1e-9)
        picture = Sketch.drawing(list(ink.moved(ink.points * size)))
        box, parts = picture.box, [picture]
        if _sometimes(0.4):
            parts.append(
                self.label().centred((box.left + box.right) / 2, box.bottom + uniform(1.5, 3))
            )
        return self._annotated(Sketch.join(parts)) if _sometimes(0.4) else Sketch.join(parts)

    def _annotated(self, block: Sketch) -> Sketch:
        """With a note beside or below it, behind a brace or an arrow."""
        box, note = block.box, self.label() if _sometimes(0.6) else self.line(uniform(4, 14))
        note, form = note.in_role(Role.LABEL).scaled(uniform(0.65, 1)), random.random()
        x, y = box.right + uniform(0.3, 2), uniform(box.top, box.bottom)
        if form < 0.35:
            pointer = [figures.brace(box.height) + (x, box.top)]
            note = note.at(x + uniform(2, 4), (box.top + box.bottom) / 2)
        elif form < 0.55:
            width = min(box.width, uniform(4, 15))
            x = uniform(box.left, box.right - width)
            pointer = [figures.brace(width)[:, ::-1] + (x, box.bottom)]
            note = note.centred(x + width / 2, box.bottom + 1.6 + note.box.height / 2)
        else:
            tip = np.array([x, y]) + np.array([uniform(3, 9), 0]) @ rotation(
                random.choice((-1, 1)) * uniform(0.3, 1.2)
            )
            pointer = figures.connector(*random.sample([np.array([x, y]), tip], 2))
            note = note.at(tip[0] + uniform(0.4, 1.5), tip[1] + uniform(0, 1))
        return Sketch.join([block, Sketch.drawing(pointer), note])


def _with(writing: Sketch, strokes: list[Floats]) -> Sketch:
    return Sketch.join([writing, Sketch.drawing(strokes)])


def _edge(box: Box, towards: Box) -> Floats:
    """Where the way from the middle of one box to that of another leaves the first."""
    middle, goal = (np.reshape(b, (2, 2)).mean(axis=0) for b in (box, towards))
    half = np.array([box.width, box.height]) / 2 + uniform(0, 0.7)
    return middle + (goal - middle) * min(0.45, *(half / (np.abs(goal - middle) + 1e-9)))
