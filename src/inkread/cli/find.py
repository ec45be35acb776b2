"""`inkread find`."""

from __future__ import annotations

import json
from dataclasses import asdict
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from inkread.cli.common import (
    PATH,
    account_for,
    complain,
    emit,
    jobs_option,
    progress,
    recognizer_options,
    verbose_option,
    visible,
)
from inkread.errors import InkreadError

if TYPE_CHECKING:
    from inkread.batch.jobs import Settings
    from inkread.search.index import Backlog, Index


@click.command()
@click.argument("words", nargs=-1, required=True)
@click.argument("folder", type=PATH)
@click.option(
    "--show", is_flag=True, help="Open a page of the matching handwriting in the browser."
)
@click.option("--json", "as_json", is_flag=True, help="Print a JSON object for each match.")
@click.option(
    "--limit",
    type=click.IntRange(1),
    default=50,
    show_default=True,
    help="The most matches to give.",
)
@click.option("--reindex", is_flag=True, help="Read every file again.")
@recognizer_options
@jobs_option
@verbose_option
def find(
    words: tuple[str, ...],
    folder: Path,
    show: bool,
    as_json: bool,
    limit: int,
    reindex: bool,
    recognizer: dict[str, Any],
    jobs: int | None,
    verbose: bool,
) -> int:
    """Find a word or phrase in the notes in FOLDER, as file:page:line: text.

    New and changed files are read first. Case and accents are ignored, and a word is also found
    where it was only an alternative. Exits with 1 if nothing matches.

    \b
    Example:
      inkread find "train tickets" ~/notes --show
    """
    from inkread.batch.jobs import INDEX, Settings
    from inkread.search.index import Index, drop_orphans

    drop_orphans()
    index, query = Index(folder), " ".join(words)
    settings = Settings(recognizer, format=INDEX)
    backlog = index.backlog(settings.fingerprint(), everything=reindex)
    account_for(backlog.listing, verbose=verbose)
    try:
        failed = len(backlog.listing.errors) + _catch_up(index, backlog, settings, jobs)
    finally:
        index.purge()
    if failed:
        complain(f"{failed} could not be read, and so not searched")

    matches = index.find(query, limit + 1)
    for match in matches[:limit]:
        line = visible(f"{match.file}:{match.page}:{match.line}: {match.text}")
        emit((json.dumps(asdict(match), default=str) if as_json else line) + "\n")
    if len(matches) > limit:
        complain(f"there are more than {limit} matches; --limit shows more")
    if show and matches:
        import webbrowser

        from inkread.search.showing import matches_page

        page = index.keep_page(matches_page(query, matches[:limit]))
        click.echo(f"The matches are in {visible(page)}", err=True)
        webbrowser.open(page.absolute().as_uri())
    return int(not matches)


def _catch_up(index: Index, backlog: Backlog, settings: Settings, jobs: int | None) -> int:
    """Read the backlog into the index, and return how many files failed."""
    if not (count := len(backlog.changed) + len(backlog.failed)):
        return 0
    from inkread.batch.workers import retry, run

    if backlog.changed:
        settings.load()
    results = chain(run(backlog.changed, settings, jobs), retry(backlog.failed, settings, jobs))
    failed = 0
    for file, result in progress(results, count, "files"):
        if isinstance(result, InkreadError):
            complain(result)
            failed += 1
        index.store(file, backlog.stamps[file], result)
    return failed
