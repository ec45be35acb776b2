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


@click.command()
@click.argument("corpus", nargs=-1, required=True, type=PATH)
@click.option(
    "-o",
    "--output",
    type=PATH,
    required=True,
    help="The folder for the checkpoint and the network.",
)
@click.option("--reader", type=click.Choice(["pen", "picture"]), default="pen", show_default=True)
@click.option(
    "--minutes",
    type=_POSITIVE,
    default=20.0,
    show_default=True,
    help="How long to train, preparation aside.",
)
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
    learning_rate: float | None,
    force: bool,
    **options: Any,
) -> None:
    """Train a reader on Parquet files, or folders of them, with a GPU if there is one.

    Training goes on from the checkpoint in the output folder, or else from the shipped weights.
    A checkpoint is saved every minute.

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
    schedule = Schedule(minutes, learning_rate or (3e-3 if options["from_scratch"] else 5e-4))
    with _guarded(options["output"], options["reader"], [*corpus, *options["text"]], force):
        run.train(run.Run(corpus=corpus, schedule=schedule, **options))


@contextmanager
def _guarded(folder: Path, reader: str, paths: Sequence[Path], force: bool) -> Iterator[None]:
    """Apply the rules for outputs to what training writes within the block."""
    from inkread.batch.outputs import Outputs, refuse_if_read_only
    from inkread.files import SHARED, list_files, permitted_by
    from inkread.language.text import ENDINGS

    checkpoint, network = folder / f"{reader}.pt", folder / f"{reader}.onnx"
    sources = list_files(paths, (".parquet", *ENDINGS)).files
    outputs = Outputs(sources, force=force, folder=folder)
    # A checkpoint is gone on from, whoever made it. The network beside it is its export, unless
    # the record says otherwise.
    if outputs.records.entries(network) or not os.path.exists(checkpoint):
        outputs.check(network)
    for file in () if force else (checkpoint, network):
        refuse_if_read_only(file)
    before = outputs.records.digest(network)
    permitted = permitted_by([*sources, *filter(os.path.exists, [checkpoint])], checkpoint)
    os.umask((usual := os.umask(0o077)) | SHARED & ~permitted)
    try:
        yield
    finally:
        os.umask(usual)
        if outputs.records.digest(network) != before:
            outputs.adopt(network)
