"""A large language model, with which `effort="best"` rescores a line's candidates."""

from __future__ import annotations

import os
from collections.abc import Sequence
from itertools import takewhile

import numpy as np

from inkread.hub import Pinned, Pretrained
from inkread.ink import Floats

_DEFAULT = Pinned(
    "HuggingFaceTB/SmolLM2-135M", "93efa2f097d58c2a74874c7e644dbc9b0cee75a2", ("tokenizer.json",)
)


class LargeLanguageModel:
    """Any causal language model that `transformers` loads, by its name or from a folder."""

    def __init__(self, name: str | os.PathLike[str] | None = None) -> None:
        self.pretrained = Pretrained(name or _DEFAULT, "AutoModelForCausalLM", "AutoTokenizer")
        self.chosen = name is not None
        """Whether the user picked the model, which then serves every language."""

    def log_probabilities(self, context: str, texts: Sequence[str]) -> Floats:
        """Of each text after the context, apart from a term that is the same for all."""
        tokenizer, model = self.pretrained.tokenizer, self.pretrained.model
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
        logs = (
            logits.float().log_softmax(dim=2).gather(2, ids[:, shared + 1 :, None])[..., 0].numpy()
        )
        return np.array([logs[at, : len(row) - shared - 1].sum() for at, row in enumerate(rows)])
