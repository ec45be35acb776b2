"""Pages of ink with their lines labelled, in Parquet files, for training and measuring."""

from __future__ import annotations

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from inkread.errors import InkreadError
from inkread.formats.corpus import inks
from inkread.ink import Indices, Ink


@dataclass(frozen=True, slots=True)
class Item:
    kind: str
    """`line`, `more` (of the line before), `heading`, `list`, `table`, `label` or `struck`."""
    strokes: Indices
    text: str
    """Mathematics is LaTeX between dollar signs."""


@dataclass(frozen=True, slots=True)
class LabelledPage:
    id: str
    writer: str
    language: str
    ink: Ink
    items: list[Item]
    """Strokes in no item are drawing."""


def holds_pages(path: Path) -> bool:
    try:
        return "items" in pq.read_schema(path).names
    except (OSError, pa.ArrowException):  # `read_corpus` says what is wrong with it
        return False


def read_pages(path: Path) -> list[LabelledPage]:
    try:
        table = pq.read_table(path)
        rows = table.drop_columns(["x", "y"]).to_pylist()
        return [
            LabelledPage(
                str(row.get("id", number)),
                str(row.get("writer", "")),
                row.get("language") or "en",
                ink,
                [_item(fields, len(ink)) for fields in json.loads(row["items"])],
            )
            for number, (row, ink) in enumerate(zip(rows, inks(table), strict=True))
        ]
    except (OSError, KeyError, TypeError, ValueError, pa.ArrowException, InkreadError) as error:
        raise InkreadError(f"{path}: not a usable corpus of pages: {error}") from error


def _item(fields: dict[str, object], stroke_count: int) -> Item:
    strokes = np.unique(np.array(fields["strokes"], dtype=np.int64))
    if not len(strokes) or strokes[0] < 0 or strokes[-1] >= stroke_count:
        raise InkreadError("an item has no strokes, or one that its page lacks")
    return Item(str(fields["kind"]), strokes, str(fields.get("text") or ""))
