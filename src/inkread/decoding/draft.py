"""A line whose words are still open, so that voices which judge whole lines can change them."""

from __future__ import annotations

import heapq
import math
from collections.abc import Callable, Iterator, Sequence

from inkread.decoding import rover
from inkread.decoding.panel import Panel
from inkread.decoding.reading import WordReading
from inkread.decoding.words import Contest, word_by_word
from inkread.ink import Floats

Judge = Callable[[Sequence[str]], Floats]
"""Gives what each text adds to its score."""

_NEAR = 5
_MOST_NEAR = 256  # each is as long as the line, so a very long line cannot have them all
_DEPTH = 7.0  # no judge lifts a text that is further behind, in natural log units


class Draft:
    def __init__(self, panel: Panel, lines: dict[str, float]) -> None:
        """`lines` has texts with their scores, best first."""
        self._panel = panel
        first = next(iter(lines))
        self._contests = list(word_by_word(panel, first))
        self._total = lines[first] + sum(
            contest.totals[contest.chosen] - contest.totals[word]
            for contest, word in zip(self._contests, first.split(), strict=True)
        )
        # The words' own contests know better of lines with as many words.
        self._others = {t: s for t, s in lines.items() if len(t.split()) != len(self._contests)}

    @property
    def text(self) -> str:
        return " ".join(contest.chosen for contest in self._contests)

    def confidence(self) -> float:
        """Of the most doubtful word."""
        return min(contest.reading().confidence for contest in self._contests)

    def rescore(self, judge: Judge, most: int) -> None:
        """Ask about the `most` leading texts. Each word may change, so several can at once."""
        text, near = self.text, list(self._near(_DEPTH))
        lines = self._others | {line: total for line, total, _, _ in near}
        asked = [line for line in _ranked(lines) if line and lines[line] > self._total - _DEPTH]
        asked = [line for line in asked if line != text][:most]
        if not text or not asked:
            return
        own, *others = judge([text, *asked]).tolist()
        changes = {line: score - own for line, score in zip(asked, others, strict=True)}
        for line, _, contest, candidate in near:
            contest.totals[candidate] += changes.get(line, 0.0)
        for line in self._others:
            self._others[line] += changes.get(line, 0.0)
        self._choose()

    def hear(self, theirs: str, trust: float) -> None:
        """Let a reader that gives only text vote: each of its words gains `trust`."""
        ours = self.text
        words, splices = ours.split(), []
        for start, stop, said in rover.parts(ours, theirs):
            if stop - start == 1 and said and " " not in said:
                contest = self._contests[start]
                contest.enter(said)
                # Only the difference to the chosen word counts, so the line's total stays.
                for candidate in contest.totals:
                    contest.totals[candidate] += trust * rover.agrees(candidate, said)
            else:
                gain = trust * (not rover.agrees(" ".join(words[start:stop]), said))
                splices.append((start, stop, said.split(), gain))
        self._choose()
        words, base = self.text.split(), self._vote(self.text)
        for start, stop, said_words, gain in splices:
            line = " ".join([*words[:start], *said_words, *words[stop:]])
            self._others[line] = self._total + self._vote(line) - base + gain

    def finish(self) -> tuple[list[WordReading], dict[str, float]]:
        """The best text's words, and the scores of whole lines."""
        near = {line: total for line, total, _, _ in self._near(math.inf)}
        lines = {self.text: self._total} | self._others | near | {self.text: self._total}
        contests, best = self._contests, _ranked(lines)[0]
        if best != self.text:
            contests = list(word_by_word(self._panel, best, pinned=True))
        return [contest.reading() for contest in contests], lines

    def _choose(self) -> None:
        self._total += sum(contest.choose() for contest in self._contests)

    def _vote(self, line: str) -> float:
        return self._panel.vote([self._panel.labels(line)]).totals[0]

    def _near(self, depth: float) -> Iterator[tuple[str, float, Contest, str]]:
        """Lines that are one word away, with their scores, and the contest that has that word."""
        words, changes = [contest.chosen for contest in self._contests], []
        for at, contest in enumerate(self._contests):
            for candidate in _ranked(contest.totals)[:_NEAR]:
                gain = contest.totals[candidate] - contest.totals[contest.chosen]
                if candidate != contest.chosen and gain > -depth:
                    changes.append((gain, at, candidate))
        for gain, at, candidate in heapq.nlargest(_MOST_NEAR, changes, key=lambda each: each[0]):
            line = " ".join([*words[:at], candidate, *words[at + 1 :]])
            yield line, self._total + gain, self._contests[at], candidate


def _ranked(scores: dict[str, float]) -> list[str]:
    return sorted(scores, key=scores.__getitem__, reverse=True)
