"""Group a graph's nodes by the log odds that the two ends of each link belong together."""

import numpy as np

from inkread.compiled import compiled
from inkread.ink import Floats, Indices

_PASSES = 2


def cluster(neighbours: Indices, odds: Floats, certain: float = 0.0) -> Indices:
    """Each node's group, numbered in the order of the groups' first nodes.

    Links are taken likeliest first, down to odds of `certain`. Each merges two groups if the odds
    of all links between them sum to more than nothing, so that one wrong link does no harm.
    """
    count = len(neighbours)
    sources, targets = np.arange(count).repeat(neighbours.shape[1]), neighbours.ravel()
    pairs, which = np.unique(
        np.concatenate([sources * count + targets, targets * count + sources]), return_inverse=True
    )
    odds = np.bincount(which, np.tile(odds.ravel(), 2)) / np.bincount(which)
    sources, targets = np.divmod(pairs, count)
    likely = np.flatnonzero((odds > certain) & (sources < targets))
    likely = np.tile(likely[(-odds[likely]).argsort()], _PASSES)
    group, ring, sizes = np.arange(count), np.arange(count), np.ones(count, dtype=np.int64)
    first = np.searchsorted(sources, np.arange(count + 1))
    _merge(likely, sources, targets, odds, first, group, ring, sizes)
    _, earliest, group = np.unique(group, return_index=True, return_inverse=True)
    return earliest.argsort().argsort()[group]


def members(group: Indices) -> list[Indices]:
    """The nodes of each group that has any."""
    order = group.argsort(kind="stable")
    return np.split(order, np.flatnonzero(np.diff(group[order])) + 1) if len(group) else []


@compiled
def _merge(
    links: Indices,
    sources: Indices,
    targets: Indices,
    odds: Floats,
    first: Indices,
    group: Indices,
    ring: Indices,
    sizes: Indices,
) -> None:
    """A node's links begin at `first`, and `ring` leads from each node round its group."""
    for link in links:
        a, b = sources[link], targets[link]
        if group[a] == group[b]:
            continue
        if sizes[group[a]] < sizes[group[b]]:
            a, b = b, a
        total, member = 0.0, b
        for _ in range(sizes[group[b]]):
            for own in range(first[member], first[member + 1]):
                total += odds[own] if group[targets[own]] == group[a] else 0.0
            member = ring[member]
        if total > 0:
            moved = sizes[group[b]]
            sizes[group[a]] += moved
            for _ in range(moved):
                group[member], member = group[a], ring[member]
            ring[a], ring[b] = ring[b], ring[a]
