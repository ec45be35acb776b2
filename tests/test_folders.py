"""Folder jobs and searches are up to date, and account for every file."""

import os
import shutil
import sqlite3
import subprocess
import sys
import time
from pathlib import Path

import pytest
from running import call, heed_permissions, rewrite_unnoticed

import inkread
from inkread.batch import digests, workers
from inkread.batch.jobs import Settings
from inkread.database import _address
from inkread.model_files import SHIPPED_MODELS

STORED = Path(__file__).parent / "stored/1"


@pytest.fixture(autouse=True)
def _inside(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(digests, "_CLOCK_STEP", 0.0)  # so that new files' digests are cached too


def read(*options):
    return call("read", "notes", "-o", "out", *options)[2]


def test_a_change_that_keeps_size_and_time_is_seen(note):
    file = note("notes/a.json", "bring some bread")
    read()
    assert call("find", "bread", "notes")[0] == 0
    rewrite_unnoticed(file, note("other.json", "water").read_bytes())
    read()
    assert Path("out/a.json.txt").read_text() == "water\n"
    assert [call("find", word, "notes")[0] for word in ("bread", "water")] == [1, 0]


def test_an_unchanged_folder_is_neither_read_nor_hashed(note, command, monkeypatch):
    file = note("notes/a.json", "bread")
    call("learn", file, "bread")
    call("find", "bread", "notes")
    os.utime(file, (1, 1))
    result = command("find", "bread", "notes", env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    assert (result.returncode, "numpy" in result.stderr) == (0, False)
    call("find", "bread", "notes")
    monkeypatch.setattr(digests, "file_digest", None)
    assert call("find", "bread", "notes")[0] == 0


def test_a_digest_is_not_cached_while_a_change_could_leave_the_same_times(note, monkeypatch, home):
    monkeypatch.setattr(digests, "_CLOCK_STEP", time.time())
    with digests.Digests("job") as digest:
        assert digest(note("a.json", "bread"))
    assert not home.exists()


def test_teaching_reads_again_and_keeps_corrections(note):
    def found(*options):
        return call("find", "Vlorb", "notes", "--json", *options)[1]

    note("notes/a.json", "a Vlorb came")
    note("notes/b.json", "the Vlorb")
    read("-f", "json")
    before = Path("out/b.json.json").read_text(), found()
    Path("out/a.json.json").write_text("my correction")
    call("learn", "notes/a.json", "a Vlorb came")
    messages = read("-f", "json")
    assert "1 read, 1 already done, 0 failed" in messages
    assert "1 edited and kept: out/a.json.json" in messages
    assert Path("out/a.json.json").read_text() == "my correction"
    assert before[0] != Path("out/b.json.json").read_text()
    assert before[1] != found() == found("--reindex")
    assert "0 read" in read("-f", "json")


@pytest.mark.parametrize(
    "name", ["own.inklm", "models/pen.onnx", "package/code.py", "package/models/en.inklm"]
)
def test_the_fingerprint_follows_packs_networks_and_code(name, monkeypatch):
    monkeypatch.setattr(inkread, "__file__", os.path.abspath("package/__init__.py"))
    (file := Path(name)).parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(b"first")
    settings = Settings({"language": ["en", "own.inklm"], "models": Path("models")})
    before = settings.fingerprint()
    rewrite_unnoticed(file, b"other")
    assert settings.fingerprint() != before
    file.write_bytes(b"first")
    assert settings.fingerprint() == before


def test_a_clusters_worker_takes_up_new_networks():
    Path("models").mkdir()
    shutil.copy(SHIPPED_MODELS / "picture.onnx", "models")
    settings = Settings({"models": Path("models")})
    settings.portable().load()
    shutil.copy(SHIPPED_MODELS / "pen.onnx", "models")
    assert settings.portable().load().readers.pen.network.path == Path("models/pen.onnx")


def test_links_are_followed_and_the_rest_is_named(note):
    note("notes/real/A.JSON", "bread")
    note("elsewhere/b.json", "bread")
    note("notes/.trash/c.json", "bread")
    Path("notes/d.docx").touch()
    links = {"linked": "../elsewhere", "again": "real", "up": "..", "loop": "loop"}
    for name, target in links.items():
        Path("notes", name).symlink_to(target)
    code, found, messages = call("find", "bread", "notes")
    assert (code, found) == (0, "notes/linked/b.json:1:1: bread\nnotes/real/A.JSON:1:1: bread\n")
    for said in (messages, summary := read(), call("read", "notes")[2]):
        assert "1 passed over as hidden: notes/.trash\n" in said
        assert "1 passed over as of another kind: notes/d.docx\n" in said
        assert "2 passed over as leading back to a folder: notes/again, notes/up\n" in said
        assert "1 passed over as leading nowhere: notes/loop\n" in said
    assert "2 read, 0 already done, 0 failed, 5 passed over" in summary


def test_a_long_list_of_names_is_cut_short(note):
    note("notes/a.json", "bread")
    for number in range(10, 40):
        Path(f"notes/{number}.docx").touch()
    assert "notes/29.docx and 10 more" in read()
    assert "notes/39.docx\n" in read("--verbose")


def test_what_cannot_be_opened_is_named_and_tried_again(note, command):
    note("notes/a.json", "bread")
    shut = [note("notes/b.json", "bread"), note("notes/shut/c.json", "bread").parent]
    for path in shut:
        path.chmod(0)
    for line in ("find bread notes", "read notes -o out -j1"):
        result = command(*line.split(), preexec_fn=heed_permissions)
        assert "notes/shut: Permission denied" in result.stderr
        assert "notes/b.json: Permission denied" in result.stderr
        assert "2 could not be read" in result.stderr or "2 failed" in result.stderr
    assert result.returncode == 1
    for path in shut:
        path.chmod(0o700)
    assert call("find", "bread", "notes")[1].count("bread") == 3


def test_a_failure_that_was_not_the_files_is_tried_again(note, monkeypatch):
    note("notes/a.json", "bread")
    Path("notes/bad.json").write_text("[[[")
    with monkeypatch.context() as patch:
        patch.setattr("inkread.export.to_index.entries", None)
        assert "2 could not be read" in call("find", "bread", "notes")[2]
    code, _, messages = call("find", "bread", "notes")
    assert (code, "notes/bad.json" in messages, "1 could not" in messages) == (0, True, True)


def test_own_pdfs_are_searched_unless_their_notes_are(note):
    file = note("notes/a.json", "bread")
    for format in ("pdf", "json", "pdf"):
        assert "0 failed" in call("read", "notes", "-o", "notes/out", "-f", format)[2]
    assert len(list(Path("notes/out").glob("a.*"))) == 2
    _, found, messages = call("find", "bread", "notes")
    assert found == "notes/a.json:1:1: bread\n"
    assert "written by inkread: notes/out/a.json.json, notes/out/a.json.pdf" in messages
    assert call("find", "bread", "notes/out")[1] == "notes/out/a.json.pdf:1:1: bread\n"
    file.unlink()
    assert call("find", "bread", "notes")[1] == "notes/out/a.json.pdf:1:1: bread\n"


def test_a_moved_folder_is_still_done(note):
    note("old/a.json", "bread")
    call("read", "old", "-o", "old", "-f", "pdf")
    os.rename("old", "new")
    assert "0 read, 1 already done, 0 failed" in call("read", "new", "-o", "new", "-f", "pdf")[2]


def test_another_folders_output_is_not_replaced(note):
    note("notes/a.json", "bread")
    note("others/a.json", "water")
    read()
    assert call("read", "others", "-o", "out")[0] == 1
    assert Path("out/a.json.txt").read_text() == "bread\n"


def test_the_longest_names_get_outputs_of_their_own(note):
    for end, text in (("a", "bread"), ("b", "water")):
        note(f"notes/{'é' * 123}x{end}.json", text)
    assert "2 read" in read()
    assert {file.read_text() for file in Path("out").glob("é*.txt")} == {"bread\n", "water\n"}
    assert "2 already done" in read()


def test_a_link_loop_stops_only_its_own_file(note):
    note("notes/a.json", "bread")
    note("notes/b.json", "water")
    Path("out").mkdir()
    Path("notes/loop.json").symlink_to("loop.json")
    Path("out/b.json.txt").symlink_to("b.json.txt")
    assert "1 read, 0 already done, 2 failed" in read()


@pytest.mark.parametrize("bad", ["shut/x", "loop", "x" * 300], ids=["shut", "loop", "long"])
def test_a_path_that_cannot_be_reached_is_a_plain_error(note, bad):
    note("a.json", "bread")
    Path("a.txt").write_text("bread")
    Path("shut").mkdir(0)
    Path("loop").symlink_to("loop")
    lines = [
        *("read @", "read @ a.json -o out", "read a.json -o @", "read a.json -o @/"),
        *("read a.json --words @", "read a.json -l ./@", "find bread @", "learn @ bread"),
        *("learn a.json bread -p ./@", "evaluate @", "evaluate a.json --html @"),
        *("lm build @ -o x.inklm", "lm build a.txt -o @", "lm from-arpa @ -o x.inklm"),
        *("profile import @", "profile show ./@", "profile coverage --corpus @"),
    ]
    script = """
import sys
from inkread.cli import _run
for line in sys.argv[1:]:
    sys.argv[1:] = [*line.split(), *["-j1"] * line.startswith("read")]
    assert _run() == 1, line
"""
    result = subprocess.run(
        [sys.executable, "-c", script, *(line.replace("@", bad) for line in lines)],
        capture_output=True,
        text=True,
        preexec_fn=heed_permissions,
    )
    assert result.returncode == 0, result.stderr
    assert result.stderr.count(f": {bad}") == len(lines), result.stderr


def test_windows_gets_no_more_workers_than_it_allows(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    assert workers._worker_count([Path()] * 200, Settings(), 128) == 61


def test_a_database_on_a_server_is_no_uri_authority(tmp_path):
    """Two leading slashes, as a UNC path has, still name a local file here."""
    shutil.copy(STORED / "profile.sqlite", "a%20?#.sqlite")
    address = _address(Path(f"/{tmp_path}/a%20?#.sqlite"))
    assert not address.startswith("file://")
    assert sqlite3.connect(address, uri=True).execute("SELECT * FROM samples").fetchall()
