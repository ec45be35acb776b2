"""Mark the middle band of each line in a picture, with PP-OCRv6's text detector."""

import cv2
import numpy as np

from inkread.model_files import open_network, pp_ocr_file, pp_ocr_input

_PIXELS = 400_000
_MOST_PIXELS = 2_000_000
_THINNEST, _THICKEST = 5.0, 32.0


class Detector:
    def __init__(self) -> None:
        self._session = open_network(pp_ocr_file("det"))

    def __call__(self, picture: np.ndarray) -> np.ndarray:
        """A mask, smaller than the picture, at a scale at which the bands are well apart."""
        area = picture.shape[0] * picture.shape[1]
        pixels = min(_PIXELS, 4 * area)
        mask = self._bands(picture, pixels)
        thickness = band_thickness(mask)
        if not thickness or thickness > _THICKEST:  # a word or two may fill the picture
            closer = self._bands(picture, pixels / 8)
            return closer if closer.any() else mask
        if thickness < _THINNEST:
            return self._bands(
                picture, min(pixels * (6.5 / thickness) ** 2, _MOST_PIXELS, 4 * area)
            )
        return mask

    def _bands(self, picture: np.ndarray, pixels: float) -> np.ndarray:
        scale = np.sqrt(pixels / (picture.shape[0] * picture.shape[1]))
        columns, rows = (
            int(np.clip(round(side * scale / 32), 1, 200)) * 32 for side in picture.shape[1::-1]
        )
        # Averaging is far quicker by halves than by an odd factor.
        while picture.shape[1] >= 2 * columns and picture.shape[0] >= 2 * rows:
            picture = cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        small = cv2.resize(picture, (columns, rows), interpolation=cv2.INTER_AREA)
        chances = self._session.run(None, {"x": pp_ocr_input(small)})[0][0, 0]
        return (chances > 0.4).astype(np.uint8)


def band_thickness(mask: np.ndarray) -> float:
    """The usual width of the bands, whichever way they run."""
    edges = np.count_nonzero(mask[1:] != mask[:-1]) + np.count_nonzero(mask[:, 1:] != mask[:, :-1])
    return 2 * np.count_nonzero(mask) / max(int(edges), 1)
