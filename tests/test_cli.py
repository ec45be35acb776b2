"""The `read`, `find` and `evaluate` commands, and folder jobs."""

import json
import os
import signal
import subprocess
import sys
import time

import pytest

from inkread.batch.jobs import INDEX, Settings
from inkread.batch.workers import run
from inkread.demo import write
from inkread.formats.corpus import Sample, corpus_bytes
from inkread.ink import Ink
from inkread.search.index import Index

INKREAD = [sys.executable, "-m", "inkread"]


def test_read_prints_the_text(command, note):
    file = note("a.json", "schön café")
    assert command("read", file, env=os.environ | {"LC_ALL": "C"}).stdout == "schön café\n"
    assert (
        json.loads(command("read", "-", "-f", "json", input=file.read_text()).stdout)["text"]
        == "schön café"
    )


def test_help_and_version_import_no_heavy_library(command):
    for argument, expected in (("--help", "Examples:"), ("--version", "inkread, version")):
        result = command(argument, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
        assert expected in result.stdout
        assert "numpy" not in result.stderr
    assert "_INKREAD_COMPLETE" in command("completion", "bash").stdout


def test_errors_are_one_line_with_an_exit_code(command, tmp_path, note):
    (tmp_path / "bad.json").write_text("[[[1, NaN]]]")
    result = command("read", "bad.json")
    assert (result.returncode, result.stdout) == (1, "")
    assert result.stderr.startswith("inkread: bad.json: stroke 0")
    assert result.stderr.count("\n") == 1
    assert command("read", "bad.json", "--format", "docx").returncode == 2


def test_an_input_is_never_replaced(command, note, tmp_path):
    file = note("a.json", "bread")
    before = file.read_bytes()
    (tmp_path / "link.json").symlink_to(file)
    assert command("read", file, "-o", "link.json").returncode == 1
    assert file.read_bytes() == before


def test_an_output_that_is_a_link_stays_one(command, note, tmp_path):
    (tmp_path / "link.txt").symlink_to("real.txt")
    command("read", note("a.json", "bread"), "-o", "link.txt")
    assert (tmp_path / "link.txt").is_symlink()
    assert (tmp_path / "real.txt").read_text() == "bread\n"


def test_a_closed_pipe_is_quiet(note):
    with subprocess.Popen(
        [*INKREAD, "read", note("a.json", "bread")], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


def test_a_folder_job_resumes_and_survives_a_bad_file(command, note, tmp_path):
    note("notes/a.json", "first")
    note("notes/a.rm", "second")
    note("notes/deep/a.json", "third")
    (tmp_path / "notes/bad.xopp").write_bytes(b"\x1f\x8bbroken")
    result = command("read", "notes", "-o", "notes/out", "-f", "json")
    assert result.returncode == 1
    assert "bad.xopp" in result.stderr
    texts = {
        str(f.relative_to(tmp_path)): json.loads(f.read_text())["text"]
        for f in tmp_path.glob("notes/out/**/*.json")
    }
    assert texts == {
        "notes/out/a.json.json": "first",
        "notes/out/a.rm.json": "second",
        "notes/out/deep/a.json.json": "third",
    }

    (tmp_path / "notes/bad.xopp").unlink()
    note("notes/a.json", "changed")
    assert (
        "1 read, 2 already done, 0 failed"
        in command("read", "notes", "-o", "notes/out", "-f", "json").stderr
    )


def test_a_folder_job_spares_files_that_the_user_wrote_or_edited(command, note, tmp_path):
    note("notes/a.json", "first")
    note("notes/b.json", "second")
    (tmp_path / "notes/a.json.txt").write_text("my transcript")
    assert command("read", "notes", "-o", "notes").returncode == 1
    (tmp_path / "notes/b.json.txt").write_text("my correction")
    note("notes/b.json", "changed")
    assert "0 read" in command("read", "notes", "-o", "notes").stderr
    assert [(tmp_path / f"notes/{n}.json.txt").read_text() for n in "ab"] == [
        "my transcript",
        "my correction",
    ]
    assert command("read", "notes", "-o", "notes", "--force").returncode == 0
    assert (tmp_path / "notes/b.json.txt").read_text() == "changed\n"


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def many(note, count=16):
    return [
        note(f"notes/{number}.json", "\n".join(["bring some bread home"] * 20))
        for number in range(count)
    ]


def test_ctrl_c_is_quiet(note, tmp_path):
    many(note, 40)
    line = [*INKREAD, "read", "notes", "-o", "out"]
    with subprocess.Popen(
        line, cwd=tmp_path, stderr=subprocess.PIPE, start_new_session=True
    ) as process:
        wait_for(lambda: len(list(tmp_path.glob("out/*.txt"))) > 3)
        os.killpg(process.pid, signal.SIGINT)
        assert (process.stderr.read().strip(), process.wait()) == (b"", 130)


@pytest.mark.parametrize("module", ["click", "numpy", "onnxruntime"])
def test_ctrl_c_is_quiet_during_an_import_that_would_disguise_it(command, note, tmp_path, module):
    (tmp_path / f"{module}.py").write_text(
        "import signal\n"
        "try:\n    signal.raise_signal(signal.SIGINT)\n"
        "except KeyboardInterrupt:\n    raise ImportError('initialization failed')"
    )
    result = command("read", note("a.json", "bread"))
    assert (result.returncode, result.stderr) == (130, "")


def test_ctrl_c_is_quiet_while_workers_start(command, note, tmp_path):
    many(note, 2)
    (tmp_path / "sitecustomize.py").write_text(
        "import signal, sys\n"
        "if '--multiprocessing-fork' in sys.orig_argv:\n"
        "    open('signalled', 'w').close()\n"
        "    signal.raise_signal(signal.SIGINT)"
    )
    result = command("read", "notes", "-j2", env=os.environ | {"PYTHONPATH": str(tmp_path)})
    assert (result.returncode, result.stderr) == (0, "")
    assert (tmp_path / "signalled").exists()


def test_a_killed_process_loses_no_file(note):
    import multiprocessing

    files = many(note, 8)
    results = run(files, Settings(), jobs=2)
    done = dict([next(results)])
    multiprocessing.active_children()[0].kill()
    done |= dict(results)
    assert [done[file].count(b"bread") for file in files] == [20] * 8


def test_a_cluster_finishes_though_a_worker_is_killed(note, tmp_path, recognizer):
    distributed = pytest.importorskip("distributed", reason="the cluster extra is not installed")
    files = many(note)
    options = {
        "n_workers": 2,
        "threads_per_worker": 1,
        "host": "127.0.0.1",
        "dashboard_address": None,
    }
    with distributed.LocalCluster(**options) as cluster:
        line = [*INKREAD, "read", "notes", "-o", "out", "--cluster", cluster.scheduler_address]
        with subprocess.Popen(line, cwd=tmp_path) as process:
            wait_for(lambda: list(tmp_path.glob("out/*.txt")))
            os.kill(cluster.workers[0].pid, signal.SIGKILL)
            assert len(list(tmp_path.glob("out/*.txt"))) < len(files)
    assert process.returncode == 0
    assert [file.read_text().count("bread") for file in tmp_path.glob("out/*.txt")] == [20] * len(
        files
    )


def test_find_keeps_its_index_up_to_date(command, note, tmp_path, home):
    note("notes/a.json", "we went to the\nCafé in the garden")
    other = note("notes/b.json", "the cafe is shut")
    assert (
        command("find", "THE CAFE", "notes")
        .stdout.splitlines()
        .count("notes/a.json:1:1: we went to the Café in the garden")
        == 1
    )
    other.unlink()
    note("notes/a.json", "something else")
    result = command("find", "cafe", "notes")
    assert (result.returncode, result.stdout) == (1, "")
    assert not sorted(tmp_path.glob("notes/.*"))

    result = command("find", "else", "notes", "--show", env=os.environ | {"BROWSER": "true"})
    assert result.stdout == "notes/a.json:1:1: something else\n"
    assert "<polyline" in next(home.glob("indexes/*.html")).read_text()


@pytest.fixture
def index(note, tmp_path):
    file = note("notes/a.json", "the local govern-\nment sent some bread")
    index = Index(tmp_path / "notes")
    ((_, result),) = run([file], Settings(format=INDEX))
    index.store(file, "stamp", result)
    return index


def test_find_searches_alternatives_and_broken_words(index, recognizer):
    assert [match.line for match in index.find("local government sent")] == [1]
    assert index.find("bread some") == []
    words = recognizer.read(write("the local govern-\nment sent some bread")).words
    other = max(
        (a for w in words for a in w.alternatives if a.isalpha() and a.lower() != w.text),
        key=lambda a: a.confidence,
    )
    assert 0 < index.find(other)[0].confidence < index.find("bread")[0].confidence


@pytest.mark.parametrize(
    "query", ['bread" OR "x', "NEAR(bread some)", "best: bread*", "x'); DROP TABLE pages; --"]
)
def test_a_query_is_only_ever_words(index, query):
    assert index.find(query) == []
    assert len(index.find('"bread"')) == 1


def test_evaluate_by_writer_with_a_report(command, tmp_path, note):
    samples = [
        Sample("1", "ann", "some bread", Ink.of(write("some bread"))),
        Sample("2", "bob", "some <read", Ink.of(write("some bread"))),
    ]
    (tmp_path / "c.parquet").write_bytes(corpus_bytes(samples))
    rates = json.loads(command("evaluate", "c.parquet", "--json", "--html", "worst.html").stdout)
    assert (
        rates["cer"],
        rates["wer"],
        rates["writers"]["ann"]["cer"],
        rates["writers"]["bob"]["cer"],
    ) == (0.05, 0.25, 0, 0.1)
    assert "<mark>&lt;</mark>" in (tmp_path / "worst.html").read_text()

    note("pages/a.json", "some\nbread").with_suffix(".txt").write_text("some bread\n")
    assert "overall  CER  0.00%" in command("evaluate", "pages").stdout
