"""Tell ink from paper in a line's picture, however it is lit."""

import cv2
import numpy as np

from inkread.sheet import Grey


def darkness(picture: Grey) -> Grey:
    """How much darker each pixel is than the paper around it, with full ink near 255."""
    side = max(5, picture.shape[0] // 4) | 1
    paper = np.asarray(
        cv2.morphologyEx(picture, cv2.MORPH_CLOSE, np.ones((side, side), np.uint8)), np.uint8
    )
    dark = cv2.bitwise_not(cv2.divide(picture | 1, paper | 1, scale=255))
    counts = cv2.calcHist([dark], [0], None, [256], [0, 256]).ravel().cumsum()
    grain = int(np.searchsorted(counts, 0.55 * counts[-1]))
    # Full ink is judged among the pixels that stand out, so that wide margins do not matter.
    plain = counts[(int(dark.max()) + grain) // 2]
    full = int(np.searchsorted(counts, (plain + counts[-1]) / 2))
    ramp = (np.arange(256) - grain) * 255 / max(full - grain, 24)
    return np.asarray(cv2.LUT(dark, ramp.clip(0, 255).astype(np.uint8)))
