"""A small recurrent network that knows which words suit the words before them.

N-grams see two words back, and only those that they have met together. This network sees the whole
line, and carries what it knows of a word over to words like it.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from inkread.ink import Floats
from inkread.language import tokens
from inkread.model_files import SHIPPED_MODELS, open_network

_TOKEN = re.compile(r"(?<=\w)'\w+|\w+|\S")
_CONTEXT_TOKENS = 8


def split(text: str) -> list[str]:
    """Words, their endings such as 's, and signs."""
    return _TOKEN.findall(text)


class Vocabulary:
    """Numbers for lower-case words. The first few stand for the classes of all other words."""

    def __init__(self, words: Sequence[str]) -> None:
        self.words = words
        self._numbers = {word: at for at, word in enumerate(words, len(tokens.SPECIAL_WORDS))}

    def __len__(self) -> int:
        return len(tokens.SPECIAL_WORDS) + len(self.words)

    def numbers(self, text: str) -> list[int]:
        return [self._numbers.get(word.lower()) or tokens.word_class(word) for word in split(text)]


class WordNetwork:
    def __init__(self, path: Path) -> None:
        self._session = open_network(path)
        words = self._session.get_modelmeta().custom_metadata_map["words"]
        self._vocabulary = Vocabulary(words.split())

    def aptness(self, context: str, texts: Sequence[str]) -> Floats:
        """The log of how much likelier each text is after `context` than its words are by chance.

        Spelling and case are left out of it, so a word that the network lacks loses nothing.
        """
        # Whatever is glued to the text, such as the start of a broken word, is read with it.
        before, _, glued = context.rpartition(" ")
        opening = self._vocabulary.numbers(before)[-_CONTEXT_TOKENS:]
        rows = [(*opening, *self._vocabulary.numbers(glued + text)) for text in texts]
        distinct, longest = list(dict.fromkeys(rows)), max(map(len, rows))
        if len(distinct) < 2 or longest < 2:
            return np.zeros(len(texts))
        padded = np.array([row + (0,) * (longest - len(row)) for row in distinct])
        logs = self._session.run(None, {"words": padded})[0]
        sums = (logs * (padded[:, 1:] > 0)).sum(axis=1, dtype=np.float64)
        return sums[[distinct.index(row) for row in rows]]


def word_network_file(language: str) -> Path:
    return SHIPPED_MODELS / f"{language}.onnx"


@cache
def shipped_network(language: str) -> WordNetwork:
    return WordNetwork(word_network_file(language))
