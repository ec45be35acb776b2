"""Text files as editors save them."""

import lzma
from pathlib import Path

import pytest
from running import call

from inkread.errors import InkreadError
from inkread.files import decode_text, load_text
from inkread.language.pack import Pack

NOTEPAD = {
    "UTF-8": lambda text: text.encode(),
    "UTF-8 with BOM": lambda text: text.encode("utf-8-sig"),
    "UTF-16 LE": lambda text: f"\ufeff{text}".encode("utf-16-le"),
    "UTF-16 BE": lambda text: f"\ufeff{text}".encode("utf-16-be"),
    "ANSI": lambda text: text.encode("cp1252"),
}
each_encoding = pytest.mark.parametrize("save", NOTEPAD.values(), ids=NOTEPAD)


@pytest.fixture(autouse=True)
def _inside(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@each_encoding
def test_short_and_long_texts_are_decoded(save):
    late = "plain words\r\n" * 30_000 + "café"
    for text in ("", "é", "café", "naïve", "você", "Genève", "½ cup", "“€5”", "OTTO\r\n", late):
        assert decode_text(save(text), "a.txt") == text


@each_encoding
def test_every_command_takes_them(save, note):
    file = note("a.json", "the café is open")
    Path("a.txt").write_bytes(data := save("the café is open\r\n"))
    assert call("learn", file, "a.txt")[1] == "1\tthe café is open\n"
    assert call("learn", file, "-", given=data)[1] == "2\tthe café is open\n"
    assert call("read", file, "--choices", "a.txt", "--words", "a.txt")[1] == "the café is open\n"
    assert "CER  0.00%" in call("evaluate", file)[1]
    call("lm", "build", "a.txt", "-o", "a.inklm")
    assert "café" in Pack.load(Path("a.inklm")).vocabulary()


@pytest.mark.parametrize("data", [b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "café".encode("utf-16")[:-1]])
def test_what_is_not_text_is_refused(data):
    Path("a.txt").write_bytes(data)
    with pytest.raises(InkreadError, match=r"a\.txt: not text"):
        load_text(Path("a.txt"))


def test_endings_count_in_any_case(note):
    note("texts/a.json", "bread")
    Path("texts/a.TXT").write_text("bread")
    Path("texts/B.Md").write_text("water")
    Path("texts/C.TXT.XZ").write_bytes(lzma.compress(b"flour"))
    messages = call("lm", "build", "texts", "-o", "a.inklm")[2]
    assert "1 passed over as of another kind: texts/a.json" in messages
    assert sorted(Pack.load(Path("a.inklm")).vocabulary()) == ["bread", "flour", "water"]
    note("texts/b.json", "water")
    _, rates, messages = call("evaluate", "texts")
    assert "CER  0.00%  WER  0.00%  1 samples" in rates
    assert "1 passed over as unpaired: texts/b.json" in messages
