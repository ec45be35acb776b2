"""What the index keeps of a page: each word's place, and all that it may be."""

from __future__ import annotations

import json
import re
import unicodedata
from collections.abc import Iterable
from itertools import pairwise
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from inkread.document import Page, Word

_LEAST_CONFIDENCE = 0.00005
_MOST_READINGS = 7
_PLAIN = str.maketrans({"ø": "o", "ł": "l", "æ": "ae", "œ": "oe", "'": "", "\u2019": ""})

Reading = tuple[list[str], float, int]
"""Search terms, their confidence, and how many written words they stand for."""


def terms(text: str) -> list[str]:
    """The words of a text without case, accents and punctuation."""
    letters = unicodedata.normalize("NFKD", text.casefold().translate(_PLAIN))
    return re.findall(r"[^\W_]+", "".join(c for c in letters if not unicodedata.combining(c)))


def keys(phrase: list[str]) -> list[str]:
    """What a page must hold for the phrase to be in it: the word, or each pair of neighbours."""
    return (
        phrase if len(phrase) == 1 else [f"{first}·{second}" for first, second in pairwise(phrase)]
    )


def entries(pages: Iterable[Page]) -> bytes:
    return json.dumps([_page(page) for page in pages], separators=(",", ":")).encode()


def _page(page: Page) -> dict[str, Any]:
    words = [
        (number, word)
        for number, line in enumerate(page.lines, 1)
        for word in line.words
        if terms(word.text)
    ]
    readings = [
        _readings(word, words[at + 1][1] if at + 1 < len(words) else None)
        for at, (_, word) in enumerate(words)
    ]
    first_choices = [term for options in readings for term in options[0][0]]
    others: set[str] = set()
    for at, options in enumerate(readings):
        for found, _, count in options:
            others.update(found, keys(found))
            for following, _, _ in readings[at + count] if at + count < len(readings) else []:
                others.update(keys([found[-1], following[0]]))
    best = {*first_choices, *keys(first_choices)}
    places = [(number, [float(f"{side:.7g}") for side in word.box]) for number, word in words]
    # Each word's readings stay a string of their own, which a search parses only if it must.
    packed = [
        json.dumps([place, options], separators=(",", ":"), ensure_ascii=False)
        for place, options in zip(places, readings, strict=True)
    ]
    return {
        "best": " ".join(best),
        "others": " ".join(others - best),
        "lines": "\n".join(line.text for line in page.lines),
        "words": "\n".join(packed),
    }


def _readings(word: Word, following: Word | None) -> list[Reading]:
    options = [(word.text, word.confidence, 1)]
    options += [
        (text, text.confidence, 1)
        for text in word.alternatives
        if text.confidence >= _LEAST_CONFIDENCE
    ]
    if "'" in word.text:  # so that "homme" finds "l'homme"
        options.append((word.text.replace("'", " "), word.confidence, 1))
    if following and (word.text.endswith("-") or word.confidence * following.confidence < 0.5):
        # One word, broken at the end of a line or by a gap in the writing.
        sure = word.confidence * following.confidence if word.text.endswith("-") else 0.02
        options.insert(1, (word.text.rstrip("-") + following.text, sure, 2))
    merged: dict[tuple[tuple[str, ...], int], float] = {}
    for text, confidence, count in options:
        if found := tuple(terms(text)):
            merged[found, count] = min(merged.get((found, count), 0) + confidence, 1.0)
    readings = [(list(found), round(sure, 5), count) for (found, count), sure in merged.items()]
    return readings[:_MOST_READINGS]
