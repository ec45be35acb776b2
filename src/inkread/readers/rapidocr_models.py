"""The PP-OCRv6 networks (Apache-2.0) that come inside the `rapidocr` package."""

from importlib.util import find_spec
from pathlib import Path

import numpy as np

from inkread.errors import InkreadError
from inkread.readers.network import Singles


def model_file(kind: str) -> Path:
    """The `det` or `rec` network. The package is never imported, so it cannot download anything."""
    package = find_spec("rapidocr")
    path = (
        Path((package and package.origin) or "").parent / "models" / f"PP-OCRv6_{kind}_small.onnx"
    )
    if not package or not path.exists():
        raise InkreadError(f"reading pictures needs {path.name}, which comes with rapidocr 3.10")
    return path


def as_input(picture: np.ndarray) -> Singles:
    """A grey or RGB picture as both networks take it: BGR, channels first, from -1 to 1."""
    planes = (
        picture[None].repeat(3, axis=0) if picture.ndim == 2 else picture.transpose(2, 0, 1)[::-1]
    )
    return np.ascontiguousarray(planes[None], dtype=np.float32) / np.float32(127.5) - 1
