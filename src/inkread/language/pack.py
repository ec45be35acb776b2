"""A language pack: a character model, a word model and their vocabulary, in one mapped file.

The file is 32-bit little-endian words. docs/language.md describes the format.
"""

from __future__ import annotations

import lzma
import zlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from inkread.errors import InkreadError
from inkread.files import write_atomically
from inkread.ink import Floats
from inkread.language.ngrams import Ngrams
from inkread.language.table import PROBABILITIES, Words, pack_table, quantise, unpack_table
from inkread.language.tokens import SPECIAL_WORDS, word_hash
from inkread.model_files import SHIPPED_MODELS

SUFFIX = ".inklm"
FORMAT_VERSION = 1
_MAGIC = int.from_bytes(b"inkL", "little")

# Places in the header. The first five hold the offsets of the sections.
_VERSION, _CHECKSUM = 1, 2
HASHES, CAPITALS, CHARACTERS, WORDS, _SPELLINGS, SHARES = 3, 4, 5, 6, 7, 8
FIRST_DIGITS = SHARES + len(SPECIAL_WORDS)
_HEADER = FIRST_DIGITS + 10


@dataclass(slots=True)
class Contents:
    """What a pack holds, in the form in which it is built, mixed and exported."""

    characters: Ngrams
    words: Ngrams
    """Its symbols are `SPECIAL_WORDS` and then the vocabulary."""
    vocabulary: list[str]
    """Lower-case words in the order that `filed` gives."""
    capitals: Floats
    """How often each word of the vocabulary has a capital in the middle of a sentence."""
    shares: Floats
    """The part of running text that each of `SPECIAL_WORDS` makes up; 0 for an unused class."""
    first_digits: Floats


def filed(words: list[str]) -> list[str]:
    """The words in the order of their hashes. Of two with the same hash, the earlier stays."""
    by_hash = {word_hash(word): word for word in reversed(words)}
    return [by_hash[value] for value in sorted(by_hash)]


@dataclass(frozen=True, slots=True, eq=False)
class Pack:
    data: Words

    @classmethod
    def of(cls, contents: Contents) -> Pack:
        spellings = lzma.compress("\n".join(sorted(contents.vocabulary)).encode(), preset=2)
        sections = [
            np.array([word_hash(word) for word in contents.vocabulary], dtype=np.uint32),
            _as_words(quantise(contents.capitals).astype(np.uint8).tobytes()),
            pack_table(contents.characters),
            pack_table(contents.words),
            _as_words(spellings),
        ]
        offsets = np.cumsum([_HEADER, *map(len, sections[:-1])])
        codes = quantise(np.concatenate([contents.shares, contents.first_digits]))
        data = np.concatenate([[_MAGIC, FORMAT_VERSION, 0], offsets, codes, *sections]).astype(
            "<u4"
        )
        data[_CHECKSUM] = zlib.crc32(data[HASHES:].data)
        data.flags.writeable = False
        return cls(data)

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
        return cls(data)

    def save(self, path: Path) -> None:
        write_atomically(path, self.data.tobytes())

    def vocabulary(self) -> list[str]:
        spellings = lzma.LZMADecompressor().decompress(self.data[self.data[_SPELLINGS] :].tobytes())
        return filed(spellings.decode().split())

    def contents(self) -> Contents:
        _, capitals, characters, words, _ = np.split(self.data, self.data[HASHES:SHARES])[1:]
        vocabulary = self.vocabulary()
        shares = self.data[SHARES:FIRST_DIGITS]
        return Contents(
            characters=unpack_table(characters),
            words=unpack_table(words),
            vocabulary=vocabulary,
            capitals=PROBABILITIES[capitals.view(np.uint8)[: len(vocabulary)]],
            shares=np.where(shares == 255, 0, PROBABILITIES[shares]),
            first_digits=PROBABILITIES[self.data[FIRST_DIGITS:_HEADER]],
        )


def _as_words(data: bytes) -> Words:
    return np.frombuffer(data + bytes(-len(data) % 4), dtype="<u4")
