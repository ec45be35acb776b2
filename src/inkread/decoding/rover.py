"""Line up the words of a reader that gives only text with ours (after Fiscus's ROVER)."""

from rapidfuzz.distance import Levenshtein

_LEAST_CHARACTERS = 8
_LEAST_AGREEMENT = 0.6


def is_worth_asking(text: str) -> bool:
    """Such readers invent sentences for a line that holds little or nothing."""
    return len(text) >= _LEAST_CHARACTERS and " " in text


def parts(ours: str, theirs: str) -> list[tuple[int, int, str]]:
    """For each run of our words, its start, its stop and what they read there.

    Runs are single words but where the two differ in their spaces. There are none if the texts
    have little in common.
    """
    if Levenshtein.normalized_similarity(ours, theirs) < _LEAST_AGREEMENT:
        return []
    others = theirs.split()
    runs: list[tuple[int, int, int, int]] = []
    disputed = False
    for kind, start, stop, first, last in Levenshtein.opcodes(ours.split(), others).as_list():
        if kind != "equal" and disputed:
            start, _, first, _ = runs.pop()
        runs.append((start, stop, first, last))
        disputed = kind != "equal"
    found = []
    for start, stop, first, last in runs:
        if stop - start == last - first:
            found += [(at, at + 1, word) for at, word in enumerate(others[first:last], start)]
        else:
            found.append((start, stop, " ".join(others[first:last])))
    return found


def agrees(ours: str, theirs: str) -> bool:
    """In letters and digits: their punctuation follows their training set more than the ink."""
    return [*filter(str.isalnum, ours)] == [*filter(str.isalnum, theirs)]
