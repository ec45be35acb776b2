"""Which files a folder job reads, where their outputs go, and which are done already."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from inkread.errors import InkreadError
from inkread.files import write_atomically
from inkread.formats import SUFFIXES

_LEDGER = ".inkread-outputs.jsonl"


def find_files(paths: Iterable[Path]) -> list[Path]:
    """The given files, and the notes in the given folders: not hidden ones, nor our own outputs."""
    files: dict[str, Path] = {}
    for path in paths:
        outputs: set[str] = set()
        for folder, children, names in os.walk(path):
            children[:] = sorted(child for child in children if not child.startswith("."))
            if _LEDGER in names:
                outputs.update(os.path.join(folder, name) for name in _read_ledger(Path(folder)))
            for name in sorted(names):
                file = os.path.join(folder, name)
                wanted = os.path.splitext(name)[1].lower() in SUFFIXES and not name.startswith(".")
                if wanted and file not in outputs and os.path.isfile(file):
                    files.setdefault(os.path.abspath(file), Path(file))
        if not path.is_dir():
            files.setdefault(os.path.abspath(path), path)
    return list(files.values())


def stamp(file: Path) -> str:
    """Changes when the file does."""
    try:
        status = file.stat()
    except OSError:
        return "missing"
    return f"{status.st_size} {status.st_mtime_ns}"


class OutputFolder:
    """Outputs mirror the inputs' folders and add a suffix to their whole names: `a.rm.txt`.

    A ledger in the folder says which files inkread wrote, and from what. Files that it did not
    write, or that were edited since, are never replaced unless `force` is set.
    """

    def __init__(
        self, folder: Path, inputs: Sequence[Path], suffix: str, fingerprint: str, *, force: bool
    ) -> None:
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InkreadError(
                f"{folder}: cannot be the output folder: {error.strerror}"
            ) from error
        homes = [os.path.abspath(path if path.is_dir() else path.parent) for path in inputs]
        self._root, self._folder, self._suffix = os.path.commonpath(homes), folder, suffix
        self._fingerprint, self._force = fingerprint, force
        self._ledger = _read_ledger(folder)
        self.files = find_files(inputs)
        self._inputs = {file.resolve() for file in self.files}
        self._origins = {file: f"{stamp(file)} {fingerprint}" for file in self.files}

    def is_done(self, file: Path) -> bool:
        """Raises an error where the file's output may not be written."""
        name = self._name(file)
        target, entry = self._folder / name, self._ledger.get(name)
        if target.resolve() in self._inputs:
            raise InkreadError(f"{file}: its output would replace the input {target}")
        if self._force or not target.exists():
            return False
        if entry and entry["from"] == os.path.abspath(file):
            if entry["origin"] == self._origins[file] and entry["written"]:
                return True
            if entry["written"] in ("", stamp(target)):
                return False
        raise InkreadError(
            f"{file}: {target} exists and is not as inkread left it; --force replaces it"
        )

    def write(self, file: Path, data: bytes) -> None:
        name = self._name(file)
        entry = {"name": name, "from": os.path.abspath(file), "origin": self._origins[file]}
        try:
            (self._folder / name).parent.mkdir(parents=True, exist_ok=True)
            # Claimed first, so that a kill just after writing does not leave a stranger's file.
            self._record(entry | {"written": ""})
            write_atomically(self._folder / name, data)
            self._record(entry | {"written": stamp(self._folder / name)})
        except OSError as error:
            raise InkreadError(
                f"{self._folder / name}: cannot be written: {error.strerror}"
            ) from error

    def _name(self, file: Path) -> str:
        return os.path.relpath(file, self._root) + self._suffix

    def _record(self, entry: dict[str, str]) -> None:
        with (self._folder / _LEDGER).open("a", encoding="ascii") as ledger:
            ledger.write("\n" + json.dumps(entry))


def _read_ledger(folder: Path) -> dict[str, dict[str, str]]:
    path = folder / _LEDGER
    entries = {}
    for line in path.read_bytes().splitlines() if path.exists() else []:
        try:
            entry = json.loads(line)
        except ValueError:  # a blank line, or one that a kill cut short
            continue
        entries[entry["name"]] = entry
    return entries
