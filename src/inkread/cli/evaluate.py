"""`inkread evaluate`."""

from __future__ import annotations

import json
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

import click

from inkread.cli.common import (
    PATH,
    account_for,
    complain,
    emit,
    force_option,
    progress,
    recognizer_options,
    verbose_option,
    visible,
)
from inkread.errors import InkreadError


@click.command()
@click.argument("paths", nargs=-1, required=True, type=PATH)
@click.option(
    "--layout", is_flag=True, help="Read a corpus's samples as pages, not as single lines."
)
@click.option("--ignore-case", is_flag=True, help="Compare in lower case.")
@click.option("--html", type=PATH, help="Write a page of the worst samples to this file.")
@click.option("--json", "as_json", is_flag=True, help="Print the rates as JSON.")
@partial(recognizer_options, profile=None)
@force_option
@verbose_option
def evaluate(
    paths: tuple[Path, ...],
    layout: bool,
    ignore_case: bool,
    html: Path | None,
    as_json: bool,
    recognizer: dict[str, Any],
    force: bool,
    verbose: bool,
) -> int:
    """Measure character and word error rates, by writer and overall.

    PATHS are Parquet corpora, or folders in which each file has a transcript beside it (page.rm
    and page.rm.txt or page.txt). There, each subfolder counts as a writer.

    \b
    Example:
      inkread evaluate lines.parquet --html worst.html
    """
    from inkread.batch.jobs import Settings
    from inkread.batch.outputs import Outputs
    from inkread.evaluation import Outcome, Rates, by_writer, find_cases, read_case, report
    from inkread.recognizer import Recognizer

    cases, unlisted = [], 0
    for found, listing in map(find_cases, paths):
        account_for(listing, verbose=verbose)
        cases += found
        unlisted += len(listing.errors)
    if not cases:
        return 1
    sources = sorted({file for case in cases for file in case.files})
    outputs = Outputs([*sources, *Settings(recognizer).files()], force=force)
    if html:
        outputs.check(html)
    reader, outcomes = Recognizer(**recognizer), []
    for case in progress(cases, len(cases), "samples"):
        try:
            outcomes.append(
                Outcome.of(case, read_case(reader, case, layout=layout), ignore_case=ignore_case)
            )
        except InkreadError as error:
            complain(error)

    writers = {writer: Rates.of(group) for writer, group in by_writer(outcomes).items()}
    if as_json:
        rates = asdict(Rates.of(outcomes)) | {
            "writers": {name: asdict(r) for name, r in writers.items()}
        }
        emit(json.dumps(rates) + "\n")
    else:
        rows = [(visible(name), rates) for name, rates in writers.items()]
        rows += [("overall", Rates.of(outcomes))]
        width = max(len(name) for name, _ in rows)
        emit("".join(f"{name:{width}}  {rates}\n" for name, rates in rows))
    if html:
        outputs.write(html, report(outcomes, ", ".join(path.name for path in paths)), sources)
    return int(unlisted > 0 or len(outcomes) < len(cases))
