"""Take the ruled lines of the paper, solid or dotted, out of a line's picture."""

import cv2
import numpy as np

from inkread.sheet import Grey

_FAINT = 45


def without_rules(picture: Grey, dark: Grey) -> Grey | None:
    """The picture with its rules painted out, or None if it has none. `dark` is its darkness."""
    rows, columns = dark.shape
    ink = (dark > _FAINT).astype(np.uint8)
    # Where writing crosses or touches a rule, the ink is taller than the rule.
    tall = _opened(ink, rows // 12, 1)
    bridged = cv2.morphologyEx(
        cv2.dilate(ink, _block(4, 1)), cv2.MORPH_CLOSE, _block(1, rows // 8 | 1)
    )
    length = min(int(1.3 * rows), max(rows, columns - 4))
    thin_share = cv2.blur(cv2.dilate(ink & ~tall, _block(4, 1)) * np.uint8(255), (length, 1))
    clear = cv2.blur(cv2.dilate(tall, _block(4, 1)) * np.uint8(255), (length, 1))
    runs = _opened(bridged, 1, length)
    seeds = runs & (thin_share > 130) & (clear < 30)
    seeds[int(0.39 * rows) : int(0.61 * rows)] = 0  # there, joins between letters look like rules
    if not seeds.any():
        return None
    rules = runs & cv2.dilate(seeds, _block(3, length | 1))
    erase = cv2.dilate(rules & ink & ~tall, _block(3, 1)) & ~tall
    paper = cv2.dilate(picture, _block(rows // 8, 1))
    return np.where(erase, paper, picture)


def _block(rows: int, columns: int) -> np.ndarray:
    return np.ones((rows, columns), np.uint8)


def _opened(mask: np.ndarray, rows: int, columns: int) -> np.ndarray:
    block = _block(rows | 1, columns | 1)
    return cv2.dilate(cv2.erode(mask, block, borderValue=(0,)), block)
