"""Shared fixtures. All ink here is made up by `inkread.demo`, or read in place from the corpus."""

import json
import os
import subprocess
import sys

import pytest
from hypothesis import settings

from benchmarks.sets import CORPUS
from inkread import Recognizer
from inkread.demo import write

settings.register_profile("quick", max_examples=40, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"no test may skip in CI: {report.longrepr}"
    return report


@pytest.fixture(autouse=True, scope="session")
def shared_home(tmp_path_factory):
    """For servers that outlast a test."""
    os.environ["INKREAD_HOME"] = str(tmp_path_factory.mktemp("home"))


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test touches the real user's profiles and indexes."""
    monkeypatch.setenv("INKREAD_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(scope="session")
def corpus():
    if not CORPUS.is_dir():
        pytest.skip(f"the corpus is not at {CORPUS}; set INKREAD_CORPUS")
    return CORPUS


@pytest.fixture(scope="session")
def recognizer():
    return Recognizer()


@pytest.fixture
def note(tmp_path):
    """Makes a JSON stroke file that says some text."""

    def make(name, text):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps([stroke.tolist() for stroke in write(text)]))
        return path

    return make


@pytest.fixture
def command(tmp_path):
    """Runs `inkread` as users do, in a process of its own."""

    def run(*arguments, **options):
        line = [sys.executable, "-m", "inkread", *map(str, arguments)]
        return subprocess.run(
            line, capture_output=True, encoding="utf-8", cwd=tmp_path, timeout=240, **options
        )

    return run
