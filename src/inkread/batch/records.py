"""The records of which files inkread wrote, and from what.

An output folder holds its own record. That of lone outputs is in the data folder, so that they
leave no other file beside them. Each stands in for the other where that cannot be written.
"""

from __future__ import annotations

import json
import os
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from inkread.batch.digests import file_digest, short_name
from inkread.errors import InkreadError
from inkread.files import PRIVATE, data_folder, make_folder

RECORD_NAME = ".inkread-outputs.jsonl"


@dataclass(frozen=True, slots=True)
class Entry:
    source: str
    """The absolute path of what the output was made from."""
    origin: str
    """In a folder job, the source's digest and then that of all else that the output rests on."""
    written: str
    """The output's digest."""
    replaced: str = ""
    """The digest of inkread's earlier output, which is still there if writing was cut short."""

    def is_output(self, path: Path, digest: str) -> bool:
        """Whether the file, whose digest is given, is as inkread left it."""
        return bool(digest) and (
            digest in (self.written, self.replaced) or self.written == _size_and_time(path)
        )

    def is_source(self, path: Path, digest: str) -> bool:
        """Whether the file, whose digest is given, is what the output was made from."""
        return bool(digest) and self.origin.startswith((digest, f"{_size_and_time(path)} "))


def _size_and_time(path: Path) -> str | None:
    """What the records of inkread 0.1 have in place of a digest."""
    with suppress(OSError):
        status = path.stat()
        return f"{status.st_size} {status.st_mtime_ns}"
    return None


class Records:
    def __init__(self, digest: Callable[[Path], str] = file_digest) -> None:
        self.digest = digest
        self._loaded: set[str] = set()
        self._entries: dict[str, dict[Path, Entry]] = defaultdict(dict)

    def entries(self, path: Path) -> list[Entry]:
        """The latest entry for a file from each record that has one."""
        name = os.path.abspath(path)
        self._load(os.path.dirname(name))
        return list(self._entries.get(name, {}).values())

    def unchanged(self, path: Path) -> list[Entry]:
        """Those entries by which the file is as inkread left it."""
        return [entry for entry in self.entries(path) if entry.is_output(path, self.digest(path))]

    def add(self, path: Path, entry: Entry, output_folder: Path | None = None) -> None:
        folder = os.path.abspath(output_folder or path.parent)
        inside, apart = _records_of(folder)
        fields = {"name": os.path.relpath(path, folder), "from": entry.source}
        fields |= {"origin": entry.origin, "written": entry.written, "replaced": entry.replaced}
        for record in (inside, apart) if output_folder else (apart, inside):
            try:
                if record == apart:
                    make_folder(record.parent, PRIVATE)
                _append(record, json.dumps(fields))
            except (OSError, InkreadError):
                continue
            self._entries[os.path.abspath(path)][record] = entry
            return

    def _load(self, folder: str) -> None:
        """Read the records of a folder and of those above it."""
        while folder not in self._loaded:
            self._loaded.add(folder)
            for record in _records_of(folder):
                for name, entry in _read(record).items():
                    self._entries[os.path.join(folder, name)][record] = entry
            folder = os.path.dirname(folder)


def _records_of(folder: str) -> tuple[Path, Path]:
    name = f"{short_name(os.path.realpath(folder))}.jsonl"
    return Path(folder, RECORD_NAME), data_folder() / "outputs" / name


def _append(record: Path, line: str) -> None:
    """A record is private: it names the sources, and a short text can be told by its digest."""

    def opener(name: str, flags: int) -> int:
        return os.open(name, flags | getattr(os, "O_NOFOLLOW", 0), 0o600)

    with open(record, "a", encoding="ascii", opener=opener) as file:
        with suppress(PermissionError):
            record.chmod(0o600)
        file.write(f"\n{line}")


def _read(record: Path) -> dict[str, Entry]:
    """A damaged line is passed over, which only makes its output count as the user's file."""
    entries = {}
    with suppress(OSError):
        for line in record.read_bytes().splitlines() if record.is_file() else []:
            with suppress(ValueError, TypeError, KeyError, RecursionError):
                fields = {"replaced": ""} | json.loads(line)
                values = [fields[key] for key in ("name", "from", "origin", "written", "replaced")]
                if all(isinstance(value, str) for value in values):
                    entries[values[0]] = Entry(*values[1:])
    return entries
