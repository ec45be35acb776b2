"""`inkread lm`."""

from __future__ import annotations

import math
import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from inkread.cli.common import PATH, account_for, emit, force_option, verbose_option, visible

if TYPE_CHECKING:
    from inkread.batch.outputs import Outputs
    from inkread.language.pack import Contents

_output = click.option(
    "-o", "--output", type=PATH, required=True, help="The pack to write; name it *.inklm."
)
_weight = click.option(
    "--weight",
    type=click.FloatRange(0, 1, min_open=True, max_open=True),
    default=0.3,
    show_default=True,
    help="The share of your own pack or text in the mixture.",
)


@click.group()
def lm() -> None:
    """Build, mix, measure and convert language packs.

    A PACK is a language tag or a .inklm file. Use a pack with `inkread read --language FILE.inklm`.
    """


@lm.command()
@click.argument("texts", nargs=-1, required=True, type=PATH)
@_output
@click.option("--mix", "other", metavar="PACK", help="Mix the result with this pack.")
@_weight
@force_option
@verbose_option
def build(
    texts: tuple[Path, ...],
    output: Path,
    other: str | None,
    weight: float,
    force: bool,
    verbose: bool,
) -> None:
    """Build a pack from text files, or folders of them.

    \b
    Example:
      inkread lm build papers/ --mix en -o biology.inklm
    """
    from inkread.language import building
    from inkread.language.languages import find_pack
    from inkread.language.text import read_text

    files, base = _texts(texts, verbose), other and find_pack(other)
    sources = [*files, *_own_packs(other)]
    outputs = _for_pack(output, sources, force)
    contents = building.build(
        (line for file in files for line in read_text(file)), building.Recipe()
    )
    contents = building.mix(contents, base.contents(), weight) if base else contents
    _save(contents, outputs, output, sources)


@lm.command()
@click.argument("own", metavar="PACK")
@click.argument("other", metavar="OTHER_PACK")
@_output
@_weight
@force_option
def mix(own: str, other: str, output: Path, weight: float, force: bool) -> None:
    """Mix two packs into one."""
    from inkread.language import building
    from inkread.language.languages import find_pack

    outputs = _for_pack(output, sources := _own_packs(own, other), force)
    contents = building.mix(find_pack(own).contents(), find_pack(other).contents(), weight)
    _save(contents, outputs, output, sources)


@lm.command()
@click.argument("pack")
@click.argument("texts", nargs=-1, required=True, type=PATH)
@verbose_option
def perplexity(pack: str, texts: tuple[Path, ...], verbose: bool) -> None:
    """How surprising text is to a pack, with its case and punctuation. Lower is better."""
    from inkread.errors import InkreadError
    from inkread.language.languages import find_pack
    from inkread.language.model import LanguageModel
    from inkread.language.text import read_text

    lines = [line for file in _texts(texts, verbose) for line in read_text(file)]
    if not lines:
        raise InkreadError(f"{texts[0]}: there is no text in it")
    surprise = -sum(map(LanguageModel([find_pack(pack)]).log_probability, lines))
    characters, words = (
        sum(len(line) + 1 for line in lines),
        sum(len(line.split()) for line in lines),
    )
    by_character, by_word = (math.exp(min(surprise / count, 700)) for count in (characters, words))
    emit(f"perplexity {by_character:.2f} a character, {by_word:.0f} a word\n")


@lm.command("to-arpa")
@click.argument("pack")
@click.option("-o", "--output", type=PATH, help="[default: standard output]")
@force_option
def to_arpa(pack: str, output: Path | None, force: bool) -> None:
    """Write a pack's word model in the ARPA format."""
    from inkread.batch.outputs import Outputs
    from inkread.language.arpa import write_arpa
    from inkread.language.languages import find_pack

    text = write_arpa(find_pack(pack).contents())
    if output:
        Outputs(sources := _own_packs(pack), force=force).write(output, text.encode(), sources)
    else:
        emit(text)


@lm.command("from-arpa")
@click.argument("arpa", type=PATH)
@_output
@force_option
def from_arpa(arpa: Path, output: Path, force: bool) -> None:
    """Make a pack from a word model in the ARPA format."""
    from inkread.language.arpa import read_arpa

    outputs = _for_pack(output, [arpa], force)
    _save(read_arpa(arpa), outputs, output, [arpa])


def _texts(paths: Sequence[Path], verbose: bool) -> list[Path]:
    from inkread.files import list_all
    from inkread.language.text import ENDINGS

    listings = [list_all(path, ENDINGS) for path in paths]
    for listing in listings:
        account_for(listing, verbose=verbose)
    return [file for listing in listings for file in listing.files]


def _own_packs(*packs: str | None) -> list[Path]:
    """Those that are files and not language tags."""
    return [Path(pack) for pack in packs if pack and os.path.isfile(pack)]


def _for_pack(output: Path, sources: Sequence[Path], force: bool) -> Outputs:
    from inkread.batch.outputs import Outputs
    from inkread.language.pack import SUFFIX

    (outputs := Outputs(sources, force=force)).check(output)
    if output.suffix not in ("", SUFFIX) and not force:
        raise click.UsageError(f"{visible(output)}: a pack's name must end in {SUFFIX}")
    return outputs


def _save(contents: Contents, outputs: Outputs, output: Path, sources: Sequence[Path]) -> None:
    from inkread.language.pack import Pack

    outputs.write(output, data := Pack.of(contents).data.tobytes(), sources)
    size = f"{len(contents.vocabulary):,} words, {len(data) / 1e6:.1f} MB"
    click.echo(f"{visible(output)}: {size}", err=True)
