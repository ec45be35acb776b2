"""One training run: from a corpus to a network that a `Recognizer` can load."""

from __future__ import annotations

import gc
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import torch
from torch import nn

from inkread.errors import InkreadError
from inkread.model_files import SHIPPED_MODELS
from inkread.readers.ensemble import Ensemble
from inkread.readers.pen import PenReader
from inkread.readers.picture import PictureReader
from inkread.training.checkpoints import load_weights, save_weights
from inkread.training.export import export_reader
from inkread.training.latin import ALPHABET
from inkread.training.networks import PenNetwork, PictureNetwork
from inkread.training.pages.networks import SegmenterNetwork
from inkread.training.pages.task import export_segmenter, segmenter_task
from inkread.training.reader_tasks import pen_task, picture_task
from inkread.training.sentences import Sentences
from inkread.training.stock import Stock
from inkread.training.trainer import Schedule, Task, fit, seed

_NETWORKS: dict[str, type[nn.Module]] = {
    "pen": PenNetwork,
    "picture": PictureNetwork,
    "segmenter": SegmenterNetwork,
}


@dataclass(frozen=True, slots=True)
class Run:
    reader: str
    """`pen`, `picture` or `segmenter`."""
    corpus: Sequence[Path]
    output: Path
    schedule: Schedule
    text: Sequence[Path] = ()
    fonts: Sequence[Path] = ()
    symbols: Sequence[Path] = ()
    doodles: Sequence[Path] = ()
    from_scratch: bool = False
    drop_misfits: bool = False
    threads: int | None = None


def train(run: Run) -> None:
    """Train, going on from a stopped run or the weights in `run.output`, or else the shipped."""
    if run.threads:
        torch.set_num_threads(run.threads)
    seed(run.schedule.seed)
    torch.manual_seed(run.schedule.seed)
    network = _NETWORKS[run.reader]()
    checkpoint = run.output / f"{run.reader}.pt"
    state_file = checkpoint.with_suffix(".state")
    if not run.from_scratch:
        load_weights(
            network, checkpoint if checkpoint.exists() else SHIPPED_MODELS / checkpoint.name
        )
    elif checkpoint.exists() and not state_file.exists():
        raise InkreadError(f"{checkpoint}: training from scratch would overwrite it")

    readers = Ensemble([PenReader(run.output), PictureReader(run.output)])
    stock = Stock.gather(
        run.corpus, readers, vetted=not run.from_scratch, drop_misfits=run.drop_misfits
    )
    sentences = Sentences(run.text)
    tasks: dict[str, Callable[[], Task[Any]]] = {
        "pen": partial(pen_task, stock, sentences),
        "picture": partial(picture_task, stock, sentences, run.fonts),
        "segmenter": partial(
            segmenter_task, stock, sentences, readers.pen, run.symbols, run.doodles
        ),
    }
    task = tasks[run.reader]()
    del stock, tasks
    gc.freeze()  # or every collection walks the whole corpus

    run.output.mkdir(parents=True, exist_ok=True)
    fit(network, task, run.schedule, partial(save_weights, path=checkpoint), state_file)
    load_weights(network, checkpoint)
    trials = [group[0] for batch in task.pool() for group in batch]
    if isinstance(network, SegmenterNetwork):
        export_segmenter(network, trials, run.output)
    else:
        bundle = replace(readers.bundle(run.reader), alphabet=ALPHABET)
        lines = [frames for frames, _ in trials]
        export_reader(network, bundle, lines, checkpoint.with_suffix(".onnx"))
