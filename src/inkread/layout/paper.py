"""Find the sheet of paper in a photo."""

import cv2
import numpy as np

from inkread.ink import Floats

_MARGIN = 0.03  # a sheet's edges are seldom straight, so a little of the desk is kept


def find_paper(grey: np.ndarray, writing: np.ndarray) -> Floats | None:
    """The corners, clockwise from the top left, of a light four-sided area that holds the writing.

    `writing` is a mask of the same size. There is no result for a scan, which is all paper.
    """
    smooth = cv2.medianBlur(cv2.dilate(grey, np.ones((7, 7), np.uint8)), 9)
    light = cv2.threshold(smooth, 0, 255, cv2.THRESH_BINARY | cv2.THRESH_OTSU)[1]
    light = cv2.morphologyEx(light, cv2.MORPH_OPEN, np.ones((15, 15), np.uint8))
    outlines = cv2.findContours(light, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    if not outlines:
        return None
    outline = max(outlines, key=cv2.contourArea)
    hull = cv2.convexHull(outline)
    corners = cv2.approxPolyDP(hull, 0.025 * cv2.arcLength(hull, True), True)
    area = cv2.contourArea(corners)
    if (
        len(corners) != 4
        or not 0.08 < area / grey.size < 0.92
        or cv2.contourArea(outline) < 0.9 * area
    ):
        return None
    inside = cv2.fillConvexPoly(np.zeros_like(grey), corners, (1,)) > 0
    # A shadow's edge can pass for the paper's, and cutting there would lose writing.
    if (
        writing[~inside].sum() > 0.03 * writing.sum()
        or smooth[~inside].mean() > 0.85 * smooth[inside].mean()
    ):
        return None
    points = corners[:, 0].astype(np.float64)
    offsets = points - points.mean(axis=0)
    points = points[np.arctan2(offsets[:, 1], offsets[:, 0]).argsort()]
    return points + _MARGIN * (points - points.mean(axis=0))


def flattening(corners: Floats) -> tuple[Floats, tuple[int, int]]:
    """The perspective transform that makes the corners a rectangle, and the rectangle's size."""
    top, right, bottom, left = np.hypot(*(np.roll(corners, -1, axis=0) - corners).T)
    width, height = round(max(top, bottom)), round(max(left, right))
    square = np.array([(0, 0), (width, 0), (width, height), (0, height)], dtype=np.float32)
    matrix = cv2.getPerspectiveTransform(corners.astype(np.float32), square)
    return matrix.astype(np.float64), (width, height)


def blank_the_desk(bands: np.ndarray) -> None:
    """In the mask of a flattened sheet, remove the bands that lie mostly in its margin."""
    _, labels, _, middles = cv2.connectedComponentsWithStats(bands)
    from_middle = np.abs(middles / bands.shape[::-1] - 0.5).max(axis=1)
    bands[(from_middle > 0.5 - 0.6 * _MARGIN)[labels.astype(np.int64)]] = 0
