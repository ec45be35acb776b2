"""`inkread evaluate`."""

from __future__ import annotations

import json
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

import click

from inkread.cli.common import PATH, complain, emit, progress, recognizer_options, refuse_to_replace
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
def evaluate(
    paths: tuple[Path, ...],
    layout: bool,
    ignore_case: bool,
    html: Path | None,
    as_json: bool,
    recognizer: dict[str, Any],
) -> int:
    """Measure character and word error rates, by writer and overall.

    PATHS are Parquet corpora, or folders in which each file has a transcript beside it (page.rm
    and page.rm.txt or page.txt). There, each subfolder counts as a writer.

    \b
    Example:
      inkread evaluate lines.parquet --html worst.html
    """
    from inkread.evaluation import Outcome, Rates, by_writer, load_cases, read_case, report
    from inkread.files import write_atomically
    from inkread.recognizer import Recognizer

    cases = [case for path in paths for case in load_cases(path)]
    if html:
        refuse_to_replace(
            html, [*paths, *(c.writing for c in cases if isinstance(c.writing, Path))]
        )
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
        rows = [*writers.items(), ("overall", Rates.of(outcomes))]
        width = max(len(name) for name, _ in rows)
        emit("".join(f"{name:{width}}  {rates}\n" for name, rates in rows))
    if html:
        write_atomically(html, report(outcomes, ", ".join(path.name for path in paths)))
    return int(len(outcomes) < len(cases))
