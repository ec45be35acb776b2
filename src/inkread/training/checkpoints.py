"""A network's weights between runs, and the whole state of a run that has not ended."""

from __future__ import annotations

import io
import pickle
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
from torch import nn

from inkread import first_release
from inkread.errors import InkreadError
from inkread.files import write_atomically
from inkread.training.latin import ALPHABET
from inkread.training.networks import Letters

_LETTERS = "context.letters."


def save_weights(network: nn.Module, path: Path) -> None:
    """At half precision."""
    weights = {
        name: value.cpu().half() if value.is_floating_point() else value.cpu()
        for name, value in network.state_dict().items()
    }
    _save({"alphabet": ALPHABET.characters, "weights": weights}, path)


def load_weights(network: nn.Module, path: Path) -> None:
    """A reader that was trained on another alphabet keeps what it knows of each letter and mark."""
    with _loaded(path) as stored:
        weights, alphabet = stored.get("weights", stored), stored.get("alphabet", "")
        if _LETTERS + "own.weight" in weights:
            alphabet = first_release.ALPHABET
            rows, biases = _first_release_letters(weights)
        elif _LETTERS + "parts.weight" in weights and alphabet != ALPHABET.characters:
            rows, biases = Letters.rows(alphabet, *_take(weights, "parts.weight", "parts.bias"))
        else:
            network.load_state_dict(weights)
            return
        fitted = Letters.fitted_to(alphabet, rows, biases).state_dict()
        network.load_state_dict(weights | {_LETTERS + name: v for name, v in fitted.items()})


def _first_release_letters(weights: dict[str, torch.Tensor]) -> tuple[torch.Tensor, torch.Tensor]:
    """There, each label had a row of its own, plus one for each code point of its NFD."""
    own, bias, shared = _take(weights, "own.weight", "own.bias", "shared")
    spelled = [unicodedata.normalize("NFD", c) for c in "\0" + first_release.ALPHABET]
    names = sorted(set("".join(spelled)))
    parts = torch.tensor([[float(name in letter) for name in names] for letter in spelled])
    return own + parts @ shared, bias


def save_state(path: Path, stateful: Sequence[Any], progress: dict[str, Any]) -> None:
    _save({"states": [part.state_dict() for part in stateful], "progress": progress}, path)


def restore_state(path: Path, stateful: Sequence[Any]) -> dict[str, Any]:
    """Put the networks and optimisers back as they were, and return the progress."""
    with _loaded(path) as stored:
        for part, state in zip(stateful, stored["states"], strict=True):
            part.load_state_dict(state)
        return dict(stored["progress"])


def _take(weights: dict[str, torch.Tensor], *names: str) -> list[torch.Tensor]:
    return [weights.pop(_LETTERS + name).float() for name in names]


def _save(contents: dict[str, Any], path: Path) -> None:
    torch.save(contents, file := io.BytesIO())
    write_atomically(path, file.getvalue())


@contextmanager
def _loaded(path: Path) -> Iterator[dict[str, Any]]:
    try:
        yield torch.load(path, map_location="cpu", weights_only=True)
    except (OSError, RuntimeError, EOFError, KeyError, ValueError, pickle.UnpicklingError) as error:
        raise InkreadError(f"{path}: not a checkpoint of this network") from error
