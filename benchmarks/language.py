"""What each part of the language model is worth on iam-ondb-lines, and what hints cost.

Usage: python -m benchmarks.language [models] [unknown] [hints]
The packs that are built for the comparison are kept in runs/.
"""

from __future__ import annotations

import math
import sys
import time
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial
from itertools import product
from pathlib import Path

from rapidfuzz.distance import Levenshtein

from benchmarks.sets import CORPUS, cases, cer, measure, table
from inkread import Recognizer
from inkread.decoding.decoder import Decoder
from inkread.decoding.rescorers import LargeModelRescorer, word_networks
from inkread.evaluation import Outcome, Rates, read_case
from inkread.language.building import Recipe, build
from inkread.language.languages import find_pack
from inkread.language.model import LanguageModel
from inkread.language.pack import Contents, Pack
from inkread.language.tokens import SPECIAL_WORDS, WORD
from inkread.model_files import SHIPPED_MODELS
from inkread.readers.bundle import Bundle
from inkread.readers.ensemble import Ensemble
from inkread.readers.levelling import level
from scripts import build_packs


@cache
def word_model(order: int) -> Contents:
    """Without classes, and with only single-letter odds to spell unknown words by."""
    recipe: Recipe = replace(
        build_packs.RECIPES["en"], character_order=1, word_order=order, classes=False
    )
    return build(build_packs.running_text(CORPUS, "en"), recipe, build_packs.frequencies("en"))


def word_list() -> Contents:
    contents = Pack.of(word_model(1)).contents()
    words = contents.words.levels[0].probability[len(SPECIAL_WORDS) :]
    words[:] = words.mean()
    return contents


def with_characters(contents: Contents) -> Contents:
    shipped = find_pack("en").contents()
    return replace(contents, symbols=shipped.symbols, characters=shipped.characters)


VARIANTS = {
    "word list": word_list,
    "unigram": partial(word_model, 1),
    "bigram": partial(word_model, 2),
    "trigram": partial(word_model, 3),
    "characters": lambda: with_characters(build(["a"], Recipe(word_order=0, classes=False))),
    "combined": lambda: with_characters(word_model(3)),
}


def variant(name: str) -> Pack:
    if not (path := Path("runs", f"{name}.inklm")).exists():
        path.parent.mkdir(exist_ok=True)
        Pack.of(VARIANTS[name]()).save(path)
    return Pack.load(path)


def models() -> None:
    readers, lines = Ensemble.load(), cases("iam-ondb-lines")
    bundle = readers.bundle("pen")
    opinions = [list(readers.opinions(level(case.writing))) for case in lines]

    def decoded(decoder: Decoder, step: int = 1) -> list[Outcome]:
        return [
            Outcome.of(case, decoder.decode(scores).spelling)
            for case, scores in zip(lines[::step], opinions[::step], strict=True)
        ]

    def suited(model: LanguageModel) -> Bundle:
        """A weaker model needs other weights, or the comparison would be unfair to it."""
        grid = (
            replace(bundle, weights=replace(bundle.weights, language=a, character_bonus=a * b))
            for a, b in product((0.3, 0.6, 0.9), (2.5, 3.5))
        )
        return min(grid, key=lambda each: Rates.of(decoded(Decoder(model, each), 8)).cer)

    def row(name: str, decoder: Decoder, size: float) -> list[object]:
        began = time.process_time()
        outcomes = decoded(decoder)
        spent = 1000 * (time.process_time() - began) / len(lines)
        surprise = -sum(decoder.model.log_probability(o.expected) for o in outcomes) / sum(
            len(o.expected) + 1 for o in outcomes
        )
        perplexity = (
            f"{math.exp(surprise):.2f}" if decoder.model.packs and not decoder.rescorers else ""
        )
        return [
            name,
            perplexity,
            cer(outcomes),
            f"{100 * Rates.of(outcomes).wer:.1f}",
            f"{size / 1e6:.0f}",
            f"{spent:.1f}",
        ]

    def rows() -> Iterator[list[object]]:
        from inkread.language.large import LargeLanguageModel

        yield row("no model", Decoder(LanguageModel(), bundle), 0)
        for name in VARIANTS:
            model = LanguageModel([pack := variant(name)])
            yield row(
                name,
                Decoder(model, bundle if name == "combined" else suited(model)),
                pack.data.nbytes,
            )
        shipped = Decoder(LanguageModel([pack := find_pack("en")]), bundle)
        yield row("combined, with classes", shipped, pack.data.nbytes)
        shipped = replace(shipped, rescorers=word_networks(["en"]))
        size = pack.data.nbytes + (SHIPPED_MODELS / "en.onnx").stat().st_size
        yield row("and the word network (the default)", shipped, size)
        large = LargeLanguageModel()
        size += sum(2 * part.numel() for part in large.pretrained.model.parameters())
        yield row(
            "and SmolLM2-135M",
            replace(shipped, rescorers=[*shipped.rescorers, LargeModelRescorer(large)]),
            size,
        )

    table(["model", "perplexity a character", "CER", "WER", "MB", "ms to decode a line"], rows())


def unknown() -> None:
    known = set(find_pack("en").vocabulary())

    def strangers(text: str) -> list[range]:
        found = WORD.finditer(text)
        return [
            range(*word.span())
            for word in found
            if word[0].isalpha() and word[0].lower() not in known
        ]

    def row(name: str) -> list[object]:
        samples, errors = [case for case in cases(name) if strangers(case.text)], []
        for language in (None, "en"):
            outcomes, _ = measure(samples, partial(read_case, Recognizer(language)))
            edits = (
                (o, edit) for o in outcomes for edit in Levenshtein.editops(o.expected, o.text)
            )
            errors.append(
                sum(
                    any(
                        w.start <= edit.src_pos <= w.stop - (edit.tag != "insert")
                        for w in strangers(o.expected)
                    )
                    for o, edit in edits
                )
            )
        return [name, sum(len(strangers(case.text)) for case in samples), *errors]

    header = ["set", "unknown words", "character errors in them, no language", "English"]
    table(header, map(row, ("iam-ondb-lines", "unipen-words", "iam-lines")))


def hints() -> None:
    lines, vocabulary = cases("iam-ondb-lines")[::8], find_pack("en").vocabulary()[:100_000]
    settings = {
        "none": ("en", {}),
        "context": ("en", {"context": "It was late in the evening, and"}),
        "100,000 words": ("en", {"words": vocabulary}),
        "100,000 choices": ("en", {"choices": [*vocabulary, *(case.text for case in lines)]}),
        "a pattern for any words": ("en", {"pattern": r"[\w ,.'\"-]+"}),
        "a date field that nothing fits": ("en", {"field": "date"}),
        "two languages": (["en", "de"], {}),
        "auto": ("auto", {}),
    }

    def spent(language: object, arguments: dict[str, object]) -> float:
        recognizer = Recognizer(language)
        return measure(lines, lambda case: recognizer.read_line(case.writing, **arguments).text)[1]

    table(
        ["hint", "ms a line"],
        ([name, f"{spent(*setting):.1f}"] for name, setting in settings.items()),
    )


if __name__ == "__main__":
    parts = {part.__name__: part for part in (models, unknown, hints)}
    for name in sys.argv[1:] or parts:
        parts[name]()
