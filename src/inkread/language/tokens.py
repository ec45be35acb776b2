"""How text becomes the symbols of the character model and of the word model.

Both models ignore case, and the character model sees every digit as 0. Case and digits have small
models of their own, so "NOTES" and "1987" cost no more table space than "notes" and "0000".
"""

import re
import unicodedata

from inkread.alphabet import uncased

START, END, UNKNOWN, NAME, NUMBER, AMOUNT, ORDINAL = range(7)
SPECIAL_WORDS = ("<s>", "</s>", "<unk>", "<name>", "<number>", "<amount>", "<ordinal>")

OTHER, STOP, CURRENCY, LOWER, UPPER, DIGIT = range(6)
"""Kinds of character. Those from `LOWER` on make up words."""

HASH_START, HASH_FACTOR, HASH_MASK = 0x811C9DC5, 0x01000193, 0xFFFFFFFF  # FNV-1a


_DIGITS_AS_ZERO = str.maketrans("123456789", "0" * 9)


def kind(character: str) -> int:
    if character in ".!?":
        return STOP
    if character in "0123456789":
        return DIGIT
    kinds = {"Ll": LOWER, "Lo": LOWER, "Lu": UPPER, "Sc": CURRENCY}
    return kinds.get(unicodedata.category(character), OTHER)


def folded(text: str) -> str:
    """As the character model sees it."""
    return uncased(text).translate(_DIGITS_AS_ZERO)


def symbols(*texts: str) -> str:
    """The characters of a model for the folded texts. The first stands for all that it lacks."""
    return "".join(sorted(set("\0").union(*texts)))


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
    for character in word:
        value = (value ^ ord(character)) * HASH_FACTOR & HASH_MASK
    return value
