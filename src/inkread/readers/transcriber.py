"""A reader that gives only text, for `effort="best"`."""

from __future__ import annotations

import os
import re

import numpy as np
from PIL import Image

from inkread.alphabet import as_written
from inkread.hub import Pinned, Pretrained
from inkread.ink import Ink
from inkread.readers.picture_features import close_up
from inkread.sheet import Grey

_DEFAULT = Pinned("microsoft/trocr-base-handwritten", "eaacaf452b06415df8f10bb6fad3a4c11e609406")


class Transcriber:
    """TrOCR, which writes out a whole line of English. It was trained on IAM."""

    def __init__(self, name: str | os.PathLike[str] | None = None, *, exact: bool = False) -> None:
        classes = ("VisionEncoderDecoderModel", "RobertaTokenizer")
        self._pretrained = Pretrained(name or _DEFAULT, *classes, exact=exact)

    def read(self, line: Ink | Grey, most_tokens: int = 48) -> str:
        picture = close_up(line) if isinstance(line, Ink) else line
        tokenizer, model = self._pretrained.tokenizer, self._pretrained.model
        side = model.config.encoder.image_size
        square = np.asarray(
            Image.fromarray(picture).resize((side, side), Image.Resampling.BILINEAR)
        )
        pixels = next(model.parameters()).new_tensor(np.stack([square] * 3)[None] / 127.5 - 1)
        ids = model.generate(pixels, max_new_tokens=most_tokens, use_cache=True)
        text = as_written(tokenizer.decode(ids[0], skip_special_tokens=True))
        # It sets punctuation apart, as IAM's transcripts do.
        return re.sub(r" (?=[.,;:!?)]|'(?:s|t|d|m|ll|re|ve)\b)|(?<=\() ", "", text)
