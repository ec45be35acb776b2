"""The way that every command writes: over nothing but what inkread wrote and nobody has changed."""

from __future__ import annotations

import os
import stat
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from inkread.batch.digests import digest_of
from inkread.batch.records import Entry, Records
from inkread.errors import InkreadError
from inkread.export import to_markdown
from inkread.files import permitted_by, write_atomically

STANDARD_INPUT = Path("/dev/stdin")


class Outputs:
    """Guards, writes and records any number of files, at any paths.

    `inputs` are never replaced, and `force` allows all else. With a `folder`, the outputs are all
    within it and are recorded there.
    """

    def __init__(
        self,
        inputs: Iterable[Path],
        *,
        force: bool = False,
        folder: Path | None = None,
        records: Records | None = None,
    ) -> None:
        self._inputs = {_identity(path) for path in inputs} - {None}
        self._force, self._folder, self.records = force, folder, records or Records()

    def check(self, path: Path) -> None:
        """Raise the error that `write` would, so that no work is done in vain."""
        try:
            status = path.stat()
        except FileNotFoundError:
            return
        except OSError as error:
            raise InkreadError(f"{path}: cannot be written: {error.strerror}") from error
        if stat.S_ISDIR(status.st_mode):
            raise InkreadError(f"{path}: is a folder")
        if not stat.S_ISREG(status.st_mode):  # a pipe or a device holds nothing to lose
            return
        if _identity(path) in self._inputs:
            raise InkreadError(f"{path}: is an input, and will not be replaced")
        if self._force:
            return
        refuse_if_read_only(path)
        if self.records.entries(path):
            if not self.records.unchanged(path):
                raise InkreadError(f"{path}: is not as inkread left it; --force replaces it")
        elif status.st_size:  # an empty file is how `mktemp` reserves a name
            raise InkreadError(f"{path}: exists, and is not inkread's output; --force replaces it")

    def check_source(self, path: Path, source: Path) -> None:
        """Where the user did not choose a name, or it is a backup's, it serves only one source."""
        entries = [] if self._force else self.records.unchanged(path)
        if entries and not any(
            entry.source == os.path.abspath(source)
            or entry.is_source(source, self.records.digest(source))
            for entry in entries
        ):
            raise InkreadError(f"{path}: was made from {entries[0].source}; --force replaces it")

    def write(self, path: Path, data: bytes, sources: Sequence[Path], origin: str = "") -> None:
        """The file is no more readable than its sources, of which the first is recorded."""
        self.check(path)  # it may have been edited while the work was done
        if os.path.isfile(path) or not os.path.exists(path):
            # Recorded first, so that a kill just after writing does not leave a stranger's file.
            earlier = self.records.digest(path) if self.records.unchanged(path) else ""
            source = os.path.abspath(sources[0]) if sources else ""
            self.records.add(path, Entry(source, origin, digest_of(data), earlier), self._folder)
        write_atomically(path, data, permitted_by(sources, path))

    def write_result(
        self, path: Path, data: bytes, format: str, sources: Sequence[Path], origin: str = ""
    ) -> None:
        """Write an export. Markdown gets a link to its source, and its pictures beside it."""
        files, earlier = {path: data}, []
        if format == "markdown" and os.path.isfile(sources[0]) and sources[0] != STANDARD_INPUT:
            files[path] = data = to_markdown.with_source(data, sources[0], path.parent)
        if format == "markdown" and (os.path.isfile(path) or not os.path.exists(path)):
            files = to_markdown.with_pictures_beside(data, path)
            earlier = list(to_markdown.earlier_pictures(path))
        for file in files:
            self.check(file)
        for file, contents in files.items():
            self.write(file, contents, sources, origin)
        for file in earlier:
            if file not in files:
                self.remove(file)

    def adopt(self, path: Path) -> None:
        """Record a file that passed `check` and was then written by other means."""
        self.records.add(path, Entry("", "", self.records.digest(path)), self._folder)

    def remove(self, path: Path) -> None:
        """Delete an earlier output that is no longer made, if it is there and may be replaced."""
        with suppress(InkreadError, OSError):
            self.check(path)
            if self.records.unchanged(path):
                path.unlink()


def refuse_if_read_only(path: Path) -> None:
    """The permissions are heeded even for root, whom the system would let through."""
    if os.path.exists(path) and not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK)):
        raise InkreadError(f"{path}: is read-only; --force replaces it")


def _identity(path: Path) -> tuple[int, int] | None:
    with suppress(OSError):
        status = path.stat()
        return status.st_dev, status.st_ino
    return None
