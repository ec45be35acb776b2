"""What scores one line's hypotheses: the readers asked so far, the language, any constraint."""

from __future__ import annotations

import math
from collections.abc import Sequence

from inkread.alphabet import BLANK, SPACE, Alphabet
from inkread.decoding.ctc import log_likelihoods
from inkread.decoding.nbest import NBest, joined, ranked, shares
from inkread.decoding.search import Beam, Searcher
from inkread.document import Alternative
from inkread.ink import Floats, Singles
from inkread.language.automata import Automaton
from inkread.language.model import LanguageModel, start
from inkread.readers.bundle import Weights
from inkread.readers.network import Scores


class Scorer:
    def __init__(
        self,
        model: LanguageModel,
        context: str,
        automaton: Automaton,
        weights: Weights,
        alphabet: Alphabet,
    ) -> None:
        self.mixture = model.compile(alphabet)
        self.automaton, self.weights, self.alphabet = automaton, weights, alphabet
        self.before = start(self.mixture, alphabet, context)
        self.beam = Beam(
            weights.language,
            weights.character_bonus,
            weights.space_bonus,
            weights.clarity_bonus,
            weights.beam_size,
            weights.beam_depth,
            weights.least_probability,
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

    def add_reader(self, scores: Scores) -> None:
        """One that is lost on this line gets little weight."""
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

    def rank(self, texts: Sequence[bytes]) -> NBest:
        """Hypotheses for the whole line."""
        return self.rank_part(
            texts, [scores.probabilities for scores in self.readers], self.before, b""
        )

    def rank_part(
        self, texts: Sequence[bytes], frames: Sequence[Singles], before: Floats, after: bytes
    ) -> NBest:
        return ranked(texts, frames, self._trust, self.mixture, self.beam, before, after)

    def opinions(
        self, nbest: NBest, texts: Sequence[str], spans: Sequence[slice] = ()
    ) -> dict[str, Alternative]:
        """Each reader's and the language's favourite. `spans` has each reader's frames."""

        def favourite(logs: Sequence[float]) -> Alternative:
            return Alternative(texts[logs.index(max(logs))], min(1.0, math.exp(max(logs))))

        opinions: dict[str, Alternative] = {}
        for at, (scores, logs) in enumerate(
            zip(self.readers, zip(*nbest.by_reader, strict=True), strict=True)
        ):
            if scores.reader in opinions:  # a second look by the same reader
                continue
            opinions[scores.reader] = favourite(logs)
            if scores.unadapted is not None:
                frames = scores.unadapted[spans[at]] if spans else scores.unadapted
                opinions.setdefault("profile", opinions[scores.reader])
                opinions[scores.reader] = favourite(
                    log_likelihoods(frames, *joined(nbest.texts)).tolist()
                )
        if len(self.mixture.priors):
            liked = shares(nbest.language)
            opinions["language"] = Alternative(texts[liked.index(max(liked))], max(liked))
        return opinions

    def spell(self, text: bytes) -> str:
        return text.decode("utf-32").translate(self.alphabet.by_label)

    def labels(self, text: str) -> bytes:
        return self.alphabet.encode(text).tobytes()
