"""Symbol sets."""

import numpy as np
import pytest
from making import moved, path

from inkread import InkreadError, SymbolSet

STAR = [path((0, 9), (3, 0), (6, 9), (-1, 3), (7, 3), (0, 9))]
PLUS = [path((0, 4), (8, 4)), path((4, 0), (4, 8))]
ARROW = [path((0, 4), (9, 4)), path((6, 1), (9, 4), (6, 7))]
CIRCLE = [np.column_stack([np.cos(np.linspace(0, 6.3, 40)), np.sin(np.linspace(0, 6.3, 40))])]


def again(strokes, seed=0):
    chance = np.random.default_rng(seed)
    shear = np.eye(2) + chance.normal(0, 0.06, (2, 2))
    return moved(
        [(stroke + chance.normal(0, 0.02, stroke.shape)) @ shear for stroke in strokes],
        500,
        -20,
        37,
    )


@pytest.fixture
def symbols():
    symbols = SymbolSet()
    for strokes, label in ((STAR, "star"), (PLUS, "plus"), (ARROW, "→")):
        symbols.add(strokes, label)
    return symbols


def test_one_sample_is_enough_in_any_order_and_direction(symbols):
    best, *others = symbols.classify([stroke[::-1] for stroke in again(ARROW)[::-1]])
    assert (best.label, best.confidence > 0.9) == ("→", True)
    assert all(other.confidence < 0.1 for other in others)
    assert symbols.classify(again(STAR))[0].label == "star"


def test_direction_counts_where_the_set_says_so():
    swipes = SymbolSet(ordered=True)
    swipes.add([path((0, 0), (9, 0))], "right")
    swipes.add([path((9, 0), (0, 0))], "left")
    assert swipes.classify([path((50, 3), (10, 5))])[0].label == "left"


def test_a_shape_unlike_all_known_is_rejected(symbols):
    assert symbols.classify(CIRCLE) == symbols.classify([]) == SymbolSet().classify(STAR) == []


def test_a_symbol_may_have_unlike_forms(symbols):
    symbols.add(CIRCLE, "star")
    assert [symbols.classify(again(form))[0].label for form in (CIRCLE, STAR)] == ["star", "star"]
    symbols.remove("star")
    assert symbols.classify(CIRCLE) == []


def test_saving_and_loading(symbols, tmp_path):
    symbols.save(tmp_path / "set.json")
    assert SymbolSet.load(tmp_path / "set.json").classify(again(PLUS)) == symbols.classify(
        again(PLUS)
    )
    text = (tmp_path / "set.json").read_text()
    for changed, cause in (
        (text[:99], "damaged"),
        (text.replace('"version": 1', '"version": 9'), "newer"),
        ("[]", "not an inkread"),
    ):
        (tmp_path / "set.json").write_text(changed)
        with pytest.raises(InkreadError, match=f"set.json: .*{cause}"):
            SymbolSet.load(tmp_path / "set.json")


@pytest.mark.parametrize("name", ["unistrokes", "edit"])
def test_the_drawn_sets_tell_their_symbols_apart(name):
    builtin = SymbolSet.builtin(name)
    for seed, label in enumerate(builtin.labels):
        assert builtin.classify(again(builtin.samples(label)[0], seed))[0].label == label


def test_japanese():
    japanese = SymbolSet.builtin("japanese")
    tree = [
        path((1, 3), (9, 3)),
        path((5, 0), (5, 10)),
        path((5, 3), (3, 6), (0, 8)),
        path((5, 3), (7, 6), (10, 8)),
    ]
    assert len(japanese.labels) > 6400
    assert japanese.classify(again(tree))[0].label == japanese.classify(tree[::-1])[0].label == "木"
    japanese.add(STAR, "☆")
    assert japanese.classify(again(STAR))[0].label == "☆"
