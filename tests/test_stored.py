"""Files of each stored format as earlier releases wrote them, from made-up ink and text.

They must open whole for ever. For a new format version, add a folder and change none of these.
"""

import json
import shutil
from pathlib import Path

import pytest
from running import call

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


def test_an_outputs_record_of_sizes_and_times(note, tmp_path):
    def stamp(file):
        return f"{file.stat().st_size} {file.stat().st_mtime_ns}"

    (out := tmp_path / "out").mkdir()
    for name in ("left", "edited"):
        file = note(f"notes/{name}.json", "bread")
        (output := out / f"{file.name}.txt").write_text("as it was read then\n")
        entry = {
            "name": output.name,
            "from": str(file),
            "origin": f"{stamp(file)} 0123456789abcdef",
        }
        with (out / ".inkread-outputs.jsonl").open("a") as record:
            record.writelines(
                "\n" + json.dumps(entry | {"written": w}) for w in ("", stamp(output))
            )
    output.write_text("corrected\n")
    assert call("read", tmp_path / "notes", "-o", out)[0] == 0
    assert [file.read_text() for file in sorted(out.glob("*.txt"))] == ["corrected\n", "bread\n"]
