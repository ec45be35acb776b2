"""Go over a line word by word.

A beam over the whole line holds few variants of its early words. With the spaces fixed, each word
gets a search and a vote of its own, which tries far more combinations and yields its alternatives.
"""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np

from inkread.alphabet import SPACE
from inkread.decoding.ballot import labels_of, shares
from inkread.decoding.confidence import Evidence, confidence
from inkread.decoding.ctc import align, best_path
from inkread.decoding.panel import Panel
from inkread.decoding.reading import WordReading, alternatives_to
from inkread.ink import Floats, Indices, Singles
from inkread.language.model import score
from inkread.readers.network import Scores

_PROPOSALS = 7
_SETTLED = 0.9  # no other reader need propose where the first gives the word this share
_FAR_FETCHED = -17.0  # a word that shapes and language together score lower gets a deep search


class Contest:
    """The candidates for one word."""

    def __init__(
        self,
        panel: Panel,
        word: str,
        spans: list[slice],
        before: Floats,
        after: str,
        borders: float,
    ) -> None:
        """`spans` has the word's frames for each reader, and `before` is the language's row."""
        self.chosen = word
        self.totals: dict[str, float] = {}
        """Each candidate's score in the ballot, and what later voices add to it."""
        self._panel, self._spans, self._before, self._borders = panel, spans, before, borders
        self._after = panel.labels(after)
        self._frames = [s.probabilities[at] for s, at in zip(panel.readers, spans, strict=True)]

        proposed = [panel.labels(word), *filter(None, [_plainest(self._frames[0])])]
        for reader, span in enumerate(spans):
            found = panel.propose(reader, span, before, panel.word_beam, _PROPOSALS)
            proposed += filter(None, found)
            if next(iter(found)) == proposed[0] and shares(list(found.values()))[0] > _SETTLED:
                break
        self._vote(proposed)
        if self._ballot.shapes[0] + _follow(panel, before.copy(), self._texts[0]) < _FAR_FETCHED:
            found = panel.propose(0, spans[0], before, panel.deep_beam, _PROPOSALS)
            self._vote([*proposed, *filter(None, found)])

    def enter(self, word: str) -> None:
        if word not in self.totals:
            self._vote([*self._ballot.texts, self._panel.labels(word)])

    def choose(self) -> float:
        """Take the best candidate that is one word, and return what that gains."""
        was = self.totals[self.chosen]
        for text, total in self.totals.items():
            if total > self.totals[self.chosen] and " " not in text:
                self.chosen = text
        return self.totals[self.chosen] - was

    def reading(self) -> WordReading:
        panel, ballot, text = self._panel, self._ballot, self.chosen
        at, parts = self._texts.index(text), shares([self.totals[t] for t in self._texts])
        length, expected = len(text) + 1, _follow(panel, self._before.copy(), text)
        sure = confidence(
            Evidence(
                odds=math.log((parts[at] + 1e-4) / (1 - parts[at] + 1e-4)),
                fit=ballot.shapes[at] / length,
                worst_fit=min(ballot.by_reader[at]) / length,
                borders=self._borders,
                expectedness=max(expected / length, -6.0) if len(panel.mixture.priors) else -2.5,
                length=math.log(len(text)),
                signs=float(not text.isalnum()),
            )
        )
        # The others share what the chosen text leaves, and none may seem likelier than it.
        scale = min(1.0, (1 - sure) / (1 - parts[at] + 1e-9))
        others = alternatives_to(text, self._texts, [min(part * scale, sure) for part in parts])
        return WordReading(text, sure, others, panel.opinions(ballot, self._texts, self._spans))

    def _vote(self, texts: list[bytes]) -> None:
        self._ballot = self._panel.vote_on_part(texts, self._frames, self._before, self._after)
        self._texts = [self._panel.spell(text) for text in self._ballot.texts]
        self.totals = dict(zip(self._texts, self._ballot.totals, strict=True)) | self.totals


def word_by_word(panel: Panel, line: str, *, pinned: bool = False) -> Iterator[Contest]:
    """Each word's contest. The line's own words are candidates, and are chosen if `pinned`."""
    words, labels = line.split(), labels_of(panel.labels(line))
    gaps = [align(scores.probabilities, labels)[labels == SPACE] for scores in panel.readers]
    seats = list(zip(gaps, panel.readers, strict=True))
    spans = [_spans(gap, len(scores.probabilities)) for gap, scores in seats]
    borders = np.mean([_borders(scores, gap) for gap, scores in seats], axis=0).tolist()

    row = panel.before.copy()
    for at, word in enumerate(words):
        own, after = [span[at] for span in spans], " ".join(["", *words[at + 1 : at + 2]])
        contest = Contest(panel, word, own, row.copy(), after, borders[at] + borders[at + 1])
        if not pinned:
            contest.choose()
        _follow(panel, row, contest.chosen)
        yield contest


def _follow(panel: Panel, row: Floats, word: str) -> float:
    """Move the language's row past a word, and return the word's log probability."""
    return score(panel.mixture, row, labels_of(panel.labels(f"{word} ")), False, row)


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
