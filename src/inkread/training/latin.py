"""The alphabet that the Latin readers are trained on, and what its letters are made of."""

import unicodedata

from inkread.alphabet import Alphabet

_ASCII = "".join(map(chr, range(32, 127)))
SIGNS = "£€°«»¿¡•→←↔↑↓⇒⇔☐☑✓×±≤≥≠≈µ§"
TONES = "\u0300\u0301\u0309\u0303\u0323"
"""Those of Vietnamese, which any of its vowels may carry on top of another mark."""

_VIETNAMESE = "".join(
    unicodedata.normalize("NFC", vowel + tone) for vowel in "aăâeêioôơuưy" for tone in ("", *TONES)
)
_EUROPEAN = "äåąæçćčďđëěęğîïłñńňöőøœřśšşșťțûüůűÿźżž"
_LETTERS = "".join(sorted(set(_VIETNAMESE + _EUROPEAN) - set(_ASCII)))

ALPHABET = Alphabet(_ASCII + SIGNS + "ßıİ" + _LETTERS + _LETTERS.upper())

SLASH, BAR, NO_DOT = "\u0338", "\u0335", "\u0131"
# Unicode gives these no parts, though a pen does.
_PARTS = {
    **{letter: base + SLASH for letter, base in zip("øØłŁ", "oOlL", strict=True)},
    "đ": "d" + BAR,
    "Đ": "D" + BAR,
    "ı": "i" + NO_DOT,
}


def base_and_marks(character: str) -> tuple[str, str]:
    """A letter without its accents and bars, and those marks."""
    parts = unicodedata.normalize("NFD", character) if character.isalpha() else character
    parts = _PARTS.get(character, parts)
    return parts[0], parts[1:]
