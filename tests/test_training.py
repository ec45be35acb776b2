"""Training data, and a short run through the command."""

import random

import numpy as np
import pytest

from inkread import Recognizer
from inkread.alphabet import ALPHABET
from inkread.demo import write
from inkread.formats.corpus import Sample, corpus_bytes, read_corpus
from inkread.ink import Ink
from inkread.model_files import SHIPPED_MODELS
from inkread.training.composer import Composer
from inkread.training.distort import reshape, rewrite
from inkread.training.hands import gather_hands
from inkread.training.sentences import Sentences

TEXTS = ("some bread", "the garden", "water", "call home")


def test_composed_lines_cover_the_alphabet(corpus):
    random.seed(0)
    hands = gather_hands(read_corpus(corpus / "train/ink/unipen-characters.parquet")[::8])
    composer = Composer(hands, Sentences([corpus / "text/pl"]))
    lines = [composer.line() for _ in range(12_000)]
    assert set("".join(line.text for line in lines)) == set(ALPHABET)
    assert all(np.isfinite(rewrite(reshape(line.ink)).points).all() for line in lines[:500])


def test_phrases_are_cut_into_words_of_one_size():
    (hand,) = gather_hands([Sample("", "w", "some bread", Ink.of(write("some\nbread", size=40)))])
    some = hand.by_text["some"][0].ink.box
    assert (some.top, some.bottom) == pytest.approx((-1, 0), abs=0.2)
    assert hand.phrases[0].ink.box.height < 2.3


def test_the_word_network_learns_what_follows_what(tmp_path):
    pytest.importorskip("torch", reason="PyTorch is not installed; see `make torch`")
    from inkread.language.neural import WordNetwork
    from inkread.training.trainer import Schedule
    from inkread.training.word_network import train_word_network

    lines = random.Random(0).choices(["cats often drink milk", "dogs often eat bones"], k=2000)
    train_word_network(lines, Schedule(0.12, 6e-3), tmp_path / "words.onnx")
    network = WordNetwork(tmp_path / "words.onnx")
    assert network.aptness("cats often ", ["drink", "eat"]).argmax() == 0
    assert network.aptness("dogs often ", ["drink", "eat"]).argmax() == 1


@pytest.mark.parametrize("reader", ["pen", "picture"])
def test_training_goes_on_from_the_shipped_weights(command, tmp_path, reader):
    torch = pytest.importorskip("torch", reason="PyTorch is not installed; see `make torch`")
    samples = [Sample(str(n), "me", text, Ink.of(write(text, n))) for n, text in enumerate(TEXTS)]
    (tmp_path / "mine.parquet").write_bytes(corpus_bytes(samples))
    result = command(
        "train",
        "mine.parquet",
        "-o",
        "run",
        "--reader",
        reader,
        "--minutes",
        "0.1",
        "--threads",
        "1",
    )
    assert result.returncode == 0, result.stderr
    assert "loss" in result.stderr
    assert "differs from PyTorch" in result.stderr

    old, new = (
        torch.load(folder / f"{reader}.pt") for folder in (SHIPPED_MODELS, tmp_path / "run")
    )
    name = "context.letters.own.weight"
    assert 0 < (old[name] - new[name]).abs().max() < 0.05
    trained = Recognizer(models=tmp_path / "run")
    assert getattr(trained.readers, reader).network.path.parent == tmp_path / "run"
    assert trained.read_line(write("bring some bread")).text == "bring some bread"
    assert (
        "overwrite"
        in command(
            "train", "mine.parquet", "-o", "run", "--reader", reader, "--from-scratch"
        ).stderr
    )
