"""Train the network of `language.neural`.

It learns by noise-contrastive estimation to tell each next word from words drawn by their frequency
alone. Its score is then the log of the ratio of the two probabilities, with no softmax to pay for.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from inkread.language.neural import Vocabulary, split
from inkread.training.export import export
from inkread.training.trainer import Schedule, Task, fit

_WORDS, _WIDTH, _MEMORY = 20_000, 128, 256
_RUNS, _RUN_LENGTH, _NOISE = 192, 21, 256
_WIDEST = 1.0  # all words share one 8-bit scale, which a few large numbers would spoil


class _Network(nn.Module):
    def __init__(self, words: int) -> None:
        super().__init__()
        self.vocabulary = nn.Embedding(words, _WIDTH)
        nn.init.normal_(self.vocabulary.weight, std=0.05)
        self.norm = nn.LayerNorm(_WIDTH)
        self.memory = nn.LSTM(_WIDTH, _MEMORY)
        self.guess = nn.Linear(_MEMORY, _WIDTH)

    def meanings(self, words: Tensor) -> Tensor:
        return self.vocabulary(words).clamp(-_WIDEST, _WIDEST)

    def guesses(self, meanings: Tensor) -> Tensor:
        """What is expected after each word but the last."""
        inputs = self._drop(self.norm(meanings[:, :-1])).transpose(0, 1)
        return self.guess(self._drop(self.memory(inputs)[0].transpose(0, 1)))

    def forward(self, words: Tensor) -> tuple[Tensor]:
        meanings = self.meanings(words)
        return ((self.guesses(meanings) * meanings[:, 1:]).sum(dim=2),)

    def _drop(self, runs: Tensor) -> Tensor:
        if not self.training:
            return runs
        return runs * functional.dropout(torch.ones_like(runs[:, :1]), 0.12)


def train_word_network(lines: Sequence[str], schedule: Schedule, path: Path) -> None:
    counts = Counter(word.lower() for line in lines for word in split(line))
    words = [word for word, _ in counts.most_common() if not word[0].isdigit()][:_WORDS]
    vocabulary = Vocabulary(words)
    text = torch.tensor([number for line in lines for number in vocabulary.numbers(line)])
    torch.manual_seed(schedule.seed)
    network = _Network(len(vocabulary))
    fit(network, Task(partial(_epoch, text), _loss), schedule)
    network.vocabulary.weight.data.clamp_(-_WIDEST, _WIDEST)
    trials = [(batch[0][0][:8].numpy(),) for batch in _epoch(text)[:10]]
    axes = {"words": {0: "texts", 1: "words"}, "aptness": {0: "texts", 1: "later words"}}
    export(network, trials, axes, {"words": " ".join(words)}, path)


def _epoch(text: Tensor) -> list[list[tuple[Tensor, Tensor]]]:
    """Runs of words that start anywhere, as lines do, and the noise to tell their words from."""
    runs = text.unfold(0, _RUN_LENGTH, 1)
    starts = np.arange(np.random.randint(_RUN_LENGTH), len(runs), _RUN_LENGTH - 1)
    return [
        [(runs[np.resize(some, _RUNS)], text[np.random.randint(len(text), size=_NOISE)])]
        for some in np.array_split(np.random.permutation(starts), len(starts) // _RUNS + 1)
    ]


def _loss(network: nn.Module, batch: tuple[Tensor, Tensor]) -> tuple[Tensor, int]:
    assert isinstance(network, _Network)
    runs, noise = (words.to(network.guess.weight.device) for words in batch)
    meanings, noise = network.meanings(torch.cat([runs.ravel(), noise])).split(
        [runs.numel(), _NOISE]
    )
    meanings = meanings.view(*runs.shape, _WIDTH)
    guesses, odds = network.guesses(meanings), math.log(_NOISE)
    true = (guesses * meanings[:, 1:]).sum(dim=2)
    false = guesses @ noise.T
    loss = functional.softplus(odds - true).sum() + functional.softplus(false - odds).float().sum()
    return loss, true.numel()
