"""The entry point of the library."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Literal, TypeGuard, Unpack

import numpy as np
from numpy.typing import ArrayLike

from inkread import box_reading
from inkread.document import Document, Line, Page
from inkread.errors import InkreadError
from inkread.formats import read_sheets
from inkread.formats.source import Source
from inkread.ink import Strokes
from inkread.language.hints import HintArguments, Hints
from inkread.language.languages import Languages, LanguageSetting
from inkread.line_reading import LineReading, Setup
from inkread.page_reading import read_page
from inkread.readers.team import Team
from inkread.sheet import Grey, Sheet

if TYPE_CHECKING:
    from PIL.Image import Image

Location = str | os.PathLike[str]


class Recognizer:
    """Reads handwriting. Make one and keep it; threads may share it.

    Args:
        language: A tag such as "de" or "de-AT", the path of a pack, a list of those for mixed
            notes, "auto", or None to read by shape alone.
        effort: "best" adds large pretrained models, which are downloaded on first use.
        models: A folder of networks from `inkread train`, to use instead of the shipped ones.
        neural_model: For "best", another language model: a Hugging Face name or a folder.
        transcriber: For "best", another TrOCR model: a Hugging Face name or a folder.
    """

    def __init__(
        self,
        language: LanguageSetting = "en",
        effort: Literal["default", "best"] = "default",
        *,
        models: Location | None = None,
        neural_model: Location | None = None,
        transcriber: Location | None = None,
    ) -> None:
        if effort not in ("default", "best"):
            raise InkreadError(f'effort must be "default" or "best", not {effort!r}')
        team, languages = Team(Path(models) if models else None), Languages(language)
        self._setup = Setup(team, languages)
        if effort == "best":
            from inkread.readers.pretrained import NeuralLanguageModel, Transcriber

            neural = NeuralLanguageModel(neural_model)
            self._setup = Setup(team, languages, neural=neural, transcriber=Transcriber(transcriber))

    def read(self, source: Location | bytes | Source | Image | Strokes, **hints: Unpack[HintArguments]) -> Document:
        """Read a file (its path or its bytes), a PIL image, or a page of strokes."""
        return Document(tuple(self.read_pages(source, **hints)))

    def read_pages(
        self, source: Location | bytes | Source | Image | Strokes, **hints: Unpack[HintArguments]
    ) -> Iterator[Page]:
        """As `read`, but each page comes as soon as it is read."""
        reading = self._reading(hints)
        return (read_page(sheet, reading) for sheet in sheets_of(source))

    def read_line(
        self, source: Image | Strokes, *, boxes: ArrayLike | None = None, **hints: Unpack[HintArguments]
    ) -> Line:
        """Read strokes or a PIL image known to be one line. `boxes` hold one character each."""
        reading = self._reading(hints)
        cells = None if boxes is None else box_reading.checked_boxes(boxes)
        if _is_image(source):
            picture = line_picture(source)
            if cells is not None:
                return box_reading.read_picture(reading, picture, cells)
            return reading.read_picture(picture, np.asarray)[0]
        sheet = Sheet.of_points(source)  # type: ignore[arg-type]
        if not len(sheet.ink):
            return Line()
        if cells is not None:
            return box_reading.read_ink(reading, sheet.ink, sheet.numbers, cells)
        return reading.read_ink(sheet.ink, sheet.numbers)[0]

    def _reading(self, hints: HintArguments) -> LineReading:
        return LineReading(self._setup, Hints.of(hints, self._setup.taught))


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
    return [Sheet.of_points(source)]  # type: ignore[arg-type]


def line_picture(image: Image) -> Grey:
    from inkread.layout.strips import dark_on_light

    (sheet,) = sheets_of(image)
    assert sheet.picture
    return dark_on_light(np.asarray(sheet.picture()))


def _is_image(source: object) -> TypeGuard[Image]:
    """Without importing Pillow, which reading ink does not need."""
    return "PIL.Image" in sys.modules and isinstance(source, sys.modules["PIL.Image"].Image)
