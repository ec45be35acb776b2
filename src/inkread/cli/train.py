"""`inkread train`."""

from __future__ import annotations

import logging
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

from inkread.cli.common import PATH, force_option
from inkread.errors import needs_extra

_POSITIVE = click.FloatRange(0, min_open=True)
_NETWORKS = {"pen": ["pen"], "picture": ["picture"], "segmenter": ["strokes", "fragments"]}


@click.command()
@click.argument("corpus", nargs=-1, required=True, type=PATH)
@click.option(
    "-o",
    "--output",
    type=PATH,
    required=True,
    help="The folder for the checkpoint and the network.",
)
@click.option("--reader", type=click.Choice(list(_NETWORKS)), default="pen", show_default=True)
@click.option(
    "--minutes",
    type=_POSITIVE,
    default=20.0,
    show_default=True,
    help="How long to train, preparation aside.",
)
@click.option("--steps", type=click.IntRange(1), help="Instead of --minutes, for a repeatable run.")
@click.option("--seed", type=click.IntRange(0, 2**31), default=0, show_default=True)
@click.option("--learning-rate", type=_POSITIVE, help="[default: 0.0005, or 0.003 from scratch]")
@click.option(
    "--text",
    multiple=True,
    type=PATH,
    help="Running text, or a folder of it, to compose lines from.",
)
@click.option(
    "--fonts", multiple=True, type=PATH, help="A folder of fonts, for the picture reader."
)
@click.option(
    "--symbols", multiple=True, type=PATH, help="Ink of LaTeX commands, for the segmenter."
)
@click.option("--doodles", multiple=True, type=PATH, help="Ink of drawings, for the segmenter.")
@click.option("--from-scratch", is_flag=True, help="Start from random weights.")
@click.option(
    "--drop-misfits",
    is_flag=True,
    help="Leave out ink that the pen reader finds nothing like its label.",
)
@click.option("--threads", type=click.IntRange(1), help="[default: all cores]")
@force_option
def train(
    corpus: tuple[Path, ...],
    minutes: float,
    steps: int | None,
    seed: int,
    learning_rate: float | None,
    force: bool,
    **options: Any,
) -> None:
    """Train a network on Parquet files, or folders of them, with a GPU if there is one.

    Training goes on from the checkpoint in the output folder, or else from the shipped weights.
    A checkpoint is saved every minute, and a run that was stopped goes on from there.

    \b
    Example:
      inkread train my-ink.parquet --minutes 10 -o my-models/
      inkread read notes.rm --models my-models/
    """
    with needs_extra("train", "training"):
        from inkread.training import run
        from inkread.training.trainer import Schedule

    logger = logging.getLogger("inkread")
    logger.addHandler(logging.StreamHandler())
    logger.setLevel(logging.INFO)
    logger.propagate = False
    rate = learning_rate or (3e-3 if options["from_scratch"] else 5e-4)
    schedule = Schedule(minutes, rate, steps=steps, seed=seed)
    with _guarded(options["output"], options["reader"], [*corpus, *options["text"]], force):
        run.train(run.Run(corpus=corpus, schedule=schedule, **options))


@contextmanager
def _guarded(folder: Path, reader: str, paths: Sequence[Path], force: bool) -> Iterator[None]:
    """Apply the rules for outputs to what training writes within the block."""
    from inkread.batch.outputs import Outputs, refuse_if_read_only
    from inkread.files import SHARED, list_files, permitted_by
    from inkread.language.text import ENDINGS

    checkpoint = folder / f"{reader}.pt"
    networks = [folder / f"{name}.onnx" for name in _NETWORKS[reader]]
    sources = list_files(paths, (".parquet", *ENDINGS)).files
    outputs = Outputs(sources, force=force, folder=folder)
    # A checkpoint is gone on from, whoever made it. The network beside it is its export, unless
    # the record says otherwise.
    for network in networks:
        if outputs.records.entries(network) or not os.path.exists(checkpoint):
            outputs.check(network)
    for file in () if force else (checkpoint, *networks):
        refuse_if_read_only(file)
    before = {network: outputs.records.digest(network) for network in networks}
    permitted = permitted_by([*sources, *filter(os.path.exists, [checkpoint])], checkpoint)
    os.umask((usual := os.umask(0o077)) | SHARED & ~permitted)
    try:
        yield
    finally:
        os.umask(usual)
        for network, digest in before.items():
            if outputs.records.digest(network) != digest:
                outputs.adopt(network)
