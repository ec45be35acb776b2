"""The reader of pictures, to which the order and direction of strokes mean nothing."""

from dataclasses import replace
from pathlib import Path

from inkread.ink import Ink
from inkread.readers.network import Network, Scores
from inkread.readers.picture_features import DRAWN_MARGIN, DRAWN_SPREAD, draw, picture_features
from inkread.sheet import Grey


class PictureReader:
    def __init__(self, models: Path | None = None) -> None:
        self.network = Network("picture", models)

    def read(self, picture: Grey) -> Scores:
        """Scores for a roughly level line of dark writing on light paper."""
        features = picture_features(picture)
        return replace(self.network(features.frames), left=features.left, pitch=features.pitch)

    def read_ink(self, line: Ink) -> Scores:
        """Scores for a drawing of a levelled line."""
        scores = self.read(draw(line))
        columns = line.points[:, 0] * DRAWN_SPREAD + DRAWN_MARGIN
        return replace(scores, frame_of_point=(columns - scores.left) / scores.pitch)
