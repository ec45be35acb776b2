"""Lines in batches, and the CTC loss on them."""

from __future__ import annotations

import random
from collections.abc import Callable, Iterable

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from inkread.ink import Singles
from inkread.training.latin import ALPHABET

Example = tuple[Singles, str]
"""The network's input, one row a frame, and the text."""

_BATCH_FRAMES = 5000


def pool(example: Callable[[], Example]) -> list[list[list[Example]]]:
    """Batches of two groups, each of like length: little is padding, yet a step sees variety."""
    examples, room = [], 24 * _BATCH_FRAMES
    while room > 0:
        examples.append(example())
        room -= len(examples[-1][0])
    groups = by_length(examples)
    random.shuffle(groups)
    return [groups[first : first + 2] for first in range(0, len(groups) - 1, 2)]


def by_length(examples: Iterable[Example]) -> list[list[Example]]:
    groups: list[list[Example]] = []
    for example in sorted(examples, key=lambda example: len(example[0])):
        if not groups or len(example[0]) * len(groups[-1]) >= _BATCH_FRAMES / 2:
            groups.append([])
        groups[-1].append(example)
    return groups


def ctc_loss(network: nn.Module, group: list[Example]) -> tuple[torch.Tensor, int]:
    """The summed loss, and the number of characters."""
    device = next(network.parameters()).device
    labels = ALPHABET.encode("".join(text for _, text in group))
    lengths = [len(frames) for frames, _ in group]
    # Few distinct shapes keep the CPU backend's cache of compiled kernels warm.
    longest = -(-max(lengths) // 4) * 4
    inputs = np.zeros((len(group), longest, group[0][0].shape[1]), dtype=np.float32)
    for row, (frames, _) in zip(inputs, group, strict=True):
        row[: len(frames)] = frames
    scores, _ = network(torch.from_numpy(inputs).to(device))
    loss = functional.ctc_loss(
        scores.float().log_softmax(dim=2).transpose(0, 1),
        torch.from_numpy(labels).long().to(device),
        torch.tensor(lengths),
        torch.tensor([len(text) for _, text in group]),
        reduction="sum",
        zero_infinity=True,
    )
    return loss, len(labels)
