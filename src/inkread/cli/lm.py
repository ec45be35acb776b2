"""`inkread lm`."""

from __future__ import annotations

import math
from pathlib import Path
from typing import TYPE_CHECKING

import click

from inkread.cli.common import PATH, emit, refuse_to_replace

if TYPE_CHECKING:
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
def build(texts: tuple[Path, ...], output: Path, other: str | None, weight: float) -> None:
    """Build a pack from UTF-8 text files, or folders of them.

    \b
    Example:
      inkread lm build papers/ --mix en -o biology.inklm
    """
    from inkread.language import building
    from inkread.language.languages import find_pack
    from inkread.language.text import read_text, text_files

    files, base = text_files(texts), other and find_pack(other)
    refuse_to_replace(output, files)
    contents = building.build(
        (line for file in files for line in read_text(file)), building.Recipe()
    )
    _save(building.mix(contents, base.contents(), weight) if base else contents, output)


@lm.command()
@click.argument("own", metavar="PACK")
@click.argument("other", metavar="OTHER_PACK")
@_output
@_weight
def mix(own: str, other: str, output: Path, weight: float) -> None:
    """Mix two packs into one."""
    from inkread.language import building
    from inkread.language.languages import find_pack

    refuse_to_replace(output, [Path(own), Path(other)])
    _save(building.mix(find_pack(own).contents(), find_pack(other).contents(), weight), output)


@lm.command()
@click.argument("pack")
@click.argument("texts", nargs=-1, required=True, type=PATH)
def perplexity(pack: str, texts: tuple[Path, ...]) -> None:
    """How surprising text is to a pack, with its case and punctuation. Lower is better."""
    from inkread.errors import InkreadError
    from inkread.language.languages import find_pack
    from inkread.language.model import LanguageModel
    from inkread.language.text import read_text, text_files

    lines = [line for file in text_files(texts) for line in read_text(file)]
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
def to_arpa(pack: str, output: Path | None) -> None:
    """Write a pack's word model in the ARPA format."""
    from inkread.files import write_atomically
    from inkread.language.arpa import write_arpa
    from inkread.language.languages import find_pack

    text = write_arpa(find_pack(pack).contents())
    if output:
        refuse_to_replace(output, [Path(pack)])
        write_atomically(output, text.encode())
    else:
        emit(text)


@lm.command("from-arpa")
@click.argument("arpa", type=PATH)
@_output
def from_arpa(arpa: Path, output: Path) -> None:
    """Make a pack from a word model in the ARPA format."""
    from inkread.language.arpa import read_arpa

    refuse_to_replace(output, [arpa])
    _save(read_arpa(arpa), output)


def _save(contents: Contents, output: Path) -> None:
    from inkread.language.pack import Pack

    pack = Pack.of(contents)
    pack.save(output)
    click.echo(
        f"{output}: {len(contents.vocabulary):,} words, {pack.data.nbytes / 1e6:.1f} MB", err=True
    )
