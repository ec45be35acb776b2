"""Let a reader that gives only text vote on a line, word by word (after Fiscus's ROVER)."""

from collections.abc import Callable

from rapidfuzz.distance import Levenshtein

_LEAST_CHARACTERS = 8
_LEAST_AGREEMENT = 0.6


def is_worth_asking(text: str) -> bool:
    """Such readers invent sentences for a line that holds little or nothing."""
    return len(text) >= _LEAST_CHARACTERS and " " in text


def combine(ours: str, theirs: str, score: Callable[[str], float], trust: float) -> str:
    """Our text, with their words wherever the other voices prefer ours by less than `trust`."""
    if Levenshtein.normalized_similarity(ours, theirs) < _LEAST_AGREEMENT:
        return ours
    words, others = ours.split(), theirs.split()
    disputes: list[tuple[int, int, int, int]] = []
    for kind, start, stop, other_start, other_stop in Levenshtein.opcodes(words, others).as_list():
        if kind == "equal":
            continue
        if disputes and disputes[-1][1::2] == (start, other_start):  # a word split or joined
            start, _, other_start, _ = disputes.pop()
        if stop - start == other_stop - other_start:
            shift = other_start - start
            disputes += [(at, at + 1, at + shift, at + shift + 1) for at in range(start, stop)]
        else:
            disputes.append((start, stop, other_start, other_stop))
    for start, stop, other_start, other_stop in reversed(disputes):
        changed = [*words[:start], *others[other_start:other_stop], *words[stop:]]
        # Their punctuation follows the habits of their training set more than the ink.
        plain = [[c for c in "".join(line) if c.isalnum()] for line in (words, changed)]
        kept, taken = score(" ".join(words)), score(" ".join(changed))
        if taken + (trust if plain[0] != plain[1] else 0) > kept:
            words = changed
    return " ".join(words)
