"""Running text, as language models and training read it."""

from collections.abc import Iterable
from pathlib import Path

from inkread.alphabet import as_written
from inkread.files import list_all, load_text

ENDINGS = (".txt", ".md", ".txt.xz")


def text_files(paths: Iterable[Path]) -> list[Path]:
    return [file for path in paths for file in list_all(path, ENDINGS).files]


def read_text(path: Path) -> list[str]:
    """The lines of a file that are not blank, as a pen would write them."""
    return [line for line in map(as_written, load_text(path).splitlines()) if line]
