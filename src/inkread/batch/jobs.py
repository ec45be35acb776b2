"""The work on one file, in a form that can be sent to another process or machine."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from inkread import __version__
from inkread.errors import InkreadError
from inkread.formats.source import Source

if TYPE_CHECKING:
    from inkread.recognizer import Recognizer

INDEX = "index"
"""The output format that the search index takes in."""

_recognizers: dict[str, Recognizer] = {}


@dataclass(frozen=True, slots=True)
class Settings:
    recognizer: dict[str, Any] = field(default_factory=dict)
    """The arguments of `Recognizer`."""
    hints: dict[str, Any] = field(default_factory=dict)
    format: str = "text"

    def fingerprint(self) -> str:
        """Changes whenever the same file could give another output, learning aside."""
        return hashlib.sha256(repr((__version__, self)).encode()).hexdigest()[:16]

    def load(self) -> Recognizer:
        """Each process keeps the recogniser that it last used."""
        from inkread.recognizer import Recognizer

        if (key := repr(self.recognizer)) not in _recognizers:
            _recognizers.clear()
            _recognizers[key] = Recognizer(**self.recognizer)
        return _recognizers[key]


def convert(source: Source, settings: Settings) -> bytes | InkreadError:
    """The output for one file, or why there is none. One file's fault must not stop the rest."""
    try:
        document = settings.load().read(source, **settings.hints)
        if settings.format == INDEX:
            from inkread.search.entries import entries

            return entries(document)
        from inkread.export import export

        with source.blamed():
            return export(document, settings.format, Path(source.name).name)
    except InkreadError as error:
        named = str(error).startswith(source.name)
        return InkreadError(str(error) if named else f"{source.name}: {error}")
    except Exception as error:
        return InkreadError(f"{source.name}: inkread failed on this file: {error!r}")
