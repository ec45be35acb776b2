"""Training data, and a short run through the command."""

import random
from collections import Counter

import numpy as np
import pyarrow.parquet as pq
import pytest

from inkread import InkreadError, Recognizer
from inkread.demo import write
from inkread.formats.corpus import Sample, corpus_bytes, read_corpus
from inkread.ink import Ink
from inkread.model_files import SHIPPED_MODELS
from inkread.training.composer import Composer
from inkread.training.distort import reshape, rewrite
from inkread.training.hands import gather_hands
from inkread.training.latin import ALPHABET
from inkread.training.sentences import Sentences
from inkread.training.stock import held_out_writers

TEXTS = ("some bread", "the garden", "water", "call home")


def test_composed_lines_cover_the_alphabet(corpus):
    random.seed(0)
    hands = gather_hands(read_corpus(corpus / "train/ink/unipen-characters.parquet")[::8])
    composer = Composer(hands, Sentences([corpus / "text/pl"]))
    lines = [composer.line() for _ in range(48_000)]
    assert set("".join(line.text for line in lines)) == set(ALPHABET.characters)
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
        torch.load(folder / f"{reader}.pt")["weights"]
        for folder in (SHIPPED_MODELS, tmp_path / "run")
    )
    name = "context.letters.parts.weight"
    assert 0 < (old[name] - new[name]).abs().max() < 0.05
    trained = Recognizer(models=tmp_path / "run")
    assert tmp_path / "run" / f"{reader}.onnx" in [own.network.path for own in trained.readers.own]
    assert trained.read_line(write("bring some bread")).text == "bring some bread"
    assert (
        "overwrite"
        in command(
            "train", "mine.parquet", "-o", "run", "--reader", reader, "--from-scratch"
        ).stderr
    )


def test_a_run_is_repeatable_and_resumes_at_its_step(tmp_path, monkeypatch):
    torch = pytest.importorskip("torch", reason="PyTorch is not installed; see `make torch`")
    from inkread.training import trainer

    def pool():
        return [[np.random.normal(random.random(), 1, (8, 4)).astype(np.float32)] for _ in range(3)]

    def loss(network, rows):
        return (network(torch.from_numpy(rows)).float() - 1).square().sum(), len(rows)

    def trained(seed=0, stop_at=None):
        torch.manual_seed(0)
        network = torch.nn.Sequential(torch.nn.Linear(4, 4), torch.nn.Dropout(0.5))
        saves = []

        def save(average):
            saves.append(average[0].weight.detach().clone())
            if len(saves) == stop_at:
                raise KeyboardInterrupt

        schedule = trainer.Schedule(1, steps=20, seed=seed)
        trainer.fit(network, trainer.Task(pool, loss), schedule, save, tmp_path / "state")
        return saves[-1], len(saves)

    monkeypatch.setattr(trainer, "_REPORT_SECONDS", 0)
    whole, _ = trained()
    assert not torch.equal(whole, trained(seed=1)[0])
    with pytest.raises(KeyboardInterrupt):
        trained(stop_at=9)
    resumed, steps = trained()
    assert (torch.equal(whole, resumed), steps) == (True, 12)
    assert not (tmp_path / "state").exists()


def test_writers_are_held_out_only_where_they_can_be_spared():
    writers = [f"w{number}" for number in range(100) for _ in range(5)] + ["tireless"] * 500
    held_out = held_out_writers(writers)
    assert 4 <= len(held_out) <= 10
    assert "tireless" not in held_out
    assert held_out == held_out_writers(writers[::-1])
    assert not held_out_writers(["a", "b", "c"])


def test_a_stacked_accent_has_no_weights_of_its_own():
    torch = pytest.importorskip("torch", reason="PyTorch is not installed; see `make torch`")
    from inkread.training.networks import Letters

    both, first, second, plain = Letters()(torch.randn(256))[
        ALPHABET.encode("ếêée").tolist()
    ].tolist()
    assert both == pytest.approx(first + second - plain, abs=1e-4)


def test_the_segmenter_trains_through_the_command(command, corpus, tmp_path):
    pytest.importorskip("torch", reason="PyTorch is not installed; see `make torch`")
    characters = read_corpus(corpus / "train/ink/unipen-characters.parquet")
    writer = Counter(s.writer for s in characters if s.text in "{}@&").most_common(1)[0][0]
    (tmp_path / "one.parquet").write_bytes(
        corpus_bytes([s for s in characters if s.writer == writer])
    )
    pq.write_table(
        pq.read_table(corpus / "train/notebooks.parquet")[:3], tmp_path / "pages.parquet"
    )
    text = corpus / "technical/openstax-algebra.txt.xz"
    line = ["train", "one.parquet", "pages.parquet", "--text", text, "--reader", "segmenter"]
    result = command(*line, "-o", "run", "--steps", "3", "--threads", "1")
    assert result.returncode == 0, result.stderr
    assert {file.name for file in (tmp_path / "run").glob("*.onnx")} == {
        "strokes.onnx",
        "fragments.onnx",
    }
    assert Recognizer(models=tmp_path / "run").read(write("some\nbread")).text == "some\nbread"
    (tmp_path / "run/strokes.onnx").write_bytes((SHIPPED_MODELS / "pen.onnx").read_bytes())
    with pytest.raises(InkreadError, match=r"strokes\.onnx"):
        Recognizer(models=tmp_path / "run").read(write("some"))
