"""Back-off n-gram models over numbered symbols: estimating, pruning and mixing them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from inkread.ink import Floats, Indices

_TINY = 1e-12


@dataclass(slots=True)
class Level:
    """The n-grams of one length, sorted. Each one's prefix and suffix are in the level below."""

    prefix: Indices
    symbol: Indices
    suffix: Indices
    probability: Floats
    backoff: Floats
    """The factor for a symbol that has no entry after this n-gram."""

    @classmethod
    def of(cls, prefix: Indices, symbol: Indices, suffix: Indices) -> Level:
        return cls(prefix, symbol, suffix, np.zeros(len(symbol)), np.ones(len(symbol)))

    def __len__(self) -> int:
        return len(self.symbol)


@dataclass(slots=True)
class Ngrams:
    """`levels[0]` has one entry for every symbol, and `levels[n - 1]` the known n-grams."""

    levels: list[Level]

    @classmethod
    def uniform(cls, symbols: int) -> Ngrams:
        root = np.zeros(symbols, dtype=np.int64)
        unigrams = Level.of(root, np.arange(symbols), root)
        unigrams.probability += 1 / symbols
        return cls([unigrams])

    @classmethod
    def holding(cls, symbols: int, rows: Sequence[Indices]) -> Ngrams:
        """Room for the n-grams in `rows`, one array of each length from two up, and their parts."""
        needed = list(rows)
        for at in range(len(needed) - 2, -1, -1):
            longer = needed[at + 1]
            needed[at] = np.vstack([needed[at], longer[:, :-1], longer[:, 1:]])
        model = cls.uniform(symbols)
        for ngrams in needed:
            keys = model.find(ngrams[:, :-1]) * symbols + ngrams[:, -1]
            keys, first = np.unique(keys, return_index=True)
            if len(keys):
                suffix = model.find(ngrams[first, 1:])
                model.levels.append(Level.of(keys // symbols, keys % symbols, suffix))
        return model

    @property
    def symbols(self) -> int:
        return len(self.levels[0])

    def rows(self) -> list[Indices]:
        """The n-grams of each level, one a row."""
        rows = [self.levels[0].symbol[:, None]]
        for level in self.levels[1:]:
            rows.append(np.column_stack([rows[-1][level.prefix], level.symbol]))
        return rows

    def find(self, ngrams: Indices) -> Indices:
        """Where each row stands in its level, or -1. A symbol of -1 is one that the model lacks."""
        if ngrams.shape[1] > len(self.levels):
            return np.full(len(ngrams), -1)
        found = ngrams[:, 0]
        for level, symbols in zip(self.levels[1:], ngrams.T[1:], strict=False):
            keys, wanted = (
                level.prefix * self.symbols + level.symbol,
                found * self.symbols + symbols,
            )
            place = np.searchsorted(keys, wanted).clip(max=len(keys) - 1)
            found = np.where((keys[place] == wanted) & (symbols >= 0), place, -1)
        return found

    def probabilities(self, ngrams: Indices) -> Floats:
        """The probability of each row's last symbol after the others."""
        ngrams = ngrams[:, -len(self.levels) :]
        length, found = ngrams.shape[1], self.find(ngrams)
        result = np.where(found >= 0, self.levels[length - 1].probability[found], 0.0)
        if length > 1:
            missing = ngrams[found < 0]
            history = self.find(missing[:, :-1])
            backoff = np.where(history >= 0, self.levels[length - 2].backoff[history], 1.0)
            result[found < 0] = backoff * self.probabilities(missing[:, 1:])
        return result

    def normalise(self) -> None:
        """Set the back-off factors so that every distribution sums to one."""
        self.levels[0].probability /= self.levels[0].probability.sum()
        self.levels[-1].backoff[:] = 1
        for shorter, level in zip(self.levels, self.levels[1:], strict=False):
            left, left_below = _left_over(shorter, level)
            shorter.backoff = left / left_below


def estimate(
    stream: NDArray[np.integer],
    order: int,
    prior: Floats,
    *,
    prior_share: float = 0.0,
    start: int = -1,
    size: int | None = None,
) -> Ngrams:
    """An interpolated, modified Kneser-Ney model of `stream`, pruned to about `size` n-grams.

    `prior` is the distribution beneath the unigrams, which are at least `prior_share` made of it.
    No n-gram reaches back past the symbol `start`, which is never predicted.
    """
    model, counts, opens = _count(stream, order, len(prior), start)
    below = prior
    for length, level in enumerate(model.levels, start=1):
        count = counts[length - 1]
        if length < len(model.levels):
            # Kneser and Ney: a shorter n-gram counts by how many contexts it completes.
            contexts = np.bincount(model.levels[length].suffix, minlength=len(level))
            count = np.where(opens[length - 1], count, contexts)
        count = np.where(level.symbol == start, 0, count)
        taken = _discounts(count)[count.clip(max=3)]
        total = np.bincount(level.prefix, count)[level.prefix]
        spare = (np.bincount(level.prefix, taken)[level.prefix] + _TINY) / (total + _TINY)
        lower = prior if length == 1 else below[level.suffix]
        level.probability = (count - taken) / (total + _TINY) + spare * lower
        if length == 1:
            level.probability = (1 - prior_share) * level.probability + prior_share * prior
        below = level.probability
    model.normalise()
    return model if size is None else _pruned(model, counts, size)


def mix(parts: Sequence[tuple[Ngrams, Indices, float]], symbols: int) -> Ngrams:
    """One model from several, each with the new numbers of its symbols and its weight."""
    renamed = [[numbers[rows] for rows in model.rows()[1:]] for model, numbers, _ in parts]
    lengths = range(max(map(len, renamed)))
    mixed = Ngrams.holding(
        symbols, [np.vstack([rows[n] for rows in renamed if n < len(rows)]) for n in lengths]
    )
    mixed.levels[0].probability[:] = 0
    for model, numbers, weight in parts:
        own = np.full(symbols, -1)
        own[numbers] = np.arange(model.symbols)
        for level, rows in zip(mixed.levels, mixed.rows(), strict=True):
            level.probability += weight * model.probabilities(own[rows])
    mixed.normalise()
    return mixed


def _count(
    stream: NDArray[np.integer], order: int, symbols: int, start: int
) -> tuple[Ngrams, list[Indices], list[NDArray[np.bool_]]]:
    """The n-grams, how often each occurs, and whether it begins with `start`."""
    model = Ngrams.uniform(symbols)
    counts, opens = [np.bincount(stream, minlength=symbols)], [np.arange(symbols) == start]
    ending = stream.astype(np.int64)  # the n-gram that ends at each place
    for _ in range(order - 1):
        places = np.flatnonzero((ending[:-1] >= 0) & (stream[1:] != start)) + 1
        if not len(places):
            break
        keys = ending[places - 1] * symbols + stream[places]
        keys, which, count = np.unique(keys, return_inverse=True, return_counts=True)
        suffix = np.empty(len(keys), dtype=np.int64)
        suffix[which] = ending[places]
        model.levels.append(Level.of(keys // symbols, keys % symbols, suffix))
        counts.append(count)
        opens.append(opens[-1][keys // symbols])
        ending = np.full(len(stream), -1)
        ending[places] = which
    return model, counts, opens


def _discounts(counts: Indices) -> Floats:
    """What is taken from counts of 0, 1, 2 and more, after Chen and Goodman."""
    of = np.bincount(counts.clip(max=5), minlength=6)[1:5].astype(np.float64)
    if of.min() < 5:
        return np.array([0, 0.7, 1.1, 1.4])
    times = np.arange(1, 4)
    discounts = times - (times + 1) * of[0] / (of[0] + 2 * of[1]) * of[1:] / of[:-1]
    return np.concatenate([[0], discounts.clip(0.1, times - 0.05)])


def _left_over(shorter: Level, level: Level) -> tuple[Floats, Floats]:
    """For each history, the mass of the symbols without an entry: here, and one level down."""
    here = np.bincount(level.prefix, level.probability, len(shorter))
    below = np.bincount(level.prefix, shorter.probability[level.suffix], len(shorter))
    return np.maximum(1 - here, _TINY), np.maximum(1 - below, _TINY)


def _pruned(model: Ngrams, counts: list[Indices], size: int) -> Ngrams:
    """Stolcke's pruning: keep the n-grams whose loss would most raise the model's entropy."""
    worth = []
    for shorter, level, seen in zip(model.levels, model.levels[1:], counts, strict=False):
        left, left_below = (mass[level.prefix] for mass in _left_over(shorter, level))
        own, lower = level.probability, shorter.probability[level.suffix]
        old, new = left / left_below, (left + own) / (left_below + lower)
        # Histories are weighed by their counts, which Kneser-Ney's lower levels do not reflect.
        worth.append(
            seen[level.prefix] * (own * np.log(own / (new * lower)) + left * np.log(old / new))
        )
    if sum(map(len, worth)) <= size:
        return model
    for at in range(len(worth) - 1, 0, -1):  # an n-gram's parts stay as long as it does
        np.maximum.at(worth[at - 1], model.levels[at + 1].prefix, worth[at])
        np.maximum.at(worth[at - 1], model.levels[at + 1].suffix, worth[at])
    least = np.partition(np.concatenate(worth), -size - 1)[-size - 1]

    pruned, renumbered = Ngrams(model.levels[:1]), np.arange(model.symbols)
    for level, value in zip(model.levels[1:], worth, strict=True):
        keep = value > least
        if not keep.any():
            break
        kept = Level.of(
            renumbered[level.prefix[keep]], level.symbol[keep], renumbered[level.suffix[keep]]
        )
        kept.probability = level.probability[keep]
        pruned.levels.append(kept)
        renumbered = keep.cumsum() - 1
    pruned.normalise()
    return pruned
