"""The JSON form of a result. The JSON export and the server's OpenAPI description both follow it.

Each field has the name of the attribute of `inkread.document` that it is taken from.
"""

from typing_extensions import TypedDict  # Pydantic takes no other before Python 3.12

from inkread.document import BlockKind, WordKind

Box = tuple[float, float, float, float]
Parts = list[tuple[int, int, int]]


class Alternative(TypedDict):
    text: str
    confidence: float


class _Placed(TypedDict):
    box: Box
    strokes: list[int]


class Character(_Placed):
    """Each of its parts is a stroke, a first point, and a last point plus one."""

    text: str
    parts: Parts


class Unread(_Placed):
    """A drawing, or writing that cannot be read. In a line, `place` words come before it."""

    parts: Parts
    place: int


class Word(Character):
    kind: WordKind
    struck: bool
    confidence: float
    alternatives: list[Alternative]
    opinions: dict[str, Alternative]
    characters: list[Character]


class Line(_Placed):
    text: str
    confidence: float
    alternatives: list[Alternative]
    typed: bool
    words: list[Word]
    unread: list[Unread]


class Item(TypedDict):
    """An entry of a list. Its lines are indices into the block's."""

    lines: list[int]
    depth: int
    marker: str
    checked: bool | None


class Paragraph(_Placed):
    text: str
    kind: BlockKind
    lines: list[Line]


class Block(Paragraph):
    """Each cell of a table's rows is a list of indices into its lines."""

    level: int
    items: list[Item]
    rows: list[list[list[int]]]
    drawing: Unread | None
    follows: bool


class Page(_Placed):
    text: str
    extent: Box
    turn: float
    set_aside: list[int]
    struck: list[Word]
    blocks: list[Block]
    paragraphs: list[Paragraph]


class Document(TypedDict):
    text: str
    pages: list[Page]
