"""Large pretrained models for `effort="best"`, fetched from Hugging Face on first use."""

from __future__ import annotations

import os
from functools import cached_property
from typing import Any

from inkread.errors import InkreadError, needs_extra


class Pretrained:
    """A model and its tokenizer, by name or from a folder. Each loads when it is first needed."""

    def __init__(
        self, name: str | os.PathLike[str], model: str, tokenizer: str, *, exact: bool = False
    ) -> None:
        """`model` and `tokenizer` name classes of `transformers`."""
        with needs_extra("best", 'effort="best"'):
            import torch
            import transformers

        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        self._name, self._library, self._classes = os.fspath(name), transformers, (model, tokenizer)
        # Three times as fast where the processor has it, and far slower where it does not.
        halved = not exact and torch.cpu._is_avx512_bf16_supported()
        self._precision = torch.bfloat16 if halved else torch.float32

    @cached_property
    def model(self) -> Any:
        return self._load(self._classes[0], dtype=self._precision).requires_grad_(False)

    @cached_property
    def tokenizer(self) -> Any:
        return self._load(self._classes[1])

    def _load(self, kind: str, **options: object) -> Any:
        try:
            return getattr(self._library, kind).from_pretrained(self._name, **options)
        except (OSError, ValueError, ImportError) as error:
            cause = str(error).strip().splitlines()[0]
            raise InkreadError(f"{self._name}: the model cannot be loaded: {cause}") from error
