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
# Its log probabilities if it ends in a blank, in its label or in either; the first two after the
# current frame; and what language and length add to them.
_BLANK, _LETTER, _TOTAL, _NEXT_BLANK, _NEXT_LETTER, _PRIOR, _SUMS = range(7)
_NEVER = -1e30
_BINS = 128


class Beam(NamedTuple):
    language_weight: float
    character_bonus: float
    """Offsets the language's cost for each character, which would favour dropping them."""
    space_bonus: float
    """The same for a space, which frees the language from a word that it does not know."""
    clarity_bonus: float
    """What a hypothesis gains if the readers are sure of it, however odd its spelling."""
    size: int
    depth: float
    """Prefixes this far behind the best are given up, in natural log units."""
    least_probability: float
    """Less likely letters are not tried in a frame, unless a constraint calls for them."""


class Searcher:
    """Searches with one language and constraint."""

    def __init__(self, mixture: Mixture, automaton: Automaton) -> None:
        self._mixture, self._automaton = mixture, automaton

    def __call__(
        self, probabilities: Singles, before: Floats, beam: Beam, count: int
    ) -> dict[bytes, float]:
        """Up to `count` texts, as the bytes of their labels, and their scores, best first.

        `before` is the language's row for the text so far.
        """
        frames, width = probabilities.shape
        room, places = frames * 2 * beam.size + 2, max(beam.size * (width + 3), _BINS)
        links, sums, rows = (
            np.empty((room, _LINKS), np.int64),
            np.empty((room, _SUMS)),
            np.empty((room, ROW)),
        )
        lists, values = np.empty((4, places), np.int64), np.empty((2, places))
        rows[0] = before
        automaton = self._automaton
        found = _search(
            probabilities, self._mixture, automaton, beam, links, sums, rows, lists, values
        )
        constrained, texts = len(automaton.first) > 0, dict[bytes, float]()
        labels = np.empty(frames, np.int32)
        for at in (-values[0, :found]).argsort(kind="stable").tolist():
            node = lists[0, at]
            text = labels[: _spell(links, node, labels, not constrained)].tobytes()
            if constrained:
                text += shortest_ending(automaton, links[node, _STATE]).tobytes()
            texts.setdefault(text, values.item(0, at))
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
    kept, steps, letters, bins = lists[0], lists[1], lists[2], lists[3]
    kept_scores, step_scores = values[0], values[1]
    constrained = len(automaton.first) > 0
    _start_node(links, whole(0), whole(-1), whole(BLANK), whole(0))
    sums[0, _BLANK], sums[0, _LETTER], sums[0, _TOTAL], sums[0, _PRIOR] = 0.0, _NEVER, 0.0, 0.0
    kept[0], kept_scores[0], count, nodes = 0, 0.0, whole(1), whole(1)

    for frame in range(len(probabilities)):
        now, frames_left = probabilities[frame], len(probabilities) - frame - 1
        likely = 0
        for label in range(1, len(now)):
            if now[label] >= beam.least_probability:
                letters[likely] = label
                likely += 1

        # Each prefix stays as it is...
        best, blank = _NEVER, math.log(now[BLANK] + FLOOR)
        for node in kept[:count]:
            last = links[node, _LABEL]
            # A space at the start or after another adds nothing to the text.
            idle = last in (BLANK, SPACE)
            quiet = math.log(now[BLANK] + now[SPACE] + FLOOR) if idle else blank
            sums[node, _NEXT_BLANK] = sums[node, _TOTAL] + quiet
            sums[node, _NEXT_LETTER] = (
                _NEVER if idle else sums[node, _LETTER] + math.log(now[last] + FLOOR)
            )
            links[node, _FRAME] = frame
            if not constrained or automaton.remaining[links[node, _STATE]] <= frames_left:
                stays = max(sums[node, _NEXT_BLANK], sums[node, _NEXT_LETTER])
                best = max(best, stays + sums[node, _PRIOR])

        # ...or takes one of the most promising steps.
        planned = whole(0)
        for at in range(count if likely or constrained else 0):
            node = kept[at]
            last, state, total = links[node, _LABEL], links[node, _STATE], sums[node, _TOTAL]
            first = automaton.first[state] if constrained else 0
            # Spares a logarithm for each of the many letters that a constraint may allow.
            least = math.exp(best - beam.depth - total - sums[node, _PRIOR]) - FLOOR
            for option in range(first, automaton.first[state + 1] if constrained else likely):
                label = automaton.labels[option] if constrained else letters[option]
                if now[label] < least or (last in (BLANK, SPACE) and label == SPACE):
                    continue
                source = sums[node, _BLANK] if label == last else total
                hope = source + sums[node, _PRIOR] + math.log(now[label] + FLOOR)
                if hope > max(best - beam.depth, _NEVER / 2):
                    steps[planned], step_scores[planned] = option * beam.size + at, hope
                    planned += 1

        for at in range(_keep_best(steps, step_scores, planned, 2 * beam.size, 1e9, bins)):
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
                links[child, _FRAME], kept[count] = frame, child
                sums[child, _NEXT_BLANK] = sums[child, _NEXT_LETTER] = _NEVER
                count += 1
            arrives = step_scores[at] - sums[node, _PRIOR]
            sums[child, _NEXT_LETTER] = _add(sums[child, _NEXT_LETTER], arrives)

        for at in range(count):
            node = kept[at]
            sums[node, _BLANK] = sums[node, _NEXT_BLANK]
            sums[node, _LETTER] = sums[node, _NEXT_LETTER]
            sums[node, _TOTAL] = _add(sums[node, _BLANK], sums[node, _LETTER])
            kept_scores[at] = sums[node, _TOTAL] + sums[node, _PRIOR]
            if constrained:  # each character that no longer fits in the line costs dearly
                missing = automaton.remaining[links[node, _STATE]] - frames_left
                kept_scores[at] -= 40.0 * max(0, missing)
        count = _keep_best(kept, kept_scores, count, beam.size, beam.depth, bins)

    spare = rows[nodes]
    for at in range(count):
        node = kept[at]
        if node:
            for field in range(ROW):
                spare[field] = rows[node, field]
            ended = end_line(mixture, spare, links[node, _LABEL], rows[links[node, _PARENT], SCORE])
            kept_scores[at] += beam.language_weight * (ended - rows[node, SCORE])
            kept_scores[at] -= beam.space_bonus if links[node, _LABEL] == SPACE else 0.0
    return count


@compiled
def _start_node(links: Indices, node: int, parent: int, label: int, state: int) -> None:
    links[node, _PARENT], links[node, _LABEL], links[node, _STATE] = parent, label, state
    links[node, _CHILD] = links[node, _FRAME] = -1
    links[node, _LENGTH] = links[parent, _LENGTH] + 1 if node else 0
    if node:
        links[node, _SIBLING], links[parent, _CHILD] = links[parent, _CHILD], node


@compiled
def _keep_best(
    items: Indices, scores: Floats, count: int, most: int, depth: float, bins: Indices
) -> int:
    """Keep at most `most` items, none over `depth` behind the best, and return how many are left.

    A histogram finds where to cut, in a fraction of the time that sorting takes.
    """
    top, bottom = _NEVER, -_NEVER
    for score in scores[:count]:
        top, bottom = max(top, score), min(bottom, score)
    bottom = max(bottom, top - depth)
    scale, last, room = (_BINS - 1) / (top - bottom + 1e-9), _BINS, 0
    if count > most:
        for at in range(_BINS):
            bins[at] = 0
        for score in scores[:count]:
            if score >= bottom:
                bins[int((top - score) * scale)] += 1
        last, room = 0, most
        while last < _BINS and bins[last] <= room:
            room -= bins[last]
            last += 1
    left = 0
    for at in range(count):
        if scores[at] >= bottom:
            place = int((top - scores[at]) * scale)
            if place < last or (place == last and room > 0):
                room -= place == last
                items[left], scores[left] = items[at], scores[at]
                left += 1
    return left


@compiled
def _add(first: float, second: float) -> float:
    """The log of the sum of two probabilities that are given as logs."""
    high, apart = max(first, second), abs(first - second)
    return high + math.log1p(math.exp(-apart)) if apart < 15 else high


@compiled
def _spell(links: Indices, node: int, labels: Labels, trimmed: bool) -> int:
    """Put a node's text into `labels`, and return its length."""
    if trimmed and links[node, _LABEL] == SPACE:
        node = links[node, _PARENT]
    length = links[node, _LENGTH]
    for at in range(length - 1, -1, -1):
        labels[at], node = links[node, _LABEL], links[node, _PARENT]
    return length
