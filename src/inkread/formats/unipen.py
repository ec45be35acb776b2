"""UNIPEN files. Each segment of the highest level was written on its own, and is a page."""

import re

import numpy as np

from inkread.errors import InkreadError
from inkread.formats.limits import ELEMENTS, PAGES, STROKES, Tally, expansion
from inkread.formats.parsing import check_coordinates
from inkread.formats.source import Source
from inkread.sheet import Sheet

KIND = "UNIPEN file"

_WORD = re.compile(r"\S+")
_COMPONENT_BYTES = 100  # what one takes in memory beside its points


def read(source: Source) -> list[Sheet]:
    # Only keywords and numbers are used, so the labels' encoding does not matter.
    text = source.read().decode("latin-1")
    ELEMENTS.check(text.count("\n."))
    _, *parts = re.split(r"(?m)^\.([A-Z_]+)", text)
    axes = ["X", "Y"]
    levels: list[str] = []
    components: list[np.ndarray] = []  # the pen's way through the air is an empty one
    segments: list[tuple[str, list[range]]] = []
    set_start = 0
    for keyword, body in zip(parts[::2], parts[1::2], strict=True):
        check_coordinates([body], _WORD)
        words = body.split()
        if keyword == "COORD":
            axes = words
        elif keyword == "HIERARCHY":
            levels = words
        elif keyword == "START_SET":
            set_start = len(components)
        elif keyword == "SEGMENT" and len(words) > 1:
            segments.append((words[0], _spans(words[1], set_start)))
        elif keyword in ("PEN_DOWN", "PEN_UP") and words:
            rows = np.array(words if keyword == "PEN_DOWN" else [], dtype=np.float64).reshape(
                -1, len(axes)
            )
            components.append(rows[:, [axes.index("X"), axes.index("Y")]] * (1, -1))
    if not components:
        raise InkreadError(
            "this UNIPEN file holds no pen data (files that it includes are not read)"
        )

    used = dict.fromkeys(level for level, _ in segments)
    top = next((level for level in [*levels, *used] if level in used), None)
    pages = [spans for level, spans in segments if level == top and any(spans)]
    PAGES.check(len(pages))
    pages = pages or [[range(len(components))]]
    # Segments may name the same components again and again.
    held = np.cumsum([0, *(component.nbytes + _COMPONENT_BYTES for component in components)])
    allowed = Tally(expansion(len(text)))
    for page in pages:
        STROKES.check(sum(map(len, page)))
        for span in filter(None, page):
            if span.stop > len(components):
                raise InkreadError("a segment names a component that is not in the file")
            allowed.add(int(held[span.stop] - held[span.start]))
    return [Sheet.of_points([components[at] for span in page for at in span]) for page in pages]


def _spans(delineation: str, start: int) -> list[range]:
    """The components that something like `3-7,9:20-11` touches, in a set that begins at `start`."""
    STROKES.check(delineation.count(","))
    spans = re.findall(r"(\d{1,6})(?::\d+)?(?:-(\d{1,6})(?::\d+)?)?", delineation)
    return [range(start + int(first), start + int(last or first) + 1) for first, last in spans]
