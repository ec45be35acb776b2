"""The docs' samples as they are written, run as a new user would: from a wheel, in a new place.

Left out are `make test`, the measurements, and the model card's commands, which take hours.
"""

import json
import os
import re
import subprocess
import sys
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from importlib.metadata import version
from pathlib import Path

import pytest
from making import picture

from benchmarks import browser
from benchmarks.browser import Server

ROOT = Path(__file__).parents[1]
USUAL_ADDRESS = "http://127.0.0.1:8460/"  # the tests take a free port, in case a real pad is open

OFFLINE = """
import socket, sys
socket.socket.connect = None
import inkread
assert inkread.__file__.startswith(sys.prefix), inkread.__file__
sys.modules["torch"] = None
print(*(inkread.Recognizer().read(file).text for file in ("notes.rm", "photo.jpg")), sep=" | ")
"""


def blocks(page, *languages):
    found = re.findall(r"```(\w+)\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)
    return "".join(block for language, block in found if language in languages)


def commands(page):
    return [line.removeprefix("$ ") for line in blocks(page, "sh", "console").splitlines()]


def install(programs, *wanted):
    pip = [sys.executable, "-m", "pip", "--python", programs / "python"]
    subprocess.run([*pip, "install", "--quiet", "--no-compile", *wanted], check=True)


@pytest.fixture(scope="module")
def programs(tmp_path_factory):
    """The `bin` folder of an environment that has the wheel and nothing else."""
    folder = tmp_path_factory.mktemp("user")
    build = [sys.executable, "-m", "build", "--wheel", "-o", folder, ROOT]
    subprocess.run(build, check=True, capture_output=True)
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder / "env"], check=True)
    install(folder / "env/bin", *folder.glob("*.whl"))
    return folder / "env/bin"


@pytest.fixture
def shell(programs, tmp_path, note, monkeypatch):
    """Runs lines in a folder that has the files which the docs name, and gives their output."""
    for name in ("notes.rm", "notes/page.json"):  # formats are told by content
        note(name, "buy some flour\ncall Maria")
    note("notes/trip.json", "train tickets")
    (tmp_path / "scans").mkdir()
    for name in ("photo.jpg", "scans/photo.jpg"):
        picture("and water").save(tmp_path / name)
    (tmp_path / "words.txt").write_text("Buy some flour.\nCall Maria.\n")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(programs), prepend=os.pathsep)
    monkeypatch.delenv("PYTHONPATH", raising=False)

    def run(*lines, given=""):
        script = ["sh", "-exc", "\n".join(lines)]
        result = subprocess.run(script, input=given, capture_output=True, text=True)
        assert result.returncode == 0, result.stderr
        return result.stdout

    return run


def test_every_page_with_samples_is_known_here():
    pages = {p.stem for p in ROOT.glob("docs/*.md") if re.search(r"```\w", p.read_text())}
    tried = {"api", "commands", "formats", "language", "learning", "library", "training"}
    assert pages == tried | {"models"}


def test_it_reads_without_pytorch_or_a_network(shell):
    assert shell("python -", given=OFFLINE) == "buy some flour\ncall Maria | and water\n"


def test_no_library_holds_packaging_back(programs):
    """Many programs need a current one."""
    uv = [sys.executable, "-m", "uv", "pip", "compile", "--python", programs / "python"]
    subprocess.run([*uv, ROOT / "pyproject.toml", "-"], input=b"packaging>=24", check=True)


def test_the_readme(shell, programs, tmp_path):
    demo, _, *lines, pad = commands("README.md")
    made = shell(f"{demo.split('#')[0]} -f {ROOT}/Makefile -o .venv/.reading BIN={programs}")
    assert "Open build/demo.html" in made
    assert "notes/trip.json:1:1: train tickets" in shell(*lines)
    assert (tmp_path / "searchable/photo.jpg.pdf").read_bytes().startswith(b"%PDF")
    assert pad.startswith("inkread pad ")
    with Server(python=programs / "python") as server:
        assert "<title>inkread" in shell(f"curl --fail {server.url}")


@pytest.mark.parametrize(
    ("page", "printed"),
    [("README.md", "flour"), ("docs/library.md", "flour"), ("docs/learning.md", "plus")],
)
def test_python_samples(shell, page, printed):
    assert printed in shell("python -", given=blocks(page, "python"))


def test_commands(shell):
    lines = [*commands("docs/commands.md"), *commands("docs/language.md")]
    assert "notes/page.json:1:1: buy some flour" in shell(*lines)


def test_each_form_of_json_stroke(shell):
    strokes = ",".join(blocks("docs/formats.md", "json").splitlines())
    assert shell("inkread read - --format inkml", given=f"[{strokes}]").count("</trace>") == 4


def test_the_http_samples(shell, programs):
    with Server(python=programs / "python") as server:
        digit, photo = (line.replace(USUAL_ADDRESS, server.url) for line in commands("docs/api.md"))
        assert json.loads(shell(digit))["text"] == "7"
        assert shell(photo) == "and water\n"


def test_the_javascript_sample(shell, programs):
    pytest.importorskip("playwright", reason="Playwright is not installed")
    if not browser.chromium_path():
        pytest.skip("Chromium is not installed")
    site = ThreadingHTTPServer(("127.0.0.1", 0), SimpleHTTPRequestHandler)
    threading.Thread(target=site.serve_forever, daemon=True).start()
    origin = f"http://127.0.0.1:{site.server_port}"
    with (
        Server("--allow-origin", origin, python=programs / "python") as server,
        browser.chromium() as chromium,
    ):
        page = chromium.new_page()
        page.goto(origin)
        sample = blocks("docs/api.md", "js").replace(USUAL_ADDRESS, server.url)
        assert page.evaluate(f"async () => {{ {sample} return predictions[0].text }}") == "7"
        sample = sample.replace("api.js", f"api.js?token={server.token}")
        page.reload()
        with page.expect_response(lambda r: r.request.method == "POST") as read:
            page.evaluate(f"async () => {{ {sample} }}")
        assert read.value.ok
        assert read.value.request.headers["authorization"] == server.headers["Authorization"]
    site.shutdown()
    site.server_close()


def test_learning_and_then_training(shell, programs):
    pytest.importorskip("torch", reason="PyTorch is not installed; see `make torch`")
    shell(*commands("docs/learning.md"))
    evaluate, *training = commands("docs/training.md")
    assert "CER" in shell(evaluate)
    install(programs, f"torch=={version('torch').partition('+')[0]}")
    assert shell(*training) == "buy some flour\ncall Maria\n"
