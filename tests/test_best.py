"""`effort="best"` and the voting of a reader that gives only text."""

import numpy as np
import pytest
from making import line_picture

from inkread import InkreadError, Recognizer
from inkread.decoding import rover
from inkread.demo import write
from inkread.language.large import LargeLanguageModel
from inkread.readers.transcriber import Transcriber


def test_words_are_lined_up_across_splits_and_joins():
    assert rover.parts("it wos a stockbraker", "it was a stock broker") == [
        (0, 1, "it"),
        (1, 2, "was"),
        (2, 3, "a"),
        (3, 4, "stock broker"),
    ]


def test_invented_text_is_ignored():
    assert not rover.parts("the cut sat on the mat", "Jump to navigation and search")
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


def test_a_model_without_its_tokenizer_is_refused(pretrained, tmp_path):
    import transformers

    config = transformers.GPT2Config(n_layer=1, n_head=1, n_embd=4)
    transformers.GPT2LMHeadModel(config).save_pretrained(tmp_path)
    with pytest.raises(InkreadError, match="tokenizer"):
        LargeLanguageModel(tmp_path).log_probabilities("", ["a", "b"])
