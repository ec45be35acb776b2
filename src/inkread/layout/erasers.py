"""Which strokes of a sheet were made with a pen or a shape tool, and can still be seen."""

import numpy as np

from inkread.ink import Floats, Indices
from inkread.sheet import Sheet, Tool

_ERASED = 0.7  # a stroke that has lost less than this is read whole


def visible_strokes(sheet: Sheet) -> Indices:
    if not sheet.styles:
        return np.arange(len(sheet.ink))
    ink = sheet.ink
    tools = np.array([style.tool for style in sheet.styles])
    layers = np.array([style.layer for style in sheet.styles])
    hidden, boxes = np.zeros(len(ink.points)), ink.boxes()
    for eraser in np.flatnonzero(np.isin(tools, (Tool.ERASER, Tool.AREA_ERASER))).tolist():
        reach, area = sheet.styles[eraser].width / 2, tools[eraser] == Tool.AREA_ERASER
        low, high = boxes[eraser, :2] - reach, boxes[eraser, 2:] + reach
        touches = (boxes[:eraser, 2:] >= low).all(axis=1) & (boxes[:eraser, :2] <= high).all(axis=1)
        under = touches & (layers[:eraser] == layers[eraser]) & (tools[:eraser] == Tool.PEN)
        for stroke in np.flatnonzero(under).tolist():
            covered = _covered(ink[stroke], ink[eraser], reach, area=area)
            hidden[ink.starts[stroke] : ink.starts[stroke + 1]][covered] = 1
    lost = np.add.reduceat(hidden, ink.starts[:-1]) / ink.counts
    return np.flatnonzero(np.isin(tools, (Tool.PEN, Tool.SHAPE)) & (lost < _ERASED))


def _covered(points: Floats, path: Floats, reach: float, *, area: bool) -> np.ndarray:
    import cv2

    # OpenCV works in single precision, and on closed paths: a line is closed by retracing it.
    outline = (path if area else np.vstack([path, path[::-1]])) - path[0]
    contour = outline.astype(np.float32)
    depth = [cv2.pointPolygonTest(contour, point, True) for point in (points - path[0]).tolist()]
    return np.array(depth) >= 0 if area else np.abs(depth) <= reach
