"""Which files a folder job reads, where their outputs go, and which are done already."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from enum import Enum, auto
from pathlib import Path

from inkread.batch.digests import short_name
from inkread.batch.outputs import Outputs
from inkread.batch.records import RECORD_NAME, Records
from inkread.errors import InkreadError
from inkread.files import Listing, list_files, make_folder, permitted_by
from inkread.formats import SUFFIXES

_OWN = "written by inkread"
_WITH_HANDWRITING = (".pdf", ".inkml")
"""The outputs that can be read as notes in their turn."""
_LONGEST_NAME = 255  # bytes, on most file systems


def find_notes(paths: Sequence[Path], records: Records) -> Listing:
    """The given files, and the notes in the given folders.

    One of inkread's own outputs is a note if it holds the handwriting of none of the others.
    """
    listing = list_files(paths, SUFFIXES)
    hidden = listing.passed_over["hidden"]
    hidden[:] = [path for path in hidden if path.name != RECORD_NAME]
    given = set(paths)
    outputs = {f: own for f in listing.files if f not in given and (own := records.unchanged(f))}
    if outputs:
        places = {os.path.realpath(file) for file in listing.files}
        contents = {records.digest(file) for file in listing.files if file not in outputs}
        _pass_over(
            listing,
            (
                file
                for file, entries in outputs.items()
                if file.suffix.lower() not in _WITH_HANDWRITING
                or any(
                    os.path.realpath(entry.source) in places
                    or entry.origin.partition(" ")[0] in contents - {""}
                    for entry in entries
                )
            ),
        )
    return listing


def _pass_over(listing: Listing, outputs: Iterable[Path]) -> None:
    own = set(outputs)
    listing.passed_over[_OWN] += sorted(own)
    listing.files = [file for file in listing.files if file not in own]


class State(Enum):
    DUE = auto()
    DONE = auto()
    EDITED = auto()
    """The file is as it was, and the user has changed its output."""


class OutputFolder:
    """Outputs mirror the inputs' folders and add a suffix to their whole names: `a.rm.txt`."""

    def __init__(
        self,
        folder: Path,
        paths: Sequence[Path],
        suffix: str,
        fingerprint: str,
        records: Records,
        *,
        other_inputs: Sequence[Path] = (),
        force: bool = False,
    ) -> None:
        homes = [os.path.abspath(path if os.path.isdir(path) else path.parent) for path in paths]
        try:
            self._root = os.path.commonpath(homes)
        except ValueError as error:
            raise InkreadError(f"{folder}: one output folder cannot mirror two drives") from error
        self._folder, self._suffix, self._fingerprint = folder, suffix, fingerprint
        self._force, self._records = force, records
        self._origins: dict[Path, str] = {}
        self.listing = find_notes(paths, records)
        make_folder(folder, permitted_by(filter(os.path.isdir, map(Path, homes)), folder))
        targets = {os.path.abspath(self.target(file)) for file in self.listing.files}
        edited = [f for f in self.listing.files if os.path.abspath(f) in targets]
        _pass_over(self.listing, (f for f in edited if f not in paths and records.entries(f)))
        self.outputs = Outputs(
            [*self.listing.files, *other_inputs], force=force, folder=folder, records=records
        )

    def target(self, file: Path) -> Path:
        """Where the suffix would make a name too long, the name's end gives way to its hash."""
        path = self._folder / (os.path.relpath(file, self._root) + self._suffix)
        if len(os.fsencode(path.name)) <= _LONGEST_NAME or os.path.exists(path):
            return path
        start, end = file.name, f"~{short_name(file.name)}{self._suffix}"
        while len(os.fsencode(start + end)) > _LONGEST_NAME:
            start = start[:-1]
        return path.with_name(start + end)

    def state(self, file: Path) -> State:
        """Ask before reading the file. Raises an error where its output may not be written."""
        target, digest = self.target(file), self._records.digest(file)
        origin = f"{digest} {self._fingerprint} {permitted_by([file], target):o}"
        self._origins[file] = origin
        if os.path.isfile(target) and not self._force:
            entries = [e for e in self._records.entries(target) if e.is_source(file, digest)]
            found = self._records.digest(target)
            if any((entry.origin, entry.written) == (origin, found) for entry in entries):
                return State.DONE
            if entries and not self._records.unchanged(target):
                return State.EDITED
        self.outputs.check(target)
        self.outputs.check_source(target, file)
        return State.DUE

    def write(self, file: Path, data: bytes, format: str) -> None:
        target = self.target(file)
        make_folder(target.parent, permitted_by([file.parent], target.parent))
        self.outputs.write_result(target, data, format, [file], self._origins[file])
