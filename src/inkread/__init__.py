"""Handwriting recognition for pen strokes, scans and photos, on your own CPU."""

import os
from importlib import import_module
from typing import TYPE_CHECKING

from inkread.errors import InkreadError

if TYPE_CHECKING:
    from inkread.document import (
        Alternative,
        Block,
        Character,
        Document,
        Item,
        Line,
        Page,
        Paragraph,
        StrokePart,
        Unread,
        Word,
    )
    from inkread.ink import Box
    from inkread.recognizer import Recognizer
    from inkread.symbols.symbol_set import SymbolSet

# These libraries report to their makers unless told not to before they are imported. This file runs
# first in every process that uses inkread, workers on a cluster included.
os.environ.update(
    ORT_DISABLE_TELEMETRY="1",
    HF_HUB_DISABLE_TELEMETRY="1",
    DISABLE_SAFETENSORS_CONVERSION="1",  # or transformers asks a bot to convert an older model
)

__version__ = "0.1.0"
__all__ = [
    "Alternative",
    "Block",
    "Box",
    "Character",
    "Document",
    "InkreadError",
    "Item",
    "Line",
    "Page",
    "Paragraph",
    "Recognizer",
    "StrokePart",
    "SymbolSet",
    "Unread",
    "Word",
]

_MODULES = {"Box": "ink", "Recognizer": "recognizer", "SymbolSet": "symbols.symbol_set"}


def __getattr__(name: str) -> object:
    """Import on first use, so that `inkread --help` need not wait for NumPy and Numba."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES.get(name, 'document')}"), name)
