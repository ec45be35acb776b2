"""What the caller knows about a line before it is read."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from re import Pattern
from typing import TypedDict

import numpy as np

from inkread.alphabet import Alphabet
from inkread.errors import InkreadError
from inkread.language import tokens
from inkread.language.automata import LETTER, NOTHING, Automaton, from_pattern, from_texts

MOST_CHOICES = 1_000_000
_LONGEST_CHOICE = 500

_NUMBER = r"(\d+|\d{1,3}([,.' ]\d{3})+)([.,]\d+)?"
_DAY, _MONTH, _YEAR = r"(0?[1-9]|[12]\d|3[01])", r"(0?[1-9]|1[0-2])", r"([12]\d)?\d\d"
_NTH, _NAMED = rf"{_DAY}(st|nd|rd|th|er|\.)?", rf"{LETTER}{{3,10}}\.?"
_DATES = [
    *(rf"({_DAY}{s}{_MONTH}|{_MONTH}{s}{_DAY})({s}{_YEAR})?" for s in ("/", "-", r"\. ?")),
    *(rf"[12]\d\d\d{s}{_MONTH}{s}{_DAY}" for s in ("/", "-", r"\.")),
    rf"({_NTH} {_NAMED}|{_NAMED} {_NTH})(,? {_YEAR})?",
]
FIELDS = {
    "digits": r"\d+",
    "number": rf"[-+]?({_NUMBER}|[.,]\d+)",
    "amount": rf"-?([$£€] ?-?)?{_NUMBER}([.,]-)?( ?([$£€]|[A-Z]{{3}}|kr|zł))?",
    "date": "|".join(_DATES),
    "time": r"([01]?\d|2[0-4])([:.h][0-5]\d(:[0-5]\d)?( ?([ap]\.?m\.?|[AP]\.?M\.?))?"
    r"| ?([ap]\.?m\.?|[AP]\.?M\.?|h))",
    "phone": r"\+?(\d{1,3}[ -]?)?(\(\d{1,5}\)[ -]?)?\d([ ./-]?\d){3}([ ./-]?\d)*",
    "email": r"[A-Za-z0-9_%+-]+(\.[A-Za-z0-9_%+-]+)*@([A-Za-z0-9-]+\.)+[A-Za-z][A-Za-z]+",
    "url": r"(https?://)?([A-Za-z0-9-]+\.)+[A-Za-z][A-Za-z]+(:\d+)?([/?#][!-~]*)?",
    "name": rf"{LETTER}+(([ '-]|[.,] ?){LETTER}+)*\.?",
}


class HintArguments(TypedDict, total=False):
    """The hints that `read` and `read_line` take as keywords."""

    context: str | None
    """The text that comes before."""
    words: Iterable[str] | None
    """Words to favour."""
    choices: Iterable[str] | None
    """The only texts that a line may have."""
    pattern: str | Pattern[str] | None
    """A regular expression that a line must match in full."""
    field: str | None
    """The name of one of `FIELDS`."""


@dataclass(frozen=True, slots=True)
class Constraint:
    """The texts that a line may have."""

    automaton: Automaton = NOTHING
    uses_language: bool = True
    ignores_case: bool = False
    originals: dict[str, str] = field(default_factory=dict)
    """Each choice as the caller gave it, under its spelling in the automaton."""


@dataclass(frozen=True, slots=True)
class Hints:
    context: str = ""
    favoured: tuple[Automaton, int] | None = None
    constraint: Constraint | None = None

    @classmethod
    def of(cls, arguments: HintArguments, alphabet: Alphabet) -> Hints:
        """Check and compile a caller's hints. Lists and patterns are compiled only once."""
        if unknown := arguments.keys() - HintArguments.__annotations__.keys():
            raise TypeError(f"unexpected keyword argument {unknown.pop()!r}")
        choices, pattern, name = (arguments.get(key) for key in ("choices", "pattern", "field"))
        if (choices is not None) + (pattern is not None) + (name is not None) > 1:
            raise InkreadError("give only one of choices, pattern and field")
        if name is not None and name not in FIELDS:
            raise InkreadError(f"unknown field {name!r}; there are {', '.join(FIELDS)}")

        constraint = None
        if choices is not None:
            constraint = _choices(_texts(choices, "choices"), alphabet)
        elif pattern is not None:
            constraint = _pattern(pattern, alphabet)
        elif name is not None:
            constraint = _pattern(FIELDS[name], alphabet, trusted=True)
        words, context = arguments.get("words"), arguments.get("context") or ""
        if not isinstance(context, str):
            raise InkreadError("context must be a string")
        return cls(
            context,
            None if words is None else _favoured(_texts(words, "words"), alphabet),
            constraint,
        )


def _texts(texts: object, name: str) -> tuple[str, ...]:
    if isinstance(texts, str) or not isinstance(texts, Iterable):
        raise InkreadError(f"{name} must be a list of strings")
    listed = tuple(texts)
    if len(listed) > MOST_CHOICES:
        raise InkreadError(f"{name} may hold {MOST_CHOICES:,} texts, not {len(listed):,}")
    if listed and not isinstance(listed[0], str):
        raise InkreadError(f"{name} must be a list of strings")
    return listed


def _check(texts: tuple[str, ...], name: str) -> None:
    if not all(isinstance(text, str) and len(text) <= _LONGEST_CHOICE for text in texts):
        raise InkreadError(f"{name} must be strings of at most {_LONGEST_CHOICE} characters")


@lru_cache(maxsize=8)
def _favoured(texts: tuple[str, ...], alphabet: Alphabet) -> tuple[Automaton, int] | None:
    _check(texts, "words")
    words = set(tokens.WORD.findall(alphabet.nearest_spelling(" ".join(texts))))
    forms = {form for w in words for form in (w, w[0].upper() + w[1:], w.upper())}
    return (from_texts(filter(alphabet.can_spell, forms), alphabet), len(words)) if words else None


@lru_cache(maxsize=8)
def _choices(texts: tuple[str, ...], alphabet: Alphabet) -> Constraint:
    _check(texts, "choices")
    exact = {alphabet.nearest_spelling(text): text for text in reversed(texts)}
    exact.pop("", None)
    if not exact:
        raise InkreadError("choices holds no text that can be written in inkread's alphabet")
    # People fill in "paris" or "PARIS" for "Paris". Case counts only where it tells choices apart.
    lower = str.maketrans(alphabet.by_label, alphabet.decode(alphabet.uncased))
    in_lower = {spelling.translate(lower): text for spelling, text in exact.items()}
    ignores_case = len(in_lower) == len(exact)
    originals = in_lower if ignores_case else exact
    return Constraint(from_texts(originals, alphabet), False, ignores_case, originals)


@lru_cache(maxsize=64)
def _pattern(pattern: object, alphabet: Alphabet, *, trusted: bool = False) -> Constraint:
    if isinstance(pattern, Pattern):
        pattern = f"(?i){pattern.pattern}" if pattern.flags & 2 else pattern.pattern
    if not isinstance(pattern, str):
        raise InkreadError("pattern must be a string")
    automaton = from_pattern(pattern, alphabet, trusted=trusted)
    # Language helps where a pattern lets whole words through, and misleads on codes.
    sources = np.repeat(np.arange(len(automaton.remaining)), np.diff(automaton.first))
    repeated = alphabet.decode(automaton.labels[sources == automaton.targets])
    return Constraint(automaton, uses_language=sum(map(str.islower, repeated)) > 20)
