"""Which strokes of a page are writing, and in which lines, as two graph networks find it.

The first sees strokes, and joins those that surely belong together into fragments about as long as
a word. The second sees the fragments, and so whole rows and columns, and joins them to lines.
"""

from __future__ import annotations

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from inkread.errors import InkreadError
from inkread.ink import Floats, Indices, Ink, Singles
from inkread.layout.clusters import cluster
from inkread.layout.graph import FEATURES, Graph, Outlines
from inkread.model_files import SHIPPED_MODELS, open_network

STAGES = ("strokes", "fragments")

_SURE_LINK = 2.5  # log odds
_CLOSE_CALL = 2.5  # log odds
_WIDEST_GAP = 1.0  # within a fragment, in letter heights


class Kind(IntEnum):
    """What a stroke is part of."""

    TEXT = 0
    MATHEMATICS = 1
    """That is more than a row of plain characters: "x = 5" is text."""
    DRAWING = 2
    STRUCK = 3


class Role(IntEnum):
    """What a line does on its page."""

    LINE = 0
    CONTINUATION = 1
    HEADING = 2
    ITEM = 3
    CELL = 4
    LABEL = 5


@dataclass(frozen=True, slots=True)
class Segmentation:
    """Each field has one entry, or row, a stroke."""

    lines: Indices
    """Its line's number. A stroke of a drawing has a number of its own."""
    parts: Indices
    """The same, if only sure links are followed."""
    kinds: Floats
    """The probability of each `Kind`."""
    roles: Floats
    """The probability of each `Role`."""


class Segmenter:
    def __init__(self, models: Path | None = None) -> None:
        """With the networks in that folder, if it has them, or else the shipped ones."""
        folder = models if models and (models / f"{STAGES[1]}.onnx").exists() else SHIPPED_MODELS
        self._paths = [folder / f"{stage}.onnx" for stage in STAGES]

    @cached_property
    def _networks(self) -> list[Any]:
        networks = [open_network(path) for path in self._paths]
        for path, network in zip(self._paths, networks, strict=True):
            if network.get_modelmeta().custom_metadata_map.get("features") != FEATURES:
                raise InkreadError(f"{path}: not a segmenter's network that takes {FEATURES}")
        return networks

    def segment(self, ink: Ink) -> Segmentation:
        """Of a page that is roughly upright."""
        strokes, (first, second) = Outlines.of(ink), self._networks
        graph = strokes.graph()
        states, kinds, odds = first.run(None, graph._asdict())
        fragment, graph = second_graph(strokes, graph, states, odds)
        _, verdicts, odds = second.run(None, graph._asdict())
        verdicts = verdicts[fragment]
        return Segmentation(
            cluster(graph.neighbours, odds)[fragment],
            cluster(graph.neighbours, odds - _CLOSE_CALL)[fragment],
            _softmax((kinds[:, : len(Kind)] + verdicts[:, : len(Kind)]) / 2),
            _softmax(verdicts[:, len(Kind) :]),
        )


def fragments(strokes: Outlines, graph: Graph, odds: Singles) -> Indices:
    """Each stroke's fragment. Wide gaps are left for the second network to judge."""
    own, other = strokes.boxes[:, None], strokes.boxes[graph.neighbours]
    gaps = np.maximum(other[..., :2] - own[..., 2:], own[..., :2] - other[..., 2:]).max(axis=2)
    return cluster(
        graph.neighbours, np.where(gaps < _WIDEST_GAP, odds, odds.clip(max=0)), _SURE_LINK
    )


def second_graph(
    strokes: Outlines, graph: Graph, states: Singles, odds: Singles
) -> tuple[Indices, Graph]:
    """Each stroke's fragment, and the fragments' graph with the mean of their strokes' states."""
    fragment = fragments(strokes, graph, odds)
    graph, counts = strokes.grouped(fragment).graph(), np.bincount(fragment)
    sums = np.add.reduceat(states[fragment.argsort(kind="stable")], counts.cumsum() - counts)
    nodes = np.hstack([graph.nodes, sums / counts[:, None]], dtype=np.float32)
    return fragment, graph._replace(nodes=nodes)


def _softmax(logits: Singles) -> Floats:
    odds = np.exp(logits - logits.max(axis=1, keepdims=True), dtype=np.float64)
    return odds / odds.sum(axis=1, keepdims=True)
