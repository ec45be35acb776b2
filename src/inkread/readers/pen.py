"""The reader of pen movement."""

from dataclasses import replace
from pathlib import Path

from inkread.ink import Ink
from inkread.readers.network import Network, Scores
from inkread.readers.pen_features import pen_features


class PenReader:
    def __init__(self, models: Path | None = None) -> None:
        self.network = Network("pen", models)

    def read(self, line: Ink) -> Scores:
        """Scores for a levelled line."""
        features = pen_features(line)
        return replace(self.network(features.frames), frame_of_point=features.frame_of_point)
