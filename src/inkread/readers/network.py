"""Running a network, and the scores that it gives."""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from inkread.alphabet import BLANK, Alphabet
from inkread.errors import InkreadError
from inkread.ink import Floats, Singles
from inkread.model_files import SHIPPED_MODELS, open_network
from inkread.readers.bundle import Bundle


@dataclass(frozen=True, slots=True)
class Scores:
    """One reader's opinion of one line."""

    reader: str
    alphabet: Alphabet
    probabilities: Singles
    """One row a frame, one column a label."""
    features: Singles | None = None
    """What the network's first and last layers saw in each frame."""
    unadapted: Singles | None = None
    """The probabilities as they were before a profile changed them."""
    frame_of_point: Floats | None = None
    """For ink, where among the frames each point falls."""
    left: float = 0.0
    pitch: float = 1.0
    """For a picture, frame `i` starts at column `left + i * pitch`."""

    def widened(self, alphabet: Alphabet) -> Scores:
        """The same scores under the labels of an alphabet that holds this one."""
        if alphabet == self.alphabet:
            return self
        probabilities = np.zeros((len(self.probabilities), len(alphabet)), dtype=np.float32)
        probabilities[:, [BLANK, *alphabet.encode(self.alphabet.by_label[1:])]] = self.probabilities
        return replace(self, alphabet=alphabet, probabilities=probabilities)


class Network:
    """One of the networks that `inkread train` makes."""

    def __init__(self, name: str, features: str, folder: Path | None = None) -> None:
        """The network of that name in `folder`, or else the shipped. It must take `features`."""
        self.name = name
        own = folder and folder / f"{name}.onnx"
        self.path = own if own and own.exists() else SHIPPED_MODELS / f"{name}.onnx"
        self._session = open_network(self.path)
        self.bundle = Bundle.of(self._session.get_modelmeta().custom_metadata_map, self.path)
        if self.bundle.features != features:
            raise InkreadError(f"{self.path}: takes {self.bundle.features}, not {features}")
        self.feature_count: int = self._session.get_outputs()[1].shape[2]

    def __call__(self, frames: Singles) -> Scores:
        probabilities, features = self._session.run(None, {"frames": frames[None]})
        return Scores(self.name, self.bundle.alphabet, probabilities[0], features[0])
