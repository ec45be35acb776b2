"""Line images for training: drawn ink, fonts and real scans, on all kinds of paper."""

from __future__ import annotations

import random
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from random import gauss, randint, uniform

import cv2
import numpy as np
from fontTools.ttLib import TTFont
from PIL import Image, ImageDraw, ImageFont

from inkread.alphabet import as_written
from inkread.files import list_all
from inkread.formats.corpus import Sample
from inkread.ink import Ink
from inkread.readers.levelling import level
from inkread.readers.picture_features import draw
from inkread.sheet import Grey
from inkread.training.latin import ALPHABET
from inkread.training.sentences import Sentences

_FONT_ENDINGS = (".ttf", ".otf", ".woff")
_GRAIN = np.random.default_rng(0).normal(0, 1, (256, 8192)).astype(np.float32)


class Scans:
    """Real line images, each writer's chance growing with the square root of their lines."""

    def __init__(self, samples: Iterable[Sample], weights: Mapping[str, float]) -> None:
        by_writer = defaultdict(list)
        for sample in samples:
            text = as_written(sample.text)
            if isinstance(sample.writing, Image.Image) and text and ALPHABET.can_spell(text):
                by_writer[sample.writer].append((np.asarray(sample.writing.convert("L")), text))
        self.lines = [line for lines in by_writer.values() for line in lines]
        # Long lines are drawn less often, so that they do not take all the time.
        self._weights = np.cumsum(
            [
                weights.get(writer, 1) / np.sqrt(len(lines) * (len(text) + 10))
                for writer, lines in by_writer.items()
                for _, text in lines
            ]
        ).tolist()

    def line(self) -> tuple[Grey, str]:
        picture, text = random.choices(self.lines, cum_weights=self._weights)[0]
        picture = _bend(picture, uniform(0.3, 1.0))
        return (photograph(picture) if random.random() < 0.25 else picture), text


class Fonts:
    """Running text set in fonts, then bent until it is less regular."""

    def __init__(self, folders: Sequence[Path], sentences: Sentences) -> None:
        paths = [path for folder in folders for path in list_all(folder, _FONT_ENDINGS).files]
        self.fonts = [
            (ImageFont.truetype(path, 30), set(map(chr, TTFont(path).getBestCmap())) | {" "})
            for path in paths
        ]
        self._sentences = sentences

    def line(self) -> tuple[Grey, str]:
        while True:
            font, characters = random.choice(self.fonts)
            words = self._sentences.words(randint(6, 30))
            if characters >= set(text := " ".join(words)):
                break
        sheet = Image.new("L", (45 * len(text) + 40, 110), 0)
        spaced = (" " * randint(1, 3)).join(words)
        ImageDraw.Draw(sheet).text((15, 70), spaced, fill=255, font=font, anchor="ls")
        left, top, right, bottom = sheet.getbbox() or (15, 40, 30, 70)
        picture = 255 - np.asarray(sheet.crop((left - 10, top - 4, right + 10, bottom + 4)))
        return photograph(_bend(picture, uniform(0.6, 1.6))), text


def picture_of(ink: Ink) -> Grey:
    """Ink as the reader of pen input draws it, or as some pen would leave it on some paper."""
    line = level(ink)
    if random.random() < 0.25:
        return draw(line)
    picture = draw(line, random.choice((1, 1, 2)), uniform(5, 8))
    if random.random() < 0.25:
        nib = random.choice((np.eye(2)[::-1], np.ones((1, 2)), np.ones((2, 1)), np.eye(3)[::-1]))
        picture = np.asarray(cv2.erode(picture, nib.astype(np.uint8)))
    return photograph(picture)


def photograph(picture: Grey) -> Grey:
    """Add uneven ink, neighbouring lines, ruling, shadow, blur and grain."""
    rows, columns = picture.shape
    if random.random() < 0.3:
        picture = _with_neighbours(picture)
    ink = (255 - picture).astype(np.float32) * (uniform(0.35, 1) / 255)
    if random.random() < 0.5:
        ink *= 1 - _blotches(rows, columns, randint(4, 16)) * uniform(0.2, 0.75)
    if random.random() < 0.3:
        _rule(ink)
    light = np.interp(np.arange(columns), (0, columns / 2, columns), np.random.uniform(150, 255, 3))
    sheet = (1 - ink) * light.astype(np.float32)
    if random.random() < 0.5:
        sheet = cv2.GaussianBlur(sheet, (5, 5), uniform(0.4, 1.2))
    if random.random() < 0.6 and rows <= len(_GRAIN) and columns < _GRAIN.shape[1]:
        at = randint(0, _GRAIN.shape[1] - columns)
        sheet += _GRAIN[:rows, at : at + columns] * uniform(1, 7)
    return sheet.clip(0, 255).astype(np.uint8)


def _blotches(rows: int, columns: int, size: int) -> np.ndarray:
    coarse = np.random.random((rows // size + 2, columns // size + 2)).astype(np.float32)
    return cv2.resize(coarse, (columns, rows))


def _with_neighbours(picture: Grey) -> Grey:
    """The tails of the line above and the tops of the line below reach in."""
    rows, columns = picture.shape
    other, result = np.roll(picture[:, ::-1], randint(0, columns), axis=1), picture.copy()
    for above in (True, False):
        reach = int(rows * uniform(0.1, 0.36))
        if reach and random.random() < 0.7:
            part, source = (np.s_[:reach], np.s_[-reach:])[:: 1 if above else -1]
            result[part] = np.minimum(result[part], other[source])
    return result


def _rule(ink: np.ndarray) -> None:
    rows, columns = ink.shape
    ruling = np.zeros(ink.shape, dtype=np.uint8)
    pitch, slope = int(rows * uniform(0.3, 0.9)) + 2, int(gauss(0, 2))
    for y in range(int(rows * uniform(0.58, 0.78)) % pitch, rows, pitch):
        cv2.line(ruling, (0, y), (columns, y + slope), (255,), 1, cv2.LINE_AA)
    if random.random() < 0.4:
        ruling[:, randint(0, pitch) :: pitch] = 255
    np.maximum(ink, ruling * np.float32(ink.max() * uniform(0.1, 0.7) / 255), out=ink)


def _bend(picture: Grey, strength: float) -> Grey:
    """Another slant, wobble and pen width."""
    rows, columns = picture.shape
    shape = (4, columns * 3 // rows + 2, 2)
    shift = np.random.normal(0, 0.024 * rows * strength, shape).astype(np.float32)
    field = cv2.resize(shift, (columns, rows), interpolation=cv2.INTER_CUBIC)
    x, y = np.arange(columns, dtype=np.float32), np.arange(rows, dtype=np.float32)[:, None]
    from_x = field[..., 0] + x + gauss(0.03, 0.2) * (y - rows / 2)
    from_y = field[..., 1] + y + gauss(0, 0.06) * rows * (x / columns - 0.5)
    bent = cv2.remap(picture, from_x, from_y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    if random.random() < 0.25:
        bent = cv2.erode(bent, np.ones((2, 2), np.uint8))
    return np.asarray(bent)
