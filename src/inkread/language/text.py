"""Running text, as language models and training read it."""

from collections.abc import Iterable
from pathlib import Path

from inkread.alphabet import as_written
from inkread.errors import InkreadError
from inkread.files import read_utf8


def text_files(paths: Iterable[Path]) -> list[Path]:
    """The files among `paths`, and the `.txt`, `.md` and `.txt.xz` files in the folders."""
    files = []
    for path in paths:
        endings = ("*.txt", "*.md", "*.txt.xz")
        found = sorted(f for e in endings for f in path.rglob(e)) if path.is_dir() else [path]
        if not found:
            raise InkreadError(f"{path}: no .txt, .md or .txt.xz file in this folder")
        files += found
    return files


def read_text(path: Path) -> list[str]:
    """The lines of a UTF-8 file that are not blank, as a pen would write them."""
    return [line for line in map(as_written, read_utf8(path).splitlines()) if line]
