"""The search index of one folder."""

from __future__ import annotations

import hashlib
import json
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from inkread.batch.folders import find_files, stamp
from inkread.database import Schema, transaction
from inkread.errors import InkreadError
from inkread.export.to_index import keys, terms
from inkread.files import data_folder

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


class Index:
    """It is kept in the user's data folder, since a folder of notes may be shared or read-only."""

    def __init__(self, folder: Path, path: Path | None = None) -> None:
        if not folder.is_dir():
            raise InkreadError(f"{folder}: not a folder")
        name = hashlib.sha256(os.fsencode(folder.resolve())).hexdigest()[:16]
        self.folder, self.path = folder, path or data_folder() / "indexes" / f"{name}.sqlite"

    def outdated(self, fingerprint: str, *, everything: bool = False) -> dict[Path, str]:
        """Forget the files that are gone, and return the new and changed ones with their stamps."""
        files = {self._name(file): file for file in find_files([self.folder])}
        with transaction(self.path, _SCHEMA) as database:
            known = dict(database.execute("SELECT name, stamp FROM files"))
        for name in known.keys() - files.keys():
            self._replace(name, None, [])
        stamps = {name: f"{stamp(file)} {fingerprint}" for name, file in files.items()}
        return {
            files[name]: now for name, now in stamps.items() if everything or known.get(name) != now
        }

    def store(self, file: Path, file_stamp: str, result: bytes | InkreadError) -> None:
        """A file that failed is remembered, and tried again when it changes."""
        pages = json.loads(result) if isinstance(result, bytes) else []
        self._replace(
            self._name(file),
            (file_stamp, None if isinstance(result, bytes) else ascii(str(result))),
            pages,
        )

    def unreadable(self) -> int:
        with transaction(self.path, _SCHEMA) as database:
            return int(database.execute("SELECT count(error) FROM files").fetchone()[0])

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

    def _replace(
        self, name: bytes, state: tuple[str, str | None] | None, pages: list[dict[str, str]]
    ) -> None:
        with transaction(self.path, _SCHEMA, write=True) as database:
            database.execute(
                "DELETE FROM terms WHERE rowid IN (SELECT id FROM pages WHERE file = ?)", [name]
            )
            database.execute("DELETE FROM pages WHERE file = ?", [name])
            database.execute("DELETE FROM files WHERE name = ?", [name])
            if state:
                database.execute("INSERT INTO files VALUES (?, ?, ?)", [name, *state])
            for number, page in enumerate(pages, start=1):
                row = database.execute(
                    "INSERT INTO pages VALUES (NULL, ?, ?, ?, ?)",
                    [name, number, page["lines"], page["words"]],
                )
                database.execute(
                    "INSERT INTO terms (rowid, best, others) VALUES (?, ?, ?)",
                    [row.lastrowid, page["best"], page["others"]],
                )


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
