"""Sets of allowed texts, as deterministic automata over labels that the search can follow."""

from __future__ import annotations

import math
import re
import sys
import time
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from inkread.alphabet import Alphabet, Labels
from inkread.compiled import compiled
from inkread.errors import InkreadError
from inkread.ink import Indices

if TYPE_CHECKING:
    from interegular import FSM

LETTER = r"[^\W\d_]"
"""Any letter, as Python's patterns say it."""

_NEVER = 1_000_000
_LONGEST_PATTERN = 2000
_MOST_SECONDS = 1.0


class Automaton(NamedTuple):
    """State 0 is the start. The arcs of state `s`, by label, are `first[s]` to `first[s + 1]`."""

    first: Labels
    labels: Labels
    targets: Labels
    remaining: Labels
    """The fewest characters that lead from each state to an allowed text."""


NOTHING = Automaton(*(np.empty(0, dtype=np.int32),) * 4)
"""Stands for no automaton where compiled code needs one."""


@compiled
def advance(automaton: Automaton, state: int, label: int) -> int:
    """The state after `label`, or -1 where it is not allowed."""
    for arc in range(automaton.first[state], automaton.first[state + 1]):
        if automaton.labels[arc] == label:
            return automaton.targets[arc]
    return -1


def shortest_ending(automaton: Automaton, state: int) -> Labels:
    """The labels of a shortest way from `state` to an allowed text."""
    labels = []
    while automaton.remaining[state]:
        arcs = slice(automaton.first[state], automaton.first[state + 1])
        best = automaton.remaining[automaton.targets[arcs]].argmin()
        labels.append(int(automaton.labels[arcs][best]))
        state = automaton.targets[arcs][best]
    return np.array(labels, dtype=np.int32)


def from_texts(texts: Iterable[str], alphabet: Alphabet) -> Automaton:
    """A trie of the texts, grown one depth at a time."""
    texts = list(texts)
    lengths = np.array([len(text) for text in texts])
    labels, starts = alphabet.encode("".join(texts)), lengths.cumsum() - lengths
    state = np.zeros(len(texts), dtype=np.int64)
    width, states, arcs = int(labels.max()) + 1, 1, []
    for depth in range(lengths.max()):
        going = np.flatnonzero(lengths > depth)
        keys, which = np.unique(
            state[going] * width + labels[starts[going] + depth], return_inverse=True
        )
        arcs.append(np.column_stack([keys // width, keys % width, states + np.arange(len(keys))]))
        state[going] = states + which
        states += len(keys)
    return _automaton(np.vstack(arcs), states, state)


@lru_cache(maxsize=64)
def from_pattern(pattern: str, alphabet: Alphabet, *, trusted: bool = False) -> Automaton:
    """The texts that the regular expression matches in full. A `trusted` one has no time limit."""
    machine = _compile(pattern, alphabet, math.inf if trusted else _MOST_SECONDS)
    numbers = {machine.initial: 0}
    for state in machine.states:
        numbers.setdefault(state, len(numbers))
    keys = [machine.alphabet[character] for character in alphabet.by_label[1:]]
    arcs = [
        (numbers[state], label, numbers[moves[key]])
        for state, moves in machine.map.items()
        for label, key in enumerate(keys, start=1)
        if key in moves
    ]
    finals = [numbers[state] for state in machine.finals]
    automaton = _automaton(
        np.array(sorted(arcs), dtype=np.int64).reshape(-1, 3), len(numbers), finals
    )
    if automaton.remaining[0] >= _NEVER:
        raise InkreadError(f"pattern {pattern!r} matches no text in inkread's alphabet")
    return automaton


def _automaton(arcs: Indices, states: int, finals: ArrayLike) -> Automaton:
    """From sorted rows of source, label and target. Arcs that lead nowhere are dropped."""
    remaining = np.full(states, _NEVER, dtype=np.int32)
    remaining[np.asarray(finals, dtype=np.int64)] = 0
    sources, _, targets = arcs.T
    while (better := remaining[targets] + 1 < remaining[sources]).any():
        np.minimum.at(remaining, sources[better], remaining[targets[better]] + 1)
    sources, labels, targets = arcs[remaining[targets] < _NEVER].T.astype(np.int32, order="C")
    first = np.searchsorted(sources, np.arange(states + 1)).astype(np.int32)
    return Automaton(first, labels, targets, remaining)


class _TooLargeError(BaseException):
    """Not an `Exception`, or the library would catch it."""


def _compile(pattern: str, alphabet: Alphabet, seconds: float) -> FSM:
    import interegular

    def within_budget() -> FSM:
        # The library has no size limit and automata can grow exponentially, so the clock is
        # checked at each of its calls. The check ends with this thread.
        deadline = time.monotonic() + seconds

        def check(*_: object) -> None:
            if time.monotonic() > deadline:
                raise _TooLargeError

        if seconds < math.inf:
            sys.setprofile(check)
        return interegular.parse_pattern(_in_library_dialect(pattern, alphabet)).to_fsm()

    try:
        if len(pattern) > _LONGEST_PATTERN:
            raise _TooLargeError
        re.compile(pattern)
        with ThreadPoolExecutor(1) as thread:
            return thread.submit(within_budget).result()
    except (_TooLargeError, RecursionError, OverflowError, MemoryError):
        problem = "would make too large an automaton; simplify it, or use choices"
    except re.error as error:
        problem = f"is not a regular expression: {error}"
    except (interegular.Unsupported, interegular.InvalidSyntax) as error:
        problem = f"uses a feature that the search cannot follow: {error or 'unknown syntax'}"
    raise InkreadError(f"pattern {pattern[:80]!r} {problem}")


def _in_library_dialect(pattern: str, alphabet: Alphabet) -> str:
    r"""Without the anchors that a full match implies, and with accented letters in `\w`."""
    accented = "".join(c for c in alphabet.characters if c.isalpha() and not c.isascii())

    def rewrite(token: re.Match[str]) -> str:
        if token[0] == LETTER:
            return f"[A-Za-z{accented}]"
        if token[0].startswith("["):
            return re.sub(r"\\.", lambda e: e[0] + accented * (e[0] == r"\w"), token[0])
        if token[0] in ("^", "$", r"\A", r"\Z"):
            return ""
        return {r"\w": rf"[\w{accented}]", r"\W": rf"[^\w{accented}]"}.get(token[0], token[0])

    return re.sub(r"\[\^?\]?(?:\\.|[^\]\\])*\]|\\.|[$^]", rewrite, pattern)
