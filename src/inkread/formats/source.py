"""A file to read, wherever its bytes are."""

from __future__ import annotations

import io
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, BinaryIO

from inkread.errors import InkreadError

MAX_BYTES = 256 * 2**20
"""The most that is held in memory of one file, after unpacking. Pictures are read page by page."""


class FormatError(InkreadError):
    """An error whose message already names the file."""


@dataclass(frozen=True, slots=True)
class Source:
    name: str
    content: Path | bytes

    def open(self) -> BinaryIO:
        return (
            self.content.open("rb") if isinstance(self.content, Path) else io.BytesIO(self.content)
        )

    def read(self) -> bytes:
        with self.open() as file:
            if file.seek(0, io.SEEK_END) > MAX_BYTES:
                raise _too_large()
            file.seek(0)
            return file.read()

    @contextmanager
    def blamed(self, kind: str = "file") -> Iterator[None]:
        """Make whatever goes wrong in a parser an error that names this file."""
        try:
            yield
        except FormatError:
            raise
        except InkreadError as error:
            raise FormatError(f"{self.name}: {error}") from error
        except Exception as error:  # on damaged input, libraries raise errors of every class
            if isinstance(error, OSError) and error.strerror and error.filename:
                raise FormatError(f"{self.name}: {error.strerror}") from error
            cause = f"{error} is missing" if isinstance(error, KeyError) else str(error)
            cause = " ".join(cause.split())[:200] or "it ends too early"
            raise FormatError(f"{self.name}: damaged {kind}: {cause}") from error


def unpacked(file: IO[bytes] | io.BufferedIOBase) -> bytes:
    """The rest of a compressed stream, within the limit."""
    data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise _too_large()
    return data


def member(archive: zipfile.ZipFile, name: str) -> bytes:
    with archive.open(name) as file:
        return unpacked(file)


def _too_large() -> InkreadError:
    return InkreadError(f"larger than the limit of {MAX_BYTES // 2**20} MB")
