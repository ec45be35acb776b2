"""The pages that the segmenter is trained on, and its export."""

from __future__ import annotations

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

import torch

from inkread.errors import InkreadError
from inkread.formats.corpus import corpus_files, read_corpus
from inkread.ink import Ink
from inkread.layout.graph import FEATURES, Graph
from inkread.layout.segmenter import STAGES, second_graph
from inkread.readers.ensemble import Reader
from inkread.training.composer import Composer
from inkread.training.export import export
from inkread.training.pages.blocks import PageMaker
from inkread.training.pages.loss import Example, segmenter_loss
from inkread.training.pages.networks import SegmenterNetwork
from inkread.training.pages.sketch import Sketch
from inkread.training.pages.variations import rearranged, varied
from inkread.training.pages.writers import composed_writer, real_writers, sketch_of
from inkread.training.sentences import Sentences
from inkread.training.stock import Stock
from inkread.training.trainer import Task

_GROUP_STROKES, _GROUPS_A_POOL = 1200, 16
_REAL_PAGES, _REAL_LINES = 0.36, 0.35
_PLAIN_PROSE, _LONE_LINES = 0.1, 0.15


def segmenter_task(
    stock: Stock,
    sentences: Sentences,
    pen: Reader,
    symbols: Sequence[Path],
    doodles: Sequence[Path],
) -> Task[list[Example]]:
    by_command = defaultdict(list)
    for command, ink in _inked(symbols):
        by_command[command].append(ink)
    pictures = [ink for _, ink in _inked(doodles)]
    composer = Composer(stock.hands, sentences)
    hands = [hand for hand in stock.hands if len(hand.words) > 20 or len(hand.letters) > 40]
    writers = [composed_writer(hand, composer, sentences, by_command) for hand in hands]
    if not writers:
        raise InkreadError(
            "the segmenter needs a corpus of words and characters to make pages from"
        )
    real = [(page.writer, sketch_of(page, pen)) for page in stock.pages if len(page.ink)]
    note_takers = real_writers(real, writers) or writers
    # By the square root, so that one tireless writer does not set the style.
    pages_of = Counter(writer for writer, _ in real)
    page_odds = [pages_of[writer] ** -0.5 for writer, _ in real]
    taker_odds = [(len(w.phrases) + len(w.formulas) + len(w.items)) ** 0.5 for w in note_takers]

    def page() -> Sketch:
        is_real = random.random() < _REAL_LINES
        writer = random.choices(note_takers, taker_odds)[0] if is_real else random.choice(writers)
        maker, draw = PageMaker(writer, pictures), random.random()
        if real and random.random() < _REAL_PAGES:
            sketch = rearranged(random.choices(real, page_odds)[0][1])
            return (
                maker.beside(*random.sample([sketch, maker.block()], 2)) if draw < 0.2 else sketch
            )
        if draw < _LONE_LINES:
            return maker.label() if random.random() < 0.5 else maker.line(random.uniform(3, 50))
        if draw < _LONE_LINES + _PLAIN_PROSE:
            return maker.paragraph()
        return maker.page(random.choice((1, 60, 150, 250)))

    def group() -> list[Example]:
        examples: list[Example] = []
        while sum(len(example.page.ink) for example in examples) < _GROUP_STROKES:
            examples.append(Example.of(varied(page())))
        return examples

    validation = [Example.of(sketch_of(page, pen)) for page in stock.held_out_pages]
    return Task(
        lambda: [[group()] for _ in range(_GROUPS_A_POOL)],
        segmenter_loss,
        [validation] if validation else [],
    )


def export_segmenter(network: SegmenterNetwork, examples: Sequence[Example], folder: Path) -> None:
    names = (*Graph._fields, "states", "verdicts", "odds")
    axes = {name: {0: "nodes"} for name in names}
    first, second = [], []
    for example in examples:
        with torch.no_grad():
            states, _, odds = network.strokes(*map(torch.from_numpy, example.graph))
        first.append(example.graph)
        second.append(second_graph(example.strokes, example.graph, states.numpy(), odds.numpy())[1])
    for stage, trials in zip(STAGES, (first, second), strict=True):
        export(
            getattr(network, stage),
            trials,
            axes,
            {"features": FEATURES},
            folder / f"{stage}.onnx",
            ["MatMul"],
        )


def _inked(paths: Sequence[Path]) -> Iterable[tuple[str, Ink]]:
    samples = (sample for path in corpus_files(paths) for sample in read_corpus(path))
    return ((s.text, s.writing) for s in samples if isinstance(s.writing, Ink) and len(s.writing))
