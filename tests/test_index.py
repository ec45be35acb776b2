"""A search keeps no trace of deleted notes, and shows nothing that a terminal would obey."""

import json
import os
import pty
import random
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from running import call, mode

from inkread.search.index import Index


@pytest.fixture(autouse=True)
def _inside(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("webbrowser.open", lambda _: True)


def everything_in(folder):
    return b"".join(file.read_bytes() for file in folder.rglob("*") if file.is_file())


@pytest.mark.parametrize("change", ["deleted", "rewritten", "folder deleted"])
def test_a_notes_text_goes_with_it(note, home, change):
    note("notes/a.json", "some bread")
    note("others/a.json", "some bread")
    file = note("notes/b.json", "the secret garden")
    assert call("find", "secret", "notes", "--show")[0] == 0
    assert {mode(file) for file in home.rglob("*")} == {0o600, 0o700}
    assert b"garden" in everything_in(home)
    if change == "deleted":
        file.unlink()
    elif change == "rewritten":
        note("notes/b.json", "water")
    else:
        shutil.rmtree("notes")
    assert call("find", "bread", "notes" if os.path.exists("notes") else "others")[0] == 0
    assert b"garden" not in everything_in(home)


def test_no_word_is_left_in_a_large_index(tmp_path):
    chance, index = random.Random(0), Index(tmp_path, tmp_path / "index.sqlite")
    words = {
        n: [chance.randbytes(10).hex() for _ in range(chance.randint(1, 40))] for n in range(120)
    }
    for number, own in words.items():
        page = dict.fromkeys(("best", "others", "lines", "words"), " ".join(own))
        index.store(tmp_path / str(number), "", json.dumps([page]).encode())
    gone = chance.sample(list(words), 60)
    for number in gone:
        index.store(tmp_path / str(number), "", b"[]")
    Index(tmp_path, index.path).purge()  # as after a run that was killed
    data = index.path.read_bytes()
    assert {n for n, own in words.items() if all(w[4:].encode() not in data for w in own)} == set(
        gone
    )


def test_what_an_earlier_release_left_behind_is_purged(home):
    Path("notes").mkdir()
    (path := Index(Path("notes")).path).parent.mkdir(parents=True)
    shutil.copyfile(Path(__file__).parent / "stored/1/index.sqlite", path)
    path.with_suffix(".html").write_text("some bread")
    with closing(sqlite3.connect(path)) as database:
        database.executescript("DELETE FROM terms; DELETE FROM pages; DELETE FROM files")
    assert b"bread" in path.read_bytes()
    assert call("find", "bread", "notes")[0] == 1
    assert b"bread" not in everything_in(home)


def test_a_mistyped_option_costs_no_index(note):
    note("notes/a.json", "bread")
    call("find", "bread", "notes")
    assert "unknown language" in call("find", "bread", "notes", "-l", "xx")[2]
    assert Index(Path("notes")).find("bread")


def test_names_are_printed_without_escape_codes(note):
    name = "a\x1b]0;title\x07\n\x9b\u202e"
    file = note(f"notes/{name}/{name}.json", "bread")
    file.with_suffix(".txt").write_text("bread")
    file.with_suffix(".rm").write_text("damaged")
    for line in ("find bread notes", "read notes", "evaluate notes"):
        _, output, messages = call(*line.split())
        assert "a\\x1b]0;title\\x07\\n\\x9b\\u202e" in output
        assert (output + messages).replace("\n", "").isprintable()
    assert json.loads(call("find", "bread", "notes", "--json")[1])["file"].endswith(file.name)


def test_a_terminal_gets_no_escape_codes_from_a_notes_text():
    text = {"type": "text", "x": 0, "y": 0, "width": 90, "height": 20, "fontSize": 20}
    drawing = {"type": "excalidraw", "elements": [text | {"text": "a\x1b[2Jb"}]}
    Path("a.excalidraw").write_text(json.dumps(drawing))
    screen, terminal = pty.openpty()
    subprocess.run([sys.executable, "-m", "inkread", "read", "a.excalidraw"], stdout=terminal)
    os.close(terminal)
    with open(screen, "rb", buffering=0) as file:
        shown = file.read(1000)
    assert b"[2Jb" in shown
    assert b"\x1b" not in shown
