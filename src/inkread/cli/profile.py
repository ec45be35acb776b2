"""`inkread profile`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from inkread.cli.common import PATH, as_profile, complain, emit, profile_option
from inkread.errors import InkreadError

if TYPE_CHECKING:
    from inkread.personal.store import Store


@click.group(invoke_without_command=True)
@click.pass_context
def profile(context: click.Context) -> None:
    """List, show, prune, export and import what has been taught."""
    if not context.invoked_subcommand:
        context.invoke(list_profiles)


def _existing(name: str | Path) -> Store:
    from inkread.personal.store import Store

    store = Store.of(name)
    if not store.stamp():
        raise InkreadError(f"{name}: nothing has been taught to this profile")
    return store


@profile.command("list")
def list_profiles() -> None:
    """List the named profiles."""
    from inkread.personal.store import FILE_NAME, Store, profiles_folder

    for path in sorted(profiles_folder().glob(f"*/{FILE_NAME}")):
        try:
            emit(f"{path.parent.name}\t{len(Store(path).entries())} samples\t{path.parent}\n")
        except InkreadError as error:
            complain(error)


@profile.command()
@click.argument("name", required=False)
@profile_option()
def show(name: str | None, profile: str | Path) -> None:
    """List a profile's samples: number, time, kind and text."""
    for entry in _existing(as_profile(name) or profile).entries():
        emit(f"{entry.id}\t{entry.added}\t{entry.kind}\t{entry.text}\n")


@profile.command()
@click.argument("samples", nargs=-1, type=int)
@click.option("--last", is_flag=True, help="Forget the latest sample.")
@click.option("--all", "everything", is_flag=True, help="Forget every sample.")
@profile_option()
def forget(samples: tuple[int, ...], last: bool, everything: bool, profile: str | Path) -> None:
    """Undo the teaching of SAMPLES, given by their numbers."""
    if not (samples or last or everything):
        raise click.UsageError("give sample numbers, --last or --all")
    store = _existing(profile)
    ids = [entry.id for entry in store.entries()]
    chosen = sorted({*samples, *(ids if everything else ids[-1:] if last else [])})
    store.forget(chosen)
    click.echo(f"{len(chosen)} forgotten, {len(ids) - len(chosen)} left", err=True)


@profile.command()
@click.argument("target", type=PATH)
@click.option(
    "--corpus", is_flag=True, help="Write a folder of Parquet files for `inkread train` instead."
)
@profile_option()
def export(target: Path, corpus: bool, profile: str | Path) -> None:
    """Write the profile to a new file, which `import` reads."""
    from inkread.personal.store import Store

    store = _existing(profile)
    if target.exists():
        raise InkreadError(f"{target}: exists already")
    if not corpus:
        Store(target).copy_from(store)
        return

    from PIL import Image

    from inkread.files import write_atomically
    from inkread.formats.corpus import Sample, corpus_bytes
    from inkread.ink import Ink

    entries = {entry.id: entry for entry in store.entries(current=True)}
    by_kind: dict[str, list[Sample]] = {}
    for number, writing in store.writings(entries).items():
        written = writing if isinstance(writing, Ink) else Image.fromarray(writing)
        sample = Sample(str(number), Path(profile).name, entries[number].text, written)
        by_kind.setdefault(entries[number].kind, []).append(sample)
    try:
        target.mkdir(mode=0o700, parents=True)
    except OSError as error:
        raise InkreadError(f"{target}: {error.strerror}") from error
    for kind, samples in by_kind.items():
        write_atomically(target / f"{kind}.parquet", corpus_bytes(samples))


@profile.command("import")
@click.argument("file", type=PATH)
@profile_option()
def import_profile(file: Path, profile: str | Path) -> None:
    """Add the samples of an exported profile."""
    from inkread.personal.store import Store

    count = Store.of(profile).copy_from(Store.of(file) if file.is_dir() else Store(file))
    click.echo(f"{count} samples imported", err=True)


@profile.command()
@click.option("--corpus", type=PATH, help="Look at this Parquet file of ink instead of a profile.")
@click.option(
    "-l", "--language", default="en", show_default=True, help="The language of the sentences."
)
@profile_option()
def coverage(corpus: Path | None, language: str, profile: str | Path) -> None:
    """Show each character's forms and the chance of an unseen one, and what to write next."""
    from inkread.personal.coverage import Coverage
    from inkread.personal.store import Store
    from inkread.readers.pen import PenReader

    written: list[str] = []
    if corpus:
        found = Coverage.of_corpus(PenReader(), corpus)
    else:
        store = Store.of(profile)
        found, written = (
            Coverage.of_profile(PenReader(), store),
            [entry.text for entry in store.entries()],
        )
    emit("character\texamples\tforms\tunseen\n")
    for character, forms in found.forms.items():
        emit(
            f"{character}\t{found.count(character)}\t{len(forms)}\t{found.unseen(character):.0%}\n"
        )
    emit(
        "\nWrite next:\n"
        + "".join(f"  {text}\n" for text in found.next_sentences(language, 5, written))
    )
