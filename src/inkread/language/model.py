"""The probability of a text, one character at a time, under a mixture of packs.

A word is first scored by its spelling. When it ends, that score is mixed with the word model's,
or for a word outside the vocabulary, weighed by how well its class suits the words before it.
All that is known after some text is one row of numbers, so the search can copy and branch it.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from inkread.alphabet import SPACE, Alphabet, Labels, as_written, uncased
from inkread.compiled import compiled, whole
from inkread.ink import Floats
from inkread.language import pack as layout
from inkread.language import tokens
from inkread.language.automata import NOTHING, Automaton, advance
from inkread.language.pack import Pack
from inkread.language.table import PROBABILITIES, Words, follow
from inkread.language.tokens import CURRENCY, DIGIT, LOWER, STOP, UPPER

MOST_PACKS = 4
LINE_CAPITALS = 0.33

# The row: the log probability so far, the part of it for finished words, and the word under way.
SCORE, _SETTLED, _CASE, _LENGTH, _HASH, _CLASS, _CAPITAL, _CASING, _PREVIOUS, _FAVOURED = range(10)
# Then for each pack: its two states, its weight, and the probability of the spelling so far.
_CHARACTER_STATE, _WORD_STATE, _WEIGHT, _SPELLING, _PACK_FIELDS = range(5)
_PACKS_AT = 10
ROW = _PACKS_AT + MOST_PACKS * _PACK_FIELDS

# Where in a sentence or word the next letter stands, and how likely a capital is there.
_LINE, _SENTENCE, _AFTER_LOWER, _AFTER_TITLE, _AFTER_CAPITALS = range(5)
_IN_LOWER, _IN_TITLE, _SECOND, _SECOND_AFTER_CAPITALS, _IN_CAPITALS = range(5, 10)
_CAPITAL_ODDS = (0.8, 0.1, 0.3, 0.75, 0.001, 0.005, 0.05, 0.85, 0.97)  # from `_SENTENCE` on
_LATER_DIGITS = np.array([0.19] + [0.09] * 9)

# What is known of each label: its kind, its code point in lower case, how freely it may follow a
# word or a sign whatever the packs say, and then its symbol in each pack's character model.
_KIND, _CODE, _IS_FREE, _SYMBOLS = range(4)
_SEPARATORS = " .,'-"  # what most often ends a word; they have rows after the labels'
_SEPARATOR_COUNT = len(_SEPARATORS)
_HYPHEN, _ZERO = ord("-"), ord("0")
_BROKEN_WORD = math.log(0.05)
# People punctuate more freely than the packs' texts, which hold few of "..." or '?"', for instance.
_PUNCTUATION = ".,'\"-:;?!()/_=+*&@#[]{}<>→•"
_SIGN_AFTER_WORD, _SIGN_AFTER_SIGN = 0.003, 0.02
_NUMBER_OPENS = 3.0  # prose seldom opens with a number, but a label or a cell often is one
_LEAST = 1e-5  # no character is less likely than this: notes hold things that prose never does
_LONGEST_WORD = 40
_STICKINESS = 0.7  # how far the pack that best explained one word is expected for the next


class Mixture(NamedTuple):
    """A `LanguageModel` as compiled code takes it."""

    packs: tuple[Words, Words, Words, Words]
    labels: Labels
    priors: Floats
    """One for each pack in use."""
    favoured: Automaton
    favour: float
    """The probability of each favoured word."""
    spelling_share: float
    """How much of a known word's probability comes from the character model."""
    unknown_factor: float
    capital_odds: Floats


@dataclass(frozen=True, slots=True)
class LanguageModel:
    """With no packs, every text is as likely as any other, apart from favoured words."""

    packs: Sequence[Pack] = ()
    weights: Sequence[float] = ()
    favoured: Automaton = NOTHING
    favour: float = 0.0
    spelling_share: float = 0.15
    unknown_factor: float = 0.7
    line_capitals: float = LINE_CAPITALS

    def favouring(self, words: Automaton, count: int) -> LanguageModel:
        return replace(self, favoured=words, favour=0.2 / (count + 3))

    def compile(self, alphabet: Alphabet) -> Mixture:
        first, second, third, fourth, *_ = *(pack.data for pack in self.packs), *(_NO_PACK,) * 4
        priors = np.array(self.weights or [1.0] * len(self.packs), dtype=np.float64)
        return Mixture(
            (first, second, third, fourth),
            _label_table(alphabet, tuple(pack.symbols for pack in self.packs)),
            priors / (priors.sum() or 1),
            self.favoured,
            self.favour,
            self.spelling_share,
            self.unknown_factor,
            np.array([self.line_capitals, *_CAPITAL_ODDS]),
        )

    def log_probability(self, line: str) -> float:
        """The natural log of the probability of a line and of the break after it."""
        line = as_written(line)
        alphabet = Alphabet(_ASCII + "".join(sorted(set(line).difference(_ASCII))))
        mixture = self.compile(alphabet)
        return score(mixture, start(mixture, alphabet), alphabet.encode(line), True, np.empty(ROW))


_ASCII = "".join(map(chr, range(32, 127)))
_NO_PACK = np.zeros(1, dtype=np.uint32)
_NO_PACK.flags.writeable = False


@lru_cache(maxsize=256)
def _label_table(alphabet: Alphabet, packs: tuple[str, ...]) -> Labels:
    # A taught character is like a hyphen: it may stand alone or in a word.
    characters = f"\0{alphabet.characters}{'-' * len(alphabet.taught)}{_SEPARATORS}"
    rows = [
        (
            tokens.kind(c),
            ord(uncased(c)),
            c in _PUNCTUATION,
            *(max(p.find(tokens.folded(c)), 0) for p in packs),
        )
        for c in characters
    ]
    return np.array(rows, dtype=np.int32)


def start(mixture: Mixture, alphabet: Alphabet, context: str = "") -> Floats:
    """The row for a line that follows `context`, which ends in a space unless a word runs on."""
    row = np.zeros(ROW)
    row[_HASH], row[_CASING] = tokens.HASH_START, 1
    row[_PACKS_AT + _WEIGHT :: _PACK_FIELDS][: len(mixture.priors)] = mixture.priors
    row[_PACKS_AT + _SPELLING :: _PACK_FIELDS] = 1
    spelled = alphabet.nearest_spelling(context[-200:])
    gap = " " if spelled and context[-1].isspace() else ""
    score(mixture, row, alphabet.encode(f" {spelled}{gap}"), False, row)
    if row[_CASE] in (_AFTER_LOWER, _AFTER_TITLE):
        row[_CASE] = _LINE  # in notes, a new line often starts a new thought without a full stop
    row[_SETTLED] -= row[SCORE]
    row[SCORE] = 0
    return row


@compiled
def score(mixture: Mixture, before: Floats, labels: Labels, ends_line: bool, row: Floats) -> float:
    """The log probability of `labels` after the row `before`. Leaves the new row in `row`."""
    base = unbroken = before[SCORE]
    for field in range(ROW):
        row[field] = before[field]
    for label in labels:
        unbroken = row[SCORE]
        step(mixture, row, whole(label))
    if ends_line and len(labels):
        return end_line(mixture, row, whole(labels[-1]), unbroken) - base
    return row[SCORE] - base


@compiled
def end_line(mixture: Mixture, row: Floats, last: int, before_last: float) -> float:
    """The row's score if the line ends here, where a last hyphen may break a word."""
    if last != SPACE:
        step(mixture, row, whole(SPACE))
    is_hyphen = mixture.labels[last, _CODE] == _HYPHEN
    return max(row[SCORE], before_last + _BROKEN_WORD) if is_hyphen else row[SCORE]


@compiled
def step(mixture: Mixture, row: Floats, label: int) -> None:
    """Add one character to the row."""
    packs = len(mixture.priors)
    if mixture.labels[label, _KIND] >= LOWER:
        _add_to_word(mixture, row, label)
    else:
        _end_word(mixture, row, label)
    row[_PREVIOUS] = label

    total = 0.0 if packs else _plain(row)
    for pack in range(packs):
        at = _PACKS_AT + pack * _PACK_FIELDS
        total += row[at + _WEIGHT] * row[at + _SPELLING]
    if row[_LENGTH] and row[_FAVOURED] > 0:
        total += mixture.favour
    row[SCORE] = row[_SETTLED] + math.log(total) - (0.0 if packs else math.log(_plain(row)))


@compiled
def _plain(row: Floats) -> float:
    """What favoured words are measured against where there is no pack."""
    return math.exp(-2.5 * min(row[_LENGTH], 6.0))


@compiled
def _add_to_word(mixture: Mixture, row: Floats, label: int) -> None:
    kind, code = mixture.labels[label, _KIND], mixture.labels[label, _CODE]
    case, opening = int(row[_CASE]), row[_LENGTH] == 0
    chance = 1.0
    if kind == DIGIT:
        chance = _LATER_DIGITS[code - _ZERO]
    else:
        chance = mixture.capital_odds[case] if kind == UPPER else 1 - mixture.capital_odds[case]
        if case < _IN_LOWER:
            row[_CAPITAL] = (case + 1) * (1 if kind == UPPER else -1)
            second = _SECOND_AFTER_CAPITALS if case == _AFTER_CAPITALS else _SECOND
            row[_CASE] = second if kind == UPPER else _IN_LOWER
        else:
            row[_CASING] *= chance if row[_LENGTH] < _LONGEST_WORD else 1.0
            lower = _IN_LOWER if case == _IN_LOWER else _IN_TITLE
            row[_CASE] = _IN_CAPITALS if kind == UPPER else lower

    if opening and kind == DIGIT:
        is_amount = mixture.labels[int(row[_PREVIOUS]), _KIND] == CURRENCY
        row[_CLASS] = tokens.AMOUNT if is_amount else tokens.NUMBER
    elif opening:
        row[_CLASS] = tokens.NAME if kind == UPPER else tokens.UNKNOWN
    elif kind != DIGIT and row[_CLASS] == tokens.NUMBER:
        row[_CLASS] = tokens.ORDINAL
    row[_HASH] = (int(row[_HASH]) ^ code) * tokens.HASH_FACTOR & tokens.HASH_MASK
    row[_LENGTH] += 1
    if len(mixture.favoured.first) and row[_FAVOURED] >= 0:
        row[_FAVOURED] = advance(mixture.favoured, int(row[_FAVOURED]), label)

    for pack in range(len(mixture.priors)):
        data, at = mixture.packs[pack], _PACKS_AT + pack * _PACK_FIELDS
        if opening and kind == DIGIT:
            chance = PROBABILITIES[data[layout.FIRST_DIGITS + code - _ZERO]]
        probability, state = _character(mixture, pack, row, label)
        row[at + _CHARACTER_STATE] = state
        if row[_LENGTH] <= _LONGEST_WORD:
            row[at + _SPELLING] *= chance * probability
        elif pack == 0:  # the product would underflow
            row[_SETTLED] += math.log(chance * probability)


@compiled
def _end_word(mixture: Mixture, row: Floats, label: int) -> None:
    """Settle the word under way, if there is one, and the sign or space after it."""
    packs, stop = len(mixture.priors), mixture.labels[label, _KIND] == STOP
    is_free, rows = mixture.labels[label, _IS_FREE], len(mixture.labels)
    listed = row[_FAVOURED] > 0 and mixture.favoured.remaining[int(row[_FAVOURED])] == 0
    favour = mixture.favour if listed else 0.0
    total = 0.0 if packs else 1 + favour / _plain(row)
    for pack in range(packs):
        data, at = mixture.packs[pack], _PACKS_AT + pack * _PACK_FIELDS
        probability, state = _character(mixture, pack, row, label)
        if row[_LENGTH]:
            ending, counted = 0.0, False
            for separator in range(rows - _SEPARATOR_COUNT, rows):
                ending += _character(mixture, pack, row, separator)[0]
                counted |= mixture.labels[separator, _CODE] == mixture.labels[label, _CODE]
            ending += 0.0 if counted else probability
            word = _word(mixture, data, row, at, row[at + _SPELLING] * ending)
            probability = probability / ending + _SIGN_AFTER_WORD * is_free
            probability *= word + favour
        elif row[_PREVIOUS] != SPACE:
            probability += _SIGN_AFTER_SIGN * is_free
        if stop:
            row[at + _WORD_STATE] = follow(data, whole(data[layout.WORDS]), 0, tokens.START)[1]
        row[at + _CHARACTER_STATE], row[at + _SPELLING] = state, 1.0
        row[at + _WEIGHT] *= probability + 1e-300
        total += row[at + _WEIGHT]
    for pack in range(packs):
        at = _PACKS_AT + pack * _PACK_FIELDS + _WEIGHT
        row[at] = _STICKINESS * row[at] / total + (1 - _STICKINESS) * mixture.priors[pack]
    row[_SETTLED] += math.log(total)

    case = row[_CASE]
    if case in (_IN_CAPITALS, _SECOND_AFTER_CAPITALS):
        row[_CASE] = _AFTER_CAPITALS
    elif stop and case != _AFTER_CAPITALS:
        row[_CASE] = _SENTENCE
    elif case >= _IN_LOWER:
        named = case == _IN_TITLE and row[_CAPITAL] > _SENTENCE + 1
        row[_CASE] = _AFTER_TITLE if named else _AFTER_LOWER
    row[_LENGTH], row[_HASH], row[_CASING], row[_FAVOURED] = 0, tokens.HASH_START, 1, 0


@compiled
def _character(mixture: Mixture, pack: int, row: Floats, label: int) -> tuple[float, int]:
    data, symbol = mixture.packs[pack], whole(mixture.labels[label, _SYMBOLS + pack])
    state = int(row[_PACKS_AT + pack * _PACK_FIELDS + _CHARACTER_STATE])
    probability, after = follow(data, whole(data[layout.CHARACTERS]), state, symbol)
    return probability + _LEAST, after


@compiled
def _word(mixture: Mixture, data: Words, row: Floats, at: int, spelling: float) -> float:
    """The probability of the finished word under one pack, whose word state moves on."""
    first, last = whole(data[layout.HASHES]), whole(data[layout.ENTRIES])
    low, high = first, last
    while low < high:
        middle = (low + high) // 2
        if data[middle] < row[_HASH]:
            low = middle + 1
        else:
            high = middle
    known = low < last and data[low] == row[_HASH] and row[_CLASS] <= tokens.NAME
    entry = whole(data[low - first + last]) if known else 0
    symbol = entry >> 8 if known else whole(row[_CLASS])
    if not known and data[layout.SHARES + symbol] == 255:
        symbol = whole(tokens.UNKNOWN)
    table = whole(data[layout.WORDS])
    probability, state = follow(data, table, int(row[at + _WORD_STATE]), symbol)
    row[at + _WORD_STATE] = state

    if first == last:  # no vocabulary, and so nothing to add to the spelling
        return spelling
    share = mixture.spelling_share
    if not known:
        suits = probability / PROBABILITIES[data[layout.SHARES + symbol]]
        suits *= mixture.unknown_factor if symbol <= tokens.NAME else 1.0
        if symbol == tokens.NUMBER and row[_CASE] <= _SENTENCE:
            suits = max(suits, _NUMBER_OPENS)
        return spelling * (share + (1 - share) * min(suits, 20.0))
    case, capital = int(abs(row[_CAPITAL])) - 1, PROBABILITIES[entry & 255]
    # The place calls for a capital, or else the word does.
    forced = max(0.01, mixture.capital_odds[case] - mixture.capital_odds[_AFTER_LOWER])
    capital = min(forced + (1 - forced) * capital, 0.97)
    casing = row[_CASING] * (capital if row[_CAPITAL] > 0 else 1 - capital)
    return share * spelling + (1 - share) * probability * casing
