"""CTC prefix beam search: the likeliest texts for one reader's scores, language and constraint."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from inkread.alphabet import BLANK, SPACE, Labels
from inkread.compiled import compiled, whole
from inkread.decoding.ctc import FLOOR
from inkread.ink import Floats, Indices, Singles
from inkread.language.automata import Automaton, shortest_ending
from inkread.language.model import ROW, SCORE, Mixture, end_line, step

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
    space_bonus: float
    """The same for a space, which frees the language from a word that it does not know."""
    clarity_bonus: float
    """For the vote: what a text gains if the readers are sure of it, however odd its spelling."""
    size: int
    depth: float
    """Prefixes this far behind the best are given up, in natural log units."""
    least_probability: float
    """Less likely letters are not tried in a frame, unless a constraint calls for them."""


class Searcher:
    """Searches the frames of one line, or parts of them, in memory that is set aside once."""

    def __init__(
        self, mixture: Mixture, automaton: Automaton, beam: Beam, shape: tuple[int, ...]
    ) -> None:
        """`beam` and `shape` are the widest beam and the largest scores that will be searched."""
        self._mixture, self._automaton = mixture, automaton
        room = shape[0] * 2 * beam.size + 2
        places = max(3 * beam.size, shape[1])
        self._tree = (
            np.empty((room, _LINKS), np.int64),
            np.empty((room, _SUMS)),
            np.empty((room, ROW)),
        )
        self._lists, self._values = np.empty((4, places), np.int64), np.empty((2, places))
        self._texts = np.empty((beam.size, shape[0]), np.int32)

    def __call__(
        self, probabilities: Singles, before: Floats, beam: Beam, count: int
    ) -> dict[bytes, float]:
        """Up to `count` texts, as the bytes of their labels, and their scores, best first.

        `before` is the language's row for the text so far.
        """
        links, sums, rows = self._tree
        rows[0] = before
        found = _search(
            probabilities,
            self._mixture,
            self._automaton,
            beam,
            links,
            sums,
            rows,
            self._lists,
            self._values,
        )
        _spell(
            links,
            self._lists[0, :found],
            self._texts,
            self._lists[1],
            len(self._automaton.first) == 0,
        )
        texts: dict[bytes, float] = {}
        for at, (length, value) in enumerate(
            zip(self._lists[1, :found].tolist(), self._values[0, :found].tolist(), strict=True)
        ):
            text = self._texts[at, :length].tobytes()
            if len(self._automaton.first):
                text += shortest_ending(
                    self._automaton, links[self._lists[0, at], _STATE]
                ).tobytes()
            texts.setdefault(text, value)
            if len(texts) == count:
                break
        return texts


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
    _start_node(links, whole(0), whole(-1), whole(BLANK), whole(0))
    sums[0, _BLANK], sums[0, _LETTER], sums[0, _PRIOR] = 0.0, _NEVER, 0.0
    kept[0], count, nodes = 0, whole(1), whole(1)

    for frame in range(len(probabilities)):
        now, frames_left = probabilities[frame], len(probabilities) - frame - 1
        likely = 0
        for label in range(1, width):
            if now[label] >= beam.least_probability:
                letters[likely] = label
                likely += 1

        # Each prefix stays as it is, or takes one of the most promising steps.
        best, planned = _NEVER, whole(0)
        for at in range(count):
            node = touched[at] = kept[at]
            last, total = links[node, _LABEL], _add(sums[node, _BLANK], sums[node, _LETTER])
            # A space at the start or after another adds nothing to the text.
            idle = last in (BLANK, SPACE)
            quiet = now[BLANK] + (now[SPACE] if idle else 0.0)
            sums[node, _NEXT_BLANK] = total + math.log(quiet + FLOOR)
            sums[node, _NEXT_LETTER] = (
                _NEVER if idle else sums[node, _LETTER] + math.log(now[last] + FLOOR)
            )
            links[node, _FRAME] = frame
            state = links[node, _STATE]
            if not constrained or automaton.remaining[state] <= frames_left:
                stays = max(sums[node, _NEXT_BLANK], sums[node, _NEXT_LETTER])
                best = max(best, stays + sums[node, _PRIOR])

            first = automaton.first[state] if constrained else 0
            # Spares a logarithm for each of the many letters that a constraint may allow.
            least = math.exp(best - beam.depth - total - sums[node, _PRIOR]) - FLOOR
            for option in range(first, automaton.first[state + 1] if constrained else likely):
                label = automaton.labels[option] if constrained else letters[option]
                if now[label] < least or (idle and label == SPACE):
                    continue
                source = sums[node, _BLANK] if label == last else total
                hope = source + sums[node, _PRIOR] + math.log(now[label] + FLOOR)
                if hope > max(best - beam.depth, _NEVER / 2):
                    plan = option * beam.size + at
                    planned = _rank(steps, step_scores, planned, 2 * beam.size, plan, hope)

        reached = count
        for at in range(planned):
            node, option = kept[steps[at] % beam.size], steps[at] // beam.size
            label = whole(automaton.labels[option] if constrained else letters[option])
            child = links[node, _CHILD]
            while child >= 0 and links[child, _LABEL] != label:
                child = links[child, _SIBLING]
            if child < 0:
                child, nodes = nodes, nodes + 1
                state = whole(automaton.targets[option] if constrained else 0)
                _start_node(links, child, node, label, state)
                for field in range(ROW):
                    rows[child, field] = rows[node, field]
                step(mixture, rows[child], label)
                language = beam.language_weight * (rows[child, SCORE] - rows[node, SCORE])
                bonus = beam.space_bonus if label == SPACE else beam.character_bonus
                sums[child, _PRIOR] = sums[node, _PRIOR] + language + bonus
            if links[child, _FRAME] != frame:
                links[child, _FRAME], touched[reached] = frame, child
                sums[child, _NEXT_BLANK] = sums[child, _NEXT_LETTER] = _NEVER
                reached += 1
            arrives = step_scores[at] - sums[node, _PRIOR]
            sums[child, _NEXT_LETTER] = _add(sums[child, _NEXT_LETTER], arrives)

        count = whole(0)
        for at in range(reached):
            node = touched[at]
            sums[node, _BLANK], sums[node, _LETTER] = (
                sums[node, _NEXT_BLANK],
                sums[node, _NEXT_LETTER],
            )
            value = _add(sums[node, _BLANK], sums[node, _LETTER]) + sums[node, _PRIOR]
            if constrained:  # each character that no longer fits in the line costs dearly
                value -= 40.0 * max(0, automaton.remaining[links[node, _STATE]] - frames_left)
            count = _rank(kept, kept_scores, count, beam.size, node, value)
        while kept_scores[count - 1] < kept_scores[0] - beam.depth:
            count -= 1

    finished, spare = whole(0), rows[nodes]
    for at in range(count):
        node, value = kept[at], kept_scores[at] if len(probabilities) else 0.0
        if node:
            for field in range(ROW):
                spare[field] = rows[node, field]
            ended = end_line(mixture, spare, links[node, _LABEL], rows[links[node, _PARENT], SCORE])
            value += beam.language_weight * (ended - rows[node, SCORE])
            value -= beam.space_bonus if links[node, _LABEL] == SPACE else 0.0
        finished = _rank(kept, kept_scores, finished, beam.size, node, value)
    return finished


@compiled
def _start_node(links: Indices, node: int, parent: int, label: int, state: int) -> None:
    links[node, _PARENT], links[node, _LABEL], links[node, _STATE] = parent, label, state
    links[node, _CHILD] = links[node, _FRAME] = -1
    links[node, _LENGTH] = links[parent, _LENGTH] + 1 if node else 0
    if node:
        links[node, _SIBLING], links[parent, _CHILD] = links[parent, _CHILD], node


@compiled
def _rank(items: Indices, scores: Floats, count: int, most: int, item: int, value: float) -> int:
    """Put an item into a list of the `most` best, and return the list's new length."""
    if count == most and value <= scores[count - 1]:
        return count
    at = min(count, most - 1)
    while at > 0 and scores[at - 1] < value:
        items[at], scores[at] = items[at - 1], scores[at - 1]
        at -= 1
    items[at], scores[at] = item, value
    return min(count + 1, most)


@compiled
def _add(first: float, second: float) -> float:
    """The log of the sum of two probabilities that are given as logs."""
    high, apart = max(first, second), abs(first - second)
    return high + math.log1p(math.exp(-apart)) if apart < 30 else high


@compiled
def _spell(links: Indices, nodes: Indices, texts: Labels, lengths: Indices, trimmed: bool) -> None:
    for row in range(len(nodes)):
        node = nodes[row]
        if trimmed and links[node, _LABEL] == SPACE:
            node = links[node, _PARENT]
        lengths[row] = links[node, _LENGTH]
        for at in range(lengths[row] - 1, -1, -1):
            texts[row, at], node = links[node, _LABEL], links[node, _PARENT]
