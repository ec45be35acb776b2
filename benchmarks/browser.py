"""Drive the pad in headless Chromium. The browser tests share this with the pad's benchmark."""

from __future__ import annotations

import os
import secrets
import shutil
import subprocess
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from inkread.ink import Floats, Ink

_QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
]
_REPLAY = """async ([selector, strokes, type, size]) => {
  const surface = document.querySelector(`${selector} .surface`);
  for (const points of strokes) {
    const { left, top } = surface.getBoundingClientRect();
    const fire = (name, [x, y]) => surface.dispatchEvent(new PointerEvent(name, {
      pointerId: 7, pointerType: type, isPrimary: true, width: size, pressure: 0.5, clientX: left + x, clientY: top + y,
    }));
    fire("pointerdown", points[0]);
    points.slice(1).forEach((point) => fire("pointermove", point));
    fire("pointerup", points.at(-1));
    await new Promise((resolve) => setTimeout(resolve, 4));
  }
}"""


def chromium_path() -> str | None:
    return next(
        filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
    )


@contextmanager
def chromium() -> Iterator[Any]:
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium_path(), args=_QUIET)


class Server:
    """`inkread pad` in a process of its own. As a service would, it keeps its port and token."""

    def __init__(self, *options: object, python: object = sys.executable) -> None:
        self._line = [str(part) for part in (python, "-m", "inkread", "pad", *options)]
        self._port, self.token = "0", secrets.token_hex(16)
        self.headers = {"Authorization": f"Bearer {self.token}"}
        self.start()

    def start(self) -> None:
        line = [*self._line, "--no-browser", "--port", self._port]
        environment = os.environ | {"INKREAD_TOKEN": self.token}
        self.process = subprocess.Popen(line, stdout=subprocess.PIPE, text=True, env=environment)
        assert self.process.stdout
        self.url = self.process.stdout.readline().strip()
        self.link = f"{self.url}?token={self.token}"
        self._port = self.url.split(":")[2].split("/")[0]

    def stop(self) -> None:
        self.process.kill()
        self.process.communicate()

    def __enter__(self) -> Server:
        return self

    def __exit__(self, *_: object) -> None:
        self.process.terminate()
        self.process.communicate()


def replay(
    page: Any, selector: str, strokes: Iterable[Floats], pointer: str = "pen", size: int = 1
) -> None:
    """Send the strokes to a surface as pointer events."""
    page.evaluate(_REPLAY, [selector, [stroke.tolist() for stroke in strokes], pointer, size])


def placed(ink: Ink, left: float, top: float, height: float) -> list[Floats]:
    """Ink scaled to a height and moved to a place on a surface."""
    box = ink.box
    return list(
        ink.moved((ink.points - (box.left, box.top)) * height / box.height + np.array([left, top]))
    )
