"""`inkread profile`."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING

import click

from inkread.cli.common import (
    PATH,
    as_profile,
    complain,
    emit,
    force_option,
    profile_option,
    visible,
)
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
    if not store.files():
        raise InkreadError(f"{name}: nothing has been taught to this profile")
    return store


@profile.command("list")
def list_profiles() -> None:
    """List the named profiles."""
    from inkread.personal.store import Store, profiles_folder

    for folder in sorted(filter(os.path.isdir, profiles_folder().glob("*"))):
        try:
            if (store := Store.of(folder)).files():
                count = len(store.entries())
                emit(f"{visible(folder.name)}\t{count} samples\t{visible(folder)}\n")
        except InkreadError as error:
            complain(error)


@profile.command()
@click.argument("name", required=False)
@profile_option()
def show(name: str | None, profile: str | Path) -> None:
    """List a profile's samples: number, time, kind and text."""
    for entry in _existing(as_profile(name) or profile).entries():
        emit("\t".join(map(visible, (entry.id, entry.added, entry.kind, entry.text))) + "\n")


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
@force_option
def export(target: Path, corpus: bool, profile: str | Path, force: bool) -> None:
    """Write the profile, with its symbols, to a file that `import` reads."""
    from inkread.batch.outputs import Outputs
    from inkread.files import PRIVATE, make_folder

    store = _existing(profile)
    outputs = Outputs(store.files(), force=force, folder=target if corpus else None)
    files = _corpus(store, target) if corpus else {target: store.exported()}
    if not files or not (store.entries() or store.symbols()):
        raise InkreadError(f"{profile}: the profile has no samples to export")
    for path in files:
        outputs.check(path)
        outputs.check_source(path, store.path)
    make_folder(target if corpus else target.parent, PRIVATE)
    for path, data in files.items():
        outputs.write(path, data, [store.path])
    for path in set(target.glob("*.parquet")) - files.keys() if corpus else ():
        outputs.remove(path)


def _corpus(store: Store, folder: Path) -> dict[Path, bytes]:
    from PIL import Image

    from inkread.formats.corpus import Sample, corpus_bytes
    from inkread.ink import Ink

    entries = {entry.id: entry for entry in store.entries(current=True)}
    by_kind: dict[str, list[Sample]] = {}
    for number, writing in store.writings(entries).items():
        written = writing if isinstance(writing, Ink) else Image.fromarray(writing)
        sample = Sample(str(number), store.path.parent.name, entries[number].text, written)
        by_kind.setdefault(entries[number].kind, []).append(sample)
    return {folder / f"{kind}.parquet": corpus_bytes(group) for kind, group in by_kind.items()}


@profile.command("import")
@click.argument("file", type=PATH)
@profile_option()
def import_profile(file: Path, profile: str | Path) -> None:
    """Add the samples and symbols of an exported profile."""
    from inkread.personal.store import Store

    other = Store.of(file) if os.path.isdir(file) else Store(file)
    samples, symbols = Store.of(profile).copy_from(other)
    also = f" and {symbols} of symbols" if symbols else ""
    click.echo(f"{samples} samples{also} imported", err=True)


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
