"""An n-gram model as a flat, quantised automaton, which is used straight from a mapped file.

The table is 32-bit words: the number of states, then two words a state (its first arc; the state
to back off to and the code of the factor), then two an arc (its symbol and the code of its
probability; the next state). State 0 is the empty history, and has an arc for every symbol.
"""

import numpy as np
from numpy.typing import NDArray

from inkread.compiled import compiled, whole
from inkread.ink import Floats, Indices
from inkread.language.ngrams import Level, Ngrams

Words = NDArray[np.uint32]

# Steps are finest near 1, where an error moves the most probability.
PROBABILITIES = np.exp(-22 * (np.arange(256) / 255) ** 2)
_BACKOFFS = np.exp(-np.sinh((np.arange(256) - 64) / 55))


def quantise(values: Floats, codebook: Floats = PROBABILITIES) -> Indices:
    """The code whose value is nearest in ratio."""
    return np.searchsorted(-np.sqrt(codebook[:-1] * codebook[1:]), -values)


def pack_table(model: Ngrams) -> Words:
    """The automaton of a model."""
    firsts, links, keys, targets = [np.array([0])], [np.array([0])], [], []
    states, arcs, below = 1, 0, np.array([0])
    for length, level in enumerate(model.levels, start=1):
        arcs += len(level)
        longer = model.levels[length].prefix if length < len(model.levels) else level.prefix[:0]
        histories, first = np.unique(longer, return_index=True)
        # An n-gram that nothing extends leads to the same state as its suffix.
        state = below[level.suffix]
        firsts.append(arcs + first)
        links.append(state[histories] << 8 | quantise(level.backoff[histories], _BACKOFFS))
        state[histories] = states + np.arange(len(histories))
        keys.append(level.symbol << 8 | quantise(level.probability))
        targets.append(state)
        states, below = states + len(histories), state
    state_rows = np.column_stack([np.concatenate([*firsts, [arcs]]), np.concatenate([*links, [0]])])
    arc_rows = np.column_stack([np.concatenate(keys), np.concatenate(targets)])
    return np.concatenate([[states], state_rows.ravel(), arc_rows.ravel()]).astype(np.uint32)


def unpack_table(table: Words) -> Ngrams:
    """The model of an automaton, its distributions made to sum to one again."""
    states = int(table[0])
    firsts = table[1 : 2 * states + 3 : 2].astype(np.int64)
    keys, targets = table[2 * states + 3 :].astype(np.int64).reshape(-1, 2).T
    source = np.repeat(np.arange(states), np.diff(firsts))
    # The first arc into a state is the n-gram that the state stands for.
    reached, first_arc = np.unique(targets, return_index=True)
    arc_of_state = np.zeros(states, dtype=np.int64)
    arc_of_state[reached] = first_arc

    model, begin, end = Ngrams.uniform(int(firsts[1])), 0, int(firsts[1])
    model.levels[0].probability = PROBABILITIES[keys[:end] & 255]
    while end < len(keys):
        stop = int(firsts[targets[:end].max() + 1])
        prefix, symbol = arc_of_state[source[end:stop]] - begin, keys[end:stop] >> 8
        rows = np.column_stack([model.rows()[-1][prefix], symbol])
        level = Level.of(prefix, symbol, model.find(rows[:, 1:]))
        level.probability = PROBABILITIES[keys[end:stop] & 255]
        # Rounding up may have left nothing for the symbols without an entry.
        level.probability /= np.maximum(np.bincount(prefix, level.probability) / 0.9995, 1)[prefix]
        model.levels.append(level)
        begin, end = end, stop
    model.normalise()
    return model


@compiled
def follow(data: Words, table: int, state: int, symbol: int) -> tuple[float, int]:
    """The probability of `symbol` in `state`, and the next state, in the table at that offset."""
    states, factor = table + 1, 1.0
    arcs = states + 2 * whole(data[table]) + 2
    arc = symbol
    while state:
        low, high = whole(data[states + 2 * state]), whole(data[states + 2 * state + 2])
        while high - low > 1:
            middle = (low + high) // 2
            if whole(data[arcs + 2 * middle]) >> 8 <= symbol:
                low = middle
            else:
                high = middle
        if whole(data[arcs + 2 * low]) >> 8 == symbol:
            arc = low
            break
        link = whole(data[states + 2 * state + 1])
        factor *= _BACKOFFS[link & 255]
        state = link >> 8
    probability = PROBABILITIES[whole(data[arcs + 2 * arc]) & 255]
    return factor * probability, whole(data[arcs + 2 * arc + 1])
