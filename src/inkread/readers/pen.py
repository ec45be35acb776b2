"""The reader of pen movement."""

from dataclasses import replace
from pathlib import Path

from inkread.ink import Ink
from inkread.readers.network import Network, Scores
from inkread.readers.pen_features import pen_features
from inkread.sheet import Grey

FEATURES = "pen-1"


class PenReader:
    def __init__(self, models: Path | None = None) -> None:
        self.network = Network("pen", FEATURES, models)
        self.script = self.network.bundle.script

    def accepts(self, line: Ink | Grey) -> bool:
        return isinstance(line, Ink)

    def read(self, line: Ink | Grey, characters: int = 0) -> Scores:
        assert isinstance(line, Ink)
        features = pen_features(line)
        return replace(self.network(features.frames), frame_of_point=features.frame_of_point)
