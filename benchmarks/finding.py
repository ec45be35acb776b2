"""How well and how fast the search index finds words."""

from __future__ import annotations

import random
import tempfile
import time
from pathlib import Path

import numpy as np

from benchmarks.sets import cases, table
from inkread import Page, Paragraph, Recognizer
from inkread.export.to_index import entries, terms
from inkread.search.index import Index
from inkread.sheet import Sheet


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
    with tempfile.TemporaryDirectory() as scratch:
        finding(Path(scratch))
