"""Options and output that several commands share."""

from __future__ import annotations

import functools
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, TypeVar

import click

from inkread.errors import InkreadError

Item = TypeVar("Item")
Command = Callable[..., Any]

PATH = click.Path(path_type=Path, readable=False)

jobs_option = click.option(
    "-j", "--jobs", type=click.IntRange(1), help="Processes to use.  [default: all cores]"
)


def as_profile(name: str | None) -> str | Path | None:
    """On the command line, a slash makes it a folder and not a name."""
    return Path(name) if name and (os.sep in name or "/" in name or name in (".", "..")) else name


def profile_option(default: str | None = "default") -> Callable[[Command], Command]:
    return click.option(
        "-p",
        "--profile",
        default=default,
        show_default=True,
        callback=lambda _, __, name: as_profile(name),
        help="A profile's name, or its folder if there is a slash in it.",
    )


def recognizer_options(command: Command, profile: str | None = "default") -> Command:
    """Add the options of `Recognizer`, which the command gets as the dictionary `recognizer`."""

    @click.option(
        "-l",
        "--language",
        default="en",
        show_default=True,
        help="A tag such as de or de-AT, a .inklm file, several joined by commas, auto, or none.",
    )
    @click.option(
        "--effort",
        type=click.Choice(["default", "best"]),
        default="default",
        help="best adds large pretrained models, downloaded on first use.",
    )
    @click.option(
        "--neural-model",
        metavar="NAME",
        help="For best: another language model, by name or folder.",
    )
    @click.option("--models", type=PATH, help="A folder of networks made by `inkread train`.")
    @profile_option(profile)
    @click.option("--no-profile", is_flag=True, help="Leave out what has been taught.")
    @functools.wraps(command)
    def with_options(language: str, no_profile: bool, **options: Any) -> Any:
        recognizer = {
            name: options.pop(name) for name in ("effort", "neural_model", "models", "profile")
        }
        recognizer["profile"] = None if no_profile else recognizer["profile"]
        languages = (
            None if language.lower() == "none" else [name.strip() for name in language.split(",")]
        )
        return command(recognizer={"language": languages, **recognizer}, **options)

    return with_options


def complain(error: object) -> None:
    """One line on standard error."""
    message = "".join(c if c.isprintable() else " " for c in str(error))
    click.echo(f"{chr(13) * sys.stderr.isatty()}inkread: {message}", err=True)


def emit(data: bytes | str) -> None:
    """Write to standard output, as UTF-8 whatever the locale."""
    rest = memoryview(data.encode(errors="surrogateescape") if isinstance(data, str) else data)
    try:
        while rest:
            rest = rest[sys.stdout.buffer.write(rest) :]
        sys.stdout.buffer.flush()
    except OSError as error:
        # Or Python would try again, and fail again, as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            sys.exit(141)
        raise InkreadError(f"standard output: {error.strerror}") from error


def progress(items: Iterable[Item], count: int, unit: str) -> Iterator[Item]:
    """Show a bar on standard error, if that is a terminal."""
    hidden = count < 2 or not sys.stderr.isatty()
    with click.progressbar(
        items, count, unit, hidden=hidden, show_pos=True, file=sys.stderr
    ) as bar:
        yield from bar


def refuse_to_replace(output: Path, inputs: Iterable[Path]) -> None:
    if output.exists() and any(path.exists() and output.samefile(path) for path in inputs):
        raise InkreadError(f"{output}: is an input, and will not be replaced")
