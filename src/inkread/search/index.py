"""The search index of one folder."""

from __future__ import annotations

import json
import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from inkread.batch.digests import Digests, short_name
from inkread.batch.folders import find_notes
from inkread.batch.records import Records
from inkread.database import Schema, has_table, transaction, vacuum
from inkread.errors import InkreadError
from inkread.export.to_index import keys, terms
from inkread.files import PRIVATE, Listing, data_folder, make_folder, write_atomically

# An empty table, which is there while the file is known to hold no trace of deleted text.
_MARK_PURGED = "CREATE TABLE IF NOT EXISTS purged (unused)"
_SCHEMA = Schema(
    "search index",
    application_id=0x696E6B49,
    version=1,
    tables=(
        "CREATE TABLE files (name BLOB PRIMARY KEY, stamp TEXT NOT NULL, error TEXT)",
        "CREATE TABLE pages"
        " (id INTEGER PRIMARY KEY, file BLOB, number INTEGER, lines TEXT, words TEXT)",
        "CREATE INDEX pages_by_file ON pages (file)",
        "CREATE VIRTUAL TABLE terms USING fts5 (best, others, tokenize = ascii, detail = column)",
        _MARK_PURGED,
    ),
)


@dataclass(frozen=True, slots=True)
class Match:
    file: Path
    page: int
    line: int
    """Both count from 1."""
    text: str
    """The line or lines as they were read."""
    confidence: float
    boxes: Sequence[Sequence[float]]


@dataclass(frozen=True, slots=True)
class Backlog:
    listing: Listing
    stamps: dict[Path, str]
    """What to store each file's result with."""
    changed: list[Path]
    """New files, and those that would now be read differently."""
    failed: list[Path]
    """Unchanged files that could not be read the last time."""


def _indexes_folder() -> Path:
    return data_folder() / "indexes"


def drop_orphans() -> None:
    """Delete the indexes, and the pages of matches, of folders that are gone."""
    for label in _indexes_folder().glob("*.folder"):
        with suppress(OSError):
            try:
                os.stat(label.read_bytes())
            except (FileNotFoundError, NotADirectoryError):
                for suffix in (".html", ".sqlite", ".sqlite-journal", ".folder"):
                    label.with_suffix(suffix).unlink(missing_ok=True)


class Index:
    """It is kept in the user's data folder, since a folder of notes may be shared or read-only."""

    def __init__(self, folder: Path, path: Path | None = None) -> None:
        if not os.path.isdir(folder):
            raise InkreadError(f"{folder}: not a folder that can be reached")
        self._place = os.path.realpath(folder)
        self.folder = folder
        self.path = path or _indexes_folder() / f"{short_name(self._place)}.sqlite"
        self._page = self.path.with_suffix(".html")

    def backlog(self, fingerprint: str, *, everything: bool = False) -> Backlog:
        """Forget the files that are gone, and say which are to be read. `purge` must follow."""
        with Digests(f"find {self._place}") as digest:
            listing = find_notes([self.folder], Records(digest))
            stamps = {file: f"{digest(file)} {fingerprint}" for file in listing.files}
        with transaction(self.path, _SCHEMA) as database:
            rows = database.execute("SELECT name, stamp, error FROM files").fetchall()
        known = {name: (stamp, error) for name, stamp, error in rows}
        backlog = Backlog(listing, stamps, [], [])
        for file, now in stamps.items():
            stamp, error = known.pop(self._name(file), (None, None))
            if everything or stamp != now:
                backlog.changed.append(file)
            elif error:
                backlog.failed.append(file)
        if stamps and not os.path.exists(label := self.path.with_suffix(".folder")):
            make_folder(label.parent, PRIVATE)
            write_atomically(label, os.fsencode(self._place), PRIVATE)
        if known:
            with transaction(self.path, _SCHEMA, write=True) as database:
                for name in known:
                    _delete(database, name)
        return backlog

    def store(self, file: Path, file_stamp: str, result: bytes | InkreadError) -> None:
        """Replace what is known of the file."""
        name, error = self._name(file), None if isinstance(result, bytes) else ascii(str(result))
        pages = json.loads(result) if isinstance(result, bytes) else []
        with transaction(self.path, _SCHEMA, write=True) as database:
            _delete(database, name)
            database.execute("INSERT INTO files VALUES (?, ?, ?)", [name, file_stamp, error])
            for number, page in enumerate(pages, start=1):
                row = database.execute(
                    "INSERT INTO pages VALUES (NULL, ?, ?, ?, ?)",
                    [name, number, page["lines"], page["words"]],
                )
                database.execute(
                    "INSERT INTO terms (rowid, best, others) VALUES (?, ?, ?)",
                    [row.lastrowid, page["best"], page["others"]],
                )

    def purge(self) -> None:
        """Leave no trace of the text that was deleted or replaced, in this run or an earlier."""
        with transaction(self.path, _SCHEMA) as database:
            if has_table(database, "purged"):
                return
        self._page.unlink(missing_ok=True)
        # FTS5 only marks words as deleted, until it merges the segments that hold them.
        with transaction(self.path, _SCHEMA, write=True) as database:
            database.execute("INSERT INTO terms (terms) VALUES ('optimize')")
        vacuum(self.path, _SCHEMA)
        with transaction(self.path, _SCHEMA, write=True) as database:
            database.execute(_MARK_PURGED)

    def keep_page(self, page: bytes) -> Path:
        """Put a page of matches where only the user can read it, until a note is forgotten."""
        self._page.unlink(missing_ok=True)
        write_atomically(self._page, page, PRIVATE)
        return self._page

    def find(self, query: str, limit: int = 50) -> list[Match]:
        """Where the words stand in that order. Pages on which they were the first choice lead."""
        phrase = terms(query)
        if not phrase:
            raise InkreadError(f"there is no word to look for in {query!r}")
        wanted = " AND ".join(f'"{key}"' for key in keys(phrase))
        matches: list[Match] = []
        with transaction(self.path, _SCHEMA) as database:
            for question in (f"best: ({wanted})", f"({wanted}) NOT best: ({wanted})"):
                pages = database.execute(
                    "SELECT file, number, lines, words FROM terms"
                    " JOIN pages ON id = terms.rowid WHERE terms MATCH ?",
                    [question],
                )
                while len(matches) < limit and (page := pages.fetchone()):
                    file = self.folder / os.fsdecode(page[0])
                    matches += _matches(
                        phrase, file, page[1], page[2].split("\n"), page[3].split("\n")
                    )
        matches.sort(
            key=lambda match: (-round(match.confidence, 1), match.file, match.page, match.line)
        )
        return matches[:limit]

    def _name(self, file: Path) -> bytes:
        return os.fsencode(str(file).removeprefix(os.path.join(self.folder, "")))


def _delete(database: sqlite3.Connection, name: bytes) -> None:
    database.execute(
        "DELETE FROM terms WHERE rowid IN (SELECT id FROM pages WHERE file = ?)", [name]
    )
    if database.execute("DELETE FROM pages WHERE file = ?", [name]).rowcount:
        database.execute("DROP TABLE IF EXISTS purged")
    database.execute("DELETE FROM files WHERE name = ?", [name])


def _matches(
    phrase: list[str], file: Path, page: int, lines: list[str], words: list[str]
) -> Iterator[Match]:
    for at, word in enumerate(words):
        if f'"{phrase[0]}"' in word and (ways := list(_ways(phrase, words, at, opening=True))):
            confidence, stop = max(ways)
            places = [json.loads(word)[0] for word in words[at:stop]]
            first, last = places[0][0], places[-1][0]
            yield Match(
                file,
                page,
                first,
                " ".join(lines[first - 1 : last]),
                confidence,
                [box for _, box in places],
            )


def _ways(
    phrase: list[str], words: list[str], at: int, *, opening: bool = False
) -> Iterator[tuple[float, int]]:
    """The confidence and the end of each way to read the phrase from the word `at` on."""
    for found, confidence, count in json.loads(words[at])[1] if at < len(words) else []:
        for start in range(len(found) if opening else 1):
            part = found[start : start + len(phrase)]
            if part == phrase:
                yield confidence, at + count
            elif part == phrase[: len(part)]:
                yield from (
                    (confidence * rest, stop)
                    for rest, stop in _ways(phrase[len(part) :], words, at + count)
                )
