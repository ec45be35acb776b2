"""All that a run trains on, with some of its writers held out to validate on."""

from __future__ import annotations

import logging
import zlib
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from inkread.formats.corpus import Sample, corpus_files, read_corpus
from inkread.formats.page_corpus import LabelledPage, holds_pages, read_pages
from inkread.ink import Ink
from inkread.language.formulas import FORMULA
from inkread.readers.ensemble import Ensemble
from inkread.training import notes
from inkread.training.hands import Hand, gather_hands
from inkread.training.vetting import vet

logger = logging.getLogger(__name__)

_HELD_OUT, _MOST_HELD_OUT = 0.02, 0.05
_NOTEBOOK_WEIGHT = 8.0  # their writers are few, and most like the users
_WITH_LATEX = 0.1  # in a file with fewer such lines, a dollar sign is only a dollar sign


@dataclass(frozen=True, slots=True)
class Stock:
    hands: list[Hand]
    pictures: list[Sample]
    pages: list[LabelledPage]
    held_out: list[Sample]
    held_out_pages: list[LabelledPage]
    weights: dict[str, float]
    """Of the writers whose pictures count for more than others'."""

    @classmethod
    def gather(
        cls, corpus: Sequence[Path], readers: Ensemble, *, vetted: bool, drop_misfits: bool
    ) -> Stock:
        """`readers` cut the mathematics out of lines and, if `vetted`, long phrases into words."""
        pen, picture = readers.own
        samples: list[Sample] = []
        pages: list[LabelledPage] = []
        others: set[str] = set()
        weights: dict[str, float] = {}
        for path in corpus_files(corpus):
            if holds_pages(path):
                pages += (new_pages := read_pages(path))
                others |= held_out_writers(page.writer for page in new_pages)
                continue
            new = read_corpus(path)
            others |= held_out_writers(sample.writer for sample in new)
            if sum(bool(FORMULA.search(sample.text)) for sample in new) > _WITH_LATEX * len(new):
                weights |= {sample.writer: _NOTEBOOK_WEIGHT for sample in new}
                new = [
                    part
                    for s in new
                    for part in (
                        [s] if isinstance(s.writing, Ink) else notes.picture_samples(s, picture)
                    )
                ]
            samples += new
        lines = [sample for page in pages for sample in notes.ink_samples(page, pen)]
        logger.info("preparing %d samples, %d writers held out", len(samples + lines), len(others))

        kept = [sample for sample in samples if sample.writer not in others]
        hands = gather_hands(kept)
        if vetted:
            hands = [vet(hand, pen, drop_misfits=drop_misfits) for hand in hands]
        for hand in gather_hands((s for s in lines if s.writer not in others), _NOTEBOOK_WEIGHT):
            hands.append(vet(hand, pen, drop_misfits=False) if vetted else hand)
        return cls(
            hands,
            [sample for sample in kept if not isinstance(sample.writing, Ink)],
            [page for page in pages if page.writer not in others],
            [sample for sample in (*samples, *lines) if sample.writer in others],
            [page for page in pages if page.writer in others],
            weights,
        )


def held_out_writers(writers: Iterable[str]) -> set[str]:
    """Given the writer of each sample, a few that can be spared. The choice is always the same."""
    counts, chosen, share = Counter(writers), set(), 0.0
    for writer in sorted(counts, key=lambda writer: zlib.crc32(writer.encode())):
        if share < _HELD_OUT and share + counts[writer] / counts.total() <= _MOST_HELD_OUT:
            chosen.add(writer)
            share += counts[writer] / counts.total()
    return chosen
