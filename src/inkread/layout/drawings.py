"""Tell frames, rules and arrows from writing by their shape, before lines are formed."""

import numpy as np
from numpy.typing import NDArray

from inkread.layout.shapes import Shapes


def drawn_strokes(shapes: Shapes) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """Which strokes are drawing, and which of those might yet be a tall stem or a long bar.

    Doodles are left for the readers to reject.
    """
    usual, boxes = shapes.usual_spread(), shapes.boxes
    span = np.hypot(shapes.width, shapes.height)
    straight = (shapes.straightness > 0.88) & (span > 3.5 * usual)
    simple = shapes.length < 1.45 * span  # a line, an arc or a corner
    tall = np.clip(np.percentile(shapes.height, 85), 3.5 * usual, 6 * usual)
    drawn, certain = np.zeros((2, len(span)), dtype=bool)
    for stroke in np.flatnonzero(span > 5 * usual).tolist():
        # Headings are large too, so a stroke is judged by the writing around it.
        reach = max(shapes.height[stroke], 6 * usual)
        apart = np.maximum(boxes[:, :2] - boxes[stroke, 2:], boxes[stroke, :2] - boxes[:, 2:])
        near = (apart[:, 0] < reach) & (apart[:, 1] < 2 * usual) & (shapes.height > usual)
        near[stroke] = False
        letters = near & ~simple
        size = max(np.percentile(shapes.height[letters], 75) if letters.any() else 0, tall)
        if simple[stroke] and (straight[stroke] or len(span) > 8):
            # An upright line may be the stem of a tall letter.
            steep = shapes.height[stroke] > 1.5 * shapes.width[stroke]
            # A low, wavy one may be a wide m.
            low = not straight[stroke] and shapes.height[stroke] < size
            drawn[stroke] = (
                span[stroke]
                > (4.5 if low else 3.0 if steep else 2.2 if straight[stroke] else 1.7) * size
            )
            certain[stroke] = (
                drawn[stroke] and span[stroke] > (4.5 if steep or straight[stroke] else 2.5) * size
            )
        drawn[stroke] |= letters.sum() > 2 and shapes.height[stroke] > 3.6 * size
        certain[stroke] |= _is_frame(shapes, stroke, near)
    drawn |= certain

    # The short sides of a box, and the head of an arrow, meet a long line at its end.
    tips = shapes.ends[certain & straight].reshape(-1, 2)
    for tip in tips:
        meets = np.hypot(*(shapes.ends - tip).T).min(axis=0) < 0.9 * usual
        around = (boxes[:, :2] < tip + 0.5 * usual).all(axis=1) & (
            boxes[:, 2:] > tip - 0.5 * usual
        ).all(axis=1)
        bent = (shapes.length < 1.9 * span) & (span < 5 * usual)
        certain |= (meets & straight) | (around & bent & (shapes.straightness < 0.88))
    return drawn | certain, drawn & ~certain


def _is_frame(shapes: Shapes, stroke: int, near: NDArray[np.bool_]) -> bool:
    """Whether the stroke goes once around other writing."""
    box, around = shapes.boxes[stroke], 2 * (shapes.width[stroke] + shapes.height[stroke])
    if (
        not 0.6 * around < shapes.length[stroke] < 1.25 * around
        or shapes.straightness[stroke] > 0.3
        # The box of a slanting g or f takes in its neighbours, but its loop does not.
        or shapes.area[stroke] < 0.38 * shapes.width[stroke] * shapes.height[stroke]
    ):
        return False
    inside = (
        near
        & (shapes.boxes[:, :2] > box[:2]).all(axis=1)
        & (shapes.boxes[:, 2:] < box[2:]).all(axis=1)
    )
    return bool(shapes.length[inside].sum() > 0.3 * shapes.length[stroke])
