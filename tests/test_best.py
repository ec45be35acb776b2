"""`effort="best"` and the voting of a reader that gives only text."""

import numpy as np
import pytest
from making import line_picture

from inkread import InkreadError, Recognizer
from inkread.decoding import rover
from inkread.demo import write
from inkread.language.large import LargeLanguageModel
from inkread.readers.transcriber import Transcriber


def combined(theirs, ours="the cut sat on the mat", doubt=2.0):
    return rover.combine(ours, theirs, lambda text: 0.0 if text == ours else -doubt, trust=4.0)


def test_their_word_wins_only_where_ours_is_doubtful():
    assert combined("the cat sat on the mat") == "the cat sat on the mat"
    assert combined("the cat sat on the mat", doubt=9.0) == "the cut sat on the mat"
    assert combined("the cut sat on the mat.") == "the cut sat on the mat"
    assert combined("it was a stock broker", ours="it was a stockbraker") == "it was a stock broker"


def test_invented_text_is_ignored():
    assert combined("Jump to navigation and search") == "the cut sat on the mat"
    assert not any(map(rover.is_worth_asking, ("", "no", "a b")))


@pytest.fixture(scope="module")
def pretrained():
    pytest.importorskip("transformers", reason="the best extra is not installed; see `make torch`")


def test_the_neural_model_scores_a_batch_as_it_scores_pairs(pretrained):
    model, texts = (
        LargeLanguageModel(),
        ["of tea with milk", "of tee with milk", "off tea"],
    )
    together = model.log_probabilities("She poured a cup ", texts)
    pair = model.log_probabilities("She poured a cup ", texts[:2])
    assert np.argmax(together[:2]) == 0
    assert together[0] - together[1] == pytest.approx(pair[0] - pair[1], abs=0.3)


def test_best_reads_ink_and_pictures(pretrained):
    best = Recognizer(effort="best")
    assert best.read_line(write("bring some bread")).text == "bring some bread"
    assert best.read_line(line_picture("bring some bread")).text == "bring some bread"
    assert best.read_line(line_picture("")).text == ""
    assert (
        Transcriber()
        .read(np.asarray(line_picture("bring some bread").convert("L")))
        .startswith("bring some bread")
    )


def test_a_model_that_cannot_be_loaded_is_named(pretrained, tmp_path):
    with pytest.raises(InkreadError, match=tmp_path.name):
        LargeLanguageModel(tmp_path).log_probabilities("", ["a", "b"])
