"""The forms in which each letter has been seen, and how likely a form not yet seen is."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

from rapidfuzz.distance import Levenshtein

from inkread.alphabet import as_written
from inkread.decoding.segments import owners, part_of
from inkread.ink import Ink
from inkread.personal.lessons import place_text
from inkread.personal.store import Entry, Store
from inkread.readers.ensemble import Reader
from inkread.readers.levelling import level
from inkread.symbols.prototypes import describe, forms

_SAME_FORM = 0.7
_MOST_SAMPLES = 2000


@dataclass(frozen=True, slots=True)
class Form:
    """One way to write a character."""

    ink: Ink
    """Its first example."""
    samples: Sequence[int]
    """For each example, the sample that it is from."""


@dataclass(frozen=True, slots=True)
class Coverage:
    forms: dict[str, list[Form]]
    """For each character, commonest first."""

    @classmethod
    def of(cls, reader: Reader, samples: Iterable[tuple[int, Ink, str]]) -> Coverage:
        """From numbered, levelled lines and their texts."""
        examples = defaultdict(list)
        for number, line, text in samples:
            scores = reader.read(line)
            assert scores.frame_of_point is not None
            owner = owners(line, scores.frame_of_point, text, place_text(scores, text))
            for at, character in enumerate(text):
                if len(ink := part_of(line, owner, at, at + 1)):
                    examples[character].append((number, ink))
        found = {}
        for character, seen in sorted(examples.items()):
            groups = sorted(
                forms([describe(ink, ordered=True) for _, ink in seen], _SAME_FORM),
                key=len,
                reverse=True,
            )
            found[character] = [
                Form(seen[group[0]][1], [seen[at][0] for at in group]) for group in groups
            ]
        return cls(found)

    @classmethod
    def of_profile(cls, reader: Reader, store: Store) -> Coverage:
        texts = {
            entry.id: entry.text
            for entry in store.entries(current=True)[-_MOST_SAMPLES:]
            if entry.kind == "ink"
        }
        return cls.of(
            reader,
            (
                (n, ink, texts[n])
                for n, ink in store.writings(texts).items()
                if isinstance(ink, Ink)
            ),
        )

    @classmethod
    def of_corpus(cls, reader: Reader, path: Path) -> Coverage:
        from inkread.formats.corpus import read_corpus

        samples = [
            (s.writing, as_written(s.text)) for s in read_corpus(path) if isinstance(s.writing, Ink)
        ]
        return cls.of(
            reader,
            ((n, level(ink), text) for n, (ink, text) in enumerate(samples) if text and len(ink)),
        )

    def count(self, character: str) -> int:
        return sum(len(form.samples) for form in self.forms.get(character, []))

    def unseen(self, character: str) -> float:
        """The chance that the next example is a new form.

        Good and Turing put it at the share of forms seen once; one is added so that it starts at 1.
        """
        once = sum(len(form.samples) == 1 for form in self.forms.get(character, []))
        return (once + 1) / (self.count(character) + 1)

    def next_sentences(
        self, language: str, count: int, written: Iterable[str] = (), stress: str = ""
    ) -> list[str]:
        """The prompts likeliest to show new forms, or to have the characters in `stress`."""
        rows = (
            row.split("\t")
            for row in files(__package__).joinpath("prompts.tsv").read_text("utf-8").splitlines()
        )
        done = set(written)
        prompts = [text for code, text in rows if code in (language, "en") and text not in done]
        need: dict[str, float] = {
            c: self.unseen(c) * (1 if c.islower() else 0.5) + 4 * (c in stress)
            for c in set("".join(prompts)) - {" "}
        }

        def worth(text: str) -> float:
            return sum(need.get(c, 0) * count**0.3 for c, count in Counter(text).items())

        chosen: list[str] = []
        while prompts and len(chosen) < count:
            best = max(prompts, key=worth)
            chosen.append(prompts.pop(prompts.index(best)))
            need |= {c: need[c] / 2 for c in best if c != " "}
        return chosen


def often_corrected(entries: Iterable[Entry], count: int = 6) -> str:
    """The characters that were most often misread when they were taught."""
    missed: Counter[str] = Counter()
    for entry in entries:
        missed.update(
            entry.text[edit.src_pos]
            for edit in Levenshtein.editops(entry.text, entry.misread)
            if edit.tag != "insert"
        )
    del missed[" "]
    return "".join(character for character, _ in missed.most_common(count))
