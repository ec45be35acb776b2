"""A line as a row of slots, each with the hypotheses for one word, for rescorers to change."""

from __future__ import annotations

import heapq
import math
from collections.abc import Callable, Iterator, Mapping, Sequence

from inkread.decoding import rover
from inkread.decoding.nbest import NBest, shares
from inkread.decoding.reading import Reading, alternatives_to
from inkread.decoding.scorer import Scorer
from inkread.decoding.slots import Slot, word_by_word
from inkread.ink import Floats

Judge = Callable[[Sequence[str]], Floats]
"""Gives what each text adds to its score."""

_NEAR = 5
_MOST_NEAR = 256  # each is as long as the line, so a very long line cannot have them all
_DEPTH = 7.0  # no judge lifts a text that is further behind, in natural log units


class ConfusionNetwork:
    def __init__(self, scorer: Scorer, nbest: NBest, calibration: Mapping[str, float]) -> None:
        self._scorer, self._calibration = scorer, calibration
        self._fit = nbest.shapes[0] / max(len(nbest.texts[0]) // 4, 1)
        lines = dict(zip(map(scorer.spell, nbest.texts), nbest.totals, strict=True))
        first = next(iter(lines))
        self._slots = list(word_by_word(scorer, first))
        self._total = lines[first] + sum(
            slot.totals[slot.chosen] - slot.totals[word]
            for slot, word in zip(self._slots, first.split(), strict=True)
        )
        # The words' own slots know better of lines with as many words.
        self._others = {t: s for t, s in lines.items() if len(t.split()) != len(self._slots)}

    @property
    def text(self) -> str:
        return " ".join(slot.chosen for slot in self._slots)

    def confidence(self) -> float:
        """Of the most doubtful word."""
        return min(slot.reading(self._calibration).confidence for slot in self._slots)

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
        for line, _, slot, hypothesis in near:
            slot.totals[hypothesis] += changes.get(line, 0.0)
        for line in self._others:
            self._others[line] += changes.get(line, 0.0)
        self._choose()

    def add_transcript(self, theirs: str, trust: float) -> None:
        """Let a reader that gives only text vote: each of its words gains `trust`."""
        ours, theirs = self.text, self._scorer.alphabet.nearest_spelling(theirs)
        words, splices = ours.split(), []
        for start, stop, said in rover.parts(ours, theirs):
            if stop - start == 1 and said and " " not in said:
                slot = self._slots[start]
                slot.enter(said)
                # Only the difference to the chosen word counts, so the line's total stays.
                for hypothesis in slot.totals:
                    slot.totals[hypothesis] += trust * rover.agrees(hypothesis, said)
            else:
                gain = trust * (not rover.agrees(" ".join(words[start:stop]), said))
                splices.append((start, stop, said.split(), gain))
        self._choose()
        words, base = self.text.split(), self._score(self.text)
        for start, stop, said_words, gain in splices:
            line = " ".join([*words[:start], *said_words, *words[stop:]])
            self._others[line] = self._total + self._score(line) - base + gain

    def favour(self, at: int, bonuses: Mapping[str, float]) -> bool:
        """Enter texts in the slot of a word, each with a bonus. Says whether the word changed."""
        slot, was = self._slots[at], self._slots[at].chosen
        slot.enter(*(texts := list(filter(self._scorer.alphabet.can_spell, bonuses))))
        for text in texts:
            slot.totals[text] += bonuses[text]
        self._choose()
        return slot.chosen != was

    def ngram_scores(self, texts: Sequence[str]) -> list[float]:
        return [self._scorer.rank([self._scorer.labels(text)]).language[0] for text in texts]

    def reading(self) -> Reading:
        near = {line: total for line, total, _, _ in self._near(math.inf)}
        lines = {self.text: self._total} | self._others | near | {self.text: self._total}
        slots, best = self._slots, _ranked(lines)[0]
        if best != self.text:
            slots = list(word_by_word(self._scorer, best, pinned=True))
        words = [slot.reading(self._calibration) for slot in slots]
        others = alternatives_to(best, lines, shares(list(lines.values())))
        return Reading(words, others, best, self._scorer.readers, self._fit, self)

    def _choose(self) -> None:
        self._total += sum(slot.choose() for slot in self._slots)

    def _score(self, line: str) -> float:
        return self._scorer.rank([self._scorer.labels(line)]).totals[0]

    def _near(self, depth: float) -> Iterator[tuple[str, float, Slot, str]]:
        """Lines that are one word away, with their scores, and the slot that has that word."""
        words, changes = [slot.chosen for slot in self._slots], []
        for at, slot in enumerate(self._slots):
            for hypothesis in _ranked(slot.totals)[:_NEAR]:
                gain = slot.totals[hypothesis] - slot.totals[slot.chosen]
                if hypothesis != slot.chosen and gain > -depth:
                    changes.append((gain, at, hypothesis))
        for gain, at, hypothesis in heapq.nlargest(_MOST_NEAR, changes, key=lambda each: each[0]):
            line = " ".join([*words[:at], hypothesis, *words[at + 1 :]])
            yield line, self._total + gain, self._slots[at], hypothesis


def _ranked(scores: dict[str, float]) -> list[str]:
    return sorted(scores, key=scores.__getitem__, reverse=True)
