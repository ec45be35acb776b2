"""What the commands may replace, and who may read what they write."""

import json
import os
import shutil
from pathlib import Path

import pytest
from running import call, mode, rewrite_unnoticed

from inkread.batch.outputs import Outputs
from inkread.cli.train import _guarded
from inkread.demo import write
from inkread.errors import InkreadError
from inkread.language.pack import Pack
from inkread.personal.store import Store
from inkread.recognizer import Recognizer

PACK = Path(__file__).parent / "stored/1/words.inklm"
ARPA = "\\data\\\nngram 2\n\\1-grams:\n-0.3 bread\n-0.3 water\n\\end\\\n"
WRITERS = {
    "read in/a.json -o out.txt": "in/a.json",
    "read in/a.json -o out.pdf": "in/a.json",
    "lm build in/a.txt -o out.inklm": "in/a.txt",
    "lm mix in/own.inklm in/own.inklm -o out.inklm": "in/own.inklm",
    "lm to-arpa in/own.inklm -o out.arpa": "in/own.inklm",
    "lm from-arpa in/own.arpa -o out.inklm": "in/own.arpa",
    "evaluate in --html out.html": "in/a.txt",
    "profile export -p ./me out.sqlite": "me/profile.sqlite",
}


@pytest.fixture(autouse=True)
def _inputs(tmp_path, monkeypatch, note):
    monkeypatch.chdir(tmp_path)
    usual = os.umask(0o022)
    note("in/a.json", "bread").with_suffix(".txt").write_text("bread")
    shutil.copyfile(PACK, "in/own.inklm")
    Path("in/own.arpa").write_text(ARPA)
    Path("me").mkdir()
    shutil.copyfile(PACK.with_name("profile.sqlite"), "me/profile.sqlite")
    yield
    os.umask(usual)


@pytest.mark.parametrize("line", WRITERS)
def test_only_an_unchanged_output_is_replaced(line):
    line = line.split()
    target = Path(line[-1])

    def refused(cause):
        before = target.read_bytes()
        code, _, messages = call(*line)
        return code == 1 and cause in messages and target.read_bytes() == before

    target.write_text("mine")
    assert refused("not inkread's output")
    assert call(*line, "--force")[0] == 0
    assert target.read_bytes() != b"mine"
    os.utime(target, (1, 1))
    assert call(*line)[0] == 0
    target.chmod(0o444)
    assert refused("read-only")
    target.chmod(0o644)
    rewrite_unnoticed(target, b"edit")
    assert refused("not as inkread left it")
    assert set(os.listdir()) == {"home", "in", "me", target.name}


@pytest.mark.parametrize(("line", "source"), WRITERS.items())
def test_an_output_is_as_private_as_its_source(line, source):
    line = line.split()
    assert (call(*line)[0], mode(line[-1])) == (0, 0o644)
    os.chmod(source, 0o600)
    assert (call(*line)[0], mode(line[-1])) == (0, 0o600)


def test_a_private_folder_keeps_its_notes_and_their_names_private(note):
    note("in/diary/b.json", "water").parent.chmod(0o700)
    call("read", "in/diary/b.json", "-o", "b.txt")
    call("read", "in", "-o", "out")
    paths = ("b.txt", "out/diary", "out/diary/b.json.txt", "out/.inkread-outputs.jsonl")
    assert [mode(path) for path in paths] == [0o600, 0o700, 0o600, 0o600]
    assert (mode("out"), mode("out/a.json.txt")) == (0o755, 0o644)
    os.chmod("in/a.json", 0o640)
    call("read", "in", "-o", "out")
    assert mode("out/a.json.txt") == 0o640


def test_one_groups_note_is_not_opened_to_another(monkeypatch):
    os.chmod("in/a.json", 0o640)
    monkeypatch.setattr(os, "getegid", lambda: os.stat("in/a.json").st_gid + 1)
    Outputs([]).write(Path("out.txt"), b"bread", [Path("in/a.json")])
    assert mode("out.txt") == 0o600


@pytest.mark.parametrize(
    "line",
    [
        "read in/a.json --words in/a.txt -o in/a.txt",
        "read in/a.json --choices in/a.txt -o in/a.txt",
        "read in/a.json -l in/own.inklm -f text -o in/own.inklm",
        "read in/a.json -p ./me -f text -o me/profile.sqlite",
        "lm build in/a.txt --mix in/own.inklm -o in/own.inklm",
        "evaluate in --html in/a.txt",
        "profile export -p ./me me/profile.sqlite",
    ],
)
def test_not_even_force_replaces_an_input(line):
    before = (target := Path(line.split()[-1])).read_bytes()
    code, _, messages = call(*line.split(), "--force")
    assert (code, target.read_bytes()) == (1, before)
    assert "is an input" in messages


def test_a_suffix_must_name_a_format():
    for line in ("read in/a.json -o x.docx", "read in/a.json -o x.xopp", "lm build in -o x.docx"):
        assert call(*line.split())[0] == 2
    assert not list(Path().glob("x.*"))
    Path("tmp.Xq3").touch()
    for line in ("-o plain", "-o X.TXT", "-f text -o tmp.Xq3"):
        assert call("read", "in/a.json", *line.split())[0] == 0
        assert Path(line.split()[-1]).read_text() == "bread\n"


def test_lone_outputs_and_folder_jobs_know_each_others_files():
    for line in ("in -o out", "in/a.json -l none -o out/a.json.txt", "in -l de -o out"):
        assert call("read", *line.split())[0] == 0


def test_outputs_are_recorded_without_a_data_folder(monkeypatch):
    monkeypatch.setenv("INKREAD_HOME", "in/a.txt/home")
    for data in (b"first", b"second"):
        Outputs([]).write(Path("out.txt"), data, [])
    assert Path("out.txt").read_bytes() == b"second"


def test_a_failed_write_loses_nothing_and_claims_nothing(monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    old, new = Path("old.txt"), Path("new.txt")
    Outputs([]).write(old, b"first", [])
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        for path in (old, new):
            with pytest.raises(InkreadError, match="No space"):
                Outputs([]).write(path, b"second", [])
    assert (old.read_bytes(), new.exists(), list(Path().glob(".*"))) == (b"first", False, [])
    Outputs([]).check(old)
    new.write_text("mine")
    with pytest.raises(InkreadError, match="--force"):
        Outputs([]).check(new)


def test_damaged_lines_in_the_record_are_passed_over():
    call("read", "in", "-o", "out")
    entry = {"name": "a.json.txt", "from": 1, "origin": None, "written": []}
    damage = ["3", "[]", "null", '{"name": "a.json.txt"}', json.dumps(entry), "[" * 9999, "\xff\0"]
    with open("out/.inkread-outputs.jsonl", "a", encoding="latin-1") as record:
        record.write("\n" + "\n".join(damage))
    assert "0 read, 1 already done, 0 failed" in call("read", "in", "-o", "out")[2]


def test_training_spares_a_network_that_it_did_not_make_and_keeps_a_corpus_private():
    def train(force=False):
        with _guarded(Path("run"), "pen", [Path("in/a.txt")], force):
            Path("run").mkdir(exist_ok=True)
            Path("run/pen.pt").write_text("weights")
            network.write_text(f"{network.exists() and network.read_text()} trained")

    network = Path("run/pen.onnx")
    os.chmod("in/a.txt", 0o600)
    train()
    train()
    assert (mode("run"), mode(network), os.umask(0o022)) == (0o700, 0o600, 0o022)
    network.write_text("edited")
    with pytest.raises(InkreadError, match="not as inkread left it"):
        train()
    os.remove("run/.inkread-outputs.jsonl")
    train()  # as in a folder from before training kept a record
    for name in ("pen.pt", ".inkread-outputs.jsonl"):
        os.remove(f"run/{name}")
    with pytest.raises(InkreadError, match="not inkread's output"):
        train()
    train(force=True)


def test_a_pack_in_use_does_not_hold_its_file():
    Pack.load(PACK).save(path := Path("in/own.inklm"))  # in today's format, which is used as it is
    pack, saved = Pack.load(path), path.read_bytes()
    with path.open("r+b") as file:
        file.write(bytes(len(saved)))
    assert pack.data.tobytes() == saved


def test_an_export_carries_the_symbols():
    shutil.copyfile(PACK.with_name("symbols.json"), "me/symbols.json")
    (own := Store.of(Path("me")).symbols()).remove("plus")
    own.add(write("o"), "ring")
    Path("other").mkdir()
    own.save("other/symbols.json")
    assert mode("other/symbols.json") == 0o600

    assert call("profile", "export", "-p", "./me", "me.sqlite")[0] == 0
    for _ in range(2):
        assert call("profile", "import", "-p", "./other", "me.sqlite")[0] == 0
        symbols = Store.of(Path("other")).symbols()
        assert [symbols.classify(write(shape))[0].label for shape in "+o"] == ["plus", "ring"]
        assert len(symbols.samples("plus")) == len(Store.of(Path("me")).symbols().samples("plus"))
    assert Store.of(Path("other")).entries() == Store.of(Path("me")).entries()


def test_a_profile_of_symbols_alone_is_exported():
    os.remove("me/profile.sqlite")
    shutil.copyfile(PACK.with_name("symbols.json"), "me/symbols.json")
    call("profile", "export", "-p", "./me", "me.sqlite")
    call("profile", "import", "me.sqlite")
    assert "plus" in Store.of("default").symbols().labels


@pytest.mark.parametrize("options", [[], ["--corpus"]])
def test_a_failed_export_leaves_nothing(options):
    whole = (file := Path("me/profile.sqlite")).read_bytes()
    file.write_bytes(whole.replace(b"\x89PNG", b"\x89GNP"))
    code, _, messages = call("profile", "export", "-p", "./me", "out", *options)
    assert (code, "damaged" in messages, os.path.exists("out")) == (1, True, False)
    file.write_bytes(whole)
    assert call("profile", "export", "-p", "./me", "out", *options)[0] == 0


def test_an_empty_file_is_no_export():
    Path("empty.sqlite").touch()
    assert call("profile", "import", "empty.sqlite")[0] == 1


def test_a_backup_is_not_replaced_by_another_profile_or_by_nothing():
    call("profile", "export", "-p", "./me", "backup")
    before = Path("backup").read_bytes()
    Recognizer(profile="default").learn(write("water"), "water")
    assert "was made from" in call("profile", "export", "backup")[2]
    call("profile", "forget", "--all", "-p", "./me")
    assert "no samples" in call("profile", "export", "-p", "./me", "backup")[2]
    assert Path("backup").read_bytes() == before


def test_an_exported_corpus_drops_what_was_forgotten():
    export = ("profile", "export", "-p", "./me", "--corpus", "out")
    call(*export)
    assert len(list(Path("out").glob("*.parquet"))) == 2
    call("profile", "forget", "--last", "-p", "./me")
    call(*export)
    assert [file.name for file in Path("out").glob("*.parquet")] == ["ink.parquet"]
