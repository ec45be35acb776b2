"""`inkread read`."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from inkread.cli.common import (
    PATH,
    account_for,
    complain,
    emit,
    jobs_option,
    name_files,
    progress,
    recognizer_options,
    verbose_option,
    visible,
)
from inkread.errors import InkreadError
from inkread.export import SUFFIXES

if TYPE_CHECKING:
    from inkread.batch.jobs import Settings
    from inkread.batch.workers import Result
    from inkread.files import Listing

_STREAMS = ("text", "markdown", "json")
_STANDARD_INPUT = Path("-")


@click.command()
@click.argument("files", nargs=-1, required=True, type=PATH)
@click.option(
    "-f",
    "--format",
    type=click.Choice(list(SUFFIXES)),
    help="[default: by the output's suffix, or text]",
)
@click.option("-o", "--output", type=click.Path(), help="A file, or for several inputs a folder.")
@recognizer_options
@click.option("--context", help="The text that comes before.")
@click.option("--words", type=PATH, help="A file of words to favour.")
@click.option(
    "--choices", type=PATH, help="A file of the only texts that a line may have, one a line."
)
@click.option("--pattern", help="A regular expression that each line must match.")
@click.option("--field", help="digits, number, amount, date, time, phone, email, url or name.")
@jobs_option
@click.option(
    "--cluster", metavar="ADDRESS", help="Send the files to this Dask scheduler's workers."
)
@click.option(
    "--force",
    is_flag=True,
    help="Read finished files again, and replace files that inkread did not leave as they are.",
)
@verbose_option
def read(
    files: tuple[Path, ...],
    format: str | None,
    output: str | None,
    recognizer: dict[str, Any],
    jobs: int | None,
    cluster: str | None,
    force: bool,
    verbose: bool,
    **hints: Any,
) -> int:
    """Turn the handwriting in FILES, or in folders, into text. - is standard input.

    Reads InkML, Xournal and Xournal++, reMarkable pages and notebooks, Rnote, Excalidraw, tldraw,
    Obsidian Ink, Supernote, UNIPEN, JSON strokes, SVG, PDF, PNG, JPEG, WebP, HEIC and TIFF.

    \b
    Examples:
      inkread read notes.xopp
      inkread read photo.jpg --language de -o photo.pdf
      inkread read notebooks/ --format markdown -o text/
    """
    from inkread.batch.folders import find_notes
    from inkread.batch.jobs import Settings
    from inkread.batch.outputs import STANDARD_INPUT, Outputs
    from inkread.export.to_markdown import with_source
    from inkread.files import load_text

    lists = {name: hints[name] for name in ("words", "choices") if hints[name]}
    hints |= {name: load_text(path).splitlines() for name, path in lists.items()}
    settings = Settings(recognizer, hints, format or "text")
    other_inputs = [*lists.values(), *settings.files()]
    several = len(files) > 1 or os.path.isdir(files[0])
    piped = _STANDARD_INPUT in files
    if several and piped:
        raise click.UsageError("standard input cannot be read together with files")
    target = None if output in (None, "-") else Path(str(output))
    names_folder = target and (os.path.isdir(target) or str(output).endswith(("/", "\\")))
    if target and (several or names_folder) and not piped:
        return _into_folder(
            files, other_inputs, target, settings, jobs, cluster, force=force, verbose=verbose
        )

    if target and not format:
        settings = Settings(recognizer, hints, _format_of(target))
    if several and settings.format not in _STREAMS:
        raise click.UsageError(
            f"for {settings.format} from several files, name a folder with --output"
        )
    if settings.format == "pdf" and not target and sys.stdout.isatty():
        raise click.UsageError("a PDF is not for the terminal: name a file with --output")
    sources = [STANDARD_INPUT] if piped else files
    outputs = Outputs([*sources, *other_inputs], force=force)
    if target:
        outputs.check(target)

    listing = find_notes(files, outputs.records)
    failed = len(listing.errors)
    for file, result in _in_order(_some(listing, files, verbose), settings, jobs, cluster):
        if isinstance(result, InkreadError):
            complain(result)
            failed += 1
        elif target:
            outputs.write_result(target, result, settings.format, sources)
        else:
            if settings.format == "markdown" and os.path.isfile(file) and not piped:
                result = with_source(result, file, Path.cwd())
            heading = f"==> {visible(file)} <==\n".encode(errors="replace")
            emit(heading + result + b"\n" if several and settings.format != "json" else result)
    if several and failed:
        complain(f"{failed} could not be read")
    return int(failed > 0)


def _format_of(target: Path) -> str:
    formats = {"": "text"} | {suffix: name for name, suffix in SUFFIXES.items()}
    if target.suffix.lower() not in formats:
        raise click.UsageError(
            f"{visible(target)}: {visible(target.suffix)} names no format that inkread writes;"
            f" use {', '.join(SUFFIXES.values())}, or --format"
        )
    return formats[target.suffix.lower()]


def _some(listing: Listing, given: Sequence[Path], verbose: bool) -> list[Path]:
    account_for(listing, verbose=verbose)
    if not listing.files and not listing.errors:
        raise InkreadError(f"{given[0]}: no file of a kind that inkread reads")
    return listing.files


def _checked(settings: Settings) -> Settings:
    """A wrong language or pattern is reported once, and not for every file."""
    settings.load().read([], **settings.hints)
    return settings


def _in_order(
    files: list[Path], settings: Settings, jobs: int | None, cluster: str | None
) -> Iterator[Result]:
    from inkread.batch.jobs import convert
    from inkread.batch.workers import run
    from inkread.formats.limits import BYTES
    from inkread.formats.source import Source

    _checked(settings)
    piped = files == [_STANDARD_INPUT]
    if piped or (len(files) == 1 and os.path.exists(files[0]) and not os.path.isfile(files[0])):
        name = "standard input" if piped else str(files[0])
        with Source(name, b"").blamed(), click.open_file(files[0], "rb") as stream:
            BYTES.check(len(data := stream.read(BYTES.most + 1)))
        yield files[0], convert(Source(name, data), settings)
        return
    waiting, finished = files[::-1], {}
    for file, result in run(files, settings, jobs, cluster):
        finished[file] = result
        while waiting and waiting[-1] in finished:
            yield waiting[-1], finished.pop(waiting.pop())


def _into_folder(
    paths: Sequence[Path],
    other_inputs: Sequence[Path],
    target: Path,
    settings: Settings,
    jobs: int | None,
    cluster: str | None,
    *,
    force: bool,
    verbose: bool,
) -> int:
    from inkread.batch.digests import Digests
    from inkread.batch.folders import OutputFolder, State
    from inkread.batch.records import Records
    from inkread.batch.workers import run

    files: dict[State, list[Path]] = {state: [] for state in State}
    with Digests(f"read {os.path.abspath(target)}") as digests:
        folder = OutputFolder(
            target,
            paths,
            SUFFIXES[settings.format],
            settings.fingerprint(),
            Records(digests),
            other_inputs=other_inputs,
            force=force,
        )
        written, failed = 0, len(folder.listing.errors)
        for file in _some(folder.listing, paths, verbose):
            try:
                files[folder.state(file)].append(file)
            except InkreadError as error:
                complain(error)
                failed += 1
    edited = [folder.target(file) for file in files[State.EDITED]]
    name_files("edited and kept", edited, verbose=verbose)

    due = files[State.DUE]
    results = run(due, _checked(settings), jobs, cluster) if due else iter(())
    for file, result in progress(results, len(due), "files"):
        try:
            if isinstance(result, InkreadError):
                raise result
            folder.write(file, result, settings.format)
            written += 1
        except InkreadError as error:
            complain(error)
            failed += 1
    counts = f"{written} read, {len(files[State.DONE]) + len(edited)} already done, {failed} failed"
    passed = sum(map(len, folder.listing.passed_over.values()))
    click.echo(f"{counts}, {passed} passed over" if passed else counts, err=True)
    return int(failed > 0)
