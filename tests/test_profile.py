"""Learning, and the safety of what was taught."""

import resource
import shutil
import sqlite3
import subprocess
import sys

import numpy as np
import pytest
from making import PAGE, line_picture, moved, path

from inkread import InkreadError, Recognizer
from inkread.demo import write
from inkread.formats.corpus import read_corpus
from inkread.ink import Ink
from inkread.model_files import SHIPPED_MODELS
from inkread.personal.adaptation import Adaptation
from inkread.personal.coverage import Coverage
from inkread.personal.lessons import study
from inkread.personal.store import Store
from inkread.readers.levelling import level

LEARNER = """
import sys
from pathlib import Path
from inkread import Recognizer
from inkread.demo import write
mine = Recognizer(profile=Path(sys.argv[1]))
for seed in range(int(sys.argv[2]), int(sys.argv[3])):
    print(mine.learn(write("some bread", seed), "some bread"), flush=True)
"""


def with_form(text, letter="e", form=((0, 28), (8, 12), (16, 28), (0, 28))):
    """The text with a triangle, or another form, in place of one letter."""
    strokes, x = [], 0.0
    for character in text:
        own = [path(*form)] if character == letter else write(character, seed=len(strokes))
        strokes += moved(own, x)
        x += max((stroke[:, 0].max() for stroke in own), default=14) + 5
    return strokes


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "me"


@pytest.fixture
def mine(folder):
    return Recognizer(None, folder)


def test_an_invented_form_is_learned_at_once_kept_and_undone(mine, folder):
    words = ["bed", "green", "under", "help", "then"]

    def right(recognizer):
        return sum(recognizer.read_line(with_form(word)).text == word for word in words)

    assert right(mine) == 0
    assert not folder.exists()
    samples = [mine.learn(with_form(word), word) for word in ("these", "never")]
    assert right(mine) >= 4
    opinions = mine.read_line(with_form("then")).words[0].opinions
    assert opinions["profile"] == "then" != opinions["pen"]
    assert right(Recognizer(None, folder)) == right(mine)
    Recognizer(None, folder).forget(*samples)
    assert right(mine) == 0


def test_a_character_outside_the_alphabet(folder):
    mine, arrow = Recognizer(profile=folder), ((0, 20), (30, 20), (22, 13), (30, 20), (22, 27))
    for text in ("go → home", "a → b"):
        mine.learn(with_form(text, "→", arrow), text)
    assert mine.read(with_form("bread → toast", "→", arrow)).text == "bread → toast"
    assert mine.read_line(line_picture("some bread")).text == "some bread"


def test_confirmed_words_are_favoured_and_reading_alone_teaches_nothing(folder):
    mine, ink = Recognizer(profile=folder), write("the Vlorb")
    before = mine.read_line(ink)
    assert mine.read_line(ink) == before
    mine.learn(write("a Vlorb came", 3), "a Vlorb came")
    after = mine.read_line(ink).words[1]
    assert after.text == after.opinions["language"] == "Vlorb"
    assert before.words[1].opinions["language"] != "Vlorb"


def test_lines_words_and_pictures_can_be_taught(mine):
    line, scan = (
        mine.read(moved(write(PAGE), degrees=90)).lines[1],
        mine.read_line(line_picture("some bread")),
    )
    taught = [
        (line, line.text),
        (line.words[1], "some"),
        (line_picture("water"), "water"),
        (scan.words[1], "bread"),
    ]
    for writing, text in taught:
        mine.learn(writing, text)
    entries = mine.profile.store.entries()
    assert [(e.kind, e.misread) for e in entries] == [
        ("ink", line.text),
        ("ink", "some"),
        ("picture", "water"),
        ("picture", "bread"),
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a" + " very long text" * 5, "too long"),
        ("so", "too short"),
        ("quick jazz fix", "nowhere in the writing"),
        (" ", "blank"),
    ],
)
def test_a_text_that_cannot_belong_is_refused(mine, folder, text, cause):
    with pytest.raises(InkreadError, match=cause):
        mine.learn(write("some more bread"), text)
    assert not folder.exists()


def test_one_wrong_correction_spoils_nothing(folder):
    mine = Recognizer(profile=folder)
    mine.learn(write("the seat"), "the soat")
    assert mine.read(write(PAGE, seed=5)).text == PAGE


def test_teaching_the_same_ink_again_counts_until_it_is_undone(mine):
    mine.learn(write("bread"), "broad")
    again = mine.learn(write("bread"), "bread")
    assert mine.read_line(write("bread")).text == "bread"
    mine.forget(again)
    assert mine.read_line(write("bread")).text == "broad"


def test_a_full_stop_that_was_typed_but_not_written_teaches_nothing(mine):
    for text in ("some bread", "the garden", "call home"):
        mine.learn(write(text), f"{text}.")
    assert mine.read(write(PAGE, seed=5)).text == PAGE


def test_learning_needs_a_profile_with_a_sound_name(recognizer, home):
    with pytest.raises(InkreadError, match="needs a profile"):
        recognizer.learn(write("a"), "a")
    with pytest.raises(InkreadError, match="not a name"):
        Recognizer(profile="../elsewhere")
    Recognizer(profile="work").learn(write("bread"), "bread")
    file = home / "profiles/work/profile.sqlite"
    assert (file.stat().st_mode & 0o777, file.parent.stat().st_mode & 0o777) == (0o600, 0o700)


def test_a_profile_is_rebuilt_when_the_networks_change(mine, folder, tmp_path):
    import onnx

    for word in ("these", "never"):
        mine.learn(with_form(word), word)
    model = onnx.load(SHIPPED_MODELS / "pen.onnx")
    model.doc_string = "another release"
    onnx.save(model, tmp_path / "pen.onnx")
    with sqlite3.connect(mine.profile.store.path) as database:
        database.execute(
            "UPDATE lessons SET data = x'789c030000000001'"
        )  # stale lessons that teach nothing
    assert Recognizer(None, folder, models=tmp_path).read_line(with_form("green")).text == "green"


def learner(folder, first, stop, **options):
    line = [sys.executable, "-c", LEARNER, folder, str(first), str(stop)]
    return subprocess.Popen(
        line, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **options
    )


def stored(folder):
    store = Store.of(folder)
    return set(store.writings(entry.id for entry in store.entries()))


def test_a_kill_loses_nothing_that_was_learned(folder):
    import time

    returned = set()
    for round_ in range(3):
        with learner(folder, 1000 * round_, 1000 * round_ + 999) as process:
            returned |= {int(process.stdout.readline()) for _ in range(3)}
            time.sleep(0.003 * round_ + 0.004)
            process.kill()
            returned |= set(map(int, process.stdout))
        assert returned <= stored(folder)


def test_two_processes_learn_at_once(folder):
    processes = [learner(folder, first, first + 25) for first in (0, 100)]
    returned = [int(line) for process in processes for line in process.communicate()[0].split()]
    assert len(returned) == 50
    assert set(returned) == stored(folder)


def test_a_full_disk_loses_nothing(mine, folder):
    first = mine.learn(write("water"), "water")

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (120_000, 120_000))

    output, errors = learner(folder, 0, 200, preexec_fn=limit).communicate()
    assert "InkreadError" in errors
    assert "cannot be written" in errors
    assert {first, *map(int, output.split())} == stored(folder)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ("PRAGMA user_version = 99", "newer inkread"),
        ("PRAGMA application_id = 7", "not an inkread profile"),
        (
            "CREATE TRIGGER t AFTER INSERT ON samples BEGIN DELETE FROM samples; END",
            "not an inkread profile",
        ),
        ("DROP TABLE samples", "damaged"),
        (None, "damaged"),
    ],
)
def test_a_strange_profile_is_refused_untouched(mine, folder, tmp_path, change, cause):
    mine.learn(write("water"), "water")
    file = mine.profile.store.path
    if change:
        with sqlite3.connect(file) as database:
            database.execute(change)
    else:
        file.write_bytes(file.read_bytes()[:5000])
    before = file.read_bytes()
    for use in (
        lambda: Recognizer(profile=folder),
        lambda: mine.learn(write("bread"), "bread"),
        lambda: Store.of(tmp_path / "other").copy_from(Store(file)),
    ):
        with pytest.raises(InkreadError, match=cause):
            use()
    assert file.read_bytes() == before


def test_forgotten_text_leaves_the_file(mine):
    mine.learn(write("water"), "water")
    mine.forget(mine.learn(write("secret plan"), "secret plan"))
    assert b"secret" not in mine.profile.store.path.read_bytes()


def test_coverage_counts_forms_and_asks_for_what_is_missing(recognizer):
    samples = [(n, level(Ink.of(write("need", n))), "need") for n in range(5)] + [
        (9, level(Ink.of(with_form("bed"))), "bed")
    ]
    coverage = Coverage.of(recognizer.readers.pen, samples)
    assert [len(form.samples) for form in coverage.forms["e"]] == [10, 1]
    assert [coverage.unseen(c) for c in "eqn"] == pytest.approx([2 / 12, 1, 1 / 6])
    first = coverage.next_sentences("de", 1, stress="ß")
    assert "ß" in first[0]
    assert first[0] not in coverage.next_sentences("de", 5, written=first)


def test_the_learn_and_profile_commands(command, note, tmp_path, home):
    file = note("page.json", PAGE)
    (tmp_path / "page.txt").write_text(PAGE.replace("\n", " "))
    assert command("learn", file, "page.txt").stdout.splitlines() == [
        f"{n}\t{t}" for n, t in enumerate(PAGE.splitlines(), 1)
    ]
    assert "not of this writing" in command("learn", file, "quick jazz fix").stderr
    assert command("profile").stdout.startswith("default\t3 samples")
    for line in (
        "forget 2",
        "export copy.sqlite",
        "export --corpus corpus",
        "import copy.sqlite -p ./other",
    ):
        assert command("profile", *line.split()).returncode == 0
    shutil.rmtree(home)
    kept = PAGE.splitlines()[::2]
    assert [
        row.split("\t")[3] for row in command("profile", "show", "./other").stdout.splitlines()
    ] == kept
    samples = read_corpus(tmp_path / "corpus/ink.parquet")
    assert [Recognizer().read_line(sample.writing).text for sample in samples] == kept
    assert np.isfinite(samples[0].writing.points).all()
    assert "Write next:" in command("profile", "coverage", "--corpus", "corpus/ink.parquet").stdout


def test_a_large_profile_corrects_letters_more_gently_but_keeps_new_characters(recognizer):
    def lift(character, easy_texts):
        texts = [text.replace("e", character) for text in ("the pen", "get ten")]
        lines = [level(Ink.of(with_form(text, character))) for text in texts]
        lessons = [
            study(recognizer.readers, *pair).frames for pair in zip(lines, texts, strict=True)
        ]
        adaptation = Adaptation(
            [*["some bread"] * easy_texts, *texts], lessons, recognizer.readers.alphabet
        )
        scores = adaptation.adapt(recognizer.readers.pen.read(lines[0]))
        odds = scores.probabilities[:, adaptation.alphabet.encode(character)[0]]
        return odds.max()

    assert lift("e", 50) == lift("e", 0)
    assert 0.5 < lift("e", 1000) < lift("e", 0)
    assert lift("λ", 1000) > 0.9
