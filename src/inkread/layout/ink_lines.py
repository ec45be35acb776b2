"""Find the lines in a page of ink."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from inkread.ink import Floats, Indices, Ink, rotation
from inkread.layout.bands import Band, absorbed, adjoined, joined, with_gaps_filled
from inkread.layout.clusters import cluster
from inkread.layout.direction import slope
from inkread.layout.dots import homes, without_fragments
from inkread.layout.drawings import drawn_strokes
from inkread.layout.shapes import Shapes


@dataclass(frozen=True, slots=True)
class InkLine:
    strokes: Indices
    """In the order of writing."""
    body: Floats
    """The left, top, right and bottom of its small letters, on the page turned upright."""


def find_lines(ink: Ink, turn: float) -> tuple[list[InkLine], float]:
    """The lines of writing that runs roughly in the direction `turn`, and their true direction."""

    def upright(angle: float) -> Ink:
        return ink.moved((ink.points - ink.points[0]) @ rotation(-angle))

    shapes = Shapes.of(upright(turn))
    drawn, doubtful = drawn_strokes(shapes)
    if not drawn.all() and (
        more := slope(upright(turn).take(np.flatnonzero(~drawn)), shapes.usual_spread())
    ):
        turn += more
        shapes = Shapes.of(upright(turn))
        drawn, doubtful = drawn_strokes(shapes)
    usual = shapes.usual_spread()
    flat = shapes.height < 0.3 * shapes.width * (shapes.straightness > 0.75)
    minor = flat | ((shapes.height < 0.9 * usual) & (shapes.length < 4 * usual))
    minor |= shapes.height <= 1e-6 * shapes.height.max()
    bodies = np.flatnonzero(~drawn & ~minor)
    if not len(bodies):
        return [], turn

    bands = [Band.of(shapes, group) for group in cluster(shapes, bodies)]
    bands, loose = without_fragments(shapes, absorbed(shapes, bands), 1.7)
    bands = adjoined(shapes, joined(shapes, bands), np.flatnonzero(doubtful & ~minor))
    # Whole runs are placed more surely than single words, so a second round joins what is left.
    bands = joined(shapes, absorbed(shapes, bands))
    wavy = minor & (shapes.length > 4 * usual) & (shapes.straightness < 0.88)
    bands = with_gaps_filled(shapes, bands, np.flatnonzero(wavy))
    minor[np.concatenate([band.strokes for band in bands])] = False
    lines, marks = without_fragments(shapes, bands, 3.8)
    loose += [*marks, *np.flatnonzero((~drawn | doubtful) & minor)[:, None]]
    members = [[line.strokes] for line in lines]
    for strokes, home in zip(loose, homes(shapes, loose, lines), strict=True):
        if home >= 0:
            members[home].append(strokes)

    origin = np.tile(ink.points[0] @ rotation(-turn), 2)
    return [
        InkLine(np.sort(np.concatenate(strokes)), origin + line.body)
        for line, strokes in zip(lines, members, strict=True)
    ], turn
