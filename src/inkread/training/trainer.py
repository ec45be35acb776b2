"""The training loop that all networks share, which runs for a given time."""

from __future__ import annotations

import copy
import logging
import pickle
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import torch
from torch import nn

from inkread.errors import InkreadError

Group = TypeVar("Group")

logger = logging.getLogger(__name__)

_REPORT_SECONDS = 60
_WARM_UP_STEPS = 60
_LOSS_SCALE = 2e-4  # so that a usual gradient is just short of being clipped


@dataclass(frozen=True, slots=True)
class Schedule:
    minutes: float
    learning_rate: float = 3e-3
    cooling: float = 0.6
    """The last part of the time, in which the learning rate falls to nothing."""


def fit(
    network: nn.Module,
    batches: Iterator[Sequence[Group]],
    loss_of: Callable[[nn.Module, Group], tuple[torch.Tensor, int]],
    schedule: Schedule,
    save: Callable[[nn.Module], None],
) -> None:
    """Train until the time is spent. `loss_of` gives a group's summed loss and its count of labels.

    Every minute and at the end, `save` gets the average of the recent weights, which reads better
    than the latest while the learning rate is still high.
    """
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    network.to(device).train()
    optimisers = _optimisers(network)
    average = copy.deepcopy(network)
    next(batches)  # compiles the feature code, which should not use up the budget
    began = reported = time.monotonic()
    loss_sum, labels = 0.0, 0
    for step, batch in enumerate(batches, start=1):
        for group in batch:
            with torch.autocast(device.type, torch.bfloat16, enabled=_is_fast_in_bfloat16(device)):
                loss, count = loss_of(network, group)
            torch.autograd.backward(loss * _LOSS_SCALE)
            loss_sum += loss.item()
            labels += count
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
                "%3.0f%%  step %d  loss %.3f a label  %.0f labels a second",
                *(100 * min(spent, 1), step, loss_sum / max(labels, 1), labels / waited),
            )
            save(average)
            reported, loss_sum, labels = time.monotonic(), 0.0, 0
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
        is_inner = weights.ndim == 2 and "letters" not in name and "vocabulary" not in name
        (inner if is_inner else others).append(weights)
    return [
        torch.optim.Muon(inner, weight_decay=0.06, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(others, betas=(0.9, 0.98), weight_decay=0.01),
    ]
