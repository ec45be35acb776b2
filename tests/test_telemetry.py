"""inkread and its libraries report to nobody, and leave no files of their own."""

import os
import re
import shutil
import signal
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
import pytest
from making import picture
from starlette.testclient import TestClient

from inkread.server.app import create_app
from inkread.server.service import Service

COMMANDS = """
inkread() { "$0" -m inkread "$@"; }
inkread read notes --format pdf -o out -j 2
inkread learn notes/a.json "some bread"
inkread find bread notes
inkread profile export copy.inkprofile
inkread lm build words.txt -o words.inklm
"$0" -c 'import inkread; inkread.Recognizer().read("notes/b.png")'
inkread pad --no-browser --port 0 > /dev/fd/$1
"""


def test_commands_open_no_connection_and_write_only_their_own_files(tmp_path, note):
    """Under strace, because a library's own threads connect without Python's knowledge."""
    if not shutil.which("strace"):
        pytest.skip("strace is not installed")
    note("notes/a.json", "some bread")
    picture("and water").save(tmp_path / "notes/b.png")
    (tmp_path / "words.txt").write_text("Buy some bread.\n")
    (user := tmp_path / "user").mkdir()
    (temporary := tmp_path / "tmp").mkdir()
    # Nothing is inherited: this process has turned telemetry off, and so does a variable like CI.
    environment = {"PATH": os.environ["PATH"], "HOME": user, "TMPDIR": temporary}
    trace = ["strace", "-f", "--seccomp-bpf", "-o", "calls", "-e", "trace=%network"]
    trace += ["-e", "inject=connect:error=ENETUNREACH"]
    reader, writer = os.pipe()
    line = [*trace, "sh", "-ec", COMMANDS, sys.executable, str(writer)]
    with subprocess.Popen(
        line, cwd=tmp_path, env=environment, pass_fds=[writer], start_new_session=True
    ) as process:
        os.close(writer)
        try:
            with open(reader) as output:
                url = output.readline().strip()
            scan = (tmp_path / "notes/b.png").read_bytes()
            answer = httpx.post(
                f"{url}api/read-file?format=text", content=scan, timeout=120, trust_env=False
            )
        finally:
            os.killpg(process.pid, signal.SIGINT)
    assert answer.text == "and water\n"

    calls = [call for call in (tmp_path / "calls").read_text().splitlines() if "AF_INET" in call]
    assert any("bind(" in call for call in calls)
    assert [call for call in calls if "connect(" in call or "send" in call] == []
    written = [file for file in (*user.rglob("*"), *temporary.rglob("*")) if file.is_file()]
    assert written
    assert [file for file in written if user / ".local/share/inkread" not in file.parents] == []


def test_the_server_sends_nothing_to_an_opentelemetry_collector(monkeypatch):
    trace = pytest.importorskip("opentelemetry.trace", reason="this FastAPI has no telemetry")
    asked = []

    class Collector(trace.TracerProvider):
        def get_tracer(self, *arguments, **_):
            asked.append(arguments)
            return trace.NoOpTracer()

    monkeypatch.setattr(trace, "_TRACER_PROVIDER", Collector())
    with TestClient(create_app(Service({}), "secret"), base_url="http://localhost") as client:
        assert client.get("/api/info").is_success
    assert not asked


@pytest.fixture
def hub():
    """Runs code against a model hub that has nothing, and gives the requests that it got."""
    pytest.importorskip("transformers", reason="the best extra is not installed; see `make torch`")
    requests = []

    class Empty(BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append((self.path, self.headers))
            self.send_error(404)

        do_HEAD = do_POST = do_GET  # noqa: N815

    def run(code, **variables):
        variables["HF_ENDPOINT"] = f"http://127.0.0.1:{server.server_port}"
        inherited = {name: v for name, v in os.environ.items() if "TELEMETRY" not in name}
        result = subprocess.run(
            [sys.executable, "-c", code], env=inherited | variables, capture_output=True, text=True
        )
        assert result.returncode == 0, result.stderr
        return requests

    with ThreadingHTTPServer(("127.0.0.1", 0), Empty) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield run
        server.shutdown()


ASK_FOR_BOTH = """
import numpy as np, pytest
from inkread import InkreadError
from inkread.language.large import LargeLanguageModel
from inkread.readers.transcriber import Transcriber
with pytest.raises(InkreadError, match="SmolLM2"):
    LargeLanguageModel().log_probabilities("", ["a", "b"])
with pytest.raises(InkreadError, match="trocr"):
    Transcriber().read(np.zeros((32, 32), np.uint8))
"""


def test_models_are_asked_for_by_commit_and_without_the_users_account(hub, tmp_path):
    requests = hub(ASK_FOR_BOTH, HF_HOME=str(tmp_path), HF_TOKEN="hf_made_up")
    assert {path.split("/")[1] for path, _ in requests} == {"HuggingFaceTB", "microsoft"}
    for path, headers in requests:
        assert re.search(r"/resolve/[0-9a-f]{40}/", path)
        assert not re.search("hf_made_up|torch", str(headers))


LOAD_FROM_DISK = """
from inkread.language.large import LargeLanguageModel
for name in (None, "HuggingFaceTB/SmolLM2-135M"):
    LargeLanguageModel(name).log_probabilities("", ["a", "b"])
"""


def test_the_hub_does_not_hear_of_a_model_that_is_on_disk(hub):
    exec(LOAD_FROM_DISK)
    assert hub(LOAD_FROM_DISK) == []
