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

from inkread.errors import InkreadError
from inkread.ink import Ink
from inkread.training.doodles import doodle
from inkread.training.forms import in_another_form
from inkread.training.hands import Hand, Piece
from inkread.training.latin import ALPHABET, SIGNS, base_and_marks
from inkread.training.marks import add_marks, compose_character
from inkread.training.sentences import Sentences, in_capitals

_WORD_OR_SIGN = re.compile(r"[^\W\d_]+|.")
_ALPHANUMERIC = string.ascii_letters + string.digits
_MARKED: dict[str, list[str]] = defaultdict(list)
for _letter in ALPHABET.characters:
    _base, _marks = base_and_marks(_letter)
    if _marks:  # most languages put only one on a letter
        _MARKED[_base] += _letter * (4 if len(_marks) == 1 else 1)
_SIGNS = string.punctuation + SIGNS
_OWN_SIGNS = 0.4  # the few real samples of a sign beyond ASCII must not be all that is seen of it


class MissingLetterError(Exception):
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
            (self._line_of_words, 0.28, lambda hand: len(hand.words)),
            (self._spelled_line, 0.24, _spelling_stock),
            (self._spelled_label, 0.10, _spelling_stock),
            (self._line_of_numbers, 0.045, lambda hand: all(map(hand.letters.get, "0123456789"))),
            (self._word, 0.10, lambda hand: len(hand.words)),
            (self._lone_character, 0.3, lambda hand: sum(map(len, hand.letters.values()))),
        ]
        self._choices, weights = [], []
        for make, share, stock in kinds:
            # By the square root, so that a few tireless writers do not set the style.
            sizes = np.sqrt([stock(hand) * hand.weight**2 for hand in hands])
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
            except MissingLetterError:
                continue

    def phrase(self, hand: Hand) -> Piece:
        """Several words in that hand."""
        if hand.phrases and random.random() < 0.4:
            return random.choice(hand.phrases)
        in_words = hand.words and random.random() < (0.6 if _spelling_stock(hand) else 0.9)
        return self._line_of_words(hand) if in_words else self._spelled_line(hand)

    def label(self, hand: Hand) -> Piece:
        """A word or two in that hand."""
        return (
            self._word(hand) if hand.words and random.random() < 0.6 else self._spelled_label(hand)
        )

    def letter(self, hand: Hand, character: str) -> Piece:
        """The writer's own character, or else another's."""
        if not character.isascii() and not (
            character in hand.letters and random.random() < _OWN_SIGNS
        ):
            return compose_character(character, partial(self.letter, hand))
        if character not in hand.letters:
            if character not in self._hands_with:
                raise MissingLetterError
            hand = random.choice(self._hands_with[character])
        return in_another_form(random.choice(hand.letters[character]))

    def _lone_character(self, hand: Hand) -> Piece:
        """All are about equally common, or the corpus's commonest would win every doubt."""
        kinds = (ALPHABET.characters[1:], _SIGNS, list(hand.letters), _ALPHANUMERIC)
        (choices,) = random.choices(kinds, (0.05, 0.08, 0.08, 0.79))
        return self.letter(hand, random.choice(choices))

    def _word(self, hand: Hand) -> Piece:
        word = in_another_form(random.choice(hand.words))
        if word.spans is None or random.random() > 0.1:
            return word
        text = "".join(
            random.choice(_MARKED[c]) if c in _MARKED and random.random() < 0.3 else c
            for c in word.text
        )
        return add_marks(word, text, partial(self.letter, hand))

    def _line_of_words(self, hand: Hand) -> Piece:
        """The punctuation and numbers of a real sentence around whole words of the writer's."""

        def ink_for(text: str) -> Piece:
            if not text.isalpha() or (len(text) == 1 and text in hand.letters):
                return self.letter(hand, text)
            if text in hand.by_text and random.random() < 0.6:
                return random.choice(hand.by_text[text])
            return self._word(hand)

        gap = uniform(0.1, 0.5)
        words = [
            side_by_side([ink_for(text) for text in _WORD_OR_SIGN.findall(word)], gap, "")
            for word in self._sentences.words(random.randint(6, 26))
        ]
        inner = max(map(_widest_gap, words))
        if random.random() < 0.02:
            words.insert(random.randint(0, len(words)), Piece.of("", doodle()))
        return side_by_side(
            words, 0.8 * inner + uniform(0.35, 1.0) * random.choice((1, 1, 1, 2, 3.5)), " "
        )

    def _spelled_line(self, hand: Hand) -> Piece:
        """A real sentence, letter by letter."""
        texts = self._sentences.words(random.randint(4, 26))
        if "e" not in hand.letters and "E" in hand.letters:
            texts = in_capitals(texts)
        return self.spelled(hand, texts)

    def _spelled_label(self, hand: Hand) -> Piece:
        """A word or two, as they stand in a drawing or a table."""
        kind = random.choice(("label", "label", "name", "item"))
        texts = self._sentences.jotting(kind).split()[:2] if random.random() < 0.5 else []
        return self.spelled(hand, texts or self._sentences.words(random.randint(2, 6)))

    def _line_of_numbers(self, hand: Hand) -> Piece:
        kinds = random.choices(("number", "figure", "sum"), (4, 1, 1), k=random.randint(1, 3))
        return self.spelled(hand, " ".join(map(self._sentences.jotting, kinds)).split()[:7])

    def spelled(self, hand: Hand, texts: list[str]) -> Piece:
        gap = uniform(-0.1, 0.5)
        words = [side_by_side([self.letter(hand, c) for c in text], gap, "") for text in texts]
        return side_by_side(
            words, 1.5 * gap + uniform(0.7, 1.2) * random.choice((1, 1, 1, 2, 4)), " "
        )


def _spelling_stock(hand: Hand) -> int:
    return len(hand.letters) ** 2 * (len(hand.letters) > 22)


def _widest_gap(piece: Piece) -> float:
    boxes = piece.ink.boxes()
    boxes = boxes[boxes[:, 0].argsort()]
    return float((boxes[1:, 0] - np.maximum.accumulate(boxes[:-1, 2])).max(initial=0))


def side_by_side(pieces: list[Piece], gap: float, separator: str) -> Piece:
    if len(pieces) == 1:
        return pieces[0]
    inks, x, sloppiness = [], 0.0, random.choice((1, 1, 1.6, 2.4))
    for piece in pieces:
        size = np.exp(gauss(0, 0.05 * sloppiness))
        inks.append(piece.ink.moved(piece.ink.points * size + (x, gauss(0, 0.06 * sloppiness))))
        x += piece.width * size + gap * uniform(0.7, 1.35) + gauss(0, 0.05)
    return Piece.of(separator.join(piece.text for piece in pieces if piece.text), Ink.join(inks))
