"""A set of symbols that grows by example."""

from __future__ import annotations

import json
import os
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from inkread.errors import InkreadError
from inkread.files import PRIVATE, SHARED, write_atomically
from inkread.formats.source import Source
from inkread.ink import Floats, Ink, Strokes
from inkread.symbols import drawn, japanese
from inkread.symbols.prototypes import Prototypes, describe, with_variations

FORMAT_VERSION = 1
BUILTIN = ("edit", "japanese", "unistrokes")

_KIND = "inkread symbols"
# Below the first likeness a shape is rejected, and the second says how fast confidence falls.
_UNORDERED, _ORDERED, _JAPANESE = (0.8, 0.02), (0.7, 0.025), (0.48, 0.02)


class Candidate(NamedTuple):
    label: str
    confidence: float


class SymbolSet:
    """Gestures or symbols of one or several strokes, at any size and place.

    The order and direction of strokes are ignored, unless `ordered` says that they matter.
    """

    def __init__(self, *, ordered: bool = False) -> None:
        self.ordered = ordered
        self._samples: dict[str, list[Ink]] = {}
        self._vectors: dict[str, list[np.ndarray]] = {}
        self._japanese = False
        self._prototypes: Prototypes | None = None
        self._lock = threading.Lock()

    @classmethod
    def builtin(cls, name: str) -> SymbolSet:
        """`unistrokes`, `edit` or `japanese`. Samples can be added to it as to any other set."""
        if name not in BUILTIN:
            raise InkreadError(f"unknown symbol set {name!r}; there are {', '.join(BUILTIN)}")
        symbols = cls(ordered=name == "unistrokes")
        symbols._japanese = name == "japanese"
        descriptions = {"unistrokes": drawn.UNISTROKES, "edit": drawn.EDIT}.get(name, {})
        for label, description in descriptions.items():
            for stroke in drawn.ways_to_draw(description):
                symbols.add([stroke], label)
        return symbols

    @property
    def labels(self) -> list[str]:
        shipped = japanese.characters().labels if self._japanese else []
        return list(dict.fromkeys([*shipped, *self._samples]))

    def samples(self, label: str) -> list[list[Floats]]:
        """The strokes of each sample of a symbol."""
        return [[stroke.copy() for stroke in ink] for ink in self._samples.get(label, [])]

    def add(self, strokes: Strokes, label: str) -> None:
        if not isinstance(label, str) or not label:
            raise InkreadError("a symbol's label must be a string that is not empty")
        ink, _ = Ink.parse(strokes)
        if not len(ink):
            raise InkreadError(f"the sample of {label!r} has no ink")
        vectors = (
            japanese.characters().project(ink)
            if self._japanese
            else with_variations(ink, ordered=self.ordered)
        )
        with self._lock:
            self._samples.setdefault(label, []).append(ink)
            self._vectors.setdefault(label, []).append(vectors)
            self._prototypes = None

    def merge(self, other: SymbolSet) -> int:
        """Add those of another set's samples that this one lacks, and return how many."""
        new = [
            (list(ink), label)
            for label, inks in other._samples.items()
            for ink in inks
            if not any(np.array_equal(ink.points, o.points) for o in self._samples.get(label, []))
        ]
        for strokes, label in new:
            self.add(strokes, label)
        return len(new)

    def remove(self, label: str) -> None:
        """Forget all the samples of a symbol."""
        with self._lock:
            if label not in self._samples:
                raise InkreadError(f"the set has no sample of {label!r}")
            del self._samples[label], self._vectors[label]
            self._prototypes = None

    def classify(self, strokes: Strokes, limit: int = 10) -> list[Candidate]:
        """The likeliest symbols, best first. Empty for a shape that is unlike all of them."""
        ink, _ = Ink.parse(strokes)
        if not len(ink) or not (self._samples or self._japanese):
            return []
        with self._lock:
            labels, scores, likeness = (
                self._in_japanese(ink) if self._japanese else self._in_own(ink)
            )
        least, softness = _JAPANESE if self._japanese else _ORDERED if self.ordered else _UNORDERED
        if likeness < least:
            return []
        best: dict[str, float] = {}
        for at in np.argsort(-scores)[: 50 * limit].tolist():
            best.setdefault(labels[at], float(scores[at]))
            if len(best) > limit + 5:
                break
        odds = np.exp((np.array(list(best.values())) - scores.max()) / softness)
        known = 1 / (1 + np.exp((least + softness - likeness) / softness))
        return [
            Candidate(*pair)
            for pair in zip(best, (known * odds / odds.sum()).tolist(), strict=True)
        ][:limit]

    def _in_own(self, ink: Ink) -> tuple[Sequence[str], Floats, float]:
        self._prototypes = self._prototypes or Prototypes.of(self._vectors)
        scores, plain = self._prototypes.likeness(describe(ink, ordered=self.ordered))
        return self._prototypes.labels, scores, float(plain.max())

    def _in_japanese(self, ink: Ink) -> tuple[Sequence[str], Floats, float]:
        characters = japanese.characters()
        vector = characters.project(ink)
        own = [(label, row @ vector) for label, rows in self._vectors.items() for row in rows]
        scores = np.append(
            characters.means @ vector + characters.priors, [score + 0.04 for _, score in own]
        )
        return characters.labels + [label for label, _ in own], scores, float(scores.max())

    def save(self, path: str | os.PathLike[str]) -> None:
        """A new file is private to its owner, since it holds their handwriting."""
        write_atomically(Path(path), self.to_json(), SHARED if os.path.exists(path) else PRIVATE)

    def to_json(self) -> bytes:
        """It holds the samples themselves, so that every later release can use them."""
        with self._lock:
            samples = {
                label: [[s.tolist() for s in ink] for ink in inks]
                for label, inks in self._samples.items()
            }
        head = {
            "kind": _KIND,
            "version": FORMAT_VERSION,
            "ordered": self.ordered,
            "japanese": self._japanese,
        }
        return json.dumps(head | {"samples": samples}).encode()

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> SymbolSet:
        return cls.from_json(Source(os.fspath(path), Path(path)))

    @classmethod
    def from_json(cls, source: Source) -> SymbolSet:
        with source.blamed("symbol set"):
            data = json.loads(source.read())
            if not isinstance(data, dict) or data.get("kind") != _KIND:
                raise InkreadError("not an inkread symbol set")
            if data["version"] > FORMAT_VERSION:
                raise InkreadError(f"made by a newer inkread (symbol set format {data['version']})")
            symbols = cls.builtin("japanese") if data["japanese"] else cls(ordered=data["ordered"])
            for label, samples in data["samples"].items():
                for strokes in samples:
                    symbols.add(strokes, label)
            return symbols
