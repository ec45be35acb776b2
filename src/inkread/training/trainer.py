"""The training loop that all networks share. It is seeded, and resumes where it stopped."""

from __future__ import annotations

import copy
import logging
import random
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass
from itertools import count
from pathlib import Path
from typing import Any, Generic, TypeVar

import numpy as np
import torch
from torch import nn
from torch.utils.data import DataLoader, Dataset

from inkread.training import checkpoints

Group = TypeVar("Group")
Batch = Sequence[Group]

logger = logging.getLogger(__name__)

_REPORT_SECONDS = 60
_WARM_UP_STEPS = 60
_LOSS_SCALE = 2e-4  # so that a usual gradient is just short of being clipped
_THREADS_A_WORKER = 4


@dataclass(frozen=True, slots=True)
class Schedule:
    minutes: float
    learning_rate: float = 3e-3
    cooling: float = 0.6
    """The last part of the run, in which the learning rate falls to nothing."""
    steps: int | None = None
    """Instead of `minutes`. The same seed and steps give the same weights."""
    seed: int = 0


@dataclass(frozen=True, slots=True)
class Task(Generic[Group]):
    pool: Callable[[], Sequence[Batch[Group]]]
    """Makes some batches, with no chance but that of `random` and `numpy.random`."""
    loss: Callable[[nn.Module, Group], tuple[torch.Tensor, int]]
    """A group's summed loss, and its count of labels."""
    validation: Sequence[Group] = ()


@dataclass(slots=True)
class _Progress:
    step: int = 0
    seconds: float = 0.0
    pool: int = 0
    batch: int = 0
    """The next one in that pool."""

    def part_of(self, schedule: Schedule) -> float:
        return (
            self.step / schedule.steps if schedule.steps else self.seconds / 60 / schedule.minutes
        )


def seed(*numbers: int) -> None:
    value = int(np.random.SeedSequence(numbers).generate_state(1)[0])
    random.seed(value)
    np.random.seed(value)


def fit(
    network: nn.Module,
    task: Task[Group],
    schedule: Schedule,
    save: Callable[[nn.Module], None] = lambda _: None,
    state_file: Path | None = None,
) -> None:
    """Train until the schedule is spent.

    Every minute and at the end, `save` gets the average of the recent weights, which reads better
    than the latest while the learning rate is still high. Until the end, `state_file` holds all
    that a stopped run needs to go on.
    """
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    network.to(device).train()
    optimisers, average = _optimisers(network), copy.deepcopy(network).eval()
    stateful: list[Any] = [network, average, *optimisers]
    progress = _Progress()
    if state_file and state_file.exists():
        progress = _Progress(**checkpoints.restore_state(state_file, stateful))
        logger.info("going on from step %d", progress.step)

    loss_sum, labels, last, reported = 0.0, 0, 0.0, progress.seconds
    for batch in _batches(task, schedule, progress):
        last = last or time.monotonic()  # the first batch waits for the feature code to compile
        torch.manual_seed(schedule.seed * 2**32 + progress.step)
        for group in batch:
            with _autocast(device):
                loss, group_labels = task.loss(network, group)
            torch.autograd.backward(loss * _LOSS_SCALE)
            loss_sum, labels = loss_sum + loss.item(), labels + group_labels
        nn.utils.clip_grad_norm_(network.parameters(), 1.0)

        progress.step += 1
        progress.seconds, last = progress.seconds + time.monotonic() - last, time.monotonic()
        step, spent = progress.step, progress.part_of(schedule)
        heat = min(step / _WARM_UP_STEPS, 1.0, max(0.0, 1 - spent) / max(schedule.cooling, 1e-6))
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = schedule.learning_rate * heat
            optimiser.step()
            optimiser.zero_grad()
        if step % 4 == 0 or spent >= 1:
            _move_towards(average, network, max(0.012, 1 / (1 + step / 40)))

        if spent >= 1 or progress.seconds - reported >= _REPORT_SECONDS:
            waited = progress.seconds - reported
            logger.info(
                "%3.0f%%  step %d  loss %.3f a label%s  %.0f labels a second",
                *(100 * min(spent, 1), step, loss_sum / max(labels, 1)),
                *(_validated(average, task, device), labels / waited),
            )
            save(average)
            if state_file:
                checkpoints.save_state(state_file, stateful, asdict(progress))
            reported, loss_sum, labels = progress.seconds, 0.0, 0
        if spent >= 1:
            break
    if state_file:
        state_file.unlink()
    network.cpu().eval()


@dataclass(frozen=True)
class _Pools(Dataset[Any]):
    """Each pool has a seed of its own, so any process can make it, at any time."""

    make: Callable[[], Any]
    seed: int

    def __getitem__(self, pool: int) -> Any:
        seed(self.seed, pool)
        return self.make()


def _batches(task: Task[Group], schedule: Schedule, progress: _Progress) -> Iterator[Batch[Group]]:
    """From where `progress` stands, which is moved along. Other processes make them if they can."""
    # A worker that is not forked would need a copy of the whole corpus sent to it.
    forks = sys.platform == "linux"
    workers = -(-(torch.get_num_threads() - 1) // _THREADS_A_WORKER) if forks else 0
    pools = DataLoader(
        _Pools(task.pool, schedule.seed),
        batch_size=None,
        sampler=count(progress.pool),
        num_workers=workers,
        collate_fn=list,
        multiprocessing_context="fork" if workers else None,
    )
    for pool in pools:
        for batch in pool[progress.batch :]:
            progress.batch += 1
            yield batch
        progress.pool, progress.batch = progress.pool + 1, 0


def _validated(network: nn.Module, task: Task[Group], device: torch.device) -> str:
    if not task.validation:
        return ""
    with torch.no_grad(), _autocast(device):
        losses, labels = zip(*(task.loss(network, group) for group in task.validation), strict=True)
    return f", {float(sum(losses)) / max(sum(labels), 1):.3f} on other writers"


def _move_towards(average: nn.Module, network: nn.Module, part: float) -> None:
    for old, new in zip(average.state_dict().values(), network.state_dict().values(), strict=True):
        if old.is_floating_point():
            old.lerp_(new, part)


def _autocast(device: torch.device) -> torch.autocast:
    on_gpu = device.type == "cuda"
    fast = torch.cuda.is_bf16_supported() if on_gpu else torch.cpu._is_avx512_bf16_supported()
    return torch.autocast(device.type, torch.bfloat16, enabled=fast)


def _optimisers(network: nn.Module) -> list[torch.optim.Optimizer]:
    """Muon for the inner matrices and AdamW for the rest."""
    inner: list[torch.Tensor] = []
    others: list[torch.Tensor] = []
    for name, weights in network.named_parameters():
        is_outer = any(part in name for part in ("letters", "vocabulary", "verdict"))
        (inner if weights.ndim == 2 and not is_outer else others).append(weights)
    return [
        torch.optim.Muon(inner, weight_decay=0.06, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(others, betas=(0.9, 0.98), weight_decay=0.01),
    ]
