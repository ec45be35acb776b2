"""Labelled handwriting in Parquet files, for training and measuring."""

from __future__ import annotations

import io
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from PIL import Image

from inkread.errors import InkreadError
from inkread.files import list_all
from inkread.ink import Ink

_INK_COLUMNS = {"text", "x", "y", "stroke_lengths"}
_IMAGE_COLUMNS = {"text", "image"}


@dataclass(frozen=True, slots=True)
class Sample:
    """A piece of handwriting and what it says."""

    id: str
    writer: str
    text: str
    writing: Ink | Image.Image
    language: str | None = None


def corpus_files(paths: Iterable[Path]) -> list[Path]:
    """The Parquet files among `paths` and in the folders among them."""
    return [file for path in paths for file in list_all(path, [".parquet"]).files]


def read_corpus(path: Path) -> list[Sample]:
    """The samples of one Parquet file of ink or of line images."""
    try:
        table = pq.read_table(path)
        columns = set(table.column_names)
        writings: Sequence[Ink | Image.Image]
        if columns >= _INK_COLUMNS:
            writings = list(inks(table))
        elif columns >= _IMAGE_COLUMNS:
            writings = [Image.open(io.BytesIO(data)) for data in table["image"].to_pylist()]
        else:
            raise InkreadError("needs the columns text, x, y and stroke_lengths, or text and image")
        ids, writers, texts, languages = (
            table[name].to_pylist() if name in columns else [None] * len(table)
            for name in ("id", "writer", "text", "language")
        )
        return [
            Sample(
                str(ids[row] or row),
                str(writers[row] or ""),
                texts[row] or "",
                writing,
                languages[row],
            )
            for row, writing in enumerate(writings)
        ]
    except FileNotFoundError as error:
        raise InkreadError(f"{path}: no such file") from error
    except (OSError, pa.ArrowException, InkreadError) as error:
        raise InkreadError(f"{path}: not a usable corpus: {error}") from error


def inks(table: pa.Table) -> Iterator[Ink]:
    xs, ys, counts = (_rows(table[name]) for name in ("x", "y", "stroke_lengths"))
    for row, (x, y, count) in enumerate(zip(xs, ys, counts, strict=True)):
        if not len(x) == len(y) == count.sum():
            raise InkreadError(f"in row {row}, x, y and stroke_lengths do not agree in length")
        points = np.column_stack([x, y]).astype(np.float64)
        if not np.isfinite(points).all():
            raise InkreadError(f"row {row} has a coordinate that is NaN or infinite")
        yield Ink(points, np.concatenate([[0], count[count > 0].cumsum()]).astype(np.int64))


def _rows(column: pa.ChunkedArray) -> list[np.ndarray]:
    lists = column.combine_chunks()
    values, offsets = lists.values.to_numpy(zero_copy_only=False), lists.offsets.to_numpy()
    return [values[offsets[row] : offsets[row + 1]] for row in range(len(lists))]


def corpus_bytes(samples: Sequence[Sample]) -> bytes:
    """A Parquet file of samples that are all ink or all pictures."""
    columns: dict[str, list[object]] = defaultdict(list)
    for sample in samples:
        row: dict[str, object] = {"id": sample.id, "writer": sample.writer, "text": sample.text}
        if isinstance(sample.writing, Ink):
            x, y = sample.writing.points.T
            row |= {"x": x.copy(), "y": y.copy(), "stroke_lengths": sample.writing.counts}
        else:
            sample.writing.save(picture := io.BytesIO(), "PNG")
            row |= {"language": sample.language or "", "image": picture.getvalue()}
        for name, value in row.items():
            columns[name].append(value)
    pq.write_table(pa.table(columns), file := io.BytesIO())
    return file.getvalue()


def split_by_writer(samples: Sequence[Sample]) -> tuple[list[Sample], list[Sample]]:
    """A training set, and a blind set of the second writer and every fourth after.

    A writer keeps their side however many more come later.
    """
    blind = list(dict.fromkeys(sample.writer for sample in samples))[1::4]
    return [s for s in samples if s.writer not in blind], [s for s in samples if s.writer in blind]
