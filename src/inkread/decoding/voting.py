"""Weigh the readers' opinions of a line with language and hints.

Frames of different readers do not line up, so they vote on texts: each proposes its best, and all
of them score every proposal. This is done for the whole line, which settles the spaces, and then
word by word, which tries far more combinations and gives each word its alternatives.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from inkread.alphabet import LABEL_COUNT, SPACE, Labels, decode, encode
from inkread.decoding import rover
from inkread.decoding.confidence import Evidence, confidence
from inkread.decoding.ctc import FLOOR, align, best_path, log_likelihoods
from inkread.decoding.search import Beam, search
from inkread.document import Alternative
from inkread.ink import Floats, Indices
from inkread.language import model as language
from inkread.language.automata import NOTHING
from inkread.language.hints import Constraint
from inkread.language.model import LanguageModel
from inkread.language.tokens import UNCASED
from inkread.readers.network import Scores, Singles

Rescorer = Callable[[str, Sequence[str]], Floats]
"""Given the text before, the log probability of each candidate for a line."""

_ALTERNATIVES = 7
_RESCORED = 12
_RESCORED_DEPTH = 7.0
_TEMPERATURE = 1.0


@dataclass(frozen=True, slots=True)
class Weights:
    """How much each voice counts. `python -m benchmarks.tuning` chooses these on the dev sets."""

    language: float = 0.6
    character_bonus: float = 1.8
    readers: Mapping[str, float] = field(
        default_factory=lambda: {"pen": 1.0, "picture": 0.8, "print": 1.0}
    )
    neural: float = 0.4
    witness: float = 4.0
    """The lead, in natural log units, that the other voices need to overrule TrOCR on a word."""
    sure: float = 0.98
    """No further reader is asked once the best text has this share of the votes."""


@dataclass(frozen=True, slots=True)
class WordReading:
    text: str
    confidence: float
    alternatives: tuple[Alternative, ...] = ()
    opinions: Mapping[str, Alternative] = field(default_factory=dict)
    evidence: Evidence | None = None


@dataclass(frozen=True, slots=True)
class Reading:
    """A line's text, not yet tied to its ink."""

    words: Sequence[WordReading]
    alternatives: Sequence[Alternative]
    spelling: str
    """The text in the readers' alphabet, which a choice may go beyond."""
    taught: str
    opinions: Sequence[Scores]
    """Of the readers that were asked."""
    fit: float
    """The readers' log likelihood of the text, for each character: near 0 for clear writing."""


@dataclass(frozen=True, slots=True)
class _Vote:
    """Candidates, best first."""

    texts: list[Labels]
    by_reader: Floats
    shapes: Floats
    language: Floats
    totals: Floats

    def shares(self) -> Floats:
        return _shares(self.totals)


class Decoder:
    def __init__(
        self,
        model: LanguageModel,
        weights: Weights,
        constraint: Constraint | None = None,
        taught: str = "",
        rescorer: Rescorer | None = None,
    ) -> None:
        if constraint and not constraint.uses_language:
            model, rescorer = replace(model, packs=(), weights=()), None
        self._mixture, self._weights = model.compile(), weights
        self._constraint, self._taught, self._rescorer = constraint, taught, rescorer
        self._automaton = constraint.automaton if constraint else NOTHING
        self._beam = Beam(weights.language, weights.character_bonus if model.packs else 0.0)
        if constraint:
            self._beam = self._beam._replace(size=32, depth=25.0)

    def decode(self, opinions: Iterable[Scores], context: str = "", witness: Callable[[], str] | None = None) -> Reading:
        """`opinions` may be lazy: it is left unfinished where the first readers are sure.

        `witness` gives the text of a reader that has no scores to offer.
        """
        before = language.start(self._mixture, context)
        asked: list[Scores] = []
        texts: list[Labels] = []
        for scores in opinions:
            ignores_case = self._constraint and self._constraint.ignores_case
            asked.append(_uncased(scores) if ignores_case else scores)
            texts += self._propose(asked[-1].probabilities, before, self._beam, 8)
            vote = self._vote(asked, [s.probabilities for s in asked], texts, before, ())
            plain = vote.shapes[0] > -0.5 - 0.06 * len(vote.texts[0])
            if plain and vote.shares()[0] >= self._weights.sure:
                break
        if self._constraint:
            return self._constrained(asked, vote, self._constraint)

        words, totals = self._word_by_word(asked, vote.texts[0], before, pinned=False)
        lines = {self._text(labels): total for labels, total in zip(vote.texts, vote.totals, strict=True)}
        lines = {text: total + vote.totals[0] for text, total in totals.items()} | lines
        best = " ".join(word.text for word in words)
        chosen = best
        if witness and rover.is_worth_asking(best) and min(word.confidence for word in words) < 0.97:
            chosen = rover.combine(best, witness(), partial(self._totals, asked, before), self._weights.witness)
            lines[chosen] = max(lines.values()) + (chosen != best)
        if self._rescorer:
            lines = self._rescored(lines, context, before, self._rescorer)
            chosen = max(lines, key=lines.__getitem__)
        if chosen != best:
            best = chosen
            words, _ = self._word_by_word(asked, encode(best, self._taught), before, pinned=True)
        alternatives = _others(list(lines), _shares(np.array(list(lines.values()))), best)
        return Reading(words, alternatives, best, self._taught, asked, vote.shapes[0] / max(len(best), 1))

    def _totals(self, asked: Sequence[Scores], before: Floats, texts: Sequence[str]) -> Floats:
        frames = [scores.probabilities for scores in asked]
        votes = [self._vote(asked, frames, [encode(text, self._taught)], before, ()) for text in texts]
        return np.array([vote.totals[0] for vote in votes])

    def _rescored(self, lines: dict[str, float], context: str, before: Floats, rescorer: Rescorer) -> dict[str, float]:
        """The leading lines, with a part of the n-grams' say handed to the neural model."""
        leading = [text for text in sorted(lines, key=lambda text: -lines[text])[:_RESCORED] if text]
        leading = [text for text in leading if lines[text] > lines[leading[0]] - _RESCORED_DEPTH]
        if len(leading) < 2 or "" in lines and lines[""] > lines[leading[0]]:
            return lines
        row = np.empty(language.ROW)
        ngrams = [language.score(self._mixture, before, encode(text, self._taught), True, row) for text in leading]
        change = self._weights.neural * (rescorer(context, leading) - 0.7 * np.array(ngrams))
        return {text: lines[text] + more for text, more in zip(leading, change.tolist(), strict=True)}

    def _text(self, labels: Labels) -> str:
        return decode(labels, self._taught)

    def _propose(self, probabilities: Singles, before: Floats, beam: Beam, count: int) -> list[Labels]:
        found = search(probabilities, self._mixture, before, self._automaton, beam, count)
        return [labels for labels, _ in found]

    def _vote(
        self,
        asked: Sequence[Scores],
        frames: Sequence[Singles],
        texts: Sequence[Labels],
        before: Floats,
        after: Sequence[Labels],
    ) -> _Vote:
        """Score texts on each reader's `frames`. `after` holds what follows them on the line."""
        texts = list({labels.tobytes(): labels for labels in texts}.values())
        # A reader with too few frames for a text counts against it, but has no veto.
        least = np.array([-30.0 - 10 * len(labels) for labels in texts])
        by_reader = np.maximum([log_likelihoods(part, texts) for part in frames], least)
        trust = np.array([self._weights.readers[scores.reader] for scores in asked])
        shapes = trust @ by_reader / trust.sum()
        row = np.empty(language.ROW)
        whole = [np.concatenate([labels, *after]) for labels in texts] if after else texts
        spoken = np.array([language.score(self._mixture, before, text, True, row) for text in whole])
        bonus = self._beam.character_bonus * np.array([len(labels) for labels in texts])
        totals = shapes + self._beam.language_weight * spoken + bonus
        order = np.argsort(-totals, kind="stable")
        ranked = [texts[at] for at in order]
        return _Vote(ranked, by_reader[:, order], shapes[order], spoken[order], totals[order])

    def _word_by_word(
        self, asked: Sequence[Scores], line: Labels, before: Floats, *, pinned: bool
    ) -> tuple[list[WordReading], dict[str, float]]:
        """The words, and how much better than `line` each line one word away from them scores."""
        if not len(line):
            return [], {}
        spaces = np.flatnonzero(line == SPACE)
        edges = [0, *(spaces + 1).tolist(), len(line) + 1]
        gaps = [align(scores.probabilities, line)[spaces] for scores in asked]
        spans = [_spans(gap, len(s.probabilities)) for gap, s in zip(gaps, asked, strict=True)]
        borders = np.mean([_borders(s, gap) for gap, s in zip(gaps, asked, strict=True)], axis=0)

        beam, row = self._beam._replace(size=10, depth=16.0), before.copy()
        votes: list[tuple[_Vote, int]] = []
        words: list[WordReading] = []
        for at in range(len(edges) - 1):
            frames = [s.probabilities[span[at]] for s, span in zip(asked, spans, strict=True)]
            texts = [current := line[edges[at] : edges[at + 1] - 1]]
            for part in frames:
                texts += [text for text in self._propose(part, row, beam, 6) if len(text)]
            after = [line[edges[at + 1] - 1 : edges[at + 2] - 1]] if at + 2 < len(edges) else []
            vote = self._vote(asked, frames, texts, row, after)
            same = next(i for i, text in enumerate(vote.texts) if text.tobytes() == current.tobytes())
            # Spaces were settled for the whole line.
            chosen = same if pinned else next(i for i, t in enumerate(vote.texts) if SPACE not in t)
            spaced = np.append(vote.texts[chosen], np.int32(SPACE))
            expected = language.score(self._mixture, row, spaced, False, row) / len(spaced)
            words.append(self._word(asked, vote, chosen, borders[at] + borders[at + 1], expected))
            votes.append((vote, same))

        chosen_texts = [word.text for word in words]
        totals = {}
        gains = [vote.totals[0] - vote.totals[same] for vote, same in votes]
        for at, (vote, same) in enumerate(votes):
            for labels, total in zip(vote.texts[:4], vote.totals, strict=False):
                text = " ".join([*chosen_texts[:at], self._text(labels), *chosen_texts[at + 1 :]])
                totals[text] = sum(gains) - gains[at] + total - vote.totals[same]
        return words, totals

    def _word(
        self, asked: Sequence[Scores], vote: _Vote, chosen: int, borders: float, expected: float
    ) -> WordReading:
        texts, shares = [self._text(labels) for labels in vote.texts], vote.shares()
        text, share = texts[chosen], float(shares[chosen])
        evidence = Evidence(
            odds=math.log((share + 1e-4) / (1 - share + 1e-4)),
            fit=float(vote.shapes[chosen]) / (len(text) + 1),
            worst_fit=float(vote.by_reader[:, chosen].min()) / (len(text) + 1),
            borders=float(borders),
            expectedness=max(expected, -6.0) if len(self._mixture.priors) else -1.5,
            length=math.log(len(text)),
            signs=float(not text.isalnum()),
        )
        sure = confidence(evidence)
        # The others share what the chosen text leaves, and none may seem likelier than it.
        shares = np.minimum(shares * min(1.0, (1 - sure) / (1 - share + 1e-9)), sure)
        return WordReading(text, sure, _others(texts, shares, text), self._opinions(asked, vote, texts), evidence)

    def _opinions(self, asked: Sequence[Scores], vote: _Vote, texts: list[str]) -> dict[str, Alternative]:
        opinions = {
            scores.reader: Alternative(texts[logs.argmax()], min(1.0, math.exp(logs.max())))
            for scores, logs in zip(asked, vote.by_reader, strict=True)
        }
        if len(self._mixture.priors):
            liked = _shares(vote.language)
            opinions["language"] = Alternative(texts[liked.argmax()], float(liked.max()))
        return opinions

    def _constrained(self, asked: Sequence[Scores], vote: _Vote, constraint: Constraint) -> Reading:
        """A constraint spans the line, so its words stand or fall together."""
        spellings = [self._text(labels).strip() for labels in vote.texts]
        texts = [constraint.originals.get(spelling, spelling) for spelling in spellings]
        # "Something that is not allowed" is a candidate too, with a handicap.
        frames = [scores.probabilities for scores in asked]
        free = self._vote(asked, frames, [best_path(part) for part in frames], language.start(self._mixture), ())
        length = min(len(spellings[0]), len(free.texts[0]))
        lead = free.shapes.max() - vote.shapes[0] - 4.0 - 0.7 * length
        shares = _shares(np.append(vote.totals, vote.totals[0] + lead))[:-1]

        split = [text.split() for text in texts]
        words = []
        for at, word in enumerate(split[0]):
            by_text: dict[str, float] = {}
            for other, share in zip(split, shares.tolist(), strict=True):
                if len(other) == len(split[0]):
                    by_text[other[at]] = by_text.get(other[at], 0) + share
            others = _others(list(by_text), np.array(list(by_text.values())), word)
            own = [parts[at] if len(parts) == len(split[0]) else " ".join(parts) for parts in split]
            words.append(WordReading(word, min(by_text[word], 1.0), others, self._opinions(asked, vote, own)))
        fit = vote.shapes[0] / max(len(spellings[0]), 1)
        return Reading(words, _others(texts, shares, texts[0]), spellings[0], self._taught, asked, fit)


def _shares(totals: Floats) -> Floats:
    odds = np.exp((totals - totals.max()) / _TEMPERATURE)
    return odds / odds.sum()  # type: ignore[no-any-return]


def _others(texts: list[str], shares: Floats, chosen: str) -> tuple[Alternative, ...]:
    ranked = sorted(zip(texts, shares.tolist(), strict=True), key=lambda pair: -pair[1])
    return tuple([Alternative(*pair) for pair in ranked if pair[0] not in (chosen, "")][:_ALTERNATIVES])


def _spans(gaps: Indices, frames: int) -> list[slice]:
    """The frames of each word, given the first and last frame of each space."""
    starts, stops = [0, *(gaps[:, 1] + 1).tolist()], [*gaps[:, 0].tolist(), frames]
    return [slice(start, stop) for start, stop in zip(starts, stops, strict=True)]


def _borders(scores: Scores, gaps: Indices) -> list[float]:
    """The log probability of each space, with the line's two ends as certain ones."""
    space = scores.probabilities[:, SPACE].tolist()
    near = (sum(space[max(first - 1, 0) : last + 2]) for first, last in gaps.tolist())
    return [0.0, *(math.log(min(mass, 1.0) + 1e4 * FLOOR) for mass in near), 0.0]


def _uncased(scores: Scores) -> Scores:
    probabilities = scores.probabilities.copy()
    capitals = np.flatnonzero(UNCASED != np.arange(LABEL_COUNT))
    probabilities[:, UNCASED[capitals]] += probabilities[:, capitals]
    probabilities[:, capitals] = 0
    return replace(scores, probabilities=probabilities)
