"""The voices that decide on one line: the readers asked so far, the language, any constraint."""

from __future__ import annotations

import math
from collections.abc import Sequence

from inkread.alphabet import ALPHABET, BLANK, SPACE, encode
from inkread.decoding.ballot import Ballot, count_votes, joined, shares
from inkread.decoding.ctc import log_likelihoods
from inkread.decoding.search import Beam, Searcher
from inkread.decoding.weights import Weights
from inkread.document import Alternative
from inkread.ink import Floats, Singles
from inkread.language.automata import Automaton
from inkread.language.model import LanguageModel, start
from inkread.readers.network import Scores


class Panel:
    def __init__(
        self,
        model: LanguageModel,
        context: str,
        automaton: Automaton,
        weights: Weights,
        taught: str,
    ) -> None:
        self.mixture = model.compile()
        self.automaton, self.weights, self.taught = automaton, weights, taught
        self.before = start(self.mixture, context)
        self.beam = Beam(
            weights.language,
            weights.character_bonus,
            weights.space_bonus,
            weights.clarity_bonus,
            *weights.beam,
        )
        if not model.packs:
            self.beam = self.beam._replace(
                character_bonus=0.0, space_bonus=0.0, clarity_bonus=0.0, size=16
            )
        if len(automaton.first):  # a strict constraint may force letters that the readers doubt
            self.beam = self.beam._replace(size=48, depth=13.0 if model.packs else 25.0)
        self.word_beam = self.beam._replace(size=21, depth=13.0)
        self.deep_beam = self.beam._replace(size=200, depth=18.0, least_probability=1e-6)
        self.readers: list[Scores] = []
        self._trust: list[float] = []
        self._search = Searcher(self.mixture, automaton)
        self._characters = f"\0{ALPHABET}{taught}"

    def seat(self, scores: Scores) -> None:
        """Add a reader. One that is lost on this line has little say."""
        doubt = 1 - scores.probabilities.max(axis=1)
        letters = len(doubt) - scores.probabilities[:, [BLANK, SPACE]].sum()
        assurance = -self.weights.self_assurance * min(
            (float(doubt.sum()) + 0.5) / (float(letters) + 1), 1.0
        )
        self._trust.append(
            math.exp(assurance) * (self.weights.second_reader if self.readers else 1.0)
        )
        self.readers.append(scores)

    def propose(
        self, reader: int, frames: slice, before: Floats, beam: Beam, count: int
    ) -> dict[bytes, float]:
        """One reader's best texts for some of its frames, with their scores."""
        return self._search(self.readers[reader].probabilities[frames], before, beam, count)

    def vote(self, texts: Sequence[bytes]) -> Ballot:
        """On texts for the whole line."""
        return self.vote_on_part(
            texts, [scores.probabilities for scores in self.readers], self.before, b""
        )

    def vote_on_part(
        self, texts: Sequence[bytes], frames: Sequence[Singles], before: Floats, after: bytes
    ) -> Ballot:
        return count_votes(texts, frames, self._trust, self.mixture, self.beam, before, after)

    def opinions(
        self, ballot: Ballot, texts: Sequence[str], spans: Sequence[slice] = ()
    ) -> dict[str, Alternative]:
        """Which of the ballot's texts each voice likes best. `spans` has each reader's frames."""

        def favourite(logs: Sequence[float]) -> Alternative:
            return Alternative(texts[logs.index(max(logs))], min(1.0, math.exp(max(logs))))

        opinions: dict[str, Alternative] = {}
        for at, (scores, logs) in enumerate(
            zip(self.readers, zip(*ballot.by_reader, strict=True), strict=True)
        ):
            if scores.reader in opinions:  # a second look by the same reader
                continue
            opinions[scores.reader] = favourite(logs)
            if scores.unadapted is not None:
                frames = scores.unadapted[spans[at]] if spans else scores.unadapted
                opinions.setdefault("profile", opinions[scores.reader])
                opinions[scores.reader] = favourite(
                    log_likelihoods(frames, *joined(ballot.texts)).tolist()
                )
        if len(self.mixture.priors):
            liked = shares(ballot.language)
            opinions["language"] = Alternative(texts[liked.index(max(liked))], max(liked))
        return opinions

    def spell(self, text: bytes) -> str:
        return text.decode("utf-32").translate(self._characters)

    def labels(self, text: str) -> bytes:
        return encode(text, self.taught).tobytes()
