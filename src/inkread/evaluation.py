"""Measure error rates on handwriting whose text is known."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from PIL.Image import Image
from rapidfuzz.distance import Levenshtein

from inkread.alphabet import tidy
from inkread.errors import InkreadError
from inkread.files import Listing, list_files, load_text
from inkread.formats import SUFFIXES
from inkread.formats.corpus import read_corpus
from inkread.ink import Ink
from inkread.recognizer import Recognizer, sheets_of
from inkread.sheet import Sheet


@dataclass(frozen=True, slots=True)
class Case:
    id: str
    writer: str
    text: str
    writing: Path | Ink | Image
    files: tuple[Path, ...] = ()
    """Where the writing and the text came from."""

    def sheets(self) -> Iterable[Sheet]:
        return sheets_of(self.writing)


@dataclass(frozen=True, slots=True)
class Outcome:
    case: Case
    expected: str
    text: str

    @classmethod
    def of(cls, case: Case, text: str, *, ignore_case: bool = False) -> Outcome:
        expected, found = tidy(case.text), tidy(text)
        return (
            cls(case, expected.lower(), found.lower())
            if ignore_case
            else cls(case, expected, found)
        )

    @property
    def character_errors(self) -> int:
        return Levenshtein.distance(self.expected, self.text)

    @property
    def word_errors(self) -> int:
        return Levenshtein.distance(self.expected.split(), self.text.split())


@dataclass(frozen=True, slots=True)
class Rates:
    """Total edit distance over total length, with runs of white space made one space."""

    samples: int
    cer: float
    wer: float

    @classmethod
    def of(cls, outcomes: Sequence[Outcome]) -> Rates:
        characters = sum(len(outcome.expected) for outcome in outcomes)
        words = sum(len(outcome.expected.split()) for outcome in outcomes)
        return cls(
            len(outcomes),
            sum(outcome.character_errors for outcome in outcomes) / max(characters, 1),
            sum(outcome.word_errors for outcome in outcomes) / max(words, 1),
        )

    def __str__(self) -> str:
        return f"CER {self.cer:6.2%}  WER {self.wer:6.2%}  {self.samples} samples"


def load_cases(path: Path) -> list[Case]:
    """From a Parquet corpus, a file with a transcript beside it, or a folder of either."""
    cases, listing = find_cases(path)
    if listing.errors:
        raise listing.errors[0]
    return cases


def find_cases(path: Path) -> tuple[list[Case], Listing]:
    """Those of `load_cases` that can be reached, and an account of the other files."""
    try:
        path.stat()
    except OSError as error:
        raise InkreadError(f"{path}: {error.strerror}") from error
    cases, listing = [], list_files([path], (".parquet", ".txt", *SUFFIXES))
    texts = {(f.parent, f.stem): f for f in listing.files if f.suffix.lower() == ".txt"}
    for file in sorted(listing.files):
        if file.suffix.lower() == ".parquet":
            cases += [Case(s.id, s.writer, s.text, s.writing, (file,)) for s in read_corpus(file)]
        elif file.suffix.lower() in SUFFIXES:
            names = (
                texts.get((file.parent, stem), file.with_name(f"{stem}.txt"))
                for stem in (file.name, file.stem)
            )
            if text := next(filter(os.path.exists, names), None):
                cases.append(Case(file.name, file.parent.name, load_text(text), file, (file, text)))
    used = {file for case in cases for file in case.files}
    listing.passed_over["unpaired"] = [file for file in listing.files if file not in used]
    if not cases and not listing.errors:
        raise InkreadError(
            f"{path}: found no Parquet corpus, and no file with a .txt transcript beside it"
        )
    return cases, listing


def read_case(recognizer: Recognizer, case: Case, *, layout: bool = False) -> str:
    """What the recogniser makes of the handwriting. Typed text is no test of it."""
    if layout or isinstance(case.writing, Path):
        return " ".join(line.text for line in recognizer.read(case.writing).lines if not line.typed)
    return recognizer.read_line(case.writing).text


def by_writer(outcomes: Iterable[Outcome]) -> dict[str, list[Outcome]]:
    groups = defaultdict(list)
    for outcome in outcomes:
        groups[outcome.case.writer].append(outcome)
    return dict(sorted(groups.items()))


def report(outcomes: Sequence[Outcome], title: str, worst: int = 60) -> bytes:
    """A web page of the worst samples, each beside both texts."""
    from inkread.export.markup import render

    wrong = [outcome for outcome in outcomes if outcome.character_errors]
    wrong.sort(key=lambda outcome: -outcome.character_errors / (len(outcome.expected) + 5))
    rows = []
    for outcome in wrong[:worst]:
        edits = Levenshtein.opcodes(outcome.expected, outcome.text)
        expected = [(outcome.expected[e.src_start : e.src_end], e.tag != "equal") for e in edits]
        found = [(outcome.text[e.dest_start : e.dest_end], e.tag != "equal") for e in edits]
        rows.append((outcome, expected, found))
    return render("evaluation.html", title=title, summary=Rates.of(outcomes), worst=rows)
