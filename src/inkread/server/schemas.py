"""The bodies of the API's requests and responses, from which its OpenAPI description is made."""

from __future__ import annotations

from typing import Annotated, Literal

from pydantic import Base64Bytes, BaseModel, ConfigDict, Field, FiniteFloat

from inkread.document import BlockKind

Coordinate = Annotated[FiniteFloat, Field(ge=-1e12, le=1e15)]
Point = Annotated[
    list[Coordinate], Field(min_length=2, max_length=4, description="x, y and optionally more")
]
Strokes = Annotated[list[list[Point]], Field(max_length=20_000)]
Box = tuple[Coordinate, Coordinate, Coordinate, Coordinate]
Text = Annotated[str, Field(max_length=2000)]
Count = Annotated[int, Field(ge=0, le=2**31)]
# No dot and no slash: a language can never be a path.
LanguageTag = Annotated[
    str,
    Field(pattern=r"^[A-Za-z0-9_,-]{1,80}$", description="Tags joined by commas, auto, or none"),
]
InputToolCode = Annotated[
    str, Field(pattern=r"^[A-Za-z0-9_-]{0,80}$", description="Such as de-t-i0-handwrit")
]
Format = Literal["text", "markdown", "json", "html", "pdf", "hocr", "alto", "inkml"]
SetName = Literal["own", "edit", "unistrokes", "japanese"]


class Request(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Problem(BaseModel):
    error: str


class Hints(Request):
    language: LanguageTag | None = None
    context: Text | None = None
    words: list[Text] | None = None
    choices: list[Text] | None = None
    pattern: Text | None = None
    field: (
        Literal["digits", "number", "amount", "date", "time", "phone", "email", "url", "name"]
        | None
    ) = None


class ReadPage(Hints):
    strokes: Strokes


class ReadLine(ReadPage):
    boxes: list[Box] | None = None


class ReadFile(Hints):
    name: Annotated[str, Field(max_length=255, description="Used only in messages and titles")] = (
        "upload"
    )
    format: Format | Literal["view"] = "json"


class Learn(Request):
    text: Text
    strokes: Strokes | None = None
    image: Base64Bytes | None = Field(None, description="A picture of one line, instead of strokes")


class LearnPage(Request):
    text: Text
    strokes: Strokes


class Learned(BaseModel):
    id: int


class Classify(Request):
    strokes: Strokes
    symbols: SetName = "own"


class Symbol(Request):
    label: Annotated[str, Field(min_length=1, max_length=100)]
    strokes: Strokes


class Candidate(BaseModel):
    label: str
    confidence: float


class NextCharacters(Request):
    before: Text
    characters: Annotated[str, Field(min_length=1, max_length=300)]
    language: LanguageTag | None = None


class ShownAlternative(BaseModel):
    text: Text
    confidence: Annotated[float, Field(ge=0, le=1)]


class ShownWord(BaseModel):
    """As in a result, with the text that the user wants. Its other fields are ignored."""

    text: Text
    box: Box
    parts: list[tuple[Count, Count, Count]] = []
    confidence: Annotated[float, Field(ge=0, le=1)] = 1
    alternatives: list[ShownAlternative] = []


class ShownLine(BaseModel):
    words: list[ShownWord]


class ShownParagraph(BaseModel):
    kind: BlockKind = "paragraph"
    lines: list[ShownLine]


class ShownPage(BaseModel):
    """A page with what is on it, as `format=view` gives it."""

    paragraphs: list[ShownParagraph]
    turn: Annotated[float, Field(ge=-720, le=720)] = 0
    ink: Strokes = []
    picture: Base64Bytes | None = Field(None, description="It fills `paper`")
    paper: Box | None = None


class Export(Request):
    format: Format
    title: Text = "Handwriting"
    pages: list[ShownPage]


class CorpusSample(Request):
    text: Text
    writer: Text = ""
    strokes: Strokes


class Corpus(Request):
    samples: Annotated[list[CorpusSample], Field(min_length=1)]
    split: bool = Field(
        False, description="Give a zip of a training and a blind set that share no writer"
    )


class InputToolsInk(BaseModel):
    ink: list[Annotated[list[list[Coordinate]], Field(min_length=2, max_length=4)]]
    language: LanguageTag | None = None
    pre_context: Text | None = None
    max_num_results: Annotated[int, Field(ge=0, le=1000)] = 10


class InputTools(BaseModel):
    requests: Annotated[list[InputToolsInk], Field(min_length=1, max_length=50)]
