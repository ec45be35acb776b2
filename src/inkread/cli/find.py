"""`inkread find`."""

from __future__ import annotations

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from inkread.cli.common import PATH, complain, emit, jobs_option, progress, recognizer_options
from inkread.errors import InkreadError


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
@click.option("--reindex", is_flag=True, help="Read every file again, for instance after teaching.")
@recognizer_options
@jobs_option
def find(
    words: tuple[str, ...],
    folder: Path,
    show: bool,
    as_json: bool,
    limit: int,
    reindex: bool,
    recognizer: dict[str, Any],
    jobs: int | None,
) -> int:
    """Find a word or phrase in the notes in FOLDER, as file:page:line: text.

    New and changed files are read first. Case and accents are ignored, and a word is also found
    where it was only an alternative. Exits with 1 if nothing matches.

    \b
    Example:
      inkread find "train tickets" ~/notes --show
    """
    from inkread.batch.jobs import INDEX, Settings
    from inkread.search.index import Index

    index, query = Index(folder), " ".join(words)
    settings = Settings(recognizer, format=INDEX)
    if outdated := index.outdated(settings.fingerprint(), everything=reindex):
        from inkread.batch.workers import run

        settings.load()
        for file, result in progress(run(list(outdated), settings, jobs), len(outdated), "files"):
            if isinstance(result, InkreadError):
                complain(result)
            index.store(file, outdated[file], result)
    elif count := index.unreadable():
        complain(f"{count} of the files could not be read earlier; --reindex tries them again")

    matches = index.find(query, limit + 1)
    for match in matches[:limit]:
        line = f"{match.file}:{match.page}:{match.line}: {match.text}"
        emit((json.dumps(asdict(match), default=str) if as_json else line) + "\n")
    if len(matches) > limit:
        complain(f"there are more than {limit} matches; --limit shows more")
    if show and matches:
        import webbrowser

        from inkread.files import write_atomically
        from inkread.search.showing import matches_page

        page = index.path.with_suffix(".html")
        write_atomically(page, matches_page(query, matches[:limit]))
        click.echo(f"The matches are in {page}", err=True)
        webbrowser.open(page.absolute().as_uri())
    return int(not matches)
