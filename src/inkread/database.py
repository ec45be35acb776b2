"""The SQLite files that hold a user's writing: private, versioned, and safe against a kill."""

from __future__ import annotations

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from inkread.errors import InkreadError

_PATIENCE = 60  # seconds to wait for another process


@dataclass(frozen=True, slots=True)
class Schema:
    kind: str
    """What users call such a file."""
    application_id: int
    version: int
    tables: tuple[str, ...]


@contextmanager
def transaction(path: Path, schema: Schema, *, write: bool = False) -> Iterator[sqlite3.Connection]:
    """All that is done in the block lasts, or none of it. Writing makes the file if it is missing.

    A file that is damaged, or of another kind or a newer version, is refused untouched.
    """
    try:
        if write and not path.exists():
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            os.close(os.open(path, os.O_CREAT | os.O_RDWR, 0o600))
        address = _address(path) if path.exists() else "file::memory:"
        with closing(
            sqlite3.connect(address, _PATIENCE, isolation_level=None, uri=True)
        ) as connection:
            connection.executescript("PRAGMA trusted_schema = OFF; PRAGMA secure_delete = ON")
            connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            if _is_new(connection, path, schema):
                if not write:  # reading leaves the file as it is
                    connection.close()
                    connection = sqlite3.connect(":memory:")
                for table in schema.tables:
                    connection.execute(table)
                connection.execute(f"PRAGMA application_id = {schema.application_id}")
                connection.execute(f"PRAGMA user_version = {schema.version}")
            with closing(connection):
                yield connection
                connection.commit()
    except OSError as error:
        raise InkreadError(
            f"{path}: the {schema.kind} cannot be opened: {error.strerror}"
        ) from error
    except sqlite3.Error as error:
        damaged = (
            "malformed" in str(error) or "not a database" in str(error) or "no such" in str(error)
        )
        problem = "is damaged" if damaged else "cannot be written" if write else "cannot be read"
        raise InkreadError(f"{path}: the {schema.kind} {problem}: {error}") from error


def vacuum(path: Path, schema: Schema) -> None:
    """Write the file anew. Deleting overwrites a row, but not the copies left where it moved."""
    with transaction(path, schema, write=True) as connection:
        connection.commit()
        connection.execute("VACUUM")


def has_table(connection: sqlite3.Connection, name: str) -> bool:
    return bool(connection.execute("SELECT 1 FROM sqlite_master WHERE name = ?", [name]).fetchall())


def _address(path: Path) -> str:
    """With its slashes quoted too, or SQLite would take a UNC path's server for an authority."""
    return f"file:{quote(os.fsencode(path.absolute()), safe='')}?mode=rw"


def _is_new(connection: sqlite3.Connection, path: Path, schema: Schema) -> bool:
    kinds = {kind for (kind,) in connection.execute("SELECT type FROM sqlite_master")}
    (application,), (version,) = (
        connection.execute(f"PRAGMA {name}").fetchone()
        for name in ("application_id", "user_version")
    )
    if not kinds and not application:
        return True
    # Views and triggers are the only ways for a file to make SQLite run something.
    if application != schema.application_id or kinds & {"view", "trigger"}:
        raise InkreadError(f"{path}: not an inkread {schema.kind}")
    if version > schema.version:
        raise InkreadError(
            f"{path}: the {schema.kind} was made by a newer inkread (format {version})"
        )
    return False
