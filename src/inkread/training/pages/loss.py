"""How far the segmenter's verdicts on some pages are from their labels."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from inkread.ink import Floats, Indices
from inkread.layout.graph import Graph, Outlines
from inkread.layout.segmenter import Kind, fragments
from inkread.training.pages.networks import SegmenterNetwork
from inkread.training.pages.sketch import NO_LINE, NO_ROLE, Sketch

_SHORT_LINE = 12  # strokes; one wrong stroke spoils such a line, so each of them counts for more
_ROLE_WEIGHT, _FRAGMENT_WEIGHT = 0.4, 2.5


class Example(NamedTuple):
    page: Sketch
    strokes: Outlines
    graph: Graph

    @classmethod
    def of(cls, page: Sketch) -> Example:
        strokes = Outlines.of(page.ink)
        return cls(page, strokes, strokes.graph())


def segmenter_loss(network: nn.Module, examples: list[Example]) -> tuple[Tensor, int]:
    """The second network is trained on the fragments that the first makes, right or wrong."""
    assert isinstance(network, SegmenterNetwork)
    device = next(network.parameters()).device
    pages = Sketch.join(example.page for example in examples)
    nodes, neighbours, edges = _joined([example.graph for example in examples], device)
    states, verdicts, odds = network.strokes(nodes, neighbours, edges)
    loss = _graph_loss(pages, np.arange(len(nodes)), neighbours, verdicts, odds)

    graphs: list[Graph] = []
    fragment, start = [], 0
    for example in examples:
        own = odds[start : start + len(example.page.ink)].detach().float().cpu().numpy()
        start += len(own)
        groups = fragments(example.strokes, example.graph, own)
        fragment.append(groups + sum(len(graph.nodes) for graph in graphs))
        graphs.append(example.strokes.grouped(groups).graph())
    of_stroke = np.concatenate(fragment)
    nodes, neighbours, edges = _joined(graphs, device)
    index = torch.from_numpy(of_stroke).to(device)
    sums = nodes.new_zeros(len(nodes), states.shape[1]).index_add(0, index, states.float())
    nodes = torch.hstack([nodes, sums / index.bincount()[:, None]])
    _, verdicts, odds = network.fragments(nodes, neighbours, edges)
    typical = _typical(of_stroke, pages.lines)
    loss = loss + _FRAGMENT_WEIGHT * _graph_loss(pages, typical, neighbours, verdicts, odds)
    return loss, len(pages.ink)


def _graph_loss(
    pages: Sketch, strokes: Indices, neighbours: Tensor, verdicts: Tensor, odds: Tensor
) -> Tensor:
    """`strokes` has, for each node, the stroke whose labels count for it."""
    sizes = np.bincount(pages.lines + 1)[pages.lines + 1]
    care: Floats = np.where(
        pages.lines == NO_LINE, 1.5, np.sqrt(_SHORT_LINE / sizes).clip(0.7, 2.5)
    )
    kinds, lines, roles, weight = (
        torch.from_numpy(values[strokes]).to(odds.device)
        for values in (pages.kinds, pages.lines, pages.roles, care.astype(np.float32))
    )
    together = (lines[:, None] == lines[neighbours]) & (lines[:, None] != NO_LINE)
    is_link = neighbours != torch.arange(len(neighbours), device=odds.device)[:, None]
    links = functional.binary_cross_entropy_with_logits(
        odds.float(), together.float(), reduction="none"
    )
    kind_logits, role_logits = verdicts.float().tensor_split([len(Kind)], dim=1)
    logs = kind_logits.log_softmax(dim=1)
    # A formula's bounds in a real line are only estimated, so that a stroke is writing counts too.
    own, either = logs.gather(1, kinds[:, None])[:, 0], logs[:, : Kind.DRAWING].logsumexp(dim=1)
    writing = torch.where(kinds < Kind.DRAWING, either, own)
    role = functional.cross_entropy(role_logits, roles, ignore_index=NO_ROLE, reduction="none")
    each = (links * is_link).sum(dim=1) / 4 - 0.5 * writing - 0.5 * own + _ROLE_WEIGHT * role
    return (each * weight).sum()


def _typical(fragment: Indices, lines: Indices) -> Indices:
    """For each fragment, a stroke of the line that most of it is from."""
    _, pair, counts = np.unique(
        fragment * (lines.max() + 2) + lines + 1, return_inverse=True, return_counts=True
    )
    order = np.lexsort((-counts[pair], fragment))
    return order[np.searchsorted(fragment[order], np.arange(fragment.max() + 1))]


def _joined(graphs: Sequence[Graph], device: torch.device) -> list[Tensor]:
    offsets = np.cumsum([0, *(len(graph.nodes) for graph in graphs)])
    moved = [
        g._replace(neighbours=g.neighbours + at) for g, at in zip(graphs, offsets, strict=False)
    ]
    return [
        torch.from_numpy(np.concatenate(parts)).to(device) for parts in zip(*moved, strict=True)
    ]
