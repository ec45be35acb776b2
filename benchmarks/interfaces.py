"""What users wait for at each interface, on small inputs and large ones.

Usage: python -m benchmarks.interfaces [commands] [formats] [server]
"""

from __future__ import annotations

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import httpx
import numpy as np
from PIL import Image

from benchmarks.browser import Server
from benchmarks.sets import DEV, cases, table
from inkread import Recognizer
from inkread.evaluation import Case
from inkread.recognizer import sheets_of

_PEAK = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, capture_output=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"""


def page_of(lines: list[Case]) -> list[list[list[float]]]:
    placed = (
        (stroke - case.writing.box[:2]) * 60 / case.writing.box.height + (0, 80 * row)
        for row, case in enumerate(lines)
        for stroke in case.writing
    )
    return [stroke.round(2).tolist() for stroke in placed]


def python(*arguments: object) -> list[str]:
    """Seconds on the clock and the largest process's peak memory, measured from a small parent."""
    began = time.perf_counter()
    line = [sys.executable, "-c", _PEAK, sys.executable, *map(str, arguments)]
    peak = int(subprocess.run(line, capture_output=True, check=True).stdout)
    return [f"{time.perf_counter() - began:.2f}", f"{peak / 1024:.0f}"]


def milliseconds(work: Callable[[], object], repeats: int) -> str:
    """The median, after one run that is not counted."""
    spans = []
    for _ in range(repeats + 1):
        began = time.perf_counter()
        work()
        spans.append(1000 * (time.perf_counter() - began))
    return f"{np.median(spans[1:]):,.0f}"


def _write_inputs(folder: Path) -> None:
    lines = cases("iam-ondb-lines")
    pages = [page_of(lines[start : start + 30]) for start in range(0, 1410, 30)]
    files = {f"notes/{number}": page for number, page in enumerate(pages)}
    files |= {"line": page_of(lines[:1]), "long": page_of(lines[:300])}
    (folder / "notes").mkdir()
    for name, content in (files | {"notebook": {"pages": (pages * 3)[:100]}}).items():
        (folder / f"{name}.json").write_text(json.dumps(content))
    (folder / "line.txt").write_text(lines[0].text)
    (folder / "page.txt").write_text("\n".join(case.text for case in lines[:30]))
    Image.open(DEV / "pages/photo-page01.jpg").resize((3000, 4000)).save(folder / "photo.jpg")
    scan = Image.open(DEV / "pages/copiste-0001_2.jpg")
    for count in (1, 100):
        scan.save(folder / f"{count}.pdf", save_all=True, append_images=[scan] * (count - 1))


def commands(folder: Path) -> None:
    _write_inputs(folder)
    os.chdir(folder)
    lines = {
        "`inkread --help`": "--help",
        "`read`, one pen line": "read line.json",
        "`read`, a page of 30 lines": "read notes/0.json",
        "`read`, a page of 300 lines": "read long.json",
        "`read`, a notebook of 100 pages": "read notebook.json",
        "`read`, a 12-megapixel photo": "read photo.jpg",
        "`read`, a scanned PDF page": "read 1.pdf",
        "`read`, 100 of them": "read 100.pdf",
        "`read`, a folder of 47 pages on one core": "read notes -o one -j 1",
        "`read`, the same on two": "read notes -o two -j 2",
        "`find` in that folder, reading it on two cores": "find government notes",
        "`find` again": "find government notes",
        "`learn`, one line": "learn line.json line.txt",
        "`learn`, a page of 30 lines": "learn notes/0.json page.txt",
        "`read`, a page with that profile": "read notes/1.json",
    }

    def rows() -> Iterator[list[object]]:
        inkread = partial(python, "-m", "inkread")
        inkread("read", "notes/0.json", "photo.jpg", "-j1")
        yield ["`from inkread import Recognizer`", *python("-c", "from inkread import Recognizer")]
        for name, line in lines.items():
            yield [name, *inkread(*line.split())]
        os.environ["NUMBA_CACHE_DIR"] = str(folder / "empty")
        yield [
            "The first `read` after installing",
            *inkread("read", "notes/0.json", "--no-profile"),
        ]
        del os.environ["NUMBA_CACHE_DIR"]

    table(["Whole process", "Seconds", "MB"], rows())


def formats(_: Path) -> None:
    recognizer = Recognizer()

    def rows() -> Iterator[list[object]]:
        for kind in sorted(path for path in (DEV / "files").iterdir() if path.is_dir()):
            files = [file for file in kind.iterdir() if file.suffix != ".txt"]
            file = max(files, key=lambda file: file.stat().st_size)
            yield [
                kind.name,
                f"{file.stat().st_size / 1000:,.0f}",
                len(recognizer.read(file).lines),
                milliseconds(lambda file=file: list(sheets_of(file)), 1),
                milliseconds(partial(recognizer.read, file), 1),
            ]

    table(["Largest dev file of", "kB", "Lines", "ms to parse", "ms to read"], rows())


def server(_: Path) -> None:
    lines = cases("iam-ondb-lines")
    line, page = page_of(lines[:1]), page_of(lines[:30])
    requests = {
        "`read-line`": ("read-line", json.dumps({"strokes": line})),
        "`read`, a page of 30 lines": ("read", json.dumps({"strokes": page})),
        "`read-file`, a scanned page": (
            "read-file",
            (DEV / "pages/copiste-0001_2.jpg").read_bytes(),
        ),
        "`learn`, one line": ("learn", json.dumps({"strokes": line, "text": lines[0].text})),
    }
    began = time.perf_counter()
    with (
        Server() as pad,
        httpx.Client(base_url=f"{pad.url}api/", headers=pad.headers, timeout=60) as client,
    ):
        client.get("info").raise_for_status()
        rows = [["Starting, to the first answer", f"{1000 * (time.perf_counter() - began):,.0f}"]]

        def post(route: str, body: str | bytes) -> None:
            kind = "application/json" if isinstance(body, str) else "image/jpeg"
            client.post(route, content=body, headers={"Content-Type": kind}).raise_for_status()

        rows += [[name, milliseconds(partial(post, *call), 5)] for name, call in requests.items()]
    table(["The server", "ms"], rows)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (formats, server, commands)}
    for name in sys.argv[1:] or parts:
        with tempfile.TemporaryDirectory() as scratch:
            os.environ["INKREAD_HOME"] = scratch
            parts[name](Path(scratch))
