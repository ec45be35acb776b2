"""Models that can only judge whole texts, and so come after the search."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple, Protocol

from inkread.decoding import rover
from inkread.decoding.confusion import ConfusionNetwork
from inkread.ink import Floats, Ink
from inkread.language.neural import shipped_network, word_network_file
from inkread.readers.bundle import Weights
from inkread.sheet import Grey

if TYPE_CHECKING:
    from inkread.language.large import LargeLanguageModel
    from inkread.readers.transcriber import Transcriber

_FOR_WORD_NETWORK, _FOR_LARGE_MODEL = 32, 14  # how many hypotheses each is asked about
_REPLACED = 0.7  # how much of the n-grams' weight goes to a large model, for each part that it gets
_NO_TRANSCRIPT = 0.95  # is needed where every word has this confidence


class Situation(NamedTuple):
    context: str
    line: Ink | Grey | None
    weights: Weights


class Rescorer(Protocol):
    def serves(self, language: str | None) -> bool:
        """Whether it knows the language with that tag. In others it would only mislead."""

    def rescore(self, network: ConfusionNetwork, situation: Situation) -> None: ...


@dataclass(frozen=True, slots=True)
class WordNetworkRescorer:
    language: str

    def serves(self, language: str | None) -> bool:
        return language == self.language

    def rescore(self, network: ConfusionNetwork, situation: Situation) -> None:
        words, weight = shipped_network(self.language), situation.weights.word_network
        network.rescore(
            lambda texts: weight * words.aptness(situation.context, texts), _FOR_WORD_NETWORK
        )


@dataclass(frozen=True, slots=True)
class LargeModelRescorer:
    model: LargeLanguageModel

    def serves(self, language: str | None) -> bool:
        """A model that the user picked serves every language."""
        return self.model.chosen or language == "en"

    def rescore(self, network: ConfusionNetwork, situation: Situation) -> None:
        def against_ngrams(texts: Sequence[str]) -> Floats:
            logs = self.model.log_probabilities(situation.context, texts)
            ngrams = [_REPLACED * score for score in network.ngram_scores(texts)]
            return situation.weights.large_model * (logs - ngrams)

        network.rescore(against_ngrams, _FOR_LARGE_MODEL)


@dataclass(frozen=True, slots=True)
class TranscriptRescorer:
    transcriber: Transcriber

    def serves(self, language: str | None) -> bool:
        return language == "en"

    def rescore(self, network: ConfusionNetwork, situation: Situation) -> None:
        text, line = network.text, situation.line
        if (
            line is not None
            and rover.is_worth_asking(text)
            and network.confidence() < _NO_TRANSCRIPT
        ):
            transcript = self.transcriber.read(line, 8 + len(text) // 2)
            network.add_transcript(transcript, situation.weights.transcriber)


def word_networks(languages: Iterable[str]) -> list[Rescorer]:
    """For those of the languages that have one."""
    return [WordNetworkRescorer(tag) for tag in languages if word_network_file(tag).exists()]
