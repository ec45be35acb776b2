"""The dev sets, and the few things that every benchmark does with them."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from inkread.evaluation import Case, Outcome, Rates, by_writer, load_cases
from inkread.model_files import SHIPPED_MODELS
from inkread.readers.bundle import Bundle

CORPUS = Path(os.environ.get("INKREAD_CORPUS", Path(__file__).parents[2] / "shared" / "corpus"))
DEV = CORPUS / "dev"


def cases(name: str) -> list[Case]:
    """A Parquet set by its name, the pages whose names start so, or the files of a kind."""
    if name in ("csafe", "copiste"):
        return [case for case in load_cases(DEV / "pages") if case.id.startswith(name)]
    if name in ("clean", "layout"):
        rows = [row.split("\t") for row in (DEV / "files/index.tsv").read_text().splitlines()]
        return [load_cases(DEV / "files" / row[0])[0] for row in rows if row[1] == name]
    return load_cases(next(DEV.glob(f"*/{name}.parquet")))


def measure(
    samples: Sequence[Case], read: Callable[[Case], str], *, ignore_case: bool = False
) -> tuple[list[Outcome], float]:
    """The outcomes, and the processor's milliseconds for each sample once the reader is warm."""
    read(samples[0])
    began = time.process_time()
    texts = [read(case) for case in samples]
    spent = time.process_time() - began
    outcomes = [
        Outcome.of(c, text, ignore_case=ignore_case) for c, text in zip(samples, texts, strict=True)
    ]
    return outcomes, 1000 * spent / len(samples)


def cer(outcomes: Sequence[Outcome]) -> str:
    return f"{100 * Rates.of(outcomes).cer:.2f}"


def interval(outcomes: Sequence[Outcome]) -> str:
    """95% of the CER, by resampling writers; or samples, where there are few writers."""
    groups = list(by_writer(outcomes).values())
    groups = groups if len(groups) > 8 else [[outcome] for outcome in outcomes]
    sums = np.array(
        [(sum(o.character_errors for o in g), sum(len(o.expected) for o in g)) for g in groups]
    )
    drawn = sums[np.random.default_rng(0).integers(len(sums), size=(2000, len(sums)))].sum(axis=1)
    low, high = 100 * np.percentile(drawn[:, 0] / drawn[:, 1], (2.5, 97.5))
    return f"{low:.1f} to {high:.1f}"


def rewrite_bundle(reader: str, **changes: Any) -> None:
    """Change what a shipped network says of itself."""
    import onnx

    model = onnx.load(path := SHIPPED_MODELS / f"{reader}.onnx")
    bundle = Bundle.of({entry.key: entry.value for entry in model.metadata_props}, path)
    onnx.helper.set_model_props(model, replace(bundle, **changes).metadata())
    onnx.save(model, path)
    print(f"{path.name}: {changes}")


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print Markdown, each row as soon as it is known."""
    print(f"\n| {' | '.join(header)} |\n{'|---' * len(header)}|", flush=True)
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
