"""The profile's file: every sample that was taught, as its ink or picture and its text."""

from __future__ import annotations

import hashlib
import io
import os
import re
import sqlite3
import tempfile
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING

from inkread.database import Schema, has_table, transaction, vacuum
from inkread.errors import InkreadError
from inkread.files import data_folder
from inkread.formats.source import Source

# NumPy is imported on use: a search looks at the profile, and must not wait for it.
if TYPE_CHECKING:
    from inkread.ink import Ink
    from inkread.sheet import Grey
    from inkread.symbols.symbol_set import SymbolSet

FILE_NAME = "profile.sqlite"
SYMBOLS_NAME = "symbols.json"

_SCHEMA = Schema(
    "profile",
    application_id=0x696E6B50,
    version=1,
    tables=(
        """CREATE TABLE samples (
            id INTEGER PRIMARY KEY AUTOINCREMENT, digest TEXT NOT NULL, added TEXT NOT NULL,
            text TEXT NOT NULL, misread TEXT NOT NULL, surprise REAL NOT NULL, kind TEXT NOT NULL
        )""",
        "CREATE INDEX samples_by_digest ON samples (digest)",
        "CREATE TABLE writings (id INTEGER PRIMARY KEY, data BLOB NOT NULL)",
        # Only a cache: what one set of networks made of a sample.
        "CREATE TABLE lessons (id INTEGER PRIMARY KEY, networks TEXT NOT NULL, data BLOB NOT NULL)",
    ),
)
_RECENT, _SURPRISING = 250, 250
# Where the same writing was taught again, the latest text counts, until it is forgotten.
_CURRENT = "samples WHERE id IN (SELECT max(id) FROM samples GROUP BY digest)"
_WORKING_SET = f"""
    SELECT id FROM (SELECT id FROM {_CURRENT} ORDER BY id DESC LIMIT {_RECENT}) UNION
    SELECT id FROM (SELECT id FROM {_CURRENT} ORDER BY surprise DESC, id DESC
                    LIMIT {_SURPRISING})"""


@dataclass(frozen=True, slots=True)
class Entry:
    """A sample, without its writing."""

    id: int
    added: str
    text: str
    misread: str
    """What shapes alone gave for it when it was taught."""
    surprise: float
    kind: str
    """`ink` or `picture`."""


def profiles_folder() -> Path:
    return data_folder() / "profiles"


def profile_folder(profile: str | os.PathLike[str]) -> Path:
    """A path is the folder itself, and a string names one in the user's data folder."""
    if not isinstance(profile, str):
        return Path(profile)
    if not re.fullmatch(r"\w[\w .-]{0,63}", profile):
        raise InkreadError(f"{profile!r} is not a name for a profile; to use a folder, give a Path")
    return profiles_folder() / profile


class Store:
    def __init__(self, path: Path) -> None:
        self.path = path

    @classmethod
    def of(cls, profile: str | os.PathLike[str]) -> Store:
        folder = profile_folder(profile)
        if os.path.exists(folder) and not os.path.isdir(folder):
            raise InkreadError(f"{folder}: a profile is a folder, and this is a file")
        return cls(folder / FILE_NAME)

    def stamp(self) -> tuple[int, ...]:
        """Changes when any process changes the profile."""
        try:
            status = self.path.stat()
        except OSError:
            return ()
        return status.st_ino, status.st_size, status.st_mtime_ns

    def files(self) -> list[Path]:
        """Those that exist of the samples' file and, in a profile's folder, the symbols'."""
        names = (FILE_NAME, SYMBOLS_NAME) if self.path.name == FILE_NAME else (self.path.name,)
        return [path for name in names if (path := self.path.parent / name).exists()]

    def digest(self) -> str:
        """Of what was taught, and so the same whatever is cached, or was taught and forgotten."""
        with self._open() as database:
            rows = database.execute("SELECT digest, text, surprise FROM samples ORDER BY id")
            return hashlib.sha256(repr(rows.fetchall()).encode()).hexdigest()

    def symbols(self) -> SymbolSet | None:
        """The user's own, which are a file in a profile's folder and a table in an export."""
        if (file := self.path.with_name(SYMBOLS_NAME)) in self.files():
            source = Source(str(file), file)
        else:
            with self._open() as database:
                rows = (
                    database.execute("SELECT data FROM symbols")
                    if has_table(database, "symbols")
                    else None
                )
                if not (row := rows and rows.fetchone()):
                    return None
            source = Source(str(self.path), row[0])
        from inkread.symbols.symbol_set import SymbolSet

        return SymbolSet.from_json(source)

    def entries(self, *, current: bool = False) -> list[Entry]:
        """Oldest first. `current` leaves out those whose writing was taught again later."""
        samples = _CURRENT if current else "samples"
        with self._open() as database:
            rows = database.execute(
                f"SELECT id, added, text, misread, surprise, kind FROM {samples} ORDER BY id"
            )
            return [Entry(*row) for row in rows]

    def writings(self, ids: Iterable[int]) -> dict[int, Ink | Grey]:
        """Of those samples that still exist."""
        query = "SELECT id, kind, data, digest FROM samples JOIN writings USING (id) WHERE id = ?"
        with self._open() as database:
            rows = [row for number in ids for row in database.execute(query, [number])]
        return {number: self._unpack(number, *rest) for number, *rest in rows}

    def add(self, samples: Sequence[tuple[Ink | Grey, str, str, float]]) -> list[int]:
        """Store each writing with its text, misreading and surprise: all of them, or none."""
        now = datetime.now(UTC).isoformat(timespec="seconds")
        return self._add([(now, *sample) for sample in samples])

    def _add(self, samples: Sequence[tuple[str, Ink | Grey, str, str, float]]) -> list[int]:
        ids = []
        with self._open(write=True) as database:
            for added, writing, text, misread, surprise in samples:
                kind, data = _pack(writing)
                digest = hashlib.sha256(data).hexdigest()
                row = database.execute(
                    "INSERT INTO samples VALUES (NULL, ?, ?, ?, ?, ?, ?)",
                    [digest, added, text, misread, surprise, kind],
                )
                database.execute("INSERT INTO writings VALUES (?, ?)", [row.lastrowid, data])
                ids.append(int(row.lastrowid or 0))
        return ids

    def forget(self, ids: Sequence[int]) -> None:
        """The samples' bytes are overwritten, not just unlisted."""
        if missing := set(ids) - {entry.id for entry in self.entries()}:
            raise InkreadError(f"{self.path}: there is no sample {min(missing)}")
        if ids:
            with self._open(write=True) as database:
                for table in ("samples", "writings", "lessons"):
                    database.executemany(f"DELETE FROM {table} WHERE id = ?", [[n] for n in ids])
            with suppress(InkreadError):  # on a full disk, the samples are still forgotten
                vacuum(self.path, _SCHEMA)

    def state(
        self, networks: str, known: Callable[[int], bool]
    ) -> tuple[list[str], dict[int, tuple[str, bytes | None]]]:
        """All texts, and the samples that shapes are learned from, each with its text and lesson.

        Those are the latest and the most surprising. A lesson is None if `known` or not cached.
        """
        with self._open() as database:
            texts = [
                text for (text,) in database.execute(f"SELECT text FROM {_CURRENT} ORDER BY id")
            ]
            working = {}
            for number, text in database.execute(
                f"SELECT id, text FROM samples WHERE id IN ({_WORKING_SET})"
            ).fetchall():
                query = "SELECT data FROM lessons WHERE id = ? AND networks = ?"
                row = (
                    None
                    if known(number)
                    else database.execute(query, [number, networks]).fetchone()
                )
                working[number] = (text, row[0] if row else None)
        return texts, working

    def cache(self, networks: str, lessons: dict[int, bytes]) -> None:
        with self._open(write=True) as database:
            database.executemany(
                "INSERT OR REPLACE INTO lessons VALUES (?, ?, ?)",
                [(n, networks, data) for n, data in lessons.items()],
            )
            database.execute(f"DELETE FROM lessons WHERE id NOT IN ({_WORKING_SET})")

    def exported(self) -> bytes:
        """One file with the samples and the symbols, and no cache."""
        with tempfile.TemporaryDirectory() as folder:
            (copy := Store.of(Path(folder)))._copy_samples(self)
            if symbols := self.symbols():
                with copy._open(write=True) as database:
                    database.execute("CREATE TABLE symbols (data BLOB NOT NULL)")
                    database.execute("INSERT INTO symbols VALUES (?)", [symbols.to_json()])
            return copy.path.read_bytes()

    def copy_from(self, other: Store) -> tuple[int, int]:
        """Add what another profile has and this one lacks: how many samples, and of symbols."""
        if not other.files():
            raise InkreadError(f"{other.path}: no such file")
        if not any(file.stat().st_size for file in other.files()):
            raise InkreadError(f"{other.path}: not an inkread profile: the file is empty")
        symbols, new = other.symbols(), 0
        if symbols and (own := self.symbols()):
            symbols, new = own, own.merge(symbols)
        elif symbols:
            new = sum(len(symbols.samples(label)) for label in symbols.labels)
        samples = self._copy_samples(other)
        if symbols and new:
            symbols.save(self.path.with_name(SYMBOLS_NAME))
        return samples, new

    def _copy_samples(self, other: Store) -> int:
        entries = other.entries()
        writings = other.writings(entry.id for entry in entries)
        if len(writings) < len(entries) or not all(
            isinstance(e.text, str) and e.text for e in entries
        ):
            raise InkreadError(
                f"{other.path}: the profile is damaged: a sample lacks its writing or text"
            )
        with self._open() as database:
            held = set(database.execute("SELECT digest, text FROM samples"))
        new = [
            e
            for e in entries
            if (hashlib.sha256(_pack(writings[e.id])[1]).hexdigest(), e.text) not in held
        ]
        rows = [(str(e.added), writings[e.id], e.text, str(e.misread), e.surprise) for e in new]
        return len(self._add(rows))

    def _open(self, *, write: bool = False) -> AbstractContextManager[sqlite3.Connection]:
        return transaction(self.path, _SCHEMA, write=write)

    def _unpack(self, number: int, kind: str, data: bytes, digest: str) -> Ink | Grey:
        import numpy as np

        from inkread.ink import Ink

        try:
            if hashlib.sha256(data).hexdigest() != digest:
                raise ValueError("its bytes have changed")
            if kind == "picture":
                from PIL import Image

                return np.asarray(Image.open(io.BytesIO(data), formats=["PNG"]).convert("L"))
            strokes = int.from_bytes(data[:4], "little")
            stops = np.frombuffer(data, "<u4", strokes, 4)
            points = np.frombuffer(data, "<f4", offset=4 + stops.nbytes).reshape(int(stops[-1]), 2)
            return Ink.parse(np.split(points, stops[:-1]))[0]
        except (ValueError, TypeError, IndexError, OSError, InkreadError) as error:
            raise InkreadError(
                f"{self.path}: sample {number} of the profile is damaged: {error}"
            ) from error


def _pack(writing: Ink | Grey) -> tuple[str, bytes]:
    import numpy as np

    from inkread.ink import Ink

    if isinstance(writing, Ink):
        counts = np.append(len(writing), writing.starts[1:]).astype("<u4")
        return "ink", counts.tobytes() + writing.points.astype("<f4").tobytes()
    from PIL import Image

    Image.fromarray(writing).save(file := io.BytesIO(), "PNG", compress_level=3)
    return "picture", file.getvalue()
