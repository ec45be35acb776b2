"""A profile in use: it learns, and keeps its adaptation in step with its file."""

from __future__ import annotations

import hashlib
import threading
import zlib
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property

import numpy as np

from inkread import __version__
from inkread.alphabet import as_written
from inkread.errors import InkreadError
from inkread.ink import Ink
from inkread.personal.adaptation import Adaptation
from inkread.personal.lessons import frame_type, study
from inkread.personal.store import Store
from inkread.readers.ensemble import Ensemble
from inkread.sheet import Grey

LONGEST_TEXT = 500


class Profile:
    def __init__(self, store: Store, readers: Ensemble) -> None:
        self.store, self._readers = store, readers
        self._lock = threading.RLock()
        self._lessons: dict[tuple[int, str], np.ndarray] = {}
        self._adaptation: Adaptation | None = None
        self._seen: tuple[int, ...] | None = None
        store.state("", lambda _: True)  # a damaged profile is reported at once

    def learn(self, samples: Sequence[tuple[Ink | Grey, str]]) -> list[int]:
        """Store levelled lines with their texts, all or none, and return their ids."""
        texts = [_checked(text) for _, text in samples]
        lessons = [
            study(self._readers, writing, text, check=True)
            for (writing, _), text in zip(samples, texts, strict=True)
        ]
        with self._lock:
            rows = zip(samples, texts, lessons, strict=True)
            ids = self.store.add(
                [
                    (writing, text, lesson.misread, lesson.surprise)
                    for (writing, _), text, lesson in rows
                ]
            )
            self._remember(
                {
                    (n, text): lesson.frames
                    for n, text, lesson in zip(ids, texts, lessons, strict=True)
                }
            )
            self._seen = None
        return ids

    def forget(self, ids: Sequence[int]) -> None:
        with self._lock:
            self.store.forget(ids)
            self._seen = None

    def adaptation(self) -> Adaptation | None:
        """As of now, whichever process last taught or forgot something."""
        with self._lock:
            if (stamp := self.store.stamp()) != self._seen:
                self._adaptation, self._seen = self._adapt() if stamp else None, stamp
            return self._adaptation

    def _adapt(self) -> Adaptation | None:
        known = {number for number, _ in self._lessons}
        texts, working = self.store.state(self._networks, known.__contains__)
        keys = [(number, text) for number, (text, _) in working.items()]
        self._lessons = {key: self._lessons[key] for key in keys if key in self._lessons}
        for number, (text, data) in working.items():
            with suppress(zlib.error):
                if data:
                    self._lessons[number, text] = np.frombuffer(
                        zlib.decompress(data), self._frame_type
                    )
        # The networks have changed, or a sample has come back into the working set.
        missing = {number: text for number, text in keys if (number, text) not in self._lessons}
        writings = self.store.writings(missing) if missing else {}
        self._remember(
            {
                (n, missing[n]): study(self._readers, writing, missing[n]).frames
                for n, writing in writings.items()
            }
        )
        frames = [self._lessons[key] for key in sorted(self._lessons)]
        return Adaptation(texts, frames, self._readers.alphabet) if frames else None

    def _remember(self, lessons: dict[tuple[int, str], np.ndarray]) -> None:
        self._lessons |= lessons
        # It is only a cache, and a profile on a full or read-only disk must still be usable.
        with suppress(InkreadError):
            if lessons:
                self.store.cache(
                    self._networks,
                    {n: zlib.compress(f.tobytes(), 1) for (n, _), f in lessons.items()},
                )

    @cached_property
    def _networks(self) -> str:
        files = [reader.network.path for reader in self._readers.own]
        return hashlib.sha256(
            b"".join(
                [
                    __version__.encode(),
                    self._readers.alphabet.characters.encode(),
                    *(file.read_bytes() for file in files),
                ]
            )
        ).hexdigest()[:16]

    @cached_property
    def _frame_type(self) -> np.dtype:
        return frame_type(len(self._readers.alphabet), self._readers.own[0].network.feature_count)


def _checked(text: object) -> str:
    if not isinstance(text, str) or not (written := as_written(text)):
        raise InkreadError("the text to learn must be a string that is not blank")
    if len(written) > LONGEST_TEXT:
        raise InkreadError(
            f"a line to learn may have {LONGEST_TEXT} characters, not {len(written)}"
        )
    if not written.isprintable():
        raise InkreadError(
            f"{written[:80]!r} was not learned: it has a character that cannot be written"
        )
    return written
