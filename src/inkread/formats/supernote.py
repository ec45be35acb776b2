"""Supernote notebooks (.note), through supernotelib. Coordinates are the screen's pixels."""

import io
import zlib
from functools import partial
from typing import Any

import numpy as np
from PIL import Image

from inkread.errors import needs_extra
from inkread.formats.limits import BYTES, MB, PAGES, Limit, Tally, expansion
from inkread.formats.source import Source
from inkread.ink import Box
from inkread.sheet import Sheet

KIND = "Supernote file"

LAYER = Limit(64 * MB, "MB in a layer, once unpacked", MB)
BLOCKS = Limit(2 * BYTES.most, "MB in all pages, with the parts that they share", MB)

_RUNS = np.concatenate([np.arange(1, 129), np.arange(1, 129) << 7])
"""Run-length coding has pairs of a colour and a byte, which stands for so many pixels."""


class _Metered(io.BytesIO):
    """Pages point to their parts, and the library reads a part anew for each page that does."""

    def __init__(self, data: bytes, limit: Limit) -> None:
        super().__init__(data)
        self._read = Tally(limit)

    def read(self, size: int | None = -1, /) -> bytes:
        data = super().read(size)
        self._read.add(len(data))
        return data


def read(source: Source) -> list[Sheet]:
    with needs_extra("supernote", "reading Supernote files"):
        import supernotelib

    data = source.read()
    PAGES.check(data.count(b"<PAGE", int.from_bytes(data[-4:], "little")))  # in the footer
    metadata = supernotelib.parse_metadata(_Metered(data, expansion(len(data))), policy="loose")
    notebook = supernotelib.load(_Metered(data, BLOCKS), metadata)
    sheets = []
    for index in range(notebook.get_total_pages()):
        page, size = notebook.get_page(index), (notebook.get_width(), notebook.get_height())
        _check_layers(page)
        sideways = page.get_orientation() == page.ORIENTATION_HORIZONTAL
        paper = Box(0, 0, *(size[::-1] if sideways else size))
        sheets.append(Sheet(picture=partial(_render, source, notebook, index), paper=paper))
    return sheets


def _check_layers(page: Any) -> None:
    for layer in page.get_layers() if page.is_layer_supported() else [page]:
        if layer is not page and layer.get_name() == "BGLAYER":
            layer.set_content(None)  # the template is not shown, so it need not be unpacked
        content = layer.get_content() or b""
        if layer.get_protocol() == "SN_ASA_COMPRESS":
            LAYER.check(len(zlib.decompressobj().decompress(content, LAYER.most + 1)))
        else:
            LAYER.check(int(np.bincount(np.frombuffer(content, np.uint8)[1::2], None, 256) @ _RUNS))


def _render(source: Source, notebook: Any, index: int) -> Image.Image:
    from supernotelib import converter

    hidden = converter.build_visibility_overlay(background=converter.VisibilityOverlay.INVISIBLE)
    with source.blamed(KIND):
        layers = converter.ImageConverter(notebook).convert(index, hidden).convert("RGBA")
    return Image.alpha_composite(Image.new("RGBA", layers.size, "white"), layers).convert("L")
