"""Running text, as language models and training read it."""

from collections.abc import Iterable
from pathlib import Path

from inkread.alphabet import as_written
from inkread.errors import InkreadError
from inkread.files import Listing, list_files, load_text

ENDINGS = (".txt", ".md", ".txt.xz")


def list_texts(path: Path) -> Listing:
    """The file itself, or the `.txt`, `.md` and `.txt.xz` files of a folder: all, or an error."""
    listing = list_files([path], ENDINGS)
    if listing.errors:
        raise listing.errors[0]
    if not listing.files:
        raise InkreadError(f"{path}: no .txt, .md or .txt.xz file in this folder")
    listing.files.sort()
    return listing


def text_files(paths: Iterable[Path]) -> list[Path]:
    return [file for path in paths for file in list_texts(path).files]


def read_text(path: Path) -> list[str]:
    """The lines of a file that are not blank, as a pen would write them."""
    return [line for line in map(as_written, load_text(path).splitlines()) if line]
