"""An Rnote document, which is one endless page. Coordinates are pixels at 96 to the inch."""

from typing import Any

from inkread.formats.limits import STROKES
from inkread.formats.typed import TypedLines
from inkread.sheet import Sheet, Stroke, Tool

KIND = "Rnote file"


def read(document: Any) -> list[Sheet]:
    store = document["data"].get("engine_snapshot") or document["data"]["store_snapshot"]
    items = [slot["value"] for slot in store["stroke_components"]]
    history = [slot["value"] or {} for slot in store["chrono_components"]]
    trash = {
        at
        for at, slot in enumerate(store.get("trash_components", []))
        if (slot["value"] or {}).get("trashed")
    }

    STROKES.check(sum(map(bool, items)) - len(trash))
    strokes: list[Stroke] = []
    typed = TypedLines()
    # Slots are reused, so the order of writing is in the history.
    for at in sorted(range(len(items)), key=lambda at: history[at].get("t", 0)):
        item = {} if at in trash else items[at] or {}
        if brush := item.get("brushstroke"):
            strokes.append(
                _stroke(brush, marks=str(history[at].get("layer")).lower() == "highlighter")
            )
        elif text := item.get("textstroke"):
            matrix = text.get("affine") or text["transform"]["affine"]
            left, top = matrix[4:6] if len(matrix) == 6 else matrix[6:8]
            typed.add(text["text"], left, top, text["text_style"]["font_size"] * abs(matrix[0]))
    return [Sheet.of_strokes(strokes, typed.lines)]


def _stroke(brush: Any, *, marks: bool) -> Stroke:
    path = brush["path"]
    # A path is a start and segments, or in old files only segments, each with both its ends.
    points = [path["start"]["pos"]] if isinstance(path, dict) else []
    for segment in path["segments"] if isinstance(path, dict) else path:
        (ends,) = segment.values()
        points += [ends[key]["pos"] for key in ("element", "start", "end") if key in ends]
    (style,) = brush["style"].values()
    colour = style.get("stroke_color") or dict.fromkeys("rgb", 0)
    code = "#" + "".join(f"{round(255 * colour[channel]):02x}" for channel in "rgb")
    return Stroke(points, Tool.HIGHLIGHTER if marks else Tool.PEN, style["stroke_width"], code)
