"""The entry point of the library."""

from __future__ import annotations

import copy
import os
import sys
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Literal, Unpack

import numpy as np
from numpy.typing import ArrayLike

from inkread.decoding.rescorers import LargeModelRescorer, TranscriptRescorer, word_networks
from inkread.document import Document, Line, Page, Word
from inkread.errors import InkreadError
from inkread.formats import read_sheets
from inkread.formats.source import Source
from inkread.ink import Ink, Strokes
from inkread.language.hints import HintArguments, Hints
from inkread.language.languages import NAMES, Languages, LanguageSetting
from inkread.layout.segmenter import Segmenter
from inkread.pipeline import form
from inkread.pipeline.lexicon import Lexicon
from inkread.pipeline.line import LineReading, Setup
from inkread.pipeline.page import read_page
from inkread.readers.ensemble import Ensemble
from inkread.readers.levelling import level
from inkread.sheet import Grey, Sheet

if TYPE_CHECKING:
    from PIL.Image import Image
    from typing_extensions import TypeIs

    from inkread.personal.profile import Profile

Location = str | os.PathLike[str]


class Recognizer:
    """Reads handwriting. Make one and keep it; threads may share it.

    Args:
        language: A tag such as "de" or "de-AT", the path of a pack, a list of those for mixed
            notes, "auto", or None to read by shape alone.
        profile: Where to keep what `learn` is taught: a Path is a folder, and a string names a
            profile in the user's data folder.
        effort: "best" adds large pretrained models, which are downloaded on first use.
        models: A folder of networks from `inkread train`, to use instead of the shipped ones.
        neural_model: For "best", another language model: a Hugging Face name or a folder.
        transcriber: For "best", another TrOCR model: a Hugging Face name or a folder.
    """

    def __init__(
        self,
        language: LanguageSetting = "en",
        profile: Location | None = None,
        effort: Literal["default", "best"] = "default",
        *,
        models: Location | None = None,
        neural_model: Location | None = None,
        transcriber: Location | None = None,
    ) -> None:
        if effort not in ("default", "best"):
            raise InkreadError(f'effort must be "default" or "best", not {effort!r}')
        folder = Path(models) if models else None
        readers = Ensemble.load(folder)
        self._setup = Setup(readers, Segmenter(folder), Languages(language), word_networks(NAMES))
        self._profile: Profile | None = None
        if profile is not None:
            from inkread.personal import profile as personal
            from inkread.personal.store import Store

            self._profile = personal.Profile(Store.of(profile), readers)
        if effort == "best":
            from inkread.language.large import LargeLanguageModel
            from inkread.readers.transcriber import Transcriber

            rescorers = [
                TranscriptRescorer(Transcriber(transcriber)),
                *self._setup.rescorers,
                LargeModelRescorer(LargeLanguageModel(neural_model)),
            ]
            self._setup = replace(self._setup, rescorers=rescorers, thorough=True)

    def read(
        self, source: Location | bytes | Source | Image | Strokes, **hints: Unpack[HintArguments]
    ) -> Document:
        """Read a file (its path or its bytes), a PIL image, or a page of strokes."""
        return Document(tuple(self.read_pages(source, **hints)))

    def read_pages(
        self, source: Location | bytes | Source | Image | Strokes, **hints: Unpack[HintArguments]
    ) -> Iterator[Page]:
        """As `read`, but each page comes as soon as it is read."""
        reading, lexicon = self._reading(hints), Lexicon()
        return (read_page(sheet, reading, lexicon) for sheet in sheets_of(source))

    def read_line(
        self,
        source: Image | Strokes,
        *,
        boxes: ArrayLike | None = None,
        **hints: Unpack[HintArguments],
    ) -> Line:
        """Read strokes or a PIL image known to be one line. `boxes` hold one character each."""
        reading = self._reading(hints)
        cells = None if boxes is None else form.checked_boxes(boxes)
        if _is_image(source):
            picture = line_picture(source)
            if cells is not None:
                return form.read_picture(reading, picture, cells)
            return reading.read_picture(picture, np.asarray).line
        sheet = Sheet.of_points(source)
        if not len(sheet.ink):
            return Line()
        if cells is not None:
            return form.read_ink(reading, sheet.ink, sheet.numbers, cells)
        return reading.read_ink(sheet.ink, sheet.numbers).line

    def with_language(self, language: LanguageSetting) -> Recognizer:
        """A recogniser for another language that shares this one's networks and profile."""
        other = copy.copy(self)
        other._setup = replace(self._setup, languages=Languages(language))
        return other

    def next_characters(self, before: str, characters: str) -> list[float]:
        """For each of the characters, how likely it is among them to follow the text `before`."""
        return self._reading({}).next_characters(before, characters)

    def learn(self, writing: Line | Word | Image | Strokes, text: str) -> int:
        """Learn that one line, word or character says `text`. Returns the sample's id.

        It is on disk when this returns, and counts from the next read on.
        """
        profile = self.profile
        if isinstance(writing, Line | Word):
            line = writing.writing() if writing.writing else Ink.of([])
        else:
            line = line_picture(writing) if _is_image(writing) else Ink.parse(writing)[0]
        if not len(line):
            raise InkreadError("there is no handwriting to learn from")
        return profile.learn([(level(line) if isinstance(line, Ink) else line, text)])[0]

    def forget(self, *samples: int) -> None:
        """Undo the `learn` calls that returned these ids."""
        self.profile.forget(samples)

    @property
    def profile(self) -> Profile:
        if not self._profile:
            raise InkreadError("learning needs a profile: make the Recognizer with profile=...")
        return self._profile

    @property
    def readers(self) -> Ensemble:
        return self._setup.readers

    def _reading(self, hints: HintArguments) -> LineReading:
        adaptation = self._profile and self._profile.adaptation()
        setup = replace(self._setup, adaptation=adaptation) if adaptation else self._setup
        return LineReading(setup, Hints.of(hints, setup.alphabet))


def sheets_of(source: Location | bytes | Source | Image | Strokes) -> Iterable[Sheet]:
    if isinstance(source, str | os.PathLike):
        source = Source(os.fspath(source), Path(source))
    elif isinstance(source, bytes):
        source = Source("the given bytes", source)
    if isinstance(source, Source):
        return read_sheets(source)
    if _is_image(source):
        from inkread.formats.images import sheet_of

        return [sheet_of(source)]
    return [Sheet.of_points(source)]


def line_picture(image: Image) -> Grey:
    from inkread.layout.strips import dark_on_light

    (sheet,) = sheets_of(image)
    assert sheet.picture
    return dark_on_light(np.asarray(sheet.picture()))


def _is_image(source: object) -> TypeIs[Image]:
    """Without importing Pillow, which reading ink does not need."""
    return "PIL.Image" in sys.modules and isinstance(source, sys.modules["PIL.Image"].Image)
