"""Lines in batches, and the CTC loss on them."""

from __future__ import annotations

import random
from collections.abc import Iterator

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from inkread.alphabet import encode
from inkread.ink import Singles

Example = tuple[Singles, str]
"""The network's input, one row a frame, and the text."""

_BATCH_FRAMES = 5000


def batches(examples: Iterator[Example]) -> Iterator[list[list[Example]]]:
    """Batches of two groups, each of like length: little is padding, yet a step sees variety."""
    while True:
        pool, room = [], 24 * _BATCH_FRAMES
        while room > 0:
            pool.append(next(examples))
            room -= len(pool[-1][0])
        groups: list[list[Example]] = [[]]
        for example in sorted(pool, key=lambda example: len(example[0])):
            if groups[-1] and len(example[0]) * len(groups[-1]) >= _BATCH_FRAMES / 2:
                groups.append([])
            groups[-1].append(example)
        random.shuffle(groups)
        yield from (groups[first : first + 2] for first in range(0, len(groups) - 1, 2))


def ctc_loss(network: nn.Module, group: list[Example]) -> tuple[torch.Tensor, int]:
    """The summed loss, and the number of characters."""
    device = next(network.parameters()).device
    labels = encode("".join(text for _, text in group))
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
