"""UNIPEN files. Each segment of the highest level was written on its own, and is a page."""

import re

import numpy as np

from inkread.errors import InkreadError
from inkread.formats.source import Source
from inkread.sheet import Sheet

KIND = "UNIPEN file"


def read(source: Source) -> list[Sheet]:
    # Only keywords and numbers are used, so the labels' encoding does not matter.
    _, *parts = re.split(r"(?m)^\.([A-Z_]+)", source.read().decode("latin-1"))
    axes = ["X", "Y"]
    levels: list[str] = []
    components: list[np.ndarray] = []  # the pen's way through the air is an empty one
    segments: list[tuple[str, list[int]]] = []
    set_start = 0
    for keyword, body in zip(parts[::2], parts[1::2], strict=True):
        words = body.split()
        if keyword == "COORD":
            axes = words
        elif keyword == "HIERARCHY":
            levels = words
        elif keyword == "START_SET":
            set_start = len(components)
        elif keyword == "SEGMENT" and len(words) > 1:
            segments.append((words[0], [set_start + number for number in _numbers(words[1])]))
        elif keyword in ("PEN_DOWN", "PEN_UP") and words:
            rows = np.array(words if keyword == "PEN_DOWN" else [], dtype=np.float64).reshape(
                -1, len(axes)
            )
            components.append(rows[:, [axes.index("X"), axes.index("Y")]] * (1, -1))
    if not components:
        raise InkreadError(
            "this UNIPEN file holds no pen data (files that it includes are not read)"
        )

    used = [level for level, _ in segments]
    top = next((level for level in levels + used if level in used), None)
    pages = [numbers for level, numbers in segments if level == top and numbers]
    return [
        Sheet.of_points([components[at] for at in page])
        for page in pages or [list(range(len(components)))]
    ]


def _numbers(delineation: str) -> list[int]:
    """The components that something like `3-7,9:20-11` touches."""
    spans = re.findall(r"(\d{1,6})(?::\d+)?(?:-(\d{1,6})(?::\d+)?)?", delineation)
    return [number for first, last in spans for number in range(int(first), int(last or first) + 1)]
