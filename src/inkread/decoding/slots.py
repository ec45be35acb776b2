"""Go over a line word by word.

A beam over the whole line holds few variants of its early words. With the spaces fixed, each word
gets a search and an n-best list of its own, which tries far more and yields its alternatives.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping

import numpy as np

from inkread.alphabet import SPACE
from inkread.decoding.confidence import Evidence, confidence
from inkread.decoding.ctc import align, best_path
from inkread.decoding.nbest import labels_of, shares
from inkread.decoding.reading import WordReading, alternatives_to
from inkread.decoding.scorer import Scorer
from inkread.ink import Floats, Indices, Singles
from inkread.language.model import score
from inkread.readers.network import Scores

_PROPOSALS = 7
_SETTLED = 0.9  # no other reader need propose where the first gives the word this share
_FAR_FETCHED = -17.0  # a word that shapes and language together score lower gets a deep search


class Slot:
    """The hypotheses for one word."""

    def __init__(
        self,
        scorer: Scorer,
        word: str,
        spans: list[slice],
        before: Floats,
        after: str,
        borders: float,
    ) -> None:
        """`spans` has the word's frames for each reader, and `before` is the language's row."""
        self.chosen = word
        self.totals: dict[str, float] = {}
        """Each one's score in the n-best list, and what rescorers add to it."""
        self._scorer, self._spans, self._before, self._borders = scorer, spans, before, borders
        self._after = scorer.labels(after)
        self._frames = [s.probabilities[at] for s, at in zip(scorer.readers, spans, strict=True)]

        proposed = [scorer.labels(word), *filter(None, [_plainest(self._frames[0])])]
        for reader, span in enumerate(spans):
            found = scorer.propose(reader, span, before, scorer.word_beam, _PROPOSALS)
            proposed += filter(None, found)
            if next(iter(found)) == proposed[0] and shares(list(found.values()))[0] > _SETTLED:
                break
        self._rank(proposed)
        if self._nbest.shapes[0] + _follow(scorer, before.copy(), self._texts[0]) < _FAR_FETCHED:
            found = scorer.propose(0, spans[0], before, scorer.deep_beam, _PROPOSALS)
            self._rank([*proposed, *filter(None, found)])

    def enter(self, *words: str) -> None:
        if new := [self._scorer.labels(word) for word in words if word not in self.totals]:
            self._rank([*self._nbest.texts, *new])

    def choose(self) -> float:
        """Take the best hypothesis that is one word, and return what that gains."""
        was = self.totals[self.chosen]
        for text, total in self.totals.items():
            if total > self.totals[self.chosen] and " " not in text:
                self.chosen = text
        return self.totals[self.chosen] - was

    def reading(self, calibration: Mapping[str, float]) -> WordReading:
        scorer, nbest, text = self._scorer, self._nbest, self.chosen
        at, parts = self._texts.index(text), shares([self.totals[t] for t in self._texts])
        length, expected = len(text) + 1, _follow(scorer, self._before.copy(), text)
        sure = confidence(
            Evidence(
                odds=math.log((parts[at] + 1e-4) / (1 - parts[at] + 1e-4)),
                fit=nbest.shapes[at] / length,
                worst_fit=min(nbest.by_reader[at]) / length,
                borders=self._borders,
                expectedness=max(expected / length, -6.0) if len(scorer.mixture.priors) else -2.5,
                length=math.log(len(text)),
                signs=float(not text.isalnum()),
            ),
            calibration,
        )
        # The others share what the chosen text leaves, and none may seem likelier than it.
        scale = min(1.0, (1 - sure) / (1 - parts[at] + 1e-9))
        others = alternatives_to(text, self._texts, [min(part * scale, sure) for part in parts])
        opinions = scorer.opinions(nbest, self._texts, self._spans)
        return WordReading(text, sure, others, opinions, nbest.shapes[at] / len(text))

    def _rank(self, texts: list[bytes]) -> None:
        self._nbest = self._scorer.rank_part(texts, self._frames, self._before, self._after)
        self._texts = [self._scorer.spell(text) for text in self._nbest.texts]
        self.totals = dict(zip(self._texts, self._nbest.totals, strict=True)) | self.totals


def word_by_word(scorer: Scorer, line: str, *, pinned: bool = False) -> Iterator[Slot]:
    """Each word's slot. The line's own words are hypotheses, and are chosen if `pinned`."""
    words, labels = line.split(), labels_of(scorer.labels(line))
    gaps = [align(scores.probabilities, labels)[labels == SPACE] for scores in scorer.readers]
    readers = list(zip(gaps, scorer.readers, strict=True))
    spans = [_spans(gap, len(scores.probabilities)) for gap, scores in readers]
    borders = np.mean([_borders(scores, gap) for gap, scores in readers], axis=0).tolist()

    row = scorer.before.copy()
    for at, word in enumerate(words):
        own, after = [span[at] for span in spans], " ".join(["", *words[at + 1 : at + 2]])
        slot = Slot(scorer, word, own, row.copy(), after, borders[at] + borders[at + 1])
        if not pinned:
            slot.choose()
        _follow(scorer, row, slot.chosen)
        yield slot


def _follow(scorer: Scorer, row: Floats, word: str) -> float:
    """Move the language's row past a word, and return the word's log probability."""
    return score(scorer.mixture, row, labels_of(scorer.labels(f"{word} ")), False, row)


def _plainest(frames: Singles) -> bytes:
    """What shapes alone say, which the search may have given up for its spelling."""
    labels = best_path(frames)
    return labels[labels != SPACE].tobytes()


def _spans(gaps: Indices, frames: int) -> list[slice]:
    """The frames of each word, given the first and last frame of each space."""
    starts, stops = [0, *(gaps[:, 1] + 1).tolist()], [*gaps[:, 0].tolist(), frames]
    return [slice(start, stop) for start, stop in zip(starts, stops, strict=True)]


def _borders(scores: Scores, gaps: Indices) -> list[float]:
    """The log probability of each space, with the line's two ends as certain ones."""
    space = scores.probabilities[:, SPACE].tolist()
    near = (sum(space[max(first - 1, 0) : last + 2]) for first, last in gaps.tolist())
    return [0.0, *(math.log(min(mass + 1e-3, 1.0)) for mass in near), 0.0]
