"""How much teaching helps on a writer's other words and lines, and what it costs."""

from __future__ import annotations

import random
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from unittest import mock

import numpy as np

from benchmarks import composed
from benchmarks.sets import cases, measure, table
from inkread import InkreadError, Recognizer
from inkread.evaluation import Case, Outcome, read_case
from inkread.ink import Ink
from inkread.personal.adaptation import Adaptation
from inkread.readers.levelling import level
from inkread.symbols.drawn import ways_to_draw

INVENTED = {
    "e": "09 40, 40 89, 89 09",
    "a": "00 90, 90 09, 09 99, 99 00",
    "s": "45 54 65 47 24 41 83 78 29",
    "λ": "10 31 89, 89 55, 55 09",
}
WORDS = (
    *("these", "never", "water", "season", "answer", "reason", "please", "create", "taste"),
    *("escape", "release", "measure", "speak"),
    *("let λ be", "so λ is", "if λ then", "λ", "a small λ", "λ and x", "for each λ", "λ grows"),
)


@contextmanager
def learner() -> Iterator[Recognizer]:
    with tempfile.TemporaryDirectory() as folder:
        yield Recognizer(profile=Path(folder))


def writers(name: str, least: int) -> list[list[Case]]:
    groups = defaultdict(list)
    for case in cases(name):
        groups[case.writer].append(case)
    chance = random.Random(0)
    return [chance.sample(group, len(group)) for group in groups.values() if len(group) >= least]


def teach(recognizer: Recognizer, samples: Sequence[Case]) -> int:
    """Returns how many samples were accepted."""
    accepted = 0
    for case in samples:
        with suppress(InkreadError):
            accepted += bool(recognizer.learn(case.writing, case.text))
    return accepted


def errors(recognizer: Recognizer, tests: Sequence[Case]) -> int:
    return sum(Outcome.of(case, read_case(recognizer, case)).character_errors for case in tests)


def gain(name: str, taught: int, least: int) -> list[object]:
    before, after, accepted = [], [], 0
    for samples in writers(name, least):
        seen = {case.text.lower() for case in samples[:taught]}
        tests = [case for case in samples[taught:] if case.text.lower() not in seen]
        with learner() as recognizer:
            before.append(errors(recognizer, tests))
            accepted += teach(recognizer, samples[:taught])
            after.append(errors(recognizer, tests))
    worst = max(zip(before, after, strict=True), key=lambda pair: pair[1] - pair[0])
    fewer = f"{100 * (1 - sum(after) / sum(before)):.0f}%"
    return [
        name,
        len(before),
        taught,
        taught * len(before) - accepted,
        sum(before),
        sum(after),
        fewer,
        "{} to {}".format(*worst),
    ]


def large() -> None:
    """No dev writer has thousands of words, so this profile is shared by all of them."""
    words = cases("unipen-words")
    random.Random(0).shuffle(words)
    with learner() as recognizer:
        before, taught = errors(recognizer, words[:1500]), teach(recognizer, words[1500:])
        print(f"\n{taught} words taught: {before} errors, then {errors(recognizer, words[:1500])}")


def curve() -> Iterator[list[object]]:
    """The test words may be among those taught, as they would be in use."""
    steps, totals, characters = (0, 10, 25, 50, 100, 200), defaultdict(int), 0
    for samples in writers("unipen-words", 280):
        tests = samples[200:300]
        characters += sum(len(case.text) for case in tests)
        with learner() as recognizer:
            for done, count in zip((0, *steps), steps, strict=False):
                teach(recognizer, samples[done:count])
                totals[count, "both"] += errors(recognizer, tests)
                with mock.patch.object(Adaptation, "adapt", lambda _, scores: scores):
                    totals[count, "words"] += errors(recognizer, tests)
                with mock.patch.object(
                    recognizer.profile.adaptation() or mock.Mock(), "pack", None
                ):
                    totals[count, "shapes"] += errors(recognizer, tests)
    for count in steps:
        yield [
            count,
            *(
                f"{100 * totals[count, part] / characters:.2f}"
                for part in ("shapes", "words", "both")
            ),
        ]


def invented() -> Iterator[list[object]]:
    composed.seed()
    for letter, description in INVENTED.items():
        size = 9 if letter != "λ" else 5.2
        form = {letter: Ink.of([(ways_to_draw(description)[0] - (0, 9)) / size])}
        words, right = [word for word in WORDS if letter in word], np.zeros((2, 2))
        for hand in composed.hands():
            tests = [(word, composed.write(hand, word, form)) for word in words[2:]]
            with learner() as recognizer:
                for stage in (0, 1):
                    by_shape = Recognizer(None, recognizer.profile.store.path.parent)
                    for word, ink in tests:
                        right[stage] += [
                            r.read_line(ink).text.count(letter) == word.count(letter)
                            for r in (recognizer, by_shape)
                        ]
                    teach(
                        recognizer,
                        [
                            Case("", "", word, composed.write(hand, word, form))
                            for word in words[:2]
                        ][: 2 - 2 * stage],
                    )
        count = len(composed.hands()) * len(words[2:])
        yield [letter, count, *(f"{100 * share:.0f}%" for share in right.T.ravel() / count)]


def cost() -> Iterator[list[object]]:
    lines, words = cases("iam-ondb-lines"), cases("unipen-words")
    with learner() as recognizer:
        for count in (0, 10_000):
            # The dev set has fewer words, so some are taught again a little wider.
            chosen = [(words[at % len(words)], 1 + at // len(words) / 10) for at in range(count)]
            rows = [
                (level(c.writing.moved(c.writing.points * (wide, 1))), c.text, "", 0.0)
                for c, wide in chosen
            ]
            recognizer.profile.store.add(rows)
            reading = measure(lines[:200], lambda case: read_case(recognizer, case))[1]
            spans = []
            for case in lines[count // 500 :][:10]:
                began = time.perf_counter()
                teach(recognizer, [case])
                taught = time.perf_counter()
                read_case(recognizer, case)
                spans.append((taught - began, time.perf_counter() - taught))
            yield [
                count,
                f"{reading:.1f}",
                *(f"{1000 * span:.0f}" for span in np.median(spans, axis=0)),
            ]


def main(parts: Sequence[str]) -> None:
    if "gain" in parts or "images" in parts:
        header = [
            "set",
            "writers",
            "taught each",
            "refused",
            "errors before",
            "after",
            "fewer",
            "worst writer",
        ]
        table(
            header,
            (
                gain(*row)
                for part, row in (
                    ("gain", ("unipen-words", 50, 75)),
                    ("images", ("iam-lines", 5, 8)),
                )
                if part in parts
            ),
        )
    if "large" in parts:
        large()
    if "curve" in parts:
        table(["words taught", "shapes only", "words only", "both"], curve())
    if "invented" in parts:
        table(
            [
                "character",
                "words",
                "read before",
                "after two words",
                "before, no language",
                "after, no language",
            ],
            invented(),
        )
    if "cost" in parts:
        table(
            ["words taught", "ms to read a line", "ms to learn one", "ms for the first read after"],
            cost(),
        )


if __name__ == "__main__":
    main(sys.argv[1:] or ("gain", "images", "large", "curve", "invented", "cost"))
