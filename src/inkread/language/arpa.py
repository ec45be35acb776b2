"""A pack's word model in the ARPA format, which other language modelling tools read and write."""

from __future__ import annotations

import re
from collections import defaultdict
from pathlib import Path

import numpy as np

from inkread.alphabet import uncased
from inkread.errors import InkreadError
from inkread.language.building import BENFORD, Recipe, character_model
from inkread.language.ngrams import Ngrams
from inkread.language.pack import Contents
from inkread.language.text import read_text
from inkread.language.tokens import SPECIAL_WORDS, START, UNKNOWN

_Entries = dict[tuple[str, ...], tuple[float, float]]


def write_arpa(contents: Contents) -> str:
    names = np.array([*SPECIAL_WORDS, *contents.vocabulary], dtype=object)
    levels = contents.words.levels
    lines = ["\\data\\", *(f"ngram {n}={len(level)}" for n, level in enumerate(levels, start=1))]
    for length, (level, rows) in enumerate(zip(levels, contents.words.rows(), strict=True), 1):
        lines += ["", f"\\{length}-grams:"]
        logs = np.log10(np.maximum(level.probability, 1e-99))
        if length == 1:
            logs[START] = -99
        for log, words, backoff in zip(logs, names[rows], np.log10(level.backoff), strict=True):
            tail = f"\t{backoff:.6f}" if length < len(levels) else ""
            lines.append(f"{log:.6f}\t{' '.join(words)}{tail}")
    return "\n".join([*lines, "", "\\end\\", ""])


def read_arpa(path: Path) -> Contents:
    """A pack with this word model, and a character model made from its vocabulary.

    Packs ignore case: of "The" and "the", the likelier gives the n-grams. Entries that are not
    single words are left out.
    """
    entries = _entries(path)
    forms: dict[str, dict[str, float]] = defaultdict(dict)
    for (word, *rest), (probability, _) in entries.items():
        if not rest and word.isalpha():
            forms[uncased(word)][word] = probability + 1e-30
    if not forms:
        raise InkreadError(f"{path}: the model has no words made of letters")
    vocabulary = sorted(forms)
    names = [*SPECIAL_WORDS, *(max(forms[w], key=forms[w].__getitem__) for w in vocabulary)]
    words = _model(entries, {name: number for number, name in enumerate(names)})

    unigrams = words.levels[0].probability
    shares = unigrams[: len(SPECIAL_WORDS)].copy()
    mass = np.array([sum(forms[word].values()) for word in vocabulary])
    capital = np.array([sum(p for f, p in forms[w].items() if f[0].isupper()) for w in vocabulary])
    drawn = np.random.default_rng(0).choice(vocabulary, 200_000, p=mass / mass.sum()).tolist()
    symbols, characters = character_model(drawn + vocabulary, Recipe(character_order=5))
    capitals = capital / mass if capital.any() else np.full(len(mass), 0.1)
    return Contents(symbols, characters, words, vocabulary, capitals, shares, BENFORD)


def _entries(path: Path) -> _Entries:
    lines = read_text(path)
    if "\\data\\" not in lines or "\\end\\" not in lines:
        raise InkreadError(
            f"{path}: not an ARPA file, or cut short: \\data\\ or \\end\\ is missing"
        )
    entries: _Entries = {}
    length = 0
    for line in lines[lines.index("\\data\\") : lines.index("\\end\\")]:
        if heading := re.fullmatch(r"\\(\d+)-grams:", line):
            length = int(heading[1])
        elif length:
            log, *rest = line.split()
            try:
                numbers = (10 ** float(log), 10 ** float(rest[length] if rest[length:] else 0))
                if not length <= len(rest) <= length + 1 or not np.isfinite(sum(numbers)):
                    raise ValueError
            except (ValueError, OverflowError):
                raise InkreadError(f"{path}: {line!r} is not a {length}-gram entry") from None
            entries[tuple(rest[:length])] = numbers
    return entries


def _model(entries: _Entries, numbers: dict[str, int]) -> Ngrams:
    usable = defaultdict(list)
    for words, values in entries.items():
        if all(word in numbers for word in words):
            usable[len(words)].append((*map(numbers.__getitem__, words), *values))
    tables = [np.array(usable[n]).reshape(-1, n + 2) for n in range(1, max(usable) + 1)]
    rows = [table[:, :-2].astype(np.int64) for table in tables]
    model = Ngrams.holding(len(numbers), rows[1:])
    for length, (level, table) in enumerate(zip(model.levels, tables, strict=True)):
        if length:  # what the file leaves to backing off
            below = model.levels[length - 1]
            level.probability = below.backoff[level.prefix] * below.probability[level.suffix]
        else:
            level.probability = np.where(level.symbol == UNKNOWN, 1e-4, 0.0)
        places = model.find(rows[length])
        level.probability[places], level.backoff[places] = table[:, -2], table[:, -1]
    model.normalise()
    return model
