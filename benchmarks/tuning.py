"""Choose the decoder's weights on dev sets, one at a time, and store them in the network.

It counts all errors alike. Check afterwards with `benchmarks.language unknown` that words outside
the vocabulary have not paid for the gain.

Usage: python -m benchmarks.tuning ink|pictures
"""

from __future__ import annotations

import sys
from dataclasses import replace

from rapidfuzz.distance import Levenshtein

from benchmarks.sets import cases, rewrite_bundle
from inkread.alphabet import tidy
from inkread.decoding.decoder import Decoder
from inkread.decoding.rescorers import word_networks
from inkread.ink import Ink
from inkread.language.languages import find_pack
from inkread.language.model import LanguageModel
from inkread.readers.bundle import Weights
from inkread.readers.ensemble import Ensemble
from inkread.readers.levelling import level
from inkread.readers.network import Scores
from inkread.recognizer import line_picture

# Each set with its language and every how-manyth sample is used.
SETS = {
    "ink": [("iam-ondb-lines", "en", 2), ("unipen-words", "en", 6)],
    "pictures": [("iam-lines", "en", 2), ("dhsd-words", "de", 3)],
}
FIRST_READER = {"ink": "pen", "pictures": "picture"}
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
    readers, scored = Ensemble.load(), []
    for name, language, step in SETS[kind]:
        model, bundle = LanguageModel([find_pack(language)]), readers.bundle(FIRST_READER[kind])
        decoder = Decoder(model, bundle, rescorers=word_networks([language]))
        for case in cases(name)[::step]:
            line = (
                level(case.writing) if isinstance(case.writing, Ink) else line_picture(case.writing)
            )  # type: ignore[arg-type]
            scored.append((decoder, list(readers.opinions(line)), tidy(case.text)))
    return scored


def errors(scored: Scored, weights: Weights) -> int:
    return sum(
        Levenshtein.distance(
            replace(decoder, bundle=replace(decoder.bundle, weights=weights))
            .decode(opinions)
            .spelling,
            text,
        )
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
    _scored = score(sys.argv[1])
    rewrite_bundle(FIRST_READER[sys.argv[1]], weights=tune(_scored, _scored[0][0].bundle.weights))
