"""The work on one file, in a form that can be sent to another process or machine."""

from __future__ import annotations

import hashlib
import tempfile
import threading
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from inkread import __version__
from inkread.errors import InkreadError
from inkread.formats.source import Source

if TYPE_CHECKING:
    from inkread.recognizer import Recognizer

INDEX = "index"
"""The output format that the search index takes in."""

_recognizers: dict[object, tuple[Recognizer, object]] = {}
_loading = threading.Lock()


@dataclass(frozen=True, slots=True)
class Settings:
    recognizer: dict[str, Any] = field(default_factory=dict)
    """The arguments of `Recognizer`."""
    hints: dict[str, Any] = field(default_factory=dict)
    format: str = "text"
    profile_copy: bytes | None = field(default=None, repr=False)
    """The profile's file, for a machine that does not have it."""

    def portable(self) -> Settings:
        from inkread.personal.store import Store

        if (
            not (profile := self.recognizer.get("profile"))
            or not (store := Store.of(profile)).stamp()
        ):
            return replace(self, recognizer=self.recognizer | {"profile": None})
        with tempfile.TemporaryDirectory() as folder:
            (copy := Store.of(Path(folder))).copy_from(store)
            return replace(self, profile_copy=copy.path.read_bytes())

    def fingerprint(self) -> str:
        """Changes whenever the same file could give another output, learning aside."""
        return hashlib.sha256(repr((__version__, self)).encode()).hexdigest()[:16]

    def load(self) -> Recognizer:
        """Each process keeps the recogniser that it last used."""
        from inkread.recognizer import Recognizer

        key = (repr(self.recognizer), self.profile_copy)
        with _loading:
            if key not in _recognizers:
                _recognizers.clear()
                arguments, folder = self.recognizer, None
                if self.profile_copy:
                    from inkread.personal.store import FILE_NAME

                    folder = tempfile.TemporaryDirectory()  # removed when the recogniser is
                    Path(folder.name, FILE_NAME).write_bytes(self.profile_copy)
                    arguments = arguments | {"profile": Path(folder.name)}
                _recognizers[key] = Recognizer(**arguments), folder
            return _recognizers[key][0]


def convert(source: Source, settings: Settings) -> bytes | InkreadError:
    """The output for one file, or why there is none. One file's fault must not stop the rest."""
    try:
        pages = settings.load().read_pages(source, **settings.hints)
        if settings.format == INDEX:
            from inkread.export.to_index import entries

            return entries(pages)
        from inkread.export import export

        return export(pages, settings.format, Path(source.name).name)
    except InkreadError as error:
        named = str(error).startswith(source.name)
        return InkreadError(str(error) if named else f"{source.name}: {error}")
    except Exception as error:
        return InkreadError(f"{source.name}: inkread failed on this file: {error!r}")
