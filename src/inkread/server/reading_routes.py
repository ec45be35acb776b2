"""Routes that read: strokes and files."""

from __future__ import annotations

import json
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response

from inkread.batch.jobs import Settings, convert
from inkread.errors import InkreadError
from inkread.export import schema as result
from inkread.export.to_json import document_tree, line_tree
from inkread.formats.source import Source
from inkread.language.hints import HintArguments
from inkread.server import documents, schemas
from inkread.server.access import Shared, require_owner
from inkread.server.service import languages_of

router = APIRouter()

_MEDIA_TYPES = {
    "json": "application/json",
    "view": "application/json",
    "pdf": "application/pdf",
    "text": "text/plain",
}
_BYTES = {"schema": {"type": "string", "format": "binary"}}
_ANY_FILE: dict[int | str, Any] = {200: {"content": {"*/*": {}}}}


def _hints(request: schemas.Hints) -> Any:
    return {name: getattr(request, name) for name in HintArguments.__annotations__}


def _json(tree: object) -> Response:
    """The tree is built from checked parts, and checking it again would double the time."""
    return Response(json.dumps(tree), media_type="application/json")


def _file(data: bytes, format: str) -> Response:
    """Markup goes out as a download, never as a page of this origin."""
    media_type = _MEDIA_TYPES.get(format, "application/octet-stream")
    return Response(data, media_type=media_type, headers={"Content-Disposition": "attachment"})


@router.post("/api/read", response_model=result.Document)
def read(request: schemas.ReadPage, service: Shared) -> Response:
    """Read a page of strokes."""
    return _json(
        document_tree(service.reader(request.language).read(request.strokes, **_hints(request)))
    )


@router.post("/api/read-line", response_model=result.Line)
def read_line(request: schemas.ReadLine, service: Shared) -> Response:
    """Read strokes that are known to be one line."""
    reader = service.reader(request.language)
    return _json(
        line_tree(reader.read_line(request.strokes, boxes=request.boxes, **_hints(request)))
    )


@router.post(
    "/api/read-file",
    responses=_ANY_FILE,
    openapi_extra={
        "requestBody": {"required": True, "content": {"application/octet-stream": _BYTES}}
    },
)
async def read_file(
    options: Annotated[schemas.ReadFile, Query()], request: Request, service: Shared
) -> Response:
    """Read the file in the body. The format `view` is JSON that includes the ink and pictures."""
    arguments = service.arguments | (
        {"language": languages_of(options.language)} if options.language else {}
    )
    settings = Settings(arguments, _hints(options), options.format)
    work = documents.view if options.format == "view" else convert
    result = await service.worker.run(work, Source(options.name, await request.body()), settings)
    if isinstance(result, InkreadError):
        raise result
    return _file(result, options.format)


@router.post("/api/export", responses=_ANY_FILE)
def export(request: schemas.Export) -> Response:
    """Turn pages whose words may have been corrected into a file."""
    return _file(documents.exported(request), request.format)


@router.post("/api/next-characters")
def next_characters(request: schemas.NextCharacters, service: Shared) -> list[float]:
    """How likely each of the characters is to come next."""
    if not request.language and service.has_own_pack:
        require_owner(service)  # letter by letter, it would spell out the text that it was built on
    return service.reader(request.language).next_characters(request.before, request.characters)
