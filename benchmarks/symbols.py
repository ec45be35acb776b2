"""Symbol sets on the whole gesture and kanji dev sets."""

from __future__ import annotations

import random
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

import pyarrow.parquet

from benchmarks.sets import DEV, cases, table
from inkread import SymbolSet
from inkread.evaluation import Case


def splits(name: str) -> Iterator[tuple[list[Case], list[Case]]]:
    """For each writer, random samples of each class to learn from, and all the others.

    $1's gestures are taught with one sample at the same speed, and MMG's with three at any.
    """
    taught, by_speed = (1, True) if name == "dollar-one-gestures" else (3, False)
    chance, groups = random.Random(0), defaultdict(lambda: defaultdict(list))
    speeds = pyarrow.parquet.read_table(DEV / f"ink/{name}.parquet")["device"].to_pylist()
    for case, speed in zip(cases(name), speeds, strict=True):
        groups[case.writer, speed if by_speed else ""][case.text].append(case)
    for classes in groups.values():
        shuffled = [chance.sample(samples, len(samples)) for samples in classes.values()]
        yield (
            [s for row in shuffled for s in row[:taught]],
            [s for row in shuffled for s in row[taught:]],
        )


def sound_kanji() -> list[Case]:
    """Some labels lost a digit of their code point, and name letters of other scripts."""
    return [case for case in cases("kanjicanvas") if case.text >= "\u3000"]


def mistakes(symbols: SymbolSet, tests: list[Case]) -> list[bool]:
    return [
        [found.label for found in symbols.classify(case.writing)[:1]] != [case.text]
        for case in tests
    ]


def gestures(name: str, *, ordered: bool = False) -> list[bool]:
    wrong = []
    for taught, tests in splits(name):
        symbols = SymbolSet(ordered=ordered)
        for case in taught:
            symbols.add(case.writing, case.text)
        wrong += mistakes(symbols, tests)
    return wrong


def trials() -> Iterator[tuple[str, list[bool]]]:
    yield "$1 gestures, 1 sample, same writer and speed", gestures("dollar-one-gestures")
    yield "the same, `ordered=True`", gestures("dollar-one-gestures", ordered=True)
    yield "MMG, 3 samples, same writer", gestures("mmg-gestures")
    japanese, chance = SymbolSet.builtin("japanese"), random.Random(0)
    yield "KanjiCanvas as labelled", mistakes(japanese, cases("kanjicanvas"))
    yield "without the labels that name letters of other scripts", mistakes(japanese, sound_kanji())
    shuffled = [
        replace(c, writing=c.writing.take(chance.sample(range(len(c.writing)), len(c.writing))))
        for c in sound_kanji()
    ]
    yield "the same, strokes shuffled", mistakes(japanese, shuffled)


if __name__ == "__main__":
    table(
        ["Set", "Tests", "% wrong"],
        ([name, len(wrong), f"{100 * sum(wrong) / len(wrong):.2f}"] for name, wrong in trials()),
    )
