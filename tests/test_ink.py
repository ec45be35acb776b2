"""Reading strokes: the result tree, invariances, layout, and odd input."""

import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from making import PAGE, moved, path

from inkread import InkreadError
from inkread.demo import TEXT, write
from inkread.ink import Ink
from inkread.layout.ink_regions import find_regions
from inkread.layout.segmenter import Segmenter


def test_the_demo_page(recognizer):
    document = recognizer.read(write(TEXT))
    assert document.text == TEXT
    assert [len(paragraph.lines) for paragraph in document.pages[0].paragraphs] == [1, 2]


def test_each_character_has_its_own_ink(recognizer):
    strokes = write("the kite")
    line = recognizer.read_line([[], *strokes])  # an empty stroke keeps its number
    expected = {"t": 2, "h": 1, "e": 1, "k": 2, "i": 2}
    numbers = iter(range(1, len(strokes) + 1))
    for character in (c for word in line.words for c in word.characters):
        own = tuple(next(numbers) for _ in range(expected[character.text]))
        points = np.vstack([strokes[number - 1] for number in own])
        assert character.strokes == own
        assert character.box == pytest.approx((*points.min(axis=0), *points.max(axis=0)))
    assert [word.strokes for word in line.words] == [(1, 2, 3, 4), tuple(range(5, 12))]


def test_a_joined_stroke_is_shared_out_among_its_letters(recognizer):
    joined = np.vstack(write("under"))
    (word,) = recognizer.read_line([joined]).words
    parts = [part for character in word.characters for part in character.parts]
    assert word.text == "under"
    assert [part.start for part in parts] == [0, *(part.stop for part in parts[:-1])]
    assert word.parts == ((0, 0, len(joined)),)


def test_words_carry_their_doubts(recognizer):
    line = recognizer.read_line(write("some bread"))
    for word in line.words:
        shares = [word.confidence, *(other.confidence for other in word.alternatives)]
        assert shares == sorted(shares, reverse=True)
        assert 0.7 < sum(shares) < 1.001
        assert word.text not in word.alternatives
        assert word.opinions["pen"] == word.text
    assert line.alternatives
    assert pickle.loads(pickle.dumps(line)) == line


@given(st.floats(1e-4, 1e4), st.floats(-5000, 5000), st.floats(-5000, 5000))
def test_units_and_origin_are_free(recognizer, scale, x, y):
    assert recognizer.read(moved(write("call your mother"), x, y, scale)).text == "call your mother"


def test_points_may_have_times_and_be_any_sequence(recognizer):
    strokes = [
        [(x, y, 7)[: 2 + at % 2] for at, (x, y) in enumerate(stroke.tolist())]
        for stroke in write("bread")
    ]
    assert recognizer.read_line(iter(strokes)).text == "bread"


def test_order_of_writing_does_not_matter(recognizer):
    strokes = write("the little kitten sits")
    late = sorted(strokes, key=lambda stroke: np.ptp(stroke[:, 1]) < 2)
    for variant in (strokes[14:] + strokes[:14], late):
        assert recognizer.read_line(variant).text == "the little kitten sits"
    page = write(PAGE)
    assert (
        recognizer.read([page[at] for at in np.random.default_rng(0).permutation(len(page))]).text
        == PAGE
    )


@pytest.mark.parametrize("degrees", [8, -12, 25, 90, -90, 180])
def test_sloping_and_turned_pages(recognizer, degrees):
    document = recognizer.read(moved(write(PAGE), degrees=degrees))
    assert document.text == PAGE
    assert (document.pages[0].turn - degrees + 180) % 360 - 180 == pytest.approx(0, abs=4)


def test_columns_under_a_heading(recognizer):
    left, right = (
        ["the first column", "has three lines", "of plain words"],
        ["and the second", "comes after it", "on the right"],
    )
    rows = [
        moved(write(text), 480 * side, 90 + 68 * row)
        for row in range(3)
        for side, text in enumerate((left[row], right[row]))
    ]
    heading = "a long heading over both of the columns"
    lines = recognizer.read(write(heading) + [stroke for row in rows for stroke in row]).lines
    assert [line.text for line in lines] == [heading, *left, *right]


def test_a_word_added_later_goes_in_its_place(recognizer):
    strokes = write("bring some bread home\nand call your mother")
    first, count = len(write("bring")), len(write("some"))
    reordered = strokes[:first] + strokes[first + count :] + strokes[first : first + count]
    assert recognizer.read(reordered).text == "bring some bread home\nand call your mother"


@pytest.mark.parametrize(
    "drawing",
    [
        [path((0, 40), (400, 42))],
        [path((-20, -20), (520, -20), (520, 200), (-20, 200), (-20, -18))],
        [
            path((-15, -15), (520, -15)),
            path((520, -15), (520, 48)),
            path((520, 48), (-15, 48)),
            path((-15, 48), (-15, -15)),
        ],
        [path((540, 90), (720, 90)), path((705, 80), (720, 90), (705, 100))],
        [
            np.column_stack(
                [
                    750 + np.arange(300) * 0.4 * np.cos(np.arange(300) / 8),
                    90 + np.arange(300) * 0.4 * np.sin(np.arange(300) / 8),
                ]
            )
        ],
    ],
    ids=["underline", "frame", "box of four lines", "arrow", "spiral"],
)
def test_drawings_are_set_aside(recognizer, drawing):
    text = write(PAGE)
    page = recognizer.read(text + drawing).pages[0]
    assert page.text == PAGE
    assert page.set_aside == tuple(range(len(text), len(text) + len(drawing)))


def test_a_scribble_is_not_confidently_a_word(recognizer):
    for seed in range(10):
        scribble = np.random.default_rng(seed).normal(0, 1, (300, 2)).cumsum(axis=0)
        assert all(word.confidence < 0.5 for word in recognizer.read_line([scribble]).words)


@pytest.mark.parametrize(
    "strokes",
    [[], [[]], [[(5, 5)]], [[(5, 5)] * 50] * 3],
    ids=["nothing", "an empty stroke", "a dot", "repeated points"],
)
def test_next_to_nothing_gives_no_words(recognizer, strokes):
    assert recognizer.read(strokes).text == ""
    assert recognizer.read_line(strokes).text.strip(".:") == ""


def test_a_stroke_of_100_000_points(recognizer):
    tangle = np.random.default_rng(0).normal(0, 1, (100_000, 2))
    assert recognizer.read(write("bread") + [tangle * 90 + 2000]).text == "bread"
    (stroke,) = write("e")
    dense = np.column_stack(
        [
            np.interp(np.linspace(0, len(stroke), 100_000), range(len(stroke)), axis)
            for axis in stroke.T
        ]
    )
    assert recognizer.read_line([dense]).text == "e"


def test_a_line_of_1000_characters(recognizer):
    text = " ".join(["bring some bread home"] * 46)
    assert recognizer.read(write(text)).text == text


@given(
    st.lists(st.lists(st.tuples(st.floats(-1e9, 1e9), st.integers(-3, 3)), max_size=6), max_size=6)
)
def test_any_finite_strokes_are_read_without_a_crash(recognizer, strokes):
    for result in (recognizer.read(strokes), recognizer.read_line(strokes)):
        assert all(
            0 <= word.confidence <= 1 and set(word.strokes) <= set(range(len(strokes)))
            for word in result.words
        )


@pytest.mark.parametrize(
    ("strokes", "cause"),
    [
        ([[(0, 0)], [(1, float("nan"))]], "stroke 1 .* NaN"),
        ([[(float("inf"), 0)]], "infinite"),
        ([(0, 0), (1, 1)], "stroke 0 is not a sequence"),
        ([[("a", "b")]], "stroke 0 is not a sequence"),
        (None, "list of strokes"),
        (np.zeros((9, 9, 3), np.uint8), "looks like a picture"),
    ],
)
def test_bad_strokes_are_refused(recognizer, strokes, cause):
    for read in (recognizer.read, recognizer.read_line):
        with pytest.raises(InkreadError, match=cause):
            read(strokes)


def test_threads_can_share_a_recognizer(recognizer):
    texts = PAGE.splitlines() * 8
    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(lambda text: recognizer.read_line(write(text)).text, texts)) == texts


@pytest.mark.parametrize("word", ["showman", "harmony", "American"])
def test_tall_letters_stay_in_a_word_of_tiny_ones(recognizer, word):
    strokes = write(word)
    for stroke in strokes:  # ascenders and tails three times as long
        stroke[:, 1] += 2 * (stroke[:, 1] - stroke[:, 1].clip(10, 30))
    page = recognizer.read(strokes).pages[0]
    assert (len(page.lines), page.set_aside) == (1, ())


def lines_of(strokes):
    return find_regions(Ink.of(strokes), 0.0, Segmenter(), np.zeros(len(strokes), bool)).lines


def test_a_slanting_loop_is_no_frame_around_the_letter_beside_it():
    strokes = write("the garden needs water")
    x, y = strokes[6].mean(axis=0)
    size = np.ptp(strokes[6], axis=0).max()
    corners = np.array([(0.9, -0.9), (-0.6, 1.4), (-0.9, 1.2), (0.6, -0.9), (0.9, -0.9)])
    corners = corners * size + (x, y)
    lines = lines_of([*strokes[:7], path(*corners), *strokes[7:]])
    assert [len(line.strokes) for line in lines] == [len(strokes) + 1]


@pytest.mark.parametrize("height", [2, 2.5])
def test_a_hasty_low_part_stays_in_its_line(height):
    before, after = write("the bright light"), moved(write("held the flight"), x=440)
    along = np.linspace(0, 1, 200)
    right = max(stroke[:, 0].max() for stroke in before)
    wave = np.column_stack([right + 6 + (428 - right) * along, 26 + height * np.sin(75 * along)])
    lines = lines_of([*before, wave, *after])
    assert [len(line.strokes) for line in lines] == [len(before) + len(after) + 1]
