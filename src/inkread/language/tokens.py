"""How text becomes the symbols of the character model and of the word model.

Both models ignore case, and the character model sees every digit as 0. Case and digits have small
models of their own, so "NOTES" and "1987" cost no more table space than "notes" and "0000".
"""

import re
import unicodedata

import numpy as np

from inkread.alphabet import ALPHABET, encode

START, END, UNKNOWN, NAME, NUMBER, AMOUNT, ORDINAL = range(7)
SPECIAL_WORDS = ("<s>", "</s>", "<unk>", "<name>", "<number>", "<amount>", "<ordinal>")

OTHER, STOP, CURRENCY, LOWER, UPPER, DIGIT = range(6)
"""Kinds of character. Those from `LOWER` on make up words."""

HASH_START, HASH_FACTOR, HASH_MASK = 0x811C9DC5, 0x01000193, 0xFFFFFFFF  # FNV-1a


def _kind(character: str) -> int:
    if character in ".!?":
        return STOP
    kinds = {"Ll": LOWER, "Lu": UPPER, "Nd": DIGIT, "Sc": CURRENCY}
    return kinds.get(unicodedata.category(character), OTHER)


KINDS = np.array([OTHER, *map(_kind, ALPHABET)], dtype=np.int32)
"""The kind of each label."""
UNCASED = np.concatenate([[0], encode(ALPHABET.lower())]).astype(np.int32)
"""Each label in lower case."""
ZERO = int(encode("0")[0])
FOLDED = np.where(KINDS == DIGIT, ZERO, UNCASED).astype(np.int32)
"""Each label as the character model sees it."""

WORD = re.compile(r"[^\W_]+")
_TOKEN = re.compile(r"[$£€]?\d[^\W_]*|[^\W_]+|[.!?]")


def sentences(line: str) -> list[list[str]]:
    """The words of each sentence. A number keeps a currency sign that stands before it."""
    found: list[list[str]] = [[]]
    for token in _TOKEN.findall(line):
        if token in ".!?":
            found.append([])
        else:
            found[-1].append(token)
    return [words for words in found if words]


def word_class(word: str) -> int:
    """The class that stands in for a word which the vocabulary lacks."""
    if word[0] in "$£€":
        return AMOUNT
    if word[0].isdigit():
        return NUMBER if word.isdigit() else ORDINAL
    return NAME if word[0].isupper() else UNKNOWN


def word_hash(word: str) -> int:
    """The number under which a pack files a lower-case word."""
    value = HASH_START
    for label in encode(word).tolist():
        value = (value ^ label) * HASH_FACTOR & HASH_MASK
    return value
