"""Whole commands on pages, notebooks and folders, and searching.

Usage: python -m benchmarks.archive [commands] [finding]
"""

from __future__ import annotations

import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks.sets import DEV, cases, table
from inkread import Page, Paragraph, Recognizer
from inkread.evaluation import Case
from inkread.export.to_index import entries, terms
from inkread.search.index import Index
from inkread.sheet import Sheet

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


def run(*arguments: object) -> list[str]:
    """Seconds on the clock and the largest process's peak memory, measured from a small parent."""
    began = time.perf_counter()
    line = [sys.executable, "-c", _PEAK, sys.executable, "-m", "inkread", *map(str, arguments)]
    peak = int(subprocess.run(line, capture_output=True, check=True).stdout)
    return [f"{time.perf_counter() - began:.2f}", f"{peak / 1024:.0f}"]


def commands(folder: Path) -> None:
    lines = cases("iam-ondb-lines")
    pages = [page_of(lines[start : start + 30]) for start in range(0, 1410, 30)]
    inputs = {
        "a page of 30 lines": pages[0],
        "a page of 300 lines": page_of(lines[:300]),
        "a notebook of 10 pages": {"pages": pages[:10]},
        "a notebook of 100 pages": {"pages": (pages * 3)[:100]},
    }
    (folder / "notes").mkdir()
    for number, page in enumerate(pages * 3):
        (folder / f"notes/{number}.json").write_text(json.dumps(page))
    Image.open(DEV / "pages/photo-page01.jpg").resize((3000, 4000)).save(folder / "photo.jpg")
    scan = Image.open(DEV / "pages/copiste-0001_2.jpg")
    for count in (1, 30, 200):
        scan.save(folder / f"{count}.pdf", save_all=True, append_images=[scan] * (count - 1))

    def rows() -> Iterator[list[object]]:
        run("read", folder / "notes/0.json", folder / "photo.jpg", "-j1")
        yield ["`--help`", *run("--help")]
        for name, content in inputs.items():
            (folder / "ink.json").write_text(json.dumps(content))
            yield [name, *run("read", folder / "ink.json")]
        for name, file in (
            ("a 12-megapixel photo", "photo.jpg"),
            ("a scanned PDF page", "1.pdf"),
            ("30 of them", "30.pdf"),
            ("200 of them", "200.pdf"),
        ):
            yield [name, *run("read", folder / file)]
        for jobs in (1, 2):
            yield [
                f"{3 * len(pages)} pages in a folder, `-j {jobs}`",
                *run("read", folder / "notes", "-o", folder / f"out{jobs}", "-j", jobs),
            ]
        os.environ["NUMBA_CACHE_DIR"] = str(folder / "empty")
        yield ["the page as the first run, which compiles", *run("read", folder / "notes/0.json")]

    table(["`inkread read` on", "seconds", "MB"], rows())


def finding(folder: Path) -> None:
    recognizer, lines = Recognizer(), cases("iam-ondb-lines")
    read = [recognizer.read_line(case.writing) for case in lines]

    def indexed(groups: list[list[object]]) -> bytes:
        return entries(Page((Paragraph(tuple(group)),), Sheet()) for group in groups)

    index = Index(folder, folder / "lines.sqlite")
    index.store(folder / "lines", "", indexed([[line] for line in read]))
    written = {
        (term, n) for n, case in enumerate(lines, 1) for term in terms(case.text) if len(term) > 2
    }
    first = {(term, n) for n, line in enumerate(read, 1) for term in terms(line.text)}
    queries = {term for term, _ in written}
    found = {(term, match.page) for term in queries for match in index.find(term, 10_000)}
    first = {pair for pair in first if pair[0] in queries}
    table(
        ["searching", "recall", "precision", f"recall of the {len(written - first)} misread"],
        (
            [
                name,
                *(
                    f"{len(a & b) / len(b):.1%}"
                    for a, b in ((hits, written), (written, hits), (hits, written - first))
                ),
            ]
            for name, hits in (("first choices", first), ("alternatives too", found))
        ),
    )

    chance, large = random.Random(0), Index(folder, folder / "large.sqlite")
    notebook = indexed([chance.sample(read, 30) for _ in range(250)])
    for number in range(40):
        large.store(folder / str(number), "", notebook)
    spans = []
    for query in [
        "the",
        "of the",
        "the of",
        "no such phrase here",
        *chance.sample(sorted(queries), 100),
    ]:
        began = time.perf_counter()
        large.find(query)
        spans.append(1000 * (time.perf_counter() - began))
    size = large.path.stat().st_size / 1e6
    print(f"\n10,000 pages, {size:.0f} MB: median {np.median(spans):.1f} ms, most {max(spans):.1f}")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (commands, finding)}
    for name in sys.argv[1:] or parts:
        with tempfile.TemporaryDirectory() as scratch:
            os.environ["INKREAD_HOME"] = scratch
            parts[name](Path(scratch))
