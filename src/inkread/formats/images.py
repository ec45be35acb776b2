"""Scans and photos. Coordinates are pixels of the picture as shown, after EXIF rotation."""

from __future__ import annotations

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import BinaryIO, cast

import numpy as np
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from inkread.errors import InkreadError
from inkread.formats import tiff
from inkread.formats.limits import Limit, Tally
from inkread.formats.source import Source
from inkread.ink import Box
from inkread.sheet import Origin, Sheet

KIND = "image"

PIXELS = Limit(120 * 10**6, "megapixels in a picture", 10**6)

_PIXELS_A_BYTE = 20_000  # a black-and-white scan of a nearly blank page comes close
_FREE_PIXELS = 2 * 10**9
_ENOUGH = 2400  # a JPEG is decoded at a fraction of its size if its sides stay this long
_FORMATS = ("PNG", "JPEG", "WEBP", "TIFF", "BMP", "GIF")


def read(source: Source) -> list[Sheet]:
    with _opened(source) as image:
        # Further frames of other formats are previews, depth maps or animation.
        if image.format != "TIFF":
            return [_sheet(image, source, None)]
    with source.open() as file:
        directories = tiff.directories(file)
    # Pages may all point to the same pixels.
    most = max(_PIXELS_A_BYTE * source.size(), _FREE_PIXELS)
    pixels, sheets = Tally(Limit(most, "megapixels in a TIFF of this size", 10**6)), []
    for directory in directories:
        with _opened(source, directory) as image:
            sheets.append(_sheet(image, source, directory))
            pixels.add(image.width * image.height)
    return sheets


def _sheet(image: Image.Image, source: Source, directory: int | None) -> Sheet:
    load = partial(_load, source, directory)
    origin = Origin("jpeg" if image.format in ("JPEG", "MPO") else "image", source, None, load)
    return Sheet(picture=partial(load, _ENOUGH), paper=_paper(image), origin=origin)


def sheet_of(image: Image.Image) -> Sheet:
    """The sheet of a caller's own image."""
    source = Source(getattr(image, "filename", "") or "the image", b"")
    with source.blamed(KIND):
        paper = _paper(image)
        picture = _as_shown(image)
    return Sheet(picture=picture.copy, paper=paper)


@contextmanager
def _opened(source: Source, directory: int | None = None) -> Iterator[Image.Image]:
    with source.blamed(KIND), source.open() as file, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # of large pictures and odd metadata
        formats: tuple[str, ...] | None = _FORMATS
        if file.read(8)[4:] == b"ftyp":
            import pi_heif

            pi_heif.register_heif_opener()
            formats = ("HEIF", "AVIF")
        page = cast(BinaryIO, tiff.StartingAt(file, directory)) if directory else file
        try:
            yield Image.open(page, formats=formats)
        except Image.DecompressionBombError:
            raise PIXELS.error() from None
        except UnidentifiedImageError:
            raise InkreadError("damaged image: its header cannot be read") from None


def _paper(image: Image.Image) -> Box:
    width, height = image.size
    PIXELS.check(width * height)
    if not width * height:
        raise InkreadError("the picture has no pixels")
    # Pillow turns TIFF pages itself, and gives their size as shown.
    turned = image.format != "TIFF" and image.getexif().get(ExifTags.Base.Orientation)
    sideways = turned in (5, 6, 7, 8)
    return Box(0, 0, height, width) if sideways else Box(0, 0, width, height)


def _load(source: Source, directory: int | None, enough: int | None = None) -> Image.Image:
    with _opened(source, directory) as image:
        if enough:
            image.draft(None, (enough, enough))
        return _as_shown(image)


def _as_shown(image: Image.Image) -> Image.Image:
    """Upright, in 8-bit grey or colour, on a background that shows the ink."""
    image = ImageOps.exif_transpose(image)
    # Pillow would write some of the camera's data into any file that is made of the picture.
    image.info = {key: image.info[key] for key in image.info.keys() & {"transparency"}}
    if image.mode.startswith(("I", "F")):
        values = np.nan_to_num(np.asarray(image, dtype=np.float32))
        return Image.fromarray((values.clip(0) * (255 / max(values.max(), 1e-9))).astype(np.uint8))
    if image.has_transparency_data:
        image = image.convert("RGBA")
        light, cover = np.asarray(image.convert("L")), np.asarray(image.getchannel("A")) > 127
        white_ink = 0 < cover.mean() < 0.4 and light[cover].mean() > 200
        image = Image.alpha_composite(
            Image.new("RGBA", image.size, "black" if white_ink else "white"), image
        )
    return (
        image if image.mode in ("L", "RGB") else image.convert("L" if image.mode == "1" else "RGB")
    )
