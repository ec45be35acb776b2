"""Options and output that several commands share."""

from __future__ import annotations

import functools
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from inkread.errors import InkreadError

if TYPE_CHECKING:
    from inkread.files import Listing

Item = TypeVar("Item")
Command = Callable[..., Any]

PATH = click.Path(path_type=Path, readable=False)

jobs_option = click.option(
    "-j", "--jobs", type=click.IntRange(1), help="Processes to use.  [default: all cores]"
)
force_option = click.option(
    "--force", is_flag=True, help="Replace a file that inkread did not write, or that was changed."
)
verbose_option = click.option(
    "-v", "--verbose", is_flag=True, help="Name all that is passed over, however much it is."
)

_MOST_NAMES = 20
# What moves a terminal's cursor or reorders its line. The last are such bytes in a file's name.
_CONTROLS = re.compile("[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\udc80-\udc9f]")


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


def visible(text: object, keep: str = "") -> str:
    """The text with control characters, but those in `keep`, spelled out as in `\\x1b`."""
    return _CONTROLS.sub(lambda c: c[0] if c[0] in keep else ascii(c[0])[1:-1], str(text))


def complain(error: object) -> None:
    """One line on standard error."""
    click.echo(f"{chr(13) * sys.stderr.isatty()}inkread: {visible(error)}", err=True)


def name_files(what: str, files: Sequence[Path], *, verbose: bool) -> None:
    names = [str(file) for file in (files if verbose else files[:_MOST_NAMES])]
    rest = len(files) - len(names)
    if files:
        more = f" and {rest} more, which --verbose names" if rest else ""
        complain(f"{len(files)} {what}: {', '.join(names)}{more}")


def account_for(listing: Listing, *, verbose: bool) -> None:
    """Count and name what will not be read."""
    for error in listing.errors:
        complain(error)
    for reason, files in listing.passed_over.items():
        name_files(f"passed over as {reason}", files, verbose=verbose)


def emit(data: bytes | str) -> None:
    """Write to standard output, as UTF-8 whatever the locale. A terminal gets no escape codes."""
    if sys.stdout.isatty():
        text = data if isinstance(data, str) else data.decode(errors="surrogateescape")
        data = visible(text, keep="\t\n\f")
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
