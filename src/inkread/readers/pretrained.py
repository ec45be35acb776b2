"""The large pretrained models behind `effort="best"`, fetched from Hugging Face on first use."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from functools import cached_property
from itertools import takewhile
from typing import Any

import numpy as np
from PIL import Image

from inkread.alphabet import nearest_spelling
from inkread.errors import InkreadError, needs_extra
from inkread.ink import Floats
from inkread.sheet import Grey

LANGUAGE_MODEL = "HuggingFaceTB/SmolLM2-135M"
TRANSCRIBER = "microsoft/trocr-base-handwritten"


def _transformers() -> Any:
    with needs_extra("best", 'effort="best"'):
        import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    return transformers


def _load(kind: Any, name: str) -> Any:
    try:
        return kind.from_pretrained(name)
    except (OSError, ValueError, ImportError) as error:
        cause = str(error).strip().splitlines()[0]
        raise InkreadError(f"{name}: the model cannot be loaded: {cause}") from error


class NeuralLanguageModel:
    """Any causal language model that `transformers` loads, by its name or from a folder."""

    def __init__(self, name: str | os.PathLike[str] | None = None) -> None:
        self._name, self._library = os.fspath(name or LANGUAGE_MODEL), _transformers()
        self.chosen = name is not None
        """Whether the user picked the model, which then serves every language."""

    @cached_property
    def _parts(self) -> tuple[Any, Any]:
        model = _load(self._library.AutoModelForCausalLM, self._name)
        return _load(self._library.AutoTokenizer, self._name), model.float().requires_grad_(False)

    def log_probabilities(self, context: str, texts: Sequence[str]) -> Floats:
        """Of each text after the context, apart from a term that is the same for all."""
        tokenizer, model = self._parts
        # A line mostly starts inside a sentence, where no capital is expected.
        opening = " ".join(context.split(" ")[-9:]) if context.strip() else "... "
        rows = [tokenizer(opening + text)["input_ids"] for text in texts]
        alike = takewhile(lambda tokens: len(set(tokens)) == 1, zip(*rows, strict=False))
        shared = max(len(list(alike)) - 1, 0)
        longest = max(map(len, rows))
        ids = tokenizer("a", return_tensors="pt")["input_ids"].new_tensor(
            [row + row[-1:] * (longest - len(row)) for row in rows]
        )
        logits = model(ids[:, :-1], logits_to_keep=longest - 1 - shared).logits
        logs = logits.log_softmax(dim=2).gather(2, ids[:, shared + 1 :, None])[..., 0].numpy()
        return np.array([logs[at, : len(row) - shared - 1].sum() for at, row in enumerate(rows)])


class Transcriber:
    """TrOCR, which writes out a whole line of English. It was trained on IAM."""

    def __init__(self, name: str | os.PathLike[str] | None = None) -> None:
        self._name, self._library = os.fspath(name or TRANSCRIBER), _transformers()

    @cached_property
    def _parts(self) -> tuple[Any, Any]:
        model = _load(self._library.VisionEncoderDecoderModel, self._name)
        return _load(self._library.RobertaTokenizer, self._name), model

    def read(self, picture: Grey, most_tokens: int = 48) -> str:
        tokenizer, model = self._parts
        side = model.config.encoder.image_size
        square = np.asarray(
            Image.fromarray(picture).resize((side, side), Image.Resampling.BILINEAR)
        )
        pixels = next(model.parameters()).new_tensor(np.stack([square] * 3)[None] / 127.5 - 1)
        ids = model.generate(pixels, max_new_tokens=most_tokens, use_cache=True)
        text = nearest_spelling(tokenizer.decode(ids[0], skip_special_tokens=True))
        # It sets punctuation apart, as IAM's transcripts do.
        return re.sub(r" (?=[.,;:!?)]|'(?:s|t|d|m|ll|re|ve)\b)|(?<=\() ", "", text)
