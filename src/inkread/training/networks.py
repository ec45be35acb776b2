"""The readers' networks. For each frame, they give the labels' logits and their own features."""

from __future__ import annotations

import torch
from torch import Tensor, nn
from torch.nn import functional

from inkread.readers.pen_features import FRAME_FEATURES, POINT_FEATURES, POINTS_PER_FRAME
from inkread.readers.picture_features import ROWS
from inkread.training.latin import ALPHABET, base_and_marks

_WIDTH = 256
_UNSEEN_BIAS = -3.0


class TimeDelay(nn.Module):
    """A convolution over time, kept as a matrix product: Muon trains it and int8 speeds it up."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.linear = nn.Linear(3 * inputs, outputs)

    def forward(self, frames: Tensor) -> Tensor:
        padded = functional.pad(frames, (0, 0, 1, 1))
        windows = torch.cat([padded[:, :-2], frames, padded[:, 2:]], dim=2)
        return functional.relu(self.linear(windows))


class Letters(nn.Module):
    """A label's score is the sum of those of its base and its marks.

    So a letter with two accents is known from letters with one, and needs no samples of its own.
    """

    makeup: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.register_buffer("makeup", _makeup(ALPHABET.characters)[1], persistent=False)
        self.parts = nn.Linear(_WIDTH, self.makeup.shape[1])

    def forward(self, frames: Tensor) -> Tensor:
        rows, biases = self.makeup @ self.parts.weight, self.makeup @ self.parts.bias
        return functional.linear(frames, rows, biases)

    @staticmethod
    def rows(alphabet: str, weights: Tensor, biases: Tensor) -> tuple[Tensor, Tensor]:
        """Each label's weights and bias, from those of the parts of that alphabet."""
        makeup = _makeup(alphabet)[1]
        return makeup @ weights, makeup @ biases

    @classmethod
    def fitted_to(cls, alphabet: str, rows: Tensor, biases: Tensor) -> Letters:
        """The layer that comes nearest to one with these rows for another alphabet's labels."""
        known, makeup = _makeup(alphabet)
        # Plain letters are kept as they are, and a mark gets what it adds to them on average.
        care = torch.where(makeup.sum(dim=1, keepdim=True) == 1, 100.0, 1.0)
        fit = torch.linalg.lstsq(care * makeup, care * torch.column_stack([rows, biases])).solution
        letters, names = cls(), _makeup(ALPHABET.characters)[0]
        with torch.no_grad():
            for at, name in enumerate(names):
                if name in known:
                    row = fit[known.index(name)]
                    letters.parts.weight[at], letters.parts.bias[at] = row[:-1], row[-1]
                else:
                    letters.parts.bias[at] = _UNSEEN_BIAS
        return letters


def _makeup(alphabet: str) -> tuple[list[str], Tensor]:
    """The bases and marks of an alphabet, and which of them each label has."""
    spelled = ["".join(base_and_marks(character)) for character in "\0" + alphabet]
    names = sorted(set("".join(spelled)))
    return names, torch.tensor([[float(name in letter) for name in names] for letter in spelled])


class Context(nn.Module):
    """Residual bidirectional LSTM layers, then the labels."""

    def __init__(self, depth: int) -> None:
        super().__init__()
        self.norms = nn.ModuleList(nn.LayerNorm(_WIDTH) for _ in range(depth + 1))
        self.layers = nn.ModuleList(
            nn.LSTM(_WIDTH, _WIDTH // 2, bidirectional=True) for _ in range(depth)
        )
        self.letters = Letters()

    def forward(self, frames: Tensor) -> tuple[Tensor, Tensor]:
        frames = frames.transpose(0, 1)
        stages = [self.norms[0](frames)]
        for layer, norm in zip(self.layers, self.norms[1:], strict=True):
            frames = frames + self._drop(layer(stages[-1])[0])
            stages.append(norm(frames))
        # For learning a hand: the first layer still shows a strange shape that the last hides.
        features = torch.cat([stages[1], stages[-1]], dim=2).transpose(0, 1)
        return self.letters(stages[-1].transpose(0, 1)), features

    def _drop(self, frames: Tensor) -> Tensor:
        """Dropout with one mask for a whole line, which costs next to nothing on a CPU."""
        if not self.training:
            return frames
        return frames * functional.dropout(torch.ones_like(frames[:1]), 0.1)


class PenNetwork(nn.Module):
    """Reads the frames of `pen_features`."""

    def __init__(self) -> None:
        super().__init__()
        self.movement = POINTS_PER_FRAME * POINT_FEATURES
        self.bends = TimeDelay(self.movement // 2, 80)
        self.surroundings = nn.Linear(FRAME_FEATURES - self.movement, 96)
        self.shapes = TimeDelay(_WIDTH, _WIDTH)
        self.context = Context(depth=3)

    def forward(self, frames: Tensor) -> tuple[Tensor, Tensor]:
        batch = frames.shape[0]
        halves = frames[:, :, : self.movement].reshape(batch, -1, self.movement // 2)
        bends = self.bends(halves).reshape(batch, -1, 160)
        surroundings = functional.relu(self.surroundings(frames[:, :, self.movement :]))
        return self.context.forward(self.shapes(torch.cat([bends, surroundings], dim=2)))


class Convolution(nn.Module):
    """A convolution over a picture, its kernel kept as a matrix so that Muon trains it."""

    def __init__(self, inputs: int, outputs: int, side: int, stride: tuple[int, int]) -> None:
        super().__init__()
        self.kernel = nn.Linear(side * side * inputs, outputs, bias=False).weight
        self.norm = nn.BatchNorm2d(outputs)
        self.shape, self.stride = (outputs, side, side, inputs), stride

    def forward(self, picture: Tensor) -> Tensor:
        kernel = self.kernel.view(self.shape).permute(0, 3, 1, 2)
        sums = functional.conv2d(picture, kernel, None, self.stride, self.shape[1] // 2)
        return functional.relu(self.norm(sums))


class PictureNetwork(nn.Module):
    """Reads the frames of `picture_features`."""

    def __init__(self) -> None:
        super().__init__()
        self.edges = nn.Sequential(
            Convolution(1, 32, 5, (2, 2)),
            Convolution(32, 64, 3, (2, 2)),
            Convolution(64, 64, 3, (1, 1)),
            Convolution(64, 96, 3, (1, 2)),
        )
        self.shapes = TimeDelay(96 * ROWS // 8, _WIDTH)
        self.context = Context(depth=2)

    def forward(self, frames: Tensor) -> tuple[Tensor, Tensor]:
        batch = frames.shape[0]
        picture = frames.reshape(batch, -1, ROWS, 1).permute(0, 3, 1, 2)
        columns = self.edges(picture).permute(0, 2, 3, 1).reshape(batch, -1, 96 * ROWS // 8)
        return self.context.forward(self.shapes(columns))
