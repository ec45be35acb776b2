"""Build a pack's contents from running text and word frequencies, or from other packs."""

from __future__ import annotations

import random
import string
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from inkread.alphabet import as_written, uncased
from inkread.errors import InkreadError
from inkread.ink import Floats
from inkread.language import ngrams, tokens
from inkread.language.jottings import jotting
from inkread.language.ngrams import Ngrams
from inkread.language.pack import Contents
from inkread.language.tokens import END, SPECIAL_WORDS, START, UNKNOWN

BENFORD = np.concatenate([[0.04], 0.96 * np.log10(1 + 1 / np.arange(1, 10))])
"""How often a number starts with each digit."""

_ALWAYS_KNOWN = tokens.folded(string.ascii_lowercase + string.punctuation + " 0")
_WORDS_A_JOTTING = 60


@dataclass(frozen=True, slots=True)
class Recipe:
    """An order of 0 leaves that model out. Sizes count n-grams, and `None` keeps all."""

    character_order: int = 7
    word_order: int = 3
    character_ngrams: int | None = 1_000_000
    word_ngrams: int | None = 1_000_000
    vocabulary: int = 200_000
    classes: bool = True


def build(
    lines: Iterable[str], recipe: Recipe, frequencies: Mapping[str, float] | None = None
) -> Contents:
    """Model the text. `frequencies` adds the words of a larger body of text than is at hand."""
    text = [line for line in map(as_written, lines) if line]
    listed = _split_up(frequencies or {})
    sentences = [words for line in text for words in tokens.sentences(line)]
    if not sentences and not listed:
        raise InkreadError("there are no words in the text")

    written = Counter(chain.from_iterable(sentences))
    counts: Counter[str] = Counter()
    for word, count in written.items():
        if word.isalpha():
            counts[uncased(word)] += count
    vocabulary = _vocabulary(counts, listed, recipe.vocabulary if recipe.word_order else 0)

    numbers = {word: number for number, word in enumerate(vocabulary, start=len(SPECIAL_WORDS))}
    symbol_of = {
        word: numbers.get(uncased(word)) or (tokens.word_class(word) if recipe.classes else UNKNOWN)
        for word in written
    }
    marked = ((START, *map(symbol_of.__getitem__, words), END) for words in sentences)
    stream = np.fromiter(chain.from_iterable(marked), dtype=np.int64)
    seen = np.bincount(stream, minlength=len(SPECIAL_WORDS))[: len(SPECIAL_WORDS)]
    shares = (seen + 1) / (len(stream) + 50)
    if not recipe.classes:
        shares[UNKNOWN + 1 :] = 0

    prior = np.array([listed.get(word, 0) + 0.02 / len(vocabulary) for word in vocabulary])
    prior = np.concatenate([shares, prior / (prior.sum() or 1)])
    prior[START] = 0
    words = ngrams.estimate(
        stream,
        max(recipe.word_order, 1),
        prior / prior.sum(),
        prior_share=0.4 if listed else 0.0,
        start=START,
        size=recipe.word_ngrams,
    )
    symbols, characters = character_model(text + _spelled_out(listed, written.total()), recipe)
    return Contents(
        symbols=symbols,
        characters=characters,
        words=words,
        vocabulary=vocabulary,
        capitals=_capitals(sentences, counts, vocabulary),
        shares=shares,
        first_digits=BENFORD if recipe.classes else np.full(10, 0.1),
    )


def mix(first: Contents, second: Contents, weight: float) -> Contents:
    """One pack in which `first` has that weight and `second` the rest."""
    vocabulary = sorted({*first.vocabulary, *second.vocabulary})
    place_of = {word: place for place, word in enumerate(vocabulary)}
    special, symbols = np.arange(len(SPECIAL_WORDS)), tokens.symbols(first.symbols, second.symbols)
    words, characters = [], []
    capitals, mass = np.zeros((2, len(vocabulary)))
    for part, share in ((first, weight), (second, 1 - weight)):
        places = np.array([place_of[word] for word in part.vocabulary], dtype=np.int64)
        words.append((part.words, np.concatenate([special, places + len(special)]), share))
        characters.append((part.characters, np.array([*map(symbols.index, part.symbols)]), share))
        likelihood = share * part.words.levels[0].probability[len(special) :] + 1e-30
        capitals[places] += likelihood * part.capitals
        mass[places] += likelihood
    return Contents(
        symbols=symbols,
        characters=ngrams.mix(characters, len(symbols)),
        words=ngrams.mix(words, len(special) + len(vocabulary)),
        vocabulary=vocabulary,
        capitals=capitals / mass,
        shares=weight * first.shares + (1 - weight) * second.shares,
        first_digits=first.first_digits,
        language=second.language or first.language,
    )


def character_model(lines: Sequence[str], recipe: Recipe) -> tuple[str, Ngrams]:
    """The symbols and the model of the lines as one run of characters."""
    text = tokens.folded(f" {' '.join(lines)} ") if recipe.character_order else ""
    symbols = tokens.symbols(text, _ALWAYS_KNOWN)
    by_code = np.zeros(ord(symbols[-1]) + 1, dtype=np.uint32)
    by_code[[*map(ord, symbols)]] = np.arange(len(symbols))
    stream = by_code[np.frombuffer(text.encode("utf-32-le", "surrogatepass"), dtype="<u4")]
    prior, order = (
        np.sign(np.arange(len(symbols))) / (len(symbols) - 1),
        max(recipe.character_order, 1),
    )
    return symbols, ngrams.estimate(stream, order, prior, size=recipe.character_ngrams)


def _split_up(frequencies: Mapping[str, float]) -> dict[str, float]:
    listed: dict[str, float] = {}
    for entry, frequency in frequencies.items():
        for word in tokens.WORD.findall(uncased(entry)):
            if word.isalpha():
                listed[word] = listed.get(word, 0) + frequency
    return listed


def _vocabulary(counts: Counter[str], listed: dict[str, float], size: int) -> list[str]:
    # Beside a word list, a word that the text has only once and the list lacks is likely a slip.
    total, doubt = counts.total() + 1e6 * bool(listed), 1 if listed else 0
    rank = {word: (count - doubt) / total for word, count in counts.items() if count > doubt}
    for word, frequency in listed.items():
        rank[word] = rank.get(word, 0) + frequency
    return sorted(sorted(rank, key=lambda word: -rank[word])[:size])


def _capitals(sentences: list[list[str]], counts: Counter[str], vocabulary: list[str]) -> Floats:
    inside = Counter(chain.from_iterable(words[1:] for words in sentences))
    seen: Counter[str] = Counter()
    capital: Counter[str] = Counter()
    for word, count in inside.items():
        seen[uncased(word)] += count
        capital[uncased(word)] += count * word[0].isupper()
    rare = [word for word in seen if counts[word] == 1]
    usual = (sum(capital[word] for word in rare) + 3) / (len(rare) + 10)
    return np.array([(capital[word] + 0.5 * usual) / (seen[word] + 0.5) for word in vocabulary])


def _spelled_out(listed: dict[str, float], words_in_text: int) -> list[str]:
    """Made-up lines from which the character model learns the listed words, and jottings."""
    if not listed:
        return []
    chance = random.Random(0)
    common = sorted(listed, key=lambda word: -listed[word])[:100_000]
    count = 900_000 if words_in_text < 100_000 else 350_000
    drawn = chance.choices(common, [listed[word] ** 0.85 for word in common], k=count)
    stops = chance.choices(("", ",", ".", "?", "!"), (860, 60, 65, 8, 7), k=count)
    names = [word for word in drawn if len(word) > 2]
    jottings = [
        jotting(chance, lambda: chance.choice(names))
        for _ in range((words_in_text + count) // _WORDS_A_JOTTING)
    ]
    return [*map(str.__add__, drawn, stops), *jottings]
