"""CTC scoring and the beam search, against brute force on small cases."""

import itertools
import math
import re
from collections import defaultdict

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from inkread.alphabet import BLANK, Alphabet
from inkread.decoding.ctc import IMPOSSIBLE, align, log_likelihood
from inkread.decoding.nbest import labels_of
from inkread.decoding.search import Beam, Searcher
from inkread.language.automata import NOTHING, from_pattern
from inkread.language.languages import find_pack
from inkread.language.model import LanguageModel, start

ALPHABET = Alphabet(" Tab")
encode, decode = ALPHABET.encode, ALPHABET.decode
USED = [BLANK, *encode("aT ").tolist()]
cases = st.tuples(st.integers(0, 10_000), st.integers(1, 5))


def scores(seed, frames):
    probabilities = np.zeros((frames, len(ALPHABET)), dtype=np.float32)
    probabilities[:, USED] = (
        np.random.default_rng(seed).dirichlet([1] * len(USED), frames) * 0.96 + 0.01
    )
    return probabilities


def alignments(probabilities):
    for labels in itertools.product(USED, repeat=len(probabilities)):
        text = decode(np.array([label for label, _ in itertools.groupby(labels) if label]))
        yield text, labels, math.prod(probabilities[range(len(labels)), labels].tolist())


def search(probabilities, model, automaton=NOTHING, weight=0.6, bonus=0.8):
    beam, mixture = Beam(weight, bonus, bonus, 0.0, 400, 200.0, 1e-3), model.compile(ALPHABET)
    found = Searcher(mixture, automaton)(probabilities, start(mixture, ALPHABET), beam, 400)
    return {decode(labels_of(text)): score for text, score in found.items()}


@given(cases)
def test_likelihood_sums_all_alignments(case):
    probabilities, totals = scores(*case), defaultdict(float)
    for text, _, probability in alignments(probabilities):
        totals[text] += probability
    for text, total in totals.items():
        assert log_likelihood(probabilities, encode(text)) == pytest.approx(
            math.log(total), abs=1e-3
        )
    assert log_likelihood(probabilities, encode("a" * (len(probabilities) // 2 + 2))) == IMPOSSIBLE


@given(cases)
def test_alignment_is_the_likeliest_path(case):
    probabilities, best = scores(*case), {}
    for text, labels, probability in alignments(probabilities):
        best[text] = max(best.get(text, (0, ())), (probability, labels))
    for text, (_, labels) in best.items():
        found = np.zeros(len(labels), dtype=int)
        for label, (first, last) in zip(
            encode(text), align(probabilities, encode(text)), strict=True
        ):
            found[first : last + 1] = label
        assert tuple(found) == labels


@given(cases)
def test_search_scores_every_text_as_brute_force_does(case):
    probabilities, model = scores(*case), LanguageModel([find_pack("en")])
    totals = defaultdict(float)
    for text, _, probability in alignments(probabilities):
        totals[re.sub(" +", " ", text).lstrip()] += probability
    expected = {}
    for text, total in totals.items():
        score = math.log(total) + 0.6 * model.log_probability(text) + 0.8 * len(text.strip())
        expected[text.strip()] = max(score, expected.get(text.strip(), -math.inf))
    assert search(probabilities, model) == pytest.approx(expected, abs=1e-3)


@given(cases)
def test_constrained_search_finds_the_best_allowed_text(case):
    probabilities, totals = scores(case[0], case[1] + 1), defaultdict(float)
    for text, _, probability in alignments(probabilities):
        if re.fullmatch("Ta+|aT", text.lstrip()):
            totals[text.lstrip()] += probability
    found = search(probabilities, LanguageModel(), from_pattern("Ta+|aT", ALPHABET), bonus=0.0)
    assert next(iter(found)) == max(totals, key=totals.get)
    assert all(re.fullmatch("Ta+|aT", text) for text in found)
