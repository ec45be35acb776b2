"""The reader of pictures, to which the order and direction of strokes mean nothing."""

from dataclasses import replace
from pathlib import Path

from inkread.ink import Ink
from inkread.readers.network import Network, Scores
from inkread.sheet import Grey

FEATURES = "picture-1"

_WIDEST_DRAWING = 5000  # in spreads


class PictureReader:
    def __init__(self, models: Path | None = None) -> None:
        self.network = Network("picture", FEATURES, models)
        self.script = self.network.bundle.script

    def accepts(self, line: Ink | Grey) -> bool:
        return not isinstance(line, Ink) or line.points[:, 0].max() < _WIDEST_DRAWING

    def read(self, line: Ink | Grey, characters: int = 0) -> Scores:
        # Clear ink never gets this far, and need not wait for OpenCV to load.
        from inkread.readers import picture_features as pictures

        features = pictures.picture_features(pictures.draw(line) if isinstance(line, Ink) else line)
        scores = replace(self.network(features.frames), left=features.left, pitch=features.pitch)
        if not isinstance(line, Ink):
            return scores
        columns = line.points[:, 0] * pictures.DRAWN_SPREAD + pictures.DRAWN_MARGIN
        return replace(scores, frame_of_point=(columns - scores.left) / scores.pitch)
