"""Tie the text of a line to the ink or picture that it was read from."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from itertools import accumulate, pairwise

import numpy as np

from inkread.decoding.ctc import align
from inkread.decoding.reading import Reading
from inkread.decoding.segments import owners, part_of
from inkread.document import Character, Line, StrokePart, Word, Writing
from inkread.ink import Box, Floats, Indices, Ink
from inkread.sheet import Grey, TypedText

_MOST_INK = 40.0  # for each character, in the units of a levelled line; 8 is usual

_Place = tuple[Box, tuple[StrokePart, ...]]


def ink_line(
    reading: Reading, ink: Ink, numbers: Indices, levelled: Ink, owner: Indices | None = None
) -> Line:
    """`numbers` names each stroke on its page. `owner` gives each point's character, if known."""
    if not reading.words:
        return Line(writing=partial(_same, levelled))
    if owner is None:
        frame_of_point = reading.opinions[0].frame_of_point
        assert frame_of_point is not None
        owner = owners(levelled, frame_of_point, reading.spelling, _frames(reading))
    changes = np.diff(owner, prepend=-1) != 0
    changes[ink.starts[:-1]] = True
    runs = Ink(ink.points, np.append(np.flatnonzero(changes), len(owner)))
    stroke = np.searchsorted(ink.starts, runs.starts[:-1], side="right") - 1
    parts = np.column_stack(
        [
            numbers[stroke],
            runs.starts[:-1] - ink.starts[stroke],
            runs.starts[1:] - ink.starts[stroke],
        ]
    )

    places: dict[int, _Place] = {}
    for at, box, part in zip(
        owner[runs.starts[:-1]].tolist(), runs.boxes().tolist(), parts.tolist(), strict=True
    ):
        if at in places:
            places[at] = (
                Box.union([places[at][0], Box(*box)]),
                (*places[at][1], StrokePart(*part)),
            )
        else:
            places[at] = (Box(*box), (StrokePart(*part),))

    def writing(start: int, stop: int) -> Writing:
        return partial(part_of, levelled, owner, start, stop)

    # A scribble may look like a letter, but holds far more ink than one.
    excess = float(levelled.lengths().sum()) / len(reading.spelling) / _MOST_INK
    if excess > 1:
        doubted = [word._replace(confidence=word.confidence / excess) for word in reading.words]
        reading = reading._replace(words=doubted)
    return _line(reading, places, writing, partial(_same, levelled))


def picture_line(
    reading: Reading,
    picture: Grey,
    to_page: Callable[[Floats], Floats],
    edges: Floats | None = None,
) -> Line:
    """`edges` gives the column at which each character begins and the last one ends, if known."""
    whole = _kept(picture)
    if not reading.words:
        return Line(writing=whole)
    from inkread.layout.darkness import darkness

    inked = darkness(picture) > 90
    if edges is None:
        edges = _edges(reading, inked.sum(axis=0))
    columns = np.maximum.accumulate(
        edges.round().astype(np.int64).clip(0, picture.shape[1])
    ).tolist()
    corners = []
    for left, right in pairwise(columns):
        x, y = (np.flatnonzero(inked[:, left:right].any(axis=axis)) for axis in (0, 1))
        middle = len(picture) / 2
        x0, x1, y0, y1 = (
            (left + x[0], left + x[-1] + 1, y[0], y[-1] + 1)
            if len(x)
            else (left, right, middle, middle)
        )
        corners += [(x0, y0), (x1, y0), (x1, y1), (x0, y1)]
    quads = to_page(np.array(corners, dtype=np.float64)).reshape(-1, 4, 2)
    boxes = np.hstack([quads.min(axis=1), quads.max(axis=1)]).tolist()
    places: dict[int, _Place] = {at: (Box(*box), ()) for at, box in enumerate(boxes)}

    def writing(start: int, stop: int) -> Writing:
        return partial(_picture_between, whole, columns[start], columns[stop])

    return _line(reading, places, writing, whole)


def typed_line(typed: TypedText) -> Line:
    return Line(tuple(spread_out(typed.text, typed.box)), typed=True)


def spread_out(text: str, box: Box) -> list[Word]:
    """The words of a text that is known for certain, its characters equally wide in the box."""
    text = " ".join("".join(c if c.isprintable() else " " for c in text).split())
    edges = np.linspace(box.left, box.right, len(text) + 1).tolist()
    characters = [
        Character(c, Box(edges[at], box.top, edges[at + 1], box.bottom))
        for at, c in enumerate(text)
    ]
    return [
        Word(tuple(characters[start:stop]), text[start:stop], 1.0)
        for start, stop in _word_spans(text.split())
    ]


def _word_spans(words: Sequence[str]) -> list[tuple[int, int]]:
    stops = accumulate(len(word) + 1 for word in words)
    return [(stop - 1 - len(word), stop - 1) for word, stop in zip(words, stops, strict=True)]


def _frames(reading: Reading) -> Indices:
    first = reading.opinions[0]
    return align(first.probabilities, first.alphabet.encode(reading.spelling))


def _edges(reading: Reading, ink_by_column: Indices) -> Floats:
    """Between two characters' marks, the emptiest column near the middle."""
    scores = reading.opinions[0]
    marks = (scores.left + scores.pitch * (_frames(reading).sum(axis=1) + 1) / 2).clip(
        0, len(ink_by_column) - 1
    )
    inked = [at for at, character in enumerate(reading.spelling) if character != " "]
    edges = np.zeros(len(marks) + 1)
    for before, after in pairwise(inked):
        between = np.arange(int(marks[before]), int(marks[after]) + 1)
        cost = ink_by_column[between] + 0.25 * np.abs(between - between.mean()) * (
            1 if after == before + 1 else 0.05
        )
        edges[before + 1 : after + 1] = between[cost.argmin()]
    edges[-1] = len(ink_by_column)
    return edges


def _line(
    reading: Reading,
    places: dict[int, _Place],
    writing: Callable[[int, int], Writing],
    whole: Writing,
) -> Line:
    spelled = reading.spelling.split()
    if [len(word) for word in spelled] != [len(word.text) for word in reading.words]:
        # A choice with characters beyond the alphabet: spread it over what was spelled.
        spans = _word_spans([word.text for word in reading.words])
        stretch = len(reading.spelling) / spans[-1][1]
    else:
        spans, stretch = _word_spans(spelled), 1.0
    words, box = [], next(iter(places.values()))[0]
    for word, (start, stop) in zip(reading.words, spans, strict=True):
        characters = []
        for at, text in enumerate(word.text, start):
            # A character that was given no ink stands at the edge of the one before.
            box, parts = places.get(int(at * stretch)) or (box._replace(left=box.right), ())
            characters.append(Character(text, box, parts))
        own = writing(int(start * stretch), int(stop * stretch))
        words.append(
            Word(
                tuple(characters), word.text, word.confidence, word.alternatives, word.opinions, own
            )
        )
    return Line(tuple(words), reading.alternatives, writing=whole)


def _same(ink: Ink) -> Ink:
    return ink


def _kept(picture: Grey) -> Callable[[], Grey]:
    """A document of many pages keeps its lines' pictures compressed."""
    import cv2

    packed = cv2.imencode(".jpg", picture[:, :65_000], [cv2.IMWRITE_JPEG_QUALITY, 75])[1]
    return partial(_unpacked, packed)


def _unpacked(packed: np.ndarray) -> Grey:
    import cv2

    return np.asarray(cv2.imdecode(packed, cv2.IMREAD_GRAYSCALE), dtype=np.uint8)


def _picture_between(whole: Callable[[], Grey], left: int, right: int) -> Grey:
    return whole()[:, left : max(right, left + 1)]
