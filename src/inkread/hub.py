"""Large pretrained models for `effort="best"`, fetched from Hugging Face on first use."""

from __future__ import annotations

import os
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from inkread.errors import InkreadError, needs_extra

_FAULTS = (OSError, ValueError, ImportError)
_USUAL_FILES = (
    "config.json",
    "generation_config.json",
    "model.safetensors",
    "merges.txt",
    "special_tokens_map.json",
    "tokenizer_config.json",
    "vocab.json",
)


class Pinned(NamedTuple):
    """A public model at one commit, so that its publisher cannot change what users get."""

    name: str
    revision: str
    files: tuple[str, ...] = ()
    """Beyond the usual ones."""

    def fetch(self) -> Path:
        """The model's folder. The hub is asked only for missing files, and is told no account."""
        from huggingface_hub import hf_hub_download

        paths = [
            hf_hub_download(self.name, file, revision=self.revision, token=False)
            for file in (*_USUAL_FILES, *self.files)
        ]
        return Path(paths[0]).parent


class Pretrained:
    """A model and its tokenizer, by name or from a folder. They load when first needed."""

    def __init__(
        self,
        name: Pinned | str | os.PathLike[str],
        model: str,
        tokenizer: str,
        *,
        exact: bool = False,
    ) -> None:
        """`model` and `tokenizer` name classes of `transformers`."""
        with needs_extra("best", 'effort="best"'):
            import torch
            import transformers

        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        self._source, self._library, self._classes = name, transformers, (model, tokenizer)
        # Three times as fast where the processor has it, and far slower where it does not.
        halved = not exact and torch.cpu._is_avx512_bf16_supported()
        self._precision = torch.bfloat16 if halved else torch.float32

    @property
    def model(self) -> Any:
        return self._parts[0]

    @property
    def tokenizer(self) -> Any:
        return self._parts[1]

    @cached_property
    def _parts(self) -> tuple[Any, Any]:
        source = self._source
        try:
            if isinstance(source, Pinned):
                return self._load(source.fetch(), local_files_only=True)
            with suppress(*_FAULTS):  # first from disk, or the hub would hear of every use
                return self._load(source, local_files_only=True)
            return self._load(source, local_files_only=False)
        except _FAULTS as error:
            name = source.name if isinstance(source, Pinned) else source
            cause = str(error).strip().splitlines()[0]
            raise InkreadError(f"{name}: the model cannot be loaded: {cause}") from error

    def _load(self, name: str | os.PathLike[str], **options: bool) -> tuple[Any, Any]:
        model, tokenizer = (getattr(self._library, kind).from_pretrained for kind in self._classes)
        tokens = tokenizer(name, **options)
        # Without its files, a tokenizer may load all the same, with an empty vocabulary.
        if len(tokens) <= len(tokens.all_special_ids):
            raise OSError("its tokenizer's files are missing")
        return model(name, dtype=self._precision, **options).requires_grad_(False), tokens
