"""Lines of ink for training: real phrases, and new ones set from one writer's words and letters."""

from __future__ import annotations

import random
import re
import string
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from itertools import accumulate
from random import gauss, uniform

import numpy as np

from inkread.alphabet import ALPHABET
from inkread.errors import InkreadError
from inkread.ink import Ink
from inkread.training.doodles import doodle
from inkread.training.forms import in_another_form
from inkread.training.hands import Hand, Piece
from inkread.training.marks import add_marks, base_and_mark, compose_character
from inkread.training.sentences import Sentences, number

_WORD_OR_SIGN = re.compile(r"[^\W\d_]+|.")
_ALPHANUMERIC = string.ascii_letters + string.digits
_MARKED = defaultdict(list)
for _letter in ALPHABET:
    if base_and_mark(_letter)[1]:
        _MARKED[base_and_mark(_letter)[0]].append(_letter)


class _MissingLetterError(Exception):
    """Nobody in the corpus wrote this character on its own."""


class Composer:
    """An endless supply of labelled lines."""

    def __init__(self, hands: Sequence[Hand], sentences: Sentences) -> None:
        self._sentences = sentences
        self._hands_with = defaultdict(list)
        for hand in hands:
            for character in hand.letters:
                self._hands_with[character].append(hand)

        # For each kind of line: how to make it, its share, and how much of a hand's stock suits it.
        kinds: list[tuple[Callable[[Hand], Piece], float, Callable[[Hand], int]]] = [
            (lambda hand: random.choice(hand.phrases), 0.16, lambda hand: len(hand.phrases)),
            (self._line_of_words, 0.36, lambda hand: len(hand.words)),
            (
                self._spelled_line,
                0.16,
                lambda hand: len(hand.letters) ** 2 * (len(hand.letters) > 22),
            ),
            (self._line_of_numbers, 0.045, lambda hand: all(map(hand.letters.get, "0123456789"))),
            (self._word, 0.10, lambda hand: len(hand.words)),
            (self._lone_character, 0.3, lambda hand: sum(map(len, hand.letters.values()))),
        ]
        self._choices, weights = [], []
        for make, share, stock in kinds:
            # By the square root, so that a few tireless writers do not set the style.
            sizes = np.sqrt([stock(hand) for hand in hands])
            for hand, size in zip(hands, sizes, strict=True):
                if size:
                    self._choices.append(partial(make, hand))
                    weights.append(share * size / sizes.sum())
        if not weights:
            raise InkreadError("the corpus has no ink whose text is in the alphabet")
        self._weights = list(accumulate(weights))

    def line(self) -> Piece:
        if random.random() < 0.006:
            return Piece.of("", doodle())
        while True:
            try:
                return random.choices(self._choices, cum_weights=self._weights)[0]()
            except _MissingLetterError:
                continue

    def _letter(self, hand: Hand, character: str) -> Piece:
        """The writer's own character, or else another's."""
        if character not in hand.letters:
            if character not in self._hands_with:
                if character.isascii():
                    raise _MissingLetterError
                return compose_character(character, partial(self._letter, hand))
            hand = random.choice(self._hands_with[character])
        return in_another_form(random.choice(hand.letters[character]))

    def _lone_character(self, hand: Hand) -> Piece:
        """All are about equally common, or the corpus's commonest would win every doubt."""
        draw = random.random()
        choices = (
            ALPHABET[1:] if draw < 0.1 else list(hand.letters) if draw < 0.2 else _ALPHANUMERIC
        )
        return self._letter(hand, random.choice(choices))

    def _word(self, hand: Hand) -> Piece:
        word = in_another_form(random.choice(hand.words))
        if word.spans is None or random.random() > 0.08:
            return word
        text = "".join(
            random.choice(_MARKED[c]) if c in _MARKED and random.random() < 0.3 else c
            for c in word.text
        )
        return add_marks(word, text, partial(self._letter, hand))

    def _line_of_words(self, hand: Hand) -> Piece:
        """The punctuation and numbers of a real sentence around whole words of the writer's."""

        def ink_for(text: str) -> Piece:
            if not text.isalpha() or (len(text) == 1 and text in hand.letters):
                return self._letter(hand, text)
            if text in hand.by_text and random.random() < 0.6:
                return random.choice(hand.by_text[text])
            return self._word(hand)

        gap = uniform(0.1, 0.5)
        words = [
            _side_by_side([ink_for(text) for text in _WORD_OR_SIGN.findall(word)], gap, "")
            for word in self._sentences.words(random.randint(6, 26))
        ]
        inner = max(map(_widest_gap, words))
        if random.random() < 0.02:
            words.insert(random.randint(0, len(words)), Piece.of("", doodle()))
        return _side_by_side(
            words, 0.8 * inner + uniform(0.35, 1.0) * random.choice((1, 1, 1, 2, 3.5)), " "
        )

    def _spelled_line(self, hand: Hand) -> Piece:
        """A real sentence, letter by letter."""
        texts = self._sentences.words(random.randint(4, 26))
        if "e" not in hand.letters and "E" in hand.letters:
            texts = [text.replace("ß", "SS").upper() for text in texts]
        return self._spelled(hand, texts)

    def _line_of_numbers(self, hand: Hand) -> Piece:
        return self._spelled(hand, [number() for _ in range(random.randint(1, 6))])

    def _spelled(self, hand: Hand, texts: list[str]) -> Piece:
        gap = uniform(-0.1, 0.5)
        words = [_side_by_side([self._letter(hand, c) for c in text], gap, "") for text in texts]
        return _side_by_side(
            words, 1.5 * gap + uniform(0.7, 1.2) * random.choice((1, 1, 1, 2, 4)), " "
        )


def _widest_gap(piece: Piece) -> float:
    boxes = piece.ink.boxes()
    boxes = boxes[boxes[:, 0].argsort()]
    return float((boxes[1:, 0] - np.maximum.accumulate(boxes[:-1, 2])).max(initial=0))


def _side_by_side(pieces: list[Piece], gap: float, separator: str) -> Piece:
    if len(pieces) == 1:
        return pieces[0]
    inks, x = [], 0.0
    for piece in pieces:
        size = 1 + gauss(0, 0.05)
        inks.append(piece.ink.moved(piece.ink.points * size + (x, gauss(0, 0.07))))
        x += piece.width * size + gap * uniform(0.7, 1.35) + gauss(0, 0.05)
    return Piece.of(separator.join(piece.text for piece in pieces if piece.text), Ink.join(inks))
