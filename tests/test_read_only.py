"""inkread runs where it can write nothing, as in a container or a service."""

import os
import resource
import shutil
import subprocess
import sys
from pathlib import Path

import httpx

import inkread
from benchmarks.browser import Server
from inkread.demo import write


def test_a_read_only_install_with_a_read_only_home(tmp_path, monkeypatch):
    """Permissions do not stop root, so a file stands wherever a folder would be made."""
    package = tmp_path / "site/inkread"
    ignored = shutil.ignore_patterns("__pycache__", "models")
    shutil.copytree(Path(inkread.__file__).parent, package, ignore=ignored)
    for module in package.rglob("__init__.py"):
        module.with_name("__pycache__").touch()
    (package / "models").symlink_to(Path(inkread.__file__).with_name("models"))
    (tmp_path / "user").touch()
    for name in ("INKREAD_HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME", "NUMBA_CACHE_DIR"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("HOME", str(tmp_path / "user"))
    monkeypatch.setenv("PYTHONPATH", str(package.parent))
    (package / "server/pad/copy.txt").write_text("the copy")

    with Server() as server, httpx.Client(base_url=server.url, trust_env=False) as client:
        assert client.get("/copy.txt").text == "the copy"
        body = {"strokes": [stroke.tolist() for stroke in write("some bread")]}
        answer = client.post("/api/read", json=body, headers=server.headers, timeout=120)
        assert answer.json()["text"] == "some bread"


def test_compiled_code_is_kept_on_disk_unless_that_is_full(tmp_path):
    (script := tmp_path / "loop.py").write_text(
        "from inkread.compiled import compiled\n"
        "@compiled\ndef double(x): return 2 * x\n"
        "print(double(21), len(double.stats.cache_hits))"
    )

    def run(**options):
        environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
        return subprocess.check_output([sys.executable, "-B", script], env=environment, **options)

    assert run(preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))) == b"42 0\n"
    assert (run(), run()) == (b"42 0\n", b"42 1\n")
