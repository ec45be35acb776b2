"""Pages of people's own notebooks, scored by the `score.py` that comes with the corpus.

Usage: python -m benchmarks.notebooks
"""

from __future__ import annotations

import runpy
import time
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from benchmarks.sets import CORPUS, DEV, table

Page = dict[str, Any]


def figures(change: Callable[[Page], Page] = dict, step: int = 1) -> dict[str, float]:
    """On every `step`th page, after `change`. `ms` is the processor's time for a page."""
    notebooks = runpy.run_path(str(CORPUS.parent / "score.py"))["notebooks"]
    pages = [*notebooks.__globals__["rows"](DEV / "notebooks.parquet")][::step]
    pages = [change(page) for page in pages if page["language"] not in ("ru", "cs", "el")]
    notebooks.__globals__["rows"] = iter
    notebooks(pages[:8])
    began = time.process_time()
    return notebooks(pages) | {"ms": 1000 * (time.process_time() - began) / len(pages)}


def shuffled(page: Page) -> Page:
    order = np.random.default_rng(0).permutation(len(page["ink"]))
    place = order.argsort()
    items = [item | {"strokes": place[item["strokes"]].tolist()} for item in page["items"]]
    return page | {"ink": [page["ink"][at] for at in order], "items": items}


def rows() -> Iterator[list[object]]:
    for name, change in (("as written", dict), ("strokes shuffled", shuffled)):
        yield [name, *(f"{value:.1f}" for value in figures(change).values())]


if __name__ == "__main__":
    header = ["all", "prose", "maths", "invented", "lines broken", "structure wrong", "ms a page"]
    table(["pages", *header], rows())
