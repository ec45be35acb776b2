"""Running a network, and the scores that it gives."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from inkread.errors import InkreadError
from inkread.ink import Floats

SHIPPED_MODELS = Path(__file__).parent.parent / "models"

Singles = NDArray[np.float32]


@dataclass(frozen=True, slots=True)
class Scores:
    """One reader's opinion of one line."""

    reader: str
    probabilities: Singles
    """One row a frame, one column a label."""
    features: Singles | None = None
    """What the network's last layer saw in each frame."""
    unadapted: Singles | None = None
    """The probabilities as they were before a profile changed them."""
    frame_of_point: Floats | None = None
    """For ink, where among the frames each point falls."""
    left: float = 0.0
    pitch: float = 1.0
    """For a picture, frame `i` starts at column `left + i * pitch`."""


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


class Network:
    """One of the networks that `inkread train` makes."""

    def __init__(self, name: str, folder: Path | None = None) -> None:
        """The network of that name in `folder`; the shipped one where `folder` has none."""
        self.name = name
        own = folder and folder / f"{name}.onnx"
        self.path = own if own and own.exists() else SHIPPED_MODELS / f"{name}.onnx"
        self._session = open_network(self.path)
        self.feature_count: int = self._session.get_outputs()[1].shape[2]

    def __call__(self, frames: Singles) -> Scores:
        probabilities, features = self._session.run(None, {"frames": frames[None]})
        return Scores(self.name, probabilities[0], features[0])
