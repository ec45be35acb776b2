"""CTC prefix beam search: the likeliest texts for one reader's scores, language and constraint."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from inkread.alphabet import BLANK, SPACE, Labels
from inkread.compiled import compiled
from inkread.decoding.ctc import FLOOR
from inkread.ink import Floats, Indices
from inkread.language.automata import Automaton, shortest_ending
from inkread.language.model import ROW, SCORE, Mixture, end_line, step
from inkread.readers.network import Singles

# Each prefix that the search has met is a node of a tree.
_PARENT, _LABEL, _LENGTH, _STATE, _CHILD, _SIBLING, _FRAME, _LINKS = range(8)
# Its log probabilities if it ends in a blank or in its label, now and after the current frame,
# and what language and length add to them.
_BLANK, _LETTER, _NEXT_BLANK, _NEXT_LETTER, _PRIOR, _SUMS = range(6)
_NEVER = -1e30


class Beam(NamedTuple):
    language_weight: float
    character_bonus: float
    """Offsets the language's cost for each character, which would favour dropping them."""
    size: int = 24
    depth: float = 12.0
    """Prefixes this far behind the best are given up, in natural log units."""
    least_probability: float = 2e-4
    """Less likely letters are not tried in a frame, unless a constraint calls for them."""


def search(
    probabilities: Singles,
    mixture: Mixture,
    before: Floats,
    automaton: Automaton,
    beam: Beam,
    count: int,
) -> list[tuple[Labels, float]]:
    """Up to `count` texts with their scores, best first. `before` is the language's row so far."""
    tries = 2 * beam.size
    room = len(probabilities) * tries + 2
    links, sums = np.empty((room, _LINKS), dtype=np.int64), np.empty((room, _SUMS))
    rows = np.empty((room, ROW))
    rows[0] = before
    lists = np.empty((4, max(beam.size + tries, probabilities.shape[1])), dtype=np.int64)
    values = np.empty((2, lists.shape[1]))
    found = _search(probabilities, mixture, automaton, beam, links, sums, rows, lists, values)

    texts: dict[bytes, tuple[Labels, float]] = {}
    for node, value in zip(lists[0, :found].tolist(), values[0].tolist(), strict=False):
        labels = np.empty(links[node, _LENGTH], dtype=np.int32)
        _spell(links, node, labels)
        if len(automaton.first):
            ending = shortest_ending(automaton, links[node, _STATE])
            labels = np.append(labels, np.array(ending, dtype=np.int32)) if ending else labels
        elif links[node, _LABEL] == SPACE:
            labels = labels[:-1]
        texts.setdefault(labels.tobytes(), (labels, value))
        if len(texts) == count:
            break
    return list(texts.values())


@compiled
def _search(
    probabilities: Singles,
    mixture: Mixture,
    automaton: Automaton,
    beam: Beam,
    links: Indices,
    sums: Floats,
    rows: Floats,
    lists: Indices,
    values: Floats,
) -> int:
    """Leave the best nodes in `lists[0]` and their scores in `values[0]`, and return how many."""
    kept, touched, steps, letters = lists[0], lists[1], lists[2], lists[3]
    kept_scores, step_scores = values[0], values[1]
    constrained, width = len(automaton.first) > 0, probabilities.shape[1]
    _start_node(links, np.int64(0), np.int64(-1), np.int64(BLANK), np.int64(0))
    sums[0, _BLANK], sums[0, _LETTER], sums[0, _PRIOR] = 0.0, _NEVER, 0.0
    kept[0], count, nodes = 0, np.int64(1), np.int64(1)

    for frame in range(len(probabilities)):
        now, frames_left = probabilities[frame], len(probabilities) - frame - 1
        likely = 0
        for label in range(1, width):
            if now[label] >= beam.least_probability:
                letters[likely] = label
                likely += 1

        # Each prefix stays as it is, or takes one of the most promising steps.
        best, planned = _NEVER, np.int64(0)
        for at in range(count):
            node = touched[at] = kept[at]
            last, total = links[node, _LABEL], _add(sums[node, _BLANK], sums[node, _LETTER])
            # A space at the start or after another adds nothing to the text.
            idle = last == BLANK or last == SPACE
            quiet = now[BLANK] + (now[SPACE] if idle else 0.0)
            sums[node, _NEXT_BLANK] = total + math.log(quiet + FLOOR)
            sums[node, _NEXT_LETTER] = _NEVER if idle else sums[node, _LETTER] + math.log(now[last] + FLOOR)
            links[node, _FRAME] = frame
            state = links[node, _STATE]
            if not constrained or automaton.remaining[state] <= frames_left:
                stays = max(sums[node, _NEXT_BLANK], sums[node, _NEXT_LETTER])
                best = max(best, stays + sums[node, _PRIOR])

            first = automaton.first[state] if constrained else 0
            for option in range(first, automaton.first[state + 1] if constrained else likely):
                label = automaton.labels[option] if constrained else letters[option]
                source = sums[node, _BLANK] if label == last else total
                hope = source + sums[node, _PRIOR]
                if (idle and label == SPACE) or hope < best - beam.depth:
                    continue
                hope += math.log(now[label] + FLOOR)
                if hope > max(best - beam.depth, _NEVER / 2):
                    plan = option * beam.size + at
                    planned = _rank(steps, step_scores, planned, 2 * beam.size, plan, hope)

        reached = count
        for at in range(planned):
            node, option = kept[steps[at] % beam.size], steps[at] // beam.size
            label = np.int64(automaton.labels[option] if constrained else letters[option])
            child = links[node, _CHILD]
            while child >= 0 and links[child, _LABEL] != label:
                child = links[child, _SIBLING]
            if child < 0:
                child, nodes = nodes, nodes + 1
                state = np.int64(automaton.targets[option] if constrained else 0)
                _start_node(links, child, node, label, state)
                for field in range(ROW):
                    rows[child, field] = rows[node, field]
                step(mixture, rows[child], label)
                language = beam.language_weight * (rows[child, SCORE] - rows[0, SCORE])
                sums[child, _PRIOR] = language + beam.character_bonus * links[child, _LENGTH]
            if links[child, _FRAME] != frame:
                links[child, _FRAME], touched[reached] = frame, child
                sums[child, _NEXT_BLANK] = sums[child, _NEXT_LETTER] = _NEVER
                reached += 1
            arrives = step_scores[at] - sums[node, _PRIOR]
            sums[child, _NEXT_LETTER] = _add(sums[child, _NEXT_LETTER], arrives)

        count = np.int64(0)
        for at in range(reached):
            node = touched[at]
            sums[node, _BLANK], sums[node, _LETTER] = sums[node, _NEXT_BLANK], sums[node, _NEXT_LETTER]
            value = _add(sums[node, _BLANK], sums[node, _LETTER]) + sums[node, _PRIOR]
            if constrained:  # each character that no longer fits in the line costs dearly
                value -= 40.0 * max(0, automaton.remaining[links[node, _STATE]] - frames_left)
            count = _rank(kept, kept_scores, count, beam.size, node, value)
        while kept_scores[count - 1] < kept_scores[0] - beam.depth:
            count -= 1

    finished, spare = np.int64(0), rows[nodes]
    for at in range(count):
        node, value = kept[at], kept_scores[at] if len(probabilities) else 0.0
        if node:
            for field in range(ROW):
                spare[field] = rows[node, field]
            ended = end_line(mixture, spare, links[node, _LABEL], rows[links[node, _PARENT], SCORE])
            value += beam.language_weight * (ended - rows[node, SCORE])
            value -= beam.character_bonus if links[node, _LABEL] == SPACE else 0.0
        finished = _rank(kept, kept_scores, finished, beam.size, node, value)
    return finished  # type: ignore[return-value]


@compiled
def _start_node(links: Indices, node: np.int64, parent: np.int64, label: np.int64, state: np.int64) -> None:
    links[node, _PARENT], links[node, _LABEL], links[node, _STATE] = parent, label, state
    links[node, _CHILD] = links[node, _FRAME] = -1
    links[node, _LENGTH] = links[parent, _LENGTH] + 1 if node else 0
    if node:
        links[node, _SIBLING], links[parent, _CHILD] = links[parent, _CHILD], node


@compiled
def _rank(items: Indices, scores: Floats, count: np.int64, most: int, item: int, value: float) -> np.int64:
    """Put an item into a list of the `most` best, and return the list's new length."""
    if count == most and value <= scores[count - 1]:
        return count
    at = min(count, most - 1)
    while at > 0 and scores[at - 1] < value:
        items[at], scores[at] = items[at - 1], scores[at - 1]
        at -= 1
    items[at], scores[at] = item, value
    return min(count + 1, most)  # type: ignore[call-overload, no-any-return]


@compiled
def _add(first: float, second: float) -> float:
    """The log of the sum of two probabilities that are given as logs."""
    high, apart = max(first, second), abs(first - second)
    return high + math.log1p(math.exp(-apart)) if apart < 30 else high


@compiled
def _spell(links: Indices, node: int, labels: Labels) -> None:
    for at in range(len(labels) - 1, -1, -1):
        labels[at], node = links[node, _LABEL], links[node, _PARENT]
