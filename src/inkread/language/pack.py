"""A language pack: a character model, a word model and their vocabulary, in one mapped file.

The file is 32-bit little-endian words. docs/language.md describes the format.
"""

from __future__ import annotations

import json
import lzma
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from inkread import first_release
from inkread.errors import InkreadError
from inkread.files import write_atomically
from inkread.ink import Floats
from inkread.language.ngrams import Ngrams
from inkread.language.table import PROBABILITIES, Words, pack_table, quantise, unpack_table
from inkread.language.tokens import SPECIAL_WORDS, word_hash
from inkread.model_files import SHIPPED_MODELS

SUFFIX = ".inklm"
FORMAT_VERSION = 2
_MAGIC = int.from_bytes(b"inkL", "little")

# Places in the header. The first five hold the offsets of the sections.
_VERSION, _CHECKSUM = 1, 2
HASHES, ENTRIES, CHARACTERS, WORDS, _SPELLINGS, SHARES = 3, 4, 5, 6, 7, 8
FIRST_DIGITS = SHARES + len(SPECIAL_WORDS)
_HEADER = FIRST_DIGITS + 10


@dataclass(slots=True)
class Contents:
    """What a pack holds, in the form in which it is built, mixed and exported."""

    symbols: str
    """The character that each symbol of `characters` stands for."""
    characters: Ngrams
    words: Ngrams
    """Its symbols are `SPECIAL_WORDS` and then the vocabulary."""
    vocabulary: list[str]
    """In lower case."""
    capitals: Floats
    """How often each word of the vocabulary has a capital in the middle of a sentence."""
    shares: Floats
    """The part of running text that each of `SPECIAL_WORDS` makes up; 0 for an unused class."""
    first_digits: Floats
    language: str | None = None
    """The tag of the shipped language that it is, or was mixed with."""


@dataclass(frozen=True, eq=False)
class Pack:
    data: Words

    @classmethod
    def of(cls, contents: Contents) -> Pack:
        return _assembled(
            {"symbols": contents.symbols, "language": contents.language},
            quantise(np.concatenate([contents.shares, contents.first_digits])),
            contents.vocabulary,
            quantise(contents.capitals),
            (pack_table(contents.characters), pack_table(contents.words)),
        )

    @classmethod
    def load(cls, path: Path) -> Pack:
        """Open a pack. The search trusts its offsets, so damage must be found here.

        Only a shipped pack stays mapped. The user's may be rebuilt while it is in use: Windows
        would refuse that, and elsewhere a copy over it would change what was checked.
        """
        try:
            data = np.asarray(np.memmap(path, dtype="<u4", mode="r"))
        except OSError as error:
            raise InkreadError(f"{path}: {error.strerror}") from error
        except ValueError as error:
            raise InkreadError(f"{path}: not a language pack, or cut short") from error
        if len(data) < _HEADER or data[0] != _MAGIC:
            raise InkreadError(f"{path}: not a language pack")
        if path.parent != SHIPPED_MODELS:
            data = data.copy()
            data.flags.writeable = False
        if data[_VERSION] > FORMAT_VERSION:
            raise InkreadError(f"{path}: made by a newer inkread (pack format {data[_VERSION]})")
        if data[_CHECKSUM] != zlib.crc32(data[HASHES:].data):
            raise InkreadError(f"{path}: the language pack is damaged")
        return cls(data) if data[_VERSION] == FORMAT_VERSION else _from_format_1(data)

    def save(self, path: Path) -> None:
        write_atomically(path, self.data.tobytes())

    @property
    def symbols(self) -> str:
        return str(self._description["symbols"])

    @property
    def language(self) -> str | None:
        return self._description["language"]

    @cached_property
    def _description(self) -> dict[str, str | None]:
        return json.loads(self.data[_HEADER : self.data[HASHES]].tobytes().rstrip(b"\0"))

    def vocabulary(self) -> list[str]:
        return _spellings(self.data)

    def contents(self) -> Contents:
        _, entries, characters, words, _ = np.split(self.data, self.data[HASHES:SHARES])[1:]
        shares = self.data[SHARES:FIRST_DIGITS]
        return Contents(
            symbols=self.symbols,
            characters=unpack_table(characters),
            words=unpack_table(words),
            vocabulary=self.vocabulary(),
            capitals=PROBABILITIES[np.sort(entries) & 255],
            shares=np.where(shares == 255, 0, PROBABILITIES[shares]),
            first_digits=PROBABILITIES[self.data[FIRST_DIGITS:_HEADER]],
            language=self.language,
        )


def _assembled(
    description: dict[str, str | None],
    codes: ArrayLike,
    vocabulary: Sequence[str],
    capitals: ArrayLike,
    tables: tuple[Words, Words],
) -> Pack:
    hashes = np.array([word_hash(word) for word in vocabulary], dtype=np.uint32)
    entries = (np.arange(len(vocabulary)) + len(SPECIAL_WORDS)) << 8 | np.asarray(capitals)
    order = hashes.argsort(kind="stable")
    spellings = _as_words(lzma.compress("\n".join(vocabulary).encode(), preset=1))
    described = _as_words(json.dumps(description).encode())
    sections = [described, hashes[order], entries[order], *tables, spellings]
    offsets = _HEADER + np.cumsum([len(section) for section in sections[:-1]])
    parts = [[_MAGIC, FORMAT_VERSION, 0], offsets, codes, *sections]
    data = np.concatenate([np.asarray(part).astype("<u4") for part in parts])
    data[_CHECKSUM] = zlib.crc32(data[HASHES:].data)
    data.flags.writeable = False
    return Pack(data)


def _from_format_1(data: Words) -> Pack:
    """That numbered its words by a hash of their labels in one fixed alphabet. The tables stay."""
    _, capitals, characters, words, _ = np.split(data, data[HASHES:SHARES])[1:]
    symbols = "\0" + first_release.ALPHABET
    as_labels = {ord(character): label for label, character in enumerate(symbols)}
    vocabulary = sorted(_spellings(data), key=lambda word: word_hash(word.translate(as_labels)))
    return _assembled(
        {"symbols": symbols, "language": None},
        data[SHARES:_HEADER],
        vocabulary,
        capitals.view(np.uint8)[: len(vocabulary)],
        (characters, words),
    )


def _spellings(data: Words) -> list[str]:
    return lzma.LZMADecompressor().decompress(data[data[_SPELLINGS] :].tobytes()).decode().split()


def _as_words(data: bytes) -> Words:
    return np.frombuffer(data + bytes(-len(data) % 4), dtype="<u4")
