"""Error rates on the whole dev sets, through the public interface.

Usage: python -m benchmarks.accuracy [PART...], with parts named as the functions here.
"""

from __future__ import annotations

import random
import re
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from benchmarks import composed
from benchmarks.sets import cases, cer, interval, measure, table
from inkread import Recognizer
from inkread.evaluation import Case, Rates, read_case
from inkread.language.languages import NAMES
from inkread.training.latin import ALPHABET

HEADER = ["set", "samples", "CER", "95% interval", "WER", "ms each"]


def row(name: str, recognizer: Recognizer, samples: Sequence[Case] | None = None) -> list[object]:
    sentences = name.startswith("imadoc")
    read = partial(read_case, recognizer, layout=sentences)
    outcomes, spent = measure(samples or cases(name), read, ignore_case=sentences)
    return [
        name,
        len(outcomes),
        cer(outcomes),
        interval(outcomes),
        f"{100 * Rates.of(outcomes).wer:.1f}",
        f"{spent:.1f}",
    ]


def ink() -> None:
    table(
        HEADER,
        (
            row(name, Recognizer())
            for name in ("iam-ondb-lines", "imadoc-sentences", "unipen-words")
        ),
    )


def pictures() -> None:
    sets = {"iam-lines": "en", "dhsd-words": "de", "csafe": "en", "copiste": "fr"}
    table(HEADER, (row(name, Recognizer(language)) for name, language in sets.items()))


def files() -> None:
    recognizer, clean = Recognizer(), cases("clean")
    groups = {
        "clean InkML, reMarkable and JSON": [
            c for c in clean if c.writer in ("inkml", "remarkable", "json")
        ],
        "all clean files but the Turkish": [c for c in clean if "turkish" not in c.id],
        "the Turkish page": [c for c in clean if "turkish" in c.id],
    }
    table(HEADER, (row(name, recognizer, samples) for name, samples in groups.items()))
    outcomes, _ = measure(cases("layout"), partial(read_case, recognizer), ignore_case=True)
    bags = [[Counter(re.findall(r"\w+", text)) for text in (o.expected, o.text)] for o in outcomes]
    found, written = sum((a & b).total() for a, b in bags), sum(a.total() for a, _ in bags)
    print(f"\nlayout files: {found} of {written} words found ({found / written:.1%})")


def robustness() -> None:
    lines = cases("iam-ondb-lines")
    changes = {
        "second half of the strokes first": lambda ink: ink.take(
            np.roll(np.arange(len(ink)), len(ink) // 2)
        ),
        "a thousandth of the size, 5,000 units away": lambda ink: ink.moved(
            ink.points / 1000 + 5000
        ),
    }
    changed = (
        (name, [replace(c, writing=change(c.writing)) for c in lines])
        for name, change in changes.items()
    )
    table(HEADER, (row(name, Recognizer(), samples) for name, samples in changed))


def characters() -> None:
    recognizer, samples = Recognizer(), cases("digilets-characters")

    def rows() -> Iterator[list[object]]:
        for pattern in ("[0-9]", "[a-z]", "[A-Z]", "[0-9a-zA-Z]"):
            pairs = [
                (c.text, recognizer.read_line(c.writing, pattern=pattern).text)
                for c in samples
                if re.match(pattern, c.text)
            ]
            wrong = [pair for pair in pairs if pair[0] != pair[1]]
            twins = sum(
                a.lower() == b.lower() or {a, b} <= set("0oO") or {a, b} <= set("1lI")
                for a, b in wrong
            )
            yield [
                f"`{pattern}`",
                len(pairs),
                *(f"{100 * count / len(pairs):.1f}" for count in (len(wrong), twins)),
            ]

    table(["pattern", "samples", "% wrong", "of which c/C, o/O/0, 1/l/I and the like"], rows())


def accents() -> None:
    """Accented words from each language's word list, at their rank 1,000 and beyond."""
    import wordfreq

    def rows() -> Iterator[list[object]]:
        for code in sorted(NAMES.keys() - {"en"}):
            composed.seed()
            listed = wordfreq.top_n_list("nb" if code == "no" else code, 30_000)[1000:]
            words = [
                word
                for word in listed
                if not word.isascii() and word.isalpha() and ALPHABET.can_spell(word)
            ]
            samples = [
                Case("", "", word, composed.write(random.choice(composed.hands()), word))
                for word in random.choices(words, k=200)
            ]
            outcomes, _ = measure(samples, partial(read_case, Recognizer(code)))
            marked = [
                [
                    Counter(c for c in text.lower() if not c.isascii())
                    for text in (o.expected, o.text)
                ]
                for o in outcomes
            ]
            right = sum((a & b).total() for a, b in marked) / sum(a.total() for a, _ in marked)
            yield [NAMES[code], cer(outcomes), f"{100 * right:.0f}"]

    table(["language", "CER", "% of accented letters right"], sorted(rows()))


def best() -> None:
    """This takes half an hour."""
    table(
        HEADER, (row(name, Recognizer(effort="best")) for name in ("iam-ondb-lines", "iam-lines"))
    )


if __name__ == "__main__":
    parts = {
        part.__name__: part
        for part in (ink, pictures, files, robustness, characters, accents, best)
    }
    for name in sys.argv[1:] or parts:
        parts[name]()
