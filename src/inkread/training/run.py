"""One training run: from a corpus to a network that a `Recognizer` can load."""

from __future__ import annotations

import gc
import logging
import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path

import torch

from inkread.errors import InkreadError
from inkread.formats.corpus import Sample, corpus_files, read_corpus
from inkread.model_files import SHIPPED_MODELS
from inkread.readers.levelling import level
from inkread.readers.network import Network
from inkread.readers.pen_features import pen_features
from inkread.readers.picture_features import picture_features
from inkread.sheet import Grey
from inkread.training.batches import Example, batches, ctc_loss
from inkread.training.composer import Composer
from inkread.training.distort import reshape, rewrite
from inkread.training.export import export_reader
from inkread.training.hands import Hand, gather_hands
from inkread.training.networks import PenNetwork, PictureNetwork
from inkread.training.pictures import Fonts, Scans, picture_of
from inkread.training.sentences import Sentences
from inkread.training.trainer import Schedule, fit, load_weights, save_weights
from inkread.training.vetting import vet

logger = logging.getLogger(__name__)

_MOST_FRAMES = 260
_MOST_TRIES = 2000


@dataclass(frozen=True, slots=True)
class Run:
    reader: str
    """`pen` or `picture`."""
    corpus: Sequence[Path]
    output: Path
    schedule: Schedule
    text: Sequence[Path] = ()
    fonts: Sequence[Path] = ()
    from_scratch: bool = False
    drop_misfits: bool = False
    threads: int | None = None


def train(run: Run) -> None:
    """Train, going on from the checkpoint in `run.output` or else from the shipped weights."""
    if run.threads:
        torch.set_num_threads(run.threads)
    network = PenNetwork() if run.reader == "pen" else PictureNetwork()
    checkpoint = run.output / f"{run.reader}.pt"
    if not run.from_scratch:
        load_weights(
            network, checkpoint if checkpoint.exists() else SHIPPED_MODELS / checkpoint.name
        )
    elif checkpoint.exists():
        raise InkreadError(f"{checkpoint}: training from scratch would overwrite it")

    samples = [sample for path in corpus_files(run.corpus) for sample in read_corpus(path)]
    logger.info("preparing %d samples", len(samples))
    hands, sentences = _hands(samples, run), Sentences(run.text)
    if run.reader == "pen":
        examples = pen_examples(Composer(hands, sentences))
    else:
        examples = picture_examples(hands, sentences, Scans(samples), Fonts(run.fonts, sentences))
    del samples
    gc.freeze()  # or every collection walks the whole corpus

    run.output.mkdir(parents=True, exist_ok=True)
    fit(network, batches(examples), ctc_loss, run.schedule, partial(save_weights, path=checkpoint))
    load_weights(network, checkpoint)
    lines = [frames for frames, _ in islice(examples, 40)]
    export_reader(network, lines, checkpoint.with_suffix(".onnx"))


def pen_examples(composer: Composer) -> Iterator[Example]:
    def example() -> Example:
        line = composer.line()
        return pen_features(level(rewrite(reshape(line.ink)))).frames, line.text

    return _of_usable_length(example)


def picture_examples(
    hands: Sequence[Hand], sentences: Sentences, scans: Scans, fonts: Fonts
) -> Iterator[Example]:
    sources: dict[Callable[[], tuple[Grey, str]], float] = {}
    if hands:
        composer = Composer(hands, sentences)
        sources[lambda: (picture_of(reshape((line := composer.line()).ink)), line.text)] = 0.72
    if scans.lines:
        sources[scans.line] = 0.18
    if fonts.fonts:
        sources[fonts.line] = 0.10
    if not sources:
        raise InkreadError("the corpus has no ink or image whose text is in the alphabet")

    def example() -> Example:
        picture, text = random.choices(list(sources), list(sources.values()))[0]()
        return picture_features(picture).frames, text

    return _of_usable_length(example)


def _hands(samples: list[Sample], run: Run) -> list[Hand]:
    hands = gather_hands(samples)
    if run.from_scratch:
        return hands
    network = Network("pen", run.output)
    return [vet(hand, network, drop_misfits=run.drop_misfits) for hand in hands]


def _of_usable_length(example: Callable[[], Example]) -> Iterator[Example]:
    """Leave out lines that are slow to train on, unless there are hardly any others."""
    misses = 0
    while misses < _MOST_TRIES:
        frames, text = example()
        misses += 1
        if 1.3 * len(text) < len(frames) and (len(frames) < _MOST_FRAMES or misses > 5):
            misses = 0
            yield frames, text
    raise InkreadError("the corpus's texts are too long for the writing that goes with them")
