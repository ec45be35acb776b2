"""The work on one file, in a form that can be sent to another process or machine."""

from __future__ import annotations

import os
import tempfile
import threading
from dataclasses import dataclass, field, replace
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

import inkread
from inkread.batch.digests import Digests, short_name
from inkread.errors import InkreadError
from inkread.formats import read_sheets
from inkread.formats.source import Source
from inkread.personal.store import FILE_NAME, Store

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
    basis: str = field(default="", repr=False)
    """Tells a worker that outlives a job when the packs or networks have changed."""

    def portable(self) -> Settings:
        settings = replace(self, basis=self.fingerprint())
        if (store := self._store()) and store.stamp():
            return replace(settings, profile_copy=store.exported())
        return replace(settings, recognizer=self.recognizer | {"profile": None})

    def files(self) -> list[Path]:
        """Those of the user's that the recogniser is made from."""
        store = self._store()
        return [*self._models(), *(store.files() if store else [])]

    def fingerprint(self) -> str:
        """Changes whenever the same file could give another output.

        It covers the settings, what was taught, and the contents of packs, networks and code.
        """
        store, package = self._store(), Path(inkread.__file__).parent
        with Digests(f"{package} {self._models()}") as digest:
            contents = [digest(file) for file in (*_installed(package), *self._models())]
        return short_name(repr((self, contents, store and store.digest())))

    def _store(self) -> Store | None:
        profile = self.recognizer.get("profile")
        return Store.of(profile) if profile else None

    def _models(self) -> list[Path]:
        """The packs and networks that the settings name by a path."""
        languages = self.recognizer.get("language") or []
        packs = [languages] if isinstance(languages, str | Path) else languages
        files = [Path(pack).absolute() for pack in packs]
        for name, pattern in (("models", "*.onnx"), ("neural_model", "*"), ("transcriber", "*")):
            if (folder := self.recognizer.get(name)) and os.path.isdir(folder):
                files += sorted(Path(folder).absolute().glob(pattern))
        return list(filter(os.path.isfile, files))

    def load(self) -> Recognizer:
        """Each process keeps the recogniser that it last used."""
        from inkread.recognizer import Recognizer

        key = (repr(self.recognizer), self.profile_copy, self.basis)
        with _loading:
            if key not in _recognizers:
                _recognizers.clear()
                arguments, folder = self.recognizer, None
                if self.profile_copy:
                    folder = tempfile.TemporaryDirectory()  # removed when the recogniser is
                    Path(folder.name, FILE_NAME).write_bytes(self.profile_copy)
                    arguments = arguments | {"profile": Path(folder.name)}
                _recognizers[key] = Recognizer(**arguments), folder
            return _recognizers[key][0]


def _installed(package: Path) -> list[Path]:
    """inkread's code and models, and the networks that it takes from rapidocr."""
    files = []
    for folder, children, names in os.walk(package):
        children[:] = sorted(set(children) - {"__pycache__"})
        files += [Path(folder, name) for name in sorted(names)]
    if (rapidocr := find_spec("rapidocr")) and rapidocr.origin:
        files += sorted(Path(rapidocr.origin).parent.glob("models/*.onnx"))
    return files


def convert(source: Source, settings: Settings, *, doubtful: bool = False) -> bytes | InkreadError:
    """The output for one file, or why there is none. One file's fault must not stop the rest.

    A `doubtful` file is parsed first, so that no recogniser is loaded if it is damaged.
    """
    try:
        for _ in read_sheets(source) if doubtful else ():
            pass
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
