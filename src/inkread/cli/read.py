"""`inkread read`."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from inkread.cli.common import (
    PATH,
    complain,
    emit,
    jobs_option,
    progress,
    recognizer_options,
    refuse_to_replace,
)
from inkread.errors import InkreadError
from inkread.export import SUFFIXES

if TYPE_CHECKING:
    from inkread.batch.jobs import Settings
    from inkread.batch.workers import Result

_STREAMS = ("text", "markdown", "json")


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
    help="In an output folder, read finished files again and replace any file.",
)
def read(
    files: tuple[Path, ...],
    format: str | None,
    output: str | None,
    recognizer: dict[str, Any],
    jobs: int | None,
    cluster: str | None,
    force: bool,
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
    from inkread.batch.folders import find_files
    from inkread.batch.jobs import Settings
    from inkread.files import read_utf8, write_atomically

    for name in ("words", "choices"):
        hints[name] = hints[name] and read_utf8(hints[name]).splitlines()
    several = len(files) > 1 or files[0].is_dir()
    if several and Path("-") in files:
        raise click.UsageError("standard input cannot be read together with files")
    target = None if output in (None, "-") else Path(str(output))
    if (
        target
        and (several or target.is_dir() or str(output).endswith(("/", "\\")))
        and Path("-") not in files
    ):
        return _into_folder(
            files, target, Settings(recognizer, hints, format or "text"), jobs, cluster, force=force
        )

    by_suffix = {suffix: name for name, suffix in SUFFIXES.items()}
    settings = Settings(
        recognizer, hints, format or by_suffix.get(target.suffix.lower() if target else "", "text")
    )
    if several and settings.format not in _STREAMS:
        raise click.UsageError(
            f"for {settings.format} from several files, name a folder with --output"
        )
    if settings.format == "pdf" and not target and sys.stdout.isatty():
        raise click.UsageError("a PDF is not for the terminal: name a file with --output")
    if target:
        refuse_to_replace(target, files)

    failed = 0
    for file, result in _in_order(_some(find_files(files), files), settings, jobs, cluster):
        if isinstance(result, InkreadError):
            complain(result)
            failed = 1
        elif target:
            write_atomically(target, result)
        else:
            headed = several and settings.format != "json"
            emit(
                f"==> {file} <==\n".encode(errors="replace") + result + b"\n" if headed else result
            )
    return failed


def _some(found: list[Path], given: Sequence[Path]) -> list[Path]:
    if not found:
        raise InkreadError(f"{given[0]}: no file of a kind that inkread reads")
    return found


def _checked(settings: Settings) -> Settings:
    """A wrong language or pattern is reported once, and not for every file."""
    settings.load().read([], **settings.hints)
    return settings


def _in_order(
    files: list[Path], settings: Settings, jobs: int | None, cluster: str | None
) -> Iterator[Result]:
    from inkread.batch.jobs import convert
    from inkread.batch.workers import run
    from inkread.formats.source import Source, unpacked

    _checked(settings)
    if files == [Path("-")] or (
        len(files) == 1 and (files[0].is_fifo() or files[0].is_char_device())
    ):
        with click.open_file(files[0], "rb") as stream:
            name = "standard input" if files == [Path("-")] else str(files[0])
            yield files[0], convert(Source(name, unpacked(stream)), settings)
        return
    waiting, finished = files[::-1], {}
    for file, result in run(files, settings, jobs, cluster):
        finished[file] = result
        while waiting and waiting[-1] in finished:
            yield waiting[-1], finished.pop(waiting.pop())


def _into_folder(
    paths: Sequence[Path],
    folder: Path,
    settings: Settings,
    jobs: int | None,
    cluster: str | None,
    *,
    force: bool,
) -> int:
    from inkread.batch.folders import OutputFolder
    from inkread.batch.workers import run

    outputs = OutputFolder(
        folder, paths, SUFFIXES[settings.format], settings.fingerprint(), force=force
    )
    pending, written, failed = [], 0, 0
    for file in _some(outputs.files, paths):
        try:
            pending += [] if outputs.is_done(file) else [file]
        except InkreadError as error:
            complain(error)
            failed += 1
    results = run(pending, _checked(settings), jobs, cluster) if pending else iter(())
    for file, result in progress(results, len(pending), "files"):
        try:
            if isinstance(result, InkreadError):
                raise result
            outputs.write(file, result)
            written += 1
        except InkreadError as error:
            complain(error)
            failed += 1
    click.echo(
        f"{written} read, {len(outputs.files) - written - failed} already done, {failed} failed",
        err=True,
    )
    return int(failed > 0)
