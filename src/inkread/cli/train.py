"""`inkread train`."""

from __future__ import annotations

import logging
from pathlib import Path
from typing import Any

import click

from inkread.cli.common import PATH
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
def train(
    corpus: tuple[Path, ...], minutes: float, learning_rate: float | None, **options: Any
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
    run.train(run.Run(corpus=corpus, schedule=schedule, **options))
