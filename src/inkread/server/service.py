"""What the routes share: the recognisers, the symbol sets, and the process that reads files."""

from __future__ import annotations

import asyncio
import os
import threading
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import cache, cached_property, lru_cache
from typing import Any, TypeVar

from inkread import demo
from inkread.batch.workers import process_pool
from inkread.errors import InkreadError
from inkread.language.languages import NAMES, Languages
from inkread.personal.store import SYMBOLS_NAME
from inkread.recognizer import Recognizer
from inkread.symbols.symbol_set import SymbolSet

Result = TypeVar("Result")

builtin_symbols = cache(SymbolSet.builtin)


def languages_of(tags: str) -> list[str] | None:
    return None if tags.lower() == "none" else tags.split(",")


class Worker:
    """Runs long work in another process, where it cannot hold up the pen."""

    def __init__(self) -> None:
        self._pool: ProcessPoolExecutor | None = None

    async def run(self, work: Callable[..., Result], *arguments: object) -> Result:
        if not self._pool:
            self._pool = process_pool(1)
            if hasattr(os, "nice"):
                self._pool.submit(os.nice, 10)
        pool = self._pool
        try:
            return await asyncio.wrap_future(pool.submit(work, *arguments))
        except BrokenProcessPool as error:
            self._pool = None if self._pool is pool else self._pool
            raise InkreadError("the process that was reading the file died") from error

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(wait=False, cancel_futures=True)


class Service:
    def __init__(self, arguments: dict[str, Any], owner: Service | None = None) -> None:
        """`arguments` are those of `Recognizer`. A service for guests has an `owner`."""
        self.guest = owner is not None
        self.worker: Worker = owner.worker if owner else Worker()
        self.arguments, self.recognizer = arguments, Recognizer(**arguments)
        self._for_tags = lru_cache(32)(
            lambda tags: self.recognizer.with_language(languages_of(tags))
        )
        self._own: tuple[object, SymbolSet] = (None, SymbolSet())
        self._own_lock = threading.RLock()

    @cached_property
    def for_guests(self) -> Service:
        return Service(self.arguments | {"profile": None}, self)

    @cached_property
    def has_own_pack(self) -> bool:
        """Whether the server's language includes a pack from a file."""
        return not Languages(self.arguments.get("language")).packs.keys() <= NAMES.keys()

    def warm_up(self) -> None:
        """So that the first stroke does not wait for networks to load or loops to compile."""
        strokes = demo.write("ready qx")
        self.recognizer.read(strokes)
        builtin_symbols("edit").classify(strokes)

    def reader(self, language: str | None) -> Recognizer:
        return self._for_tags(language) if language else self.recognizer

    def symbols(self, name: str) -> SymbolSet:
        if name != "own":
            return builtin_symbols(name)
        if not self.arguments.get("profile"):
            return SymbolSet()
        with self._own_lock:
            file = self.recognizer.profile.store.path.with_name(SYMBOLS_NAME)
            if file.exists() and (stamp := file.stat().st_mtime_ns) != self._own[0]:
                self._own = (stamp, SymbolSet.load(file))
            return self._own[1]

    def change_symbols(self, change: Callable[[SymbolSet], None]) -> None:
        with self._own_lock:
            file = self.recognizer.profile.store.path.with_name(SYMBOLS_NAME)
            change(symbols := self.symbols("own"))
            file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            symbols.save(file)
