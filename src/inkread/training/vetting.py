"""Use a trained pen network to find the words and letters in a corpus, and its wrong labels."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from inkread.decoding.ctc import align, log_likelihood
from inkread.decoding.segments import owners
from inkread.ink import Indices
from inkread.readers.ensemble import Reader
from inkread.readers.levelling import level
from inkread.training.hands import Hand, Piece, on_baseline, runs_of_words


def vet(hand: Hand, pen: Reader, *, drop_misfits: bool) -> Hand:
    """The hand with its long phrases cut up and the letters of its words located."""
    vetted = Hand(hand.weight)
    for piece in (*hand.phrases, *hand.words, *(p for ps in hand.letters.values() for p in ps)):
        if len(piece.text) == 1 and not drop_misfits:
            vetted.add(piece)
            continue
        line = level(piece.ink)
        scores = pen.read(line)
        if not scores.alphabet.can_spell(piece.text):
            vetted.add(piece)
            continue
        probabilities, labels = scores.probabilities, scores.alphabet.encode(piece.text)
        surprise = -log_likelihood(probabilities, labels)
        if drop_misfits and surprise > 7 + 1.7 * len(labels):
            continue
        if len(labels) == 1 or surprise > 2 + 0.8 * len(labels):
            vetted.add(piece)
            continue
        assert scores.frame_of_point is not None
        owner = owners(line, scores.frame_of_point, piece.text, align(probabilities, labels))
        for part in _parts(piece, owner):
            vetted.add(part)
    return vetted


def _parts(piece: Piece, owner: Indices) -> Iterator[Piece]:
    if " " not in piece.text:
        x = piece.ink.points[:, 0]
        letters = [x[owner == index] for index in range(len(piece.text))]
        if piece.spans is None and all(map(len, letters)):
            # The ends of a joined letter are mostly its joins.
            spans = np.array([np.sort(x)[[len(x) // 8, -1 - len(x) // 8]] for x in letters])
            piece = Piece.of(piece.text, piece.ink, spans)
        yield piece
        return
    texts = piece.text.split()
    word_of_point = np.cumsum([character == " " for character in piece.text])[owner]
    first, last = word_of_point[piece.ink.starts[:-1]], word_of_point[piece.ink.starts[1:] - 1]
    if (first != last).any() or len(set(first)) != len(texts):
        yield piece
        return
    words = [piece.ink.take(np.flatnonzero(first == word)) for word in range(len(texts))]
    yield from runs_of_words(piece, words)
    if len(piece.text) > 60:  # shorter phrases that gaps alone could cut have given their words
        yield from map(on_baseline, texts, words)
