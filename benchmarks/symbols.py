"""Symbol sets on the gesture and kanji dev sets, beside dollarpy where it is installed."""

from __future__ import annotations

import random
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from importlib.util import find_spec

from benchmarks.sets import DEV, table
from inkread import SymbolSet
from inkread.formats.corpus import Sample, read_corpus

Classify = Callable[[Sample], str | None]


def splits(
    name: str, taught: int, *, by_speed: bool
) -> Iterator[tuple[list[Sample], list[Sample]]]:
    """For each writer, random samples of each class to learn from, and all the others."""
    chance, groups = random.Random(0), defaultdict(lambda: defaultdict(list))
    path = DEV / "ink" / f"{name}.parquet"
    import pyarrow.parquet

    speeds = pyarrow.parquet.read_table(path, columns=["device"])["device"].to_pylist()
    for sample, speed in zip(read_corpus(path), speeds, strict=True):
        groups[sample.writer, speed if by_speed else ""][sample.text].append(sample)
    for classes in groups.values():
        shuffled = [chance.sample(samples, len(samples)) for samples in classes.values()]
        yield (
            [s for row in shuffled for s in row[:taught]],
            [s for row in shuffled for s in row[taught:]],
        )


def first_choice(symbols: SymbolSet) -> Classify:
    return lambda sample: next(
        (candidate.label for candidate in symbols.classify(sample.writing)), None
    )


def ours(taught: list[Sample], *, ordered: bool = False) -> Classify:
    symbols = SymbolSet(ordered=ordered)
    for sample in taught:
        symbols.add(sample.writing, sample.text)
    return first_choice(symbols)


def dollar(taught: list[Sample]) -> Classify:
    import dollarpy

    def points(sample: Sample) -> list[object]:
        return [
            dollarpy.Point(x, y, at)
            for at, stroke in enumerate(sample.writing)
            for x, y in stroke.tolist()
        ]

    recognizer = dollarpy.Recognizer([dollarpy.Template(s.text, points(s)) for s in taught])
    return lambda sample: recognizer.recognize(points(sample))[0]


def errors(trials: list[tuple[Classify, list[Sample]]]) -> list[object]:
    for classify, tests in trials:
        classify(tests[0])
    began = time.process_time()
    found = [(classify(sample), sample.text) for classify, tests in trials for sample in tests]
    spent = 1000 * (time.process_time() - began) / len(found)
    wrong, rejected = sum(a != b for a, b in found), sum(a is None for a, _ in found)
    return [
        len(found),
        f"{100 * wrong / len(found):.2f}",
        f"{100 * rejected / len(found):.2f}",
        f"{spent:.2f}",
    ]


def rows() -> Iterator[list[object]]:
    one = list(splits("dollar-one-gestures", 1, by_speed=True))
    yield ["dollar-one, 1 sample", "inkread", *errors([(ours(a), b) for a, b in one])]
    yield [
        "dollar-one, 1 sample",
        "inkread, ordered",
        *errors([(ours(a, ordered=True), b) for a, b in one]),
    ]
    three = list(splits("mmg-gestures", 3, by_speed=False))
    yield ["mmg, 3 samples", "inkread", *errors([(ours(a), b) for a, b in three])]
    if find_spec("dollarpy"):
        yield ["mmg, every 11th test", "inkread", *errors([(ours(a), b[::11]) for a, b in three])]
        yield [
            "mmg, every 11th test",
            "dollarpy",
            *errors([(dollar(a), b[::11]) for a, b in three]),
        ]
    kanji, classify = (
        read_corpus(DEV / "ink/kanjicanvas.parquet"),
        first_choice(SymbolSet.builtin("japanese")),
    )
    yield ["kanjicanvas", "inkread", *errors([(classify, kanji)])]
    # Some labels lost a digit of their code point, and name letters of other scripts.
    kanji = [sample for sample in kanji if sample.text >= "\u3000"]
    yield ["kanjicanvas, sound labels", "inkread", *errors([(classify, kanji)])]
    chance = random.Random(0)
    shuffled = [
        Sample("", "", s.text, s.writing.take(chance.sample(range(len(s.writing)), len(s.writing))))
        for s in kanji
    ]
    yield ["the same, strokes shuffled", "inkread", *errors([(classify, shuffled)])]


if __name__ == "__main__":
    table(["set", "classifier", "tests", "% wrong", "of which rejected", "ms each"], rows())
