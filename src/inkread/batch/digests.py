"""Hashes of files' contents, which are computed again only where a file may have changed."""

from __future__ import annotations

import hashlib
import json
import os
import stat
import time
from contextlib import suppress
from pathlib import Path

from inkread.errors import InkreadError
from inkread.files import PRIVATE, data_folder, make_folder, write_atomically

_CLOCK_STEP = 2.0
"""Seconds within which two changes may leave a file with the same times, as on FAT."""


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def file_digest(path: Path) -> str:
    """Empty for what is not a file that can be read."""
    with suppress(OSError):
        if stat.S_ISREG(path.stat().st_mode):
            with path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()
    return ""


def short_name(key: str | Path) -> str:
    """A file name that stands for a path or any other text."""
    return digest_of(os.fsencode(key))[:16]


class Digests:
    """`file_digest`, cached in the data folder from one run with the same `job` to the next.

    The cache goes by the inode's change time, which programs cannot set back as they can the
    time of writing. Python does not give that on Windows, so nothing is cached there.
    """

    def __init__(self, job: str) -> None:
        self._path = data_folder() / "digests" / f"{short_name(job)}.json"
        self._earlier: dict[str, str] = {}
        self._now: dict[str, str] = {}
        with suppress(OSError, ValueError, AttributeError):
            self._earlier = {k: str(v) for k, v in json.loads(self._path.read_bytes()).items()}

    def __enter__(self) -> Digests:
        return self

    def __exit__(self, *_: object) -> None:
        if self._now != self._earlier:
            with suppress(InkreadError):  # the data folder may be read-only
                make_folder(self._path.parent, PRIVATE)
                write_atomically(self._path, json.dumps(self._now).encode(), PRIVATE)

    def __call__(self, path: Path) -> str:
        try:
            status = path.stat()
        except OSError:
            return ""
        times = f"{status.st_mtime_ns} {status.st_ctime_ns}"
        key = f"{status.st_dev} {status.st_ino} {status.st_size} {times}"
        settled = os.name == "posix" and time.time() - status.st_ctime > _CLOCK_STEP
        digest = self._now.get(key) or self._earlier.get(key) or file_digest(path)
        if settled and digest:
            self._now[key] = digest
        return digest
