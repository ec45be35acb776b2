"""The training loop that both readers share: CTC loss under a time budget."""

from __future__ import annotations

import copy
import logging
import pickle
import random
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn
from torch.nn import functional

from inkread.alphabet import encode
from inkread.errors import InkreadError

Example = tuple[NDArray[np.float32], str]
"""The network's input, one row a frame, and the text."""

logger = logging.getLogger(__name__)

_REPORT_SECONDS = 60
_WARM_UP_STEPS = 60


@dataclass(frozen=True, slots=True)
class Schedule:
    minutes: float
    learning_rate: float = 3e-3
    cooling: float = 0.6
    """The last part of the time, in which the learning rate falls to nothing."""
    batch_frames: int = 5000


def fit(
    network: nn.Module,
    examples: Iterator[Example],
    schedule: Schedule,
    save: Callable[[nn.Module], None],
) -> None:
    """Train until the time is spent.

    Every minute and at the end, `save` gets the average of the recent weights, which reads better
    than the latest while the learning rate is still high.
    """
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    network.to(device).train()
    optimisers = _optimisers(network)
    average = copy.deepcopy(network)
    batches = _batches(examples, schedule.batch_frames)
    next(batches)  # compiles the feature code, which should not use up the budget
    began = reported = time.monotonic()
    loss_sum, characters = 0.0, 0
    for step, batch in enumerate(batches, start=1):
        for group in batch:
            with torch.autocast(device.type, torch.bfloat16, enabled=_is_fast_in_bfloat16(device)):
                loss = _loss(network, group, device)
            torch.autograd.backward(loss / schedule.batch_frames)
            loss_sum += loss.item()
            characters += sum(len(text) for _, text in group)
        nn.utils.clip_grad_norm_(network.parameters(), 1.0)

        spent = (time.monotonic() - began) / (60 * schedule.minutes)
        heat = min(step / _WARM_UP_STEPS, 1.0, max(0.0, 1 - spent) / max(schedule.cooling, 1e-6))
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = schedule.learning_rate * heat
            optimiser.step()
            optimiser.zero_grad()
        if step % 4 == 0 or spent >= 1:
            _move_towards(average, network, max(0.012, 1 / (1 + step / 40)))

        waited = time.monotonic() - reported
        if spent >= 1 or waited >= _REPORT_SECONDS:
            logger.info(
                "%3.0f%%  step %d  loss %.3f a character  %.0f characters a second",
                *(100 * min(spent, 1), step, loss_sum / max(characters, 1), characters / waited),
            )
            save(average)
            reported, loss_sum, characters = time.monotonic(), 0.0, 0
        if spent >= 1:
            break
    network.cpu().eval()


def save_weights(network: nn.Module, path: Path) -> None:
    """Write the weights at half precision. A kill at any moment leaves the last whole file."""
    draft = path.with_suffix(".part")
    weights = {
        name: value.cpu().half() if value.is_floating_point() else value.cpu()
        for name, value in network.state_dict().items()
    }
    torch.save(weights, draft)
    draft.replace(path)


def load_weights(network: nn.Module, path: Path) -> None:
    try:
        network.load_state_dict(torch.load(path, map_location="cpu", weights_only=True))
    except (OSError, RuntimeError, EOFError, pickle.UnpicklingError) as error:
        raise InkreadError(f"{path}: not a checkpoint of this network") from error


def _move_towards(average: nn.Module, network: nn.Module, part: float) -> None:
    for old, new in zip(average.state_dict().values(), network.state_dict().values(), strict=True):
        if old.is_floating_point():
            old.lerp_(new, part)


def _is_fast_in_bfloat16(device: torch.device) -> bool:
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported()
    return torch.cpu._is_avx512_bf16_supported()


def _optimisers(network: nn.Module) -> list[torch.optim.Optimizer]:
    """Muon for the inner matrices and AdamW for the rest."""
    inner: list[torch.Tensor] = []
    others: list[torch.Tensor] = []
    for name, weights in network.named_parameters():
        (inner if weights.ndim == 2 and "letters" not in name else others).append(weights)
    return [
        torch.optim.Muon(inner, weight_decay=0.06, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(others, betas=(0.9, 0.98), weight_decay=0.01),
    ]


def _batches(examples: Iterator[Example], frames: int) -> Iterator[list[list[Example]]]:
    """Batches of two groups, each of like length: little is padding, yet a step sees variety."""
    while True:
        pool, room = [], 24 * frames
        while room > 0:
            pool.append(next(examples))
            room -= len(pool[-1][0])
        groups: list[list[Example]] = [[]]
        for example in sorted(pool, key=lambda example: len(example[0])):
            if groups[-1] and len(example[0]) * len(groups[-1]) >= frames / 2:
                groups.append([])
            groups[-1].append(example)
        random.shuffle(groups)
        yield from (groups[first : first + 2] for first in range(0, len(groups) - 1, 2))


def _loss(network: nn.Module, group: list[Example], device: torch.device) -> torch.Tensor:
    lengths = [len(frames) for frames, _ in group]
    # Few distinct shapes keep the CPU backend's cache of compiled kernels warm.
    longest = -(-max(lengths) // 4) * 4
    inputs = np.zeros((len(group), longest, group[0][0].shape[1]), dtype=np.float32)
    for row, (frames, _) in zip(inputs, group, strict=True):
        row[: len(frames)] = frames
    scores, _ = network(torch.from_numpy(inputs).to(device))
    return functional.ctc_loss(
        scores.float().log_softmax(dim=2).transpose(0, 1),
        torch.from_numpy(encode("".join(text for _, text in group))).long().to(device),
        torch.tensor(lengths),
        torch.tensor([len(text) for _, text in group]),
        reduction="sum",
        zero_infinity=True,
    )
