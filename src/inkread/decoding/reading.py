"""What decoding gives: a line's text and its doubts, not yet tied to the ink."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from inkread.document import Alternative
from inkread.readers.network import Scores

if TYPE_CHECKING:
    from inkread.decoding.confusion import ConfusionNetwork

_ALTERNATIVES = 7


class WordReading(NamedTuple):
    text: str
    confidence: float
    alternatives: tuple[Alternative, ...]
    opinions: Mapping[str, Alternative]
    fit: float
    """The readers' log likelihood of the word, for each character."""


class Reading(NamedTuple):
    words: Sequence[WordReading]
    alternatives: tuple[Alternative, ...]
    spelling: str
    """The text in the readers' alphabet, which a choice may go beyond."""
    opinions: Sequence[Scores]
    """Of the readers that were asked."""
    fit: float
    """The readers' log likelihood of the text, for each character: near 0 for clear writing."""
    network: ConfusionNetwork | None = None
    """Where words can still be changed, which a constraint rules out."""


def alternatives_to(
    chosen: str, texts: Iterable[str], shares: Iterable[float]
) -> tuple[Alternative, ...]:
    ranked = sorted(zip(texts, shares, strict=True), key=lambda pair: -pair[1])
    return tuple(
        [Alternative(*pair) for pair in ranked if pair[0] not in (chosen, "")][:_ALTERNATIVES]
    )
