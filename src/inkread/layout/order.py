"""Reading order and paragraphs, from the boxes of upright lines. Ink and pictures share it."""

from __future__ import annotations

from itertools import pairwise

import numpy as np

from inkread.ink import Floats, Indices

LEFT, TOP, RIGHT, BOTTOM = range(4)

_ROW_SLACK = 0.5  # the bodies of lines that are abreast may miss each other by so many heights


def paragraphs(boxes: Floats, height: float = 0.0) -> list[list[int]]:
    """The lines' indices, grouped and in order. A box should hug the body of its line.

    `height` is that of the usual body, for when some of the boxes are whole tables or drawings.
    """
    if not len(boxes):
        return []
    height = height or float(np.median(boxes[:, BOTTOM] - boxes[:, TOP]))
    order = _in_order(boxes, np.arange(len(boxes)), height)
    middles = boxes[:, [TOP, BOTTOM]].mean(axis=1)
    steps = np.diff(middles[order])
    downward = steps[steps > height]
    pitch = (
        min(np.percentile(downward, 35, method="lower"), 6 * height)
        if len(downward) > 1
        else 4 * height
    )

    groups = [[order[0]]]
    for (above, line), step in zip(pairwise(order), steps, strict=True):
        overlap = min(boxes[[above, line], RIGHT]) - max(boxes[[above, line], LEFT])
        if -height < step < 1.55 * pitch and overlap > -4 * height:
            groups[-1].append(line)
        else:
            groups.append([line])
    return groups


def _in_order(boxes: Floats, lines: Indices, height: float) -> list[int]:
    """Top to bottom, except that rows which share a gutter are read column by column."""
    bands: list[Indices] = []
    for row in _rows(boxes, lines):
        if bands and _continues(boxes, bands[-1], row, height):
            bands[-1] = np.concatenate([bands[-1], row])
        else:
            bands.append(row)

    order: list[int] = []
    for band in bands:
        for left, right in _splits(boxes, band, height):
            sides = boxes[left], boxes[right]
            # Lines that share no row are indented, and no columns.
            first, second = sides[0][:, None], sides[1]
            shared = np.minimum(first[..., BOTTOM], second[:, BOTTOM]) - np.maximum(
                first[..., TOP], second[:, TOP]
            )
            abreast = (shared > -_ROW_SLACK * height).any()
            # One line beside several is more likely the rest of a row than a column.
            if abreast and (
                min(len(left), len(right)) > 1
                or sides[1][:, LEFT].min() - sides[0][:, RIGHT].max() > 12 * height
            ):
                order += _in_order(boxes, left, height) + _in_order(boxes, right, height)
                break
        else:
            order += band[in_rows(boxes[band])].tolist()
    return order


def in_rows(boxes: Floats) -> list[int]:
    """Row by row, each from left to right."""
    rows = _rows(boxes, np.arange(len(boxes)))
    return [int(line) for row in rows for line in row[boxes[row, LEFT].argsort()]]


def _rows(boxes: Floats, lines: Indices) -> list[Indices]:
    """Runs of lines that stand side by side."""
    lines = lines[boxes[lines][:, [TOP, BOTTOM]].sum(axis=1).argsort(kind="stable")]
    rows = [[lines[0]]]
    for line in lines[1:]:
        row, box = boxes[rows[-1]], boxes[line]
        overlap = np.minimum(row[:, RIGHT], box[RIGHT]) - np.maximum(row[:, LEFT], box[LEFT])
        if box[TOP] < row[:, BOTTOM].max() and overlap.max() < 0.3 * (box[RIGHT] - box[LEFT]):
            rows[-1].append(line)
        else:
            rows.append([line])
    return [np.array(row) for row in rows]


def _continues(boxes: Floats, band: Indices, row: Indices, height: float) -> bool:
    far = boxes[row, TOP].min() - boxes[band, BOTTOM].max() > 9 * height
    return not far and bool(_splits(boxes, np.concatenate([band, row]), height))


def _splits(boxes: Floats, lines: Indices, height: float) -> list[tuple[Indices, Indices]]:
    """The lines on either side of each gutter that runs through all of them."""
    lines = lines[boxes[lines, LEFT].argsort()]
    gaps = boxes[lines[1:], LEFT] - np.maximum.accumulate(boxes[lines[:-1], RIGHT])
    return [(lines[: at + 1], lines[at + 1 :]) for at in np.flatnonzero(gaps > 0.5 * height)]
