"""Context, words, choices, patterns, fields and boxes, and decisions that wait for later ink."""

import itertools
import re
from dataclasses import replace

import numpy as np
import pytest
from making import moved, picture

from benchmarks import composed
from inkread import InkreadError, Recognizer
from inkread.decoding.rescorers import word_networks
from inkread.demo import write
from inkread.language.automata import advance, from_pattern
from inkread.language.hints import FIELDS, Hints
from inkread.layout.segmenter import Segmenter
from inkread.pipeline.line import LineReading, Setup
from inkread.readers.network import Scores
from inkread.training.latin import ALPHABET


def torn(*options):
    """A reader's scores in which each place is evenly torn between some characters."""
    probabilities = np.zeros((2 * len(options), len(ALPHABET)), dtype=np.float32)
    probabilities[1::2, 0] = 1
    for at, characters in enumerate(options):
        probabilities[2 * at, ALPHABET.encode(characters)] = 1 / len(characters)
    return Scores("pen", ALPHABET, probabilities, frame_of_point=np.zeros(1))


def decided(recognizer, scores, before=None, **hints):
    from inkread.language.languages import Languages

    setup = Setup(recognizer.readers, Segmenter(), Languages("en"), word_networks(["en"]))
    reading = LineReading(setup, Hints.of(hints, ALPHABET))
    if before:
        reading.move_on(before)
    return reading.decode(iter([scores])).spelling


def allows(pattern, text):
    automaton, state = from_pattern(pattern, ALPHABET, trusted=True), 0
    for label in ALPHABET.encode(text):
        if (state := advance(automaton, state, label)) < 0:
            return False
    return automaton.remaining[state] == 0


def test_context_settles_what_shapes_cannot(recognizer):
    scores = torn(*"ho", "ur", *"se")
    assert decided(recognizer, scores, context="He mounted his") == "horse"
    assert decided(recognizer, scores, context="They bought a new") == "house"


def test_an_ambiguous_and_is_never_aud(recognizer):
    assert decided(recognizer, torn("a", "nu", "d")) == "and"


def test_context_runs_across_a_hyphen(recognizer):
    scores = torn("m", "ea", *"nt")
    assert decided(recognizer, scores, before="the govern-") == "ment"
    assert decided(recognizer, scores, before="it lay dor-") == "mant"


def test_words_are_favoured_at_once(recognizer):
    scores = torn("H", "ae", "rv", "br", "oa", "ur", "rv")
    assert decided(recognizer, scores) != "Hevrauv"
    assert decided(recognizer, scores, words=["Hevrauv"]) == "Hevrauv"
    assert (
        recognizer.read_line(write("the garden"), words=["Okonkwo", "harden"]).text == "the garden"
    )


@pytest.mark.parametrize("text", ["Okonkwo", "I recieved it", "the xqzt file", "Dr. Szymborska"])
def test_clear_names_and_misspellings_stay_as_written(recognizer, text):
    assert recognizer.read_line(write(text)).text == text


def test_one_of_100_000_choices(recognizer):
    choices = [
        *map("".join, itertools.islice(itertools.product("bilmnor", repeat=6), 100_000)),
        "Lisbon",
    ]
    line = recognizer.read_line(write("lisbon"), choices=choices)
    assert (line.text, line.words[0].confidence > 0.8) == ("Lisbon", True)
    assert set(line.alternatives) <= set(choices)


def test_a_choice_comes_back_as_it_was_given(recognizer):
    assert recognizer.read_line(write("Dvorak"), choices=["Smetana", "Dvořak"]).text == "Dvořak"


@pytest.mark.parametrize(
    "hint",
    [
        {"choices": ["north", "a very long answer indeed"]},
        {"pattern": r"[A-Z]{2}\d{40}"},
        {"field": "date"},
    ],
)
def test_confidence_says_when_nothing_allowed_fits(recognizer, hint):
    line = recognizer.read_line(write("garden"), **hint)
    assert line.text
    assert recognizer.read(write("garden"), **hint).text == line.text
    assert line.confidence < 0.02
    assert (
        line.text in hint["choices"]
        if "choices" in hint
        else re.fullmatch(hint.get("pattern") or FIELDS["date"], line.text)
    )


def test_a_pattern_settles_look_alikes(recognizer):
    assert recognizer.read_line(write("S05O"), pattern=r"^\d[A-Z]{2}\d$").text == "5OS0"


@pytest.mark.parametrize(
    ("field", "good", "bad"),
    [
        ("digits", ["007"], ["1.5"]),
        ("number", ["-3.5", "1,200,000", "0,25"], ["1..2", "1e"]),
        ("amount", ["$1,200.50", "12,50 €", "£3", "99 USD"], ["$"]),
        (
            "date",
            ["24/12/2026", "12/24/26", "2026-12-24", "3. März 2026", "May 4th, 1999"],
            ["32/13/2026"],
        ),
        ("time", ["9:45", "23.59", "7 pm", "14h30"], ["25:00", "9:75"]),
        ("phone", ["+44 20 7946 0958", "(555) 010-9999"], ["12"]),
        ("email", ["ann.lee@example.org"], ["ann@", "a b@c.de"]),
        ("url", ["https://example.org/a?b=1", "www.example.org"], ["example"]),
        ("name", ["Anne-Marie O'Neil", "J. R. Müller"], ["R2D2"]),
    ],
)
def test_what_fields_allow(field, good, bad):
    assert [text for text in good + bad if allows(FIELDS[field], text)] == good


def test_a_field_is_read(recognizer):
    assert recognizer.read_line(write("10/05/2015"), field="date").text == "10/05/2015"


def test_word_characters_include_accented_letters():
    assert allows(r"\w+", "für")
    assert allows(r"[\w-]+", "ça-va")


@pytest.mark.parametrize(
    ("hints", "cause"),
    [
        ({"pattern": "(ab"}, "not a regular expression"),
        ({"pattern": "(a|b)*a(a|b){24}"}, "too large"),
        ({"pattern": "(a{999}){999}"}, "too large"),
        ({"pattern": r"(a)\1"}, "cannot follow"),
        ({"pattern": "λ"}, "matches no text"),
        ({"field": "shoe"}, "there are digits"),
        ({"choices": []}, "no text"),
        ({"choices": "yes"}, "list of strings"),
        ({"words": ["a", 3]}, "strings"),
        ({"field": "date", "pattern": "a"}, "only one"),
        ({"boxes": [(0, 0, 0, 0)]}, "boxes must be"),
    ],
)
def test_bad_hints_are_refused(recognizer, hints, cause):
    with pytest.raises(InkreadError, match=cause):
        recognizer.read_line(write("a"), **hints)


def test_boxes_hold_one_character_each(recognizer):
    boxes = [(50 * at, -8, 50 * at + 50, 42) for at in range(8)]
    strokes = [s for at, c in enumerate("AB1 7HK") for s in moved(write(c, seed=at), 50 * at + 15)]
    line = recognizer.read_line(strokes, boxes=boxes, pattern=r"[A-Z]+\d \d[A-Z]+")
    assert line.text == "AB1 7HK"
    assert [int(c.box.left // 50) for word in line.words for c in word.characters] == [
        0,
        1,
        2,
        4,
        5,
        6,
    ]


def test_boxes_in_a_picture(recognizer):
    image = picture("4  2  7")
    cuts = [c.box for w in recognizer.read(image).words for c in w.characters]
    boxes = [(box.left - 25, 80, box.right + 25, 180) for box in cuts]
    assert recognizer.read_line(image, boxes=boxes, field="digits").text == "427"


@pytest.mark.parametrize(("scale", "expected"), [(1.0, "cows"), (1.75, "COWS")])
def test_the_page_settles_the_size_of_a_line_without_clues(recognizer, scale, expected):
    strokes = write("the farmer had many") + moved(write("cows"), 0, 96 - 28 * scale, scale)
    assert recognizer.read(strokes).lines[1].text == expected


@pytest.fixture
def well_cut(corpus, monkeypatch):
    """Leaves out each + and = that has not two strokes: the corpus cuts some of them badly."""

    def whole(letters):
        for character, pieces in letters.items():
            if kept := [p for p in pieces if character not in "+=" or len(p.ink) == 2]:
                yield character, kept

    hands = [replace(hand, letters=dict(whole(hand.letters))) for hand in composed.hands()]
    monkeypatch.setattr(composed, "hands", lambda: hands)


@pytest.mark.parametrize(
    ("text", "share"),
    [
        ("cows suck", 0.6),
        ("COWS SUCK", 0.6),
        ("200 + 500 + 5 =", 0.4),
        ("105th St", 0.6),
        ("1-800-SUN-HAWK", 0.6),
        ("cats and dogs", 0.8),
    ],
)
def test_later_ink_settles_size_for_dev_writers(well_cut, recognizer, text, share):
    composed.seed()
    found = [
        recognizer.read_line(composed.write(hand, text)).text
        for hand in composed.hands()
        for _ in range(4)
    ]
    assert found.count(text) >= share * len(found), found
    assert any(map(str.isalpha, text)) or not any(map(str.isalpha, "".join(found))), found


def test_without_language_shapes_alone_are_read():
    line = Recognizer(language=None).read_line(write("bread"))
    assert line.text == "bread"
    assert "language" not in line.words[0].opinions
