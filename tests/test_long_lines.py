"""A line costs in proportion to its length, up to a limit."""

import tracemalloc

import numpy as np
import pytest
from PIL import Image

from inkread import InkreadError
from inkread.decoding.ctc import FLOOR, align, log_likelihood
from inkread.demo import write

WORDS = "the garden needs water and we bring some bread home "


def spoken(length):
    """Labels, and scores that mark each in the middle of its three frames."""
    random = np.random.default_rng(0)
    labels = random.integers(1, 20, length).astype(np.int32)
    probabilities = random.uniform(0, 0.02, (3 * length, 20)).astype(np.float32)
    probabilities[0::3, 0] = probabilities[2::3, 0] = 0.8
    probabilities[np.arange(1, 3 * length, 3), labels] = 0.8
    return probabilities, labels


def test_a_long_text_is_aligned_in_little_memory():
    align(*spoken(3))
    probabilities, labels = spoken(6000)
    tracemalloc.start()
    frames = align(probabilities, labels)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert frames.tolist() == [[at, at] for at in range(1, 18_000, 3)]
    assert peak < 4000 * len(labels)


def test_a_long_text_has_the_likelihood_of_all_its_alignments():
    probabilities, labels = spoken(900)
    states = np.insert(np.zeros(901, int), np.arange(1, 901), labels)
    skips = np.where(states != np.roll(states, 2), 0, -np.inf)
    logs = np.append(0, np.full(len(states) - 1, -np.inf))
    for frame in np.log(probabilities.astype(float) + FLOOR):
        behind = np.append([-np.inf] * 2, logs)
        logs = np.logaddexp.reduce([logs, behind[1:-1], behind[:-2] + skips]) + frame[states]
    assert log_likelihood(probabilities, labels) == pytest.approx(np.logaddexp(*logs[-2:]))


def test_a_long_line_is_read(recognizer):
    line = recognizer.read_line(write(WORDS * 15))
    assert line.text == (WORDS * 15).strip()
    assert line.alternatives


@pytest.mark.parametrize(
    "make",
    [lambda: write(WORDS * 45), lambda: write(WORDS * 300), lambda: Image.new("L", (99_999, 32))],
)
def test_a_line_past_the_limit_is_refused(recognizer, make):
    with pytest.raises(InkreadError, match="limit of 2,000 characters in a line"):
        recognizer.read_line(make())
