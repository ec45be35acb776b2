"""Rebuild the shipped language packs from the corpus's text and wordfreq's lists.

Usage: python scripts/build_packs.py CORPUS [LANGUAGE...]
"""

import sys
from dataclasses import replace
from pathlib import Path

import wordfreq

from inkread.language.building import Recipe, build
from inkread.language.formulas import prose
from inkread.language.languages import NAMES
from inkread.language.pack import SUFFIX, Pack
from inkread.language.text import read_text, text_files
from inkread.model_files import SHIPPED_MODELS
from inkread.training.latin import ALPHABET

# All models together may take 70 MB. The languages with the most text get the most of it.
RECIPES = {
    "en": Recipe(8, 3, character_ngrams=900_000, word_ngrams=1_400_000, vocabulary=140_000),
    "fr": Recipe(7, 3, character_ngrams=130_000, word_ngrams=150_000, vocabulary=70_000),
    "de": Recipe(7, 3, character_ngrams=140_000, word_ngrams=50_000, vocabulary=80_000),
}
SMALL = Recipe(6, 3, character_ngrams=80_000, word_ngrams=35_000, vocabulary=55_000)


def frequencies(code: str) -> dict[str, float]:
    """The commonest words in wordfreq's list, which folds German ß to ss."""
    listed = wordfreq.get_frequency_dict("nb" if code == "no" else code)
    listed = {word: frequency for word, frequency in listed.items() if ALPHABET.can_spell(word)}
    return dict(sorted(listed.items(), key=lambda entry: -entry[1])[:150_000])


def text(folder: Path) -> list[str]:
    return (
        [line for path in text_files([folder]) for line in read_text(path)]
        if folder.exists()
        else []
    )


def running_text(corpus: Path, code: str) -> list[str]:
    lines = text(corpus / "text" / code)
    if code == "en":
        lines += [piece for line in text(corpus / "technical") for piece in prose(line)]
    return [*map(ALPHABET.nearest_spelling, lines)]


def with_sharp_s(listed: dict[str, float], lines: list[str]) -> dict[str, float]:
    """Put ß back where the text shows that a word, or the end of a compound, has it."""
    words = {word.strip(".,:;!?\"'()") for line in lines for word in line.lower().split()}
    sharp = {word.replace("ß", "ss"): word for word in words if "ß" in word}
    sharp = {plain: word for plain, word in sharp.items() if plain not in words or "straß" in word}
    restored = {}
    for word, frequency in listed.items():
        tail = next((word[i:] for i in range(max(len(word) - 4, 1)) if word[i:] in sharp), None)
        restored[word if tail is None else word[: -len(tail)] + sharp[tail]] = frequency
    return restored


if __name__ == "__main__":
    for code in sys.argv[2:] or NAMES:
        lines, listed = running_text(Path(sys.argv[1]), code), frequencies(code)
        listed = with_sharp_s(listed, lines) if code == "de" else listed
        pack = Pack.of(replace(build(lines, RECIPES.get(code, SMALL), listed), language=code))
        pack.save(SHIPPED_MODELS / f"{code}{SUFFIX}")
        print(f"{code}: {pack.data.nbytes / 1e6:.1f} MB")
