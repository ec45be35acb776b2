"""The wheel as a new user gets it, and the docs' samples as they are written."""

import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = ["library", "commands", "language", "learning", "training"]

# As a user without PyTorch or a network would be.
BARE = """
import socket, sys
sys.modules["torch"] = None
socket.socket.connect = None
import inkread
from inkread.demo import write
from making import picture
assert inkread.__file__.startswith(sys.argv[1]), inkread.__file__
recognizer = inkread.Recognizer()
print(recognizer.read(write("some bread")).text, "|", recognizer.read(picture("and water")).text)
"""


def test_the_wheel_reads_outside_the_checkout(tmp_path):
    subprocess.run(
        [sys.executable, "-m", "build", "--wheel", "-o", tmp_path, ROOT],
        check=True,
        capture_output=True,
    )
    site = tmp_path / "site"
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(site)
    for name in (
        "py.typed",
        "server/pad/index.html",
        "export/templates/base.html",
        "personal/prompts.tsv",
    ):
        assert (site / "inkread" / name).exists()
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(site), str(ROOT / "tests")])}
    result = subprocess.run(
        [sys.executable, "-c", BARE, site],
        cwd=tmp_path,
        env=environment,
        capture_output=True,
        text=True,
    )
    assert result.stdout == "some bread | and water\n", result.stderr


def samples(page, language):
    return "\n".join(re.findall(rf"```{language}\n(.*?)```", page.read_text(), re.DOTALL))


@pytest.mark.parametrize("page", ["README.md", "docs/library.md", "docs/learning.md"])
def test_python_samples_run(page, tmp_path, monkeypatch, note, capsys):
    monkeypatch.chdir(tmp_path)
    note("notes.rm", "buy some flour")
    exec(samples(ROOT / page, "python"), {})
    assert re.search("flour|plus", capsys.readouterr().out)


def test_shell_samples_run(tmp_path, note):
    pytest.importorskip("torch", reason="PyTorch is not installed; see `make torch`")
    note("notes/page.json", "buy some flour\ncall Maria")
    (tmp_path / "words.txt").write_text("Buy some flour.\nCall Maria.\n")
    script = "\n".join(samples(ROOT / f"docs/{page}.md", "sh") for page in PAGES)
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    result = subprocess.run(
        ["sh", "-exc", script],
        cwd=tmp_path,
        env=os.environ | {"PATH": path},
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stderr
    assert "notes/page.json:1:1: buy some flour" in result.stdout
