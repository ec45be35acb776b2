"""Ink set from dev writers' own characters, for what the dev sets have no real samples of."""

from __future__ import annotations

import random
import string
from collections.abc import Mapping
from functools import cache

import numpy as np

from benchmarks.sets import DEV
from inkread.formats.corpus import read_corpus
from inkread.ink import Ink
from inkread.training.hands import Hand, Piece, gather_hands
from inkread.training.marks import compose_character


@cache
def hands() -> list[Hand]:
    """The UNIPEN dev writers who wrote every small letter on its own."""
    samples = [
        s
        for kind in ("characters", "words")
        for s in read_corpus(DEV / f"ink/unipen-{kind}.parquet")
    ]
    return [
        hand for hand in gather_hands(samples) if hand.letters.keys() >= set(string.ascii_lowercase)
    ]


def write(hand: Hand, text: str, forms: Mapping[str, Ink] | None = None) -> Ink:
    """What a writer lacks comes from another. `forms` replace characters, a little unevenly."""

    def letter(character: str) -> Piece:
        if forms and character in forms:
            wobble = np.eye(2) + np.random.normal(0, 0.07, (2, 2))
            return Piece.of(character, forms[character].moved(forms[character].points @ wobble))
        if not character.isascii():
            return compose_character(character, letter)
        source = (
            hand
            if character in hand.letters
            else random.choice([h for h in hands() if character in h.letters])
        )
        return random.choice(source.letters[character])

    inks, x = [], 0.0
    for character in text:
        if character != " ":
            piece = letter(character)
            inks.append(piece.ink.moved(piece.ink.points + (x, 0)))
        x += 1.2 if character == " " else piece.width + 0.25
    return Ink.join(inks)


def seed(number: int = 0) -> None:
    random.seed(number)
    np.random.seed(number)
