"""The segmenter's networks: attention over the links of a graph."""

from __future__ import annotations

from torch import Tensor, nn
from torch.nn import functional

from inkread.layout.graph import EDGE_FEATURES, NODE_FEATURES
from inkread.layout.segmenter import Kind, Role

_WIDTH, _LINK_WIDTH, _HEADS = 96, 48, 4


class _Messages(nn.Module):
    """What each link makes of itself and its two ends."""

    def __init__(self) -> None:
        super().__init__()
        self.own, self.other = nn.Linear(_WIDTH, _LINK_WIDTH), nn.Linear(_WIDTH, _LINK_WIDTH)
        self.link = nn.Linear(_LINK_WIDTH, _LINK_WIDTH, bias=False)

    def forward(self, nodes: Tensor, neighbours: Tensor, links: Tensor) -> Tensor:
        others = self.other(nodes).index_select(0, neighbours.flatten()).view_as(links)
        return functional.relu(self.link(links) + others + self.own(nodes)[:, None])


class _Round(nn.Module):
    """Each link hears from its two ends, and each node from the links that it attends to."""

    def __init__(self) -> None:
        super().__init__()
        self.norm, self.later_norm = nn.LayerNorm(_WIDTH), nn.LayerNorm(_WIDTH)
        self.messages = _Messages()
        self.attention = nn.Linear(_LINK_WIDTH, _HEADS, bias=False)
        self.heard = nn.Linear(_HEADS * _LINK_WIDTH, _WIDTH)
        self.think = nn.Sequential(
            nn.Linear(_WIDTH, 2 * _WIDTH), nn.ReLU(), nn.Linear(2 * _WIDTH, _WIDTH)
        )

    def forward(self, nodes: Tensor, neighbours: Tensor, links: Tensor) -> tuple[Tensor, Tensor]:
        messages = self.messages(self.norm(nodes), neighbours, links)
        weights = self.attention(messages).transpose(1, 2).softmax(dim=2)
        nodes = nodes + self.heard((weights @ messages).flatten(1))
        return nodes + self.think(self.later_norm(nodes)), links + messages


class GraphNetwork(nn.Module):
    """Gives each node's state, its logits for `Kind` and `Role`, and each link's log odds."""

    def __init__(self, features: int, rounds: int) -> None:
        super().__init__()
        self.nodes = nn.Sequential(
            nn.Linear(features, 2 * _WIDTH), nn.ReLU(), nn.Linear(2 * _WIDTH, _WIDTH)
        )
        self.links = nn.Sequential(nn.Linear(EDGE_FEATURES, _LINK_WIDTH), nn.ReLU())
        self.rounds = nn.ModuleList(_Round() for _ in range(rounds))
        self.norm = nn.LayerNorm(_WIDTH)
        self.messages = _Messages()
        self.node_verdict = nn.Linear(_WIDTH, len(Kind) + len(Role))
        self.link_verdict = nn.Linear(_LINK_WIDTH, 1)

    def forward(
        self, nodes: Tensor, neighbours: Tensor, edges: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        nodes, links = self.nodes(nodes), self.links(edges)
        for one_round in self.rounds:
            nodes, links = one_round(nodes, neighbours, links)
        nodes = self.norm(nodes)
        odds = self.link_verdict(self.messages(nodes, neighbours, links))[..., 0]
        return nodes, self.node_verdict(nodes), odds


class SegmenterNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.strokes = GraphNetwork(NODE_FEATURES, rounds=4)
        self.fragments = GraphNetwork(NODE_FEATURES + _WIDTH, rounds=4)
