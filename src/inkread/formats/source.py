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
from inkread.formats.limits import BYTES, expansion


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

    def size(self) -> int:
        return self.content.stat().st_size if isinstance(self.content, Path) else len(self.content)

    def read(self) -> bytes:
        BYTES.check(self.size())
        with self.open() as file:
            return file.read()

    def unpacked(self, stream: IO[bytes] | io.BufferedIOBase) -> bytes:
        """The rest of a compressed stream in this file."""
        limit = min(BYTES, expansion(self.size()))
        data = stream.read(limit.most + 1)
        limit.check(len(data))
        return data

    def member(self, archive: zipfile.ZipFile, name: str) -> bytes:
        # Python unpacks the other methods without any bound.
        if archive.getinfo(name).compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise InkreadError("over the limit on expansion: a zip may use only Deflate")
        with archive.open(name) as stream:
            return self.unpacked(stream)

    @contextmanager
    def blamed(self, kind: str = "file") -> Iterator[None]:
        """Make whatever goes wrong in a parser an error that names this file."""
        try:
            yield
        except FormatError:
            raise
        except InkreadError as error:
            raise FormatError(f"{self.name}: {error}") from error
        except MemoryError as error:
            raise FormatError(f"{self.name}: there is not enough memory to read it") from error
        except Exception as error:  # on damaged input, libraries raise errors of every class
            if isinstance(error, OSError) and error.strerror and error.filename:
                raise FormatError(f"{self.name}: {error.strerror}") from error
            cause = f"{error} is missing" if isinstance(error, KeyError) else str(error)
            cause = " ".join(cause.split())[:200] or "it ends too early"
            raise FormatError(f"{self.name}: damaged {kind}: {cause}") from error
