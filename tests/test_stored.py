"""Files of each stored format as earlier releases wrote them, from made-up ink and text.

The networks are those that the release shipped.

They must open whole for ever. For a new format version, add a folder and change none of these.
"""

import json
import shutil
from pathlib import Path

import pytest
from running import call

from inkread import Recognizer, SymbolSet, first_release
from inkread.alphabet import Alphabet
from inkread.decoding.ctc import best_path
from inkread.demo import write
from inkread.ink import Ink
from inkread.language.languages import find_pack
from inkread.language.model import LanguageModel
from inkread.readers.levelling import level
from inkread.readers.pen_features import pen_features
from inkread.search.index import Index
from inkread.training.latin import ALPHABET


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


def test_a_language_pack_mixes_with_one_of_today(stored, tmp_path):
    assert call("lm", "mix", stored / "words.inklm", "de", "-o", tmp_path / "both.inklm")[0] == 0
    both, german = (LanguageModel([find_pack(name)]) for name in (tmp_path / "both.inklm", "de"))
    assert (
        both.log_probability("the zorblat sees") > german.log_probability("the zorblat sees") + 10
    )
    assert both.log_probability("über die Brücke") > german.log_probability("über die Brücke") - 4


def test_a_folder_of_networks(stored):
    """The pen reader of that release, beside today's picture reader with its larger alphabet."""
    recognizer = Recognizer("de", models=stored / "networks")
    assert recognizer.readers.pen.network.path.parent == stored / "networks"
    assert recognizer.read(write("über die Brücke")).text == "über die Brücke"


def test_training_goes_on_from_a_folder_of_networks(stored):
    torch = pytest.importorskip("torch", reason="PyTorch is not installed; see `make torch`")
    from inkread.training.checkpoints import load_weights
    from inkread.training.networks import PenNetwork

    load_weights(network := PenNetwork().eval(), stored / "networks/pen.pt")
    frames = pen_features(level(Ink.of(write("café au lait")))).frames
    scores = network(torch.from_numpy(frames)[None])[0][0].detach().numpy()
    known = [0, *ALPHABET.encode(first_release.ALPHABET)]  # the others have yet to be trained
    assert Alphabet(first_release.ALPHABET).decode(best_path(scores[:, known])) == "café au lait"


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
