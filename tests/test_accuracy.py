"""Accuracy on fixed samples of real writing, read in place from the corpus.

Each limit is a little above today's figure, to allow for other processors' rounding. Lower them as
the figures fall.
"""

from functools import partial

import pytest

from benchmarks import notebooks
from benchmarks.sets import cases, measure
from inkread import Recognizer
from inkread.evaluation import Rates, read_case


@pytest.mark.parametrize(
    ("name", "language", "step", "limit"),
    [
        ("iam-ondb-lines", "en", 6, 2.6),
        ("imadoc-sentences", "en", 10, 0.4),
        ("iam-lines", "en", 10, 4.5),
        ("dhsd-words", "de", 8, 4.6),
        ("csafe", "en", 10, 6.0),
    ],
)
def test_character_errors(corpus, name, language, step, limit):
    sentences = name.startswith("imadoc")
    read = partial(read_case, Recognizer(language), layout=sentences)
    outcomes, _ = measure(cases(name)[::step], read, ignore_case=sentences)
    assert 100 * Rates.of(outcomes).cer < limit


def test_notebooks(corpus):
    limits = {"prose": 8.8, "invented": 0.5, "lines_broken": 18.8, "structure_wrong": 40}
    figures = notebooks.figures(step=2)
    assert {name: figures[name] for name, limit in limits.items() if figures[name] > limit} == {}
