"""Choose the decoder's weights on dev sets, one weight at a time.

It counts all errors alike. Check afterwards with `benchmarks.language unknown` that words outside
the vocabulary have not paid for the gain.

Usage: python -m benchmarks.tuning ink|pictures
"""

from __future__ import annotations

import sys
from dataclasses import replace

from rapidfuzz.distance import Levenshtein

from benchmarks.sets import cases
from inkread.alphabet import tidy
from inkread.decoding.voting import Decoder
from inkread.decoding.weights import FOR_INK, FOR_PICTURES, Weights
from inkread.ink import Ink
from inkread.language import neural
from inkread.language.languages import find_pack
from inkread.language.model import LanguageModel
from inkread.readers.levelling import level
from inkread.readers.network import Scores
from inkread.readers.team import Team
from inkread.recognizer import line_picture

# Each set with its language and every how-manyth sample is used.
SETS = {
    "ink": [("iam-ondb-lines", "en", 2), ("unipen-words", "en", 6)],
    "pictures": [("iam-lines", "en", 2), ("dhsd-words", "de", 3)],
}
STEPS = {
    "language": 0.06,
    "character_bonus": 0.3,
    "space_bonus": 0.6,
    "clarity_bonus": 1.0,
    "second_reader": 0.2,
    "self_assurance": 2.0,
    "word_network": 0.15,
}

Scored = list[tuple[Decoder, list[Scores], str]]


def score(kind: str) -> Scored:
    team, scored = Team(), []
    for name, language, step in SETS[kind]:
        network = neural.english() if language == "en" else None
        decoder = Decoder(LanguageModel([find_pack(language)]), FOR_INK, word_network=network)
        for case in cases(name)[::step]:
            line = (
                level(case.writing) if isinstance(case.writing, Ink) else line_picture(case.writing)
            )  # type: ignore[arg-type]
            scored.append((decoder, list(team.opinions(line)), tidy(case.text)))
    return scored


def errors(scored: Scored, weights: Weights) -> int:
    return sum(
        Levenshtein.distance(replace(decoder, weights=weights).decode(opinions).spelling, text)
        for decoder, opinions, text in scored
    )


def tune(scored: Scored, weights: Weights) -> Weights:
    least = errors(scored, weights)
    print(least, "errors at the start", flush=True)
    for name, step in 2 * [*STEPS.items()]:
        for change in (step, -step):
            start = least
            while (
                count := errors(
                    scored,
                    tried := replace(weights, **{name: round(getattr(weights, name) + change, 2)}),
                )
            ) < least - 2:
                weights, least = tried, count
                print(least, weights, flush=True)
            if least < start:
                break
    return weights


if __name__ == "__main__":
    print(tune(score(sys.argv[1]), FOR_INK if sys.argv[1] == "ink" else FOR_PICTURES))
