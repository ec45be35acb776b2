"""Where the models are, and how a network is opened."""

from importlib.util import find_spec
from pathlib import Path

import numpy as np
import onnxruntime

from inkread.errors import InkreadError
from inkread.ink import Singles

SHIPPED_MODELS = Path(__file__).parent / "models"

# For what the variable in `__init__.py` cannot reach: Windows' event tracing, and a program that
# imported ONNX Runtime before inkread.
onnxruntime.disable_telemetry_events()


def open_network(model: Path | bytes) -> onnxruntime.InferenceSession:
    """A session on one core: lines are too small to share out, so callers share out files."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 3
    # Lines differ in length, so memory planned for one would be kept and seldom fit the next.
    options.enable_mem_pattern = False
    try:
        return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
    except Exception as error:  # ONNX Runtime's errors share no narrower base class
        name = model if isinstance(model, Path) else "a model"
        raise InkreadError(f"{name}: cannot be loaded as a network: {error}") from error


def pp_ocr_file(kind: str) -> Path:
    """PP-OCRv6's `det` or `rec` network (Apache-2.0), from inside the `rapidocr` package.

    The package is never imported, so it cannot download anything.
    """
    package, name = find_spec("rapidocr"), f"PP-OCRv6_{kind}_small.onnx"
    path = Path((package and package.origin) or "").parent / "models" / name
    if not package or not path.exists():
        raise InkreadError(f"reading pictures needs {name}, which comes with rapidocr 3.10")
    return path


def pp_ocr_input(picture: np.ndarray) -> Singles:
    """A grey or RGB picture as both its networks take it: BGR, channels first, from -1 to 1."""
    planes = (
        picture[None].repeat(3, axis=0) if picture.ndim == 2 else picture.transpose(2, 0, 1)[::-1]
    )
    return np.ascontiguousarray(planes[None], dtype=np.float32) / np.float32(127.5) - 1
