"""Which packs a `language` setting means."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from inkread.errors import InkreadError
from inkread.language.model import MOST_PACKS, LanguageModel
from inkread.language.pack import SUFFIX, Pack
from inkread.model_files import SHIPPED_MODELS

LanguageSetting = str | Path | Sequence[str | Path] | None

NAMES = {
    "da": "Danish",
    "de": "German",
    "en": "English",
    "es": "Spanish",
    "fi": "Finnish",
    "fr": "French",
    "it": "Italian",
    "nl": "Dutch",
    "no": "Norwegian",
    "pl": "Polish",
    "pt": "Portuguese",
    "sv": "Swedish",
}
_OTHER_CODES = {"nb": "no", "nn": "no"} | {name.lower(): code for code, name in NAMES.items()}
_HEAD_START = 3.0  # for the language read so far, or else English, in natural log units


class Languages:
    """The packs that a line may be in."""

    def __init__(self, setting: LanguageSetting) -> None:
        wanted = [setting] if isinstance(setting, str | os.PathLike) else list(setting or [])
        self.automatic = any(str(name).strip().lower() == "auto" for name in wanted)
        wanted = [name for name in wanted if str(name).strip().lower() != "auto"]
        self.packs = dict(map(_pack, [*wanted, *(["en", *NAMES] if self.automatic else [])]))

    @property
    def fixed(self) -> bool:
        """Whether every line gets all the packs. One place is kept for the user's own words."""
        return len(self.packs) < MOST_PACKS

    def tag(self, names: Sequence[str]) -> str | None:
        """The language of the first of these packs that names one."""
        return next(filter(None, (self.packs[name].language for name in names)), None)

    def choose(self, draft: str, so_far: str | None) -> list[str]:
        """The names of the packs for a line, likeliest first, given a rough reading of it."""
        if len(self.packs) < 2:
            return list(self.packs)
        scores = {
            name: LanguageModel([pack]).log_probability(draft[-300:])
            for name, pack in self.packs.items()
        }
        scores[so_far if so_far in scores else next(iter(scores))] += _HEAD_START
        ranked = sorted(scores, key=lambda name: -scores[name])
        if self.fixed:
            return ranked
        return [name for name in ranked[: MOST_PACKS - 1] if scores[name] > scores[ranked[0]] - 12]


def find_pack(name: str | Path) -> Pack:
    """The pack of a language tag, or in a file."""
    return _pack(name)[1]


def _pack(name: str | Path) -> tuple[str, Pack]:
    if isinstance(name, os.PathLike) or str(name).endswith(SUFFIX) or os.sep in str(name):
        return str(name), Pack.load(Path(name))
    code = re.split(r"[-_.@]", str(name).strip().lower())[0]
    code = _OTHER_CODES.get(code, code)
    if code not in NAMES:
        known = ", ".join(f"{code} ({name})" for code, name in NAMES.items())
        raise InkreadError(
            f"unknown language {name!r}; there are {known}, auto, or a {SUFFIX} file"
        )
    return code, _shipped(code)


@cache
def _shipped(code: str) -> Pack:
    return Pack.load(SHIPPED_MODELS / f"{code}{SUFFIX}")
