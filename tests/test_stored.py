"""Files of each stored format as earlier releases wrote them, from made-up ink and text.

They must open whole for ever. For a new format version, add a folder and change none of these.
"""

import shutil
from pathlib import Path

import pytest

from inkread import Recognizer, SymbolSet
from inkread.demo import write
from inkread.language.languages import find_pack
from inkread.language.model import LanguageModel
from inkread.search.index import Index


@pytest.fixture(
    params=sorted((Path(__file__).parent / "stored").iterdir()), ids=lambda path: path.name
)
def stored(request, tmp_path):
    return shutil.copytree(request.param, tmp_path / "stored")


def test_a_profile(stored):
    mine = Recognizer(profile=stored)
    assert [(e.kind, e.text) for e in mine.profile.store.entries()] == [
        ("ink", "a Vlorb came"),
        ("picture", "water"),
    ]
    assert mine.read_line(write("the Vlorb")).words[1].opinions["language"] == "Vlorb"


def test_a_symbol_set(stored):
    assert SymbolSet.load(stored / "symbols.json").classify(write("+"))[0].label == "plus"


def test_a_language_pack(stored):
    pack = find_pack(stored / "words.inklm")
    assert sorted(pack.vocabulary()) == ["a", "quenk", "sees", "the", "zorblat"]
    model = LanguageModel([pack])
    assert model.log_probability("The zorblat sees") > model.log_probability("The sees zorblat") + 2


def test_a_search_index(stored):
    (match,) = Index(stored, stored / "index.sqlite").find("some bread")
    assert (match.file.name, match.page, match.line) == ("a.json", 1, 1)
