"""The characters that readers and language models share, and their numbers."""

import unicodedata

import numpy as np
from numpy.typing import NDArray

Labels = NDArray[np.int32]

_ASCII = "".join(map(chr, range(32, 127)))
_SIGNS = "£€°«»¿¡"
_LETTERS = "àáâãäåąæçćèéêëęìíîïłñńòóôõöøœśšùúûüÿźżž"

ALPHABET = _ASCII + _SIGNS + "ß" + _LETTERS + _LETTERS.upper()
"""Character `ALPHABET[i]` has the label `i + 1`. Shipped models depend on this order."""

BLANK = 0
"""CTC's label for "no new character here"."""

SPACE = 1
LABEL_COUNT = len(ALPHABET) + 1

_LABELS = {character: label for label, character in enumerate(ALPHABET, start=1)}
_AS_WRITTEN = str.maketrans(
    dict.fromkeys("\u2018\u2019\u201a\u2032\u00b4", "'")
    | dict.fromkeys("\u201c\u201d\u201e", '"')
    | dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212", "-")
    | {"\u2026": "...", "\u00ad": "", "\ufeff": ""}
)


def tidy(text: str) -> str:
    """Compose accents and make each run of white space one space."""
    return " ".join(unicodedata.normalize("NFC", text).split())


def as_written(text: str) -> str:
    """Tidy the text and replace typographic quotes and dashes, which a pen does not tell apart."""
    return tidy(text.translate(_AS_WRITTEN))


def can_spell(text: str) -> bool:
    """Whether every character is in the alphabet."""
    return _LABELS.keys() >= set(text)


def nearest_spelling(text: str, taught: str = "") -> str:
    """The text as written, with foreign accents left off and other unknown characters left out."""
    text = as_written(text)
    unknown = set(text) - _LABELS.keys() - set(taught)
    bases = {ord(c): unicodedata.normalize("NFKD", c)[0] for c in unknown}
    known = {code: base if base in _LABELS else " " for code, base in bases.items()}
    return tidy(text.translate(known)) if unknown else text


def encode(text: str, taught: str = "") -> Labels:
    """The labels of a text. Characters that a user has `taught` come after the alphabet's."""
    labels = [_LABELS.get(c) or LABEL_COUNT + taught.index(c) for c in text]
    return np.array(labels, dtype=np.int32)


def decode(labels: NDArray[np.integer], taught: str = "") -> str:
    """The text of labels that hold no blank."""
    characters = ALPHABET + taught
    return "".join([characters[label - 1] for label in labels.tolist()])
