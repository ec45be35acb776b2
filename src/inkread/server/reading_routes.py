"""Routes that read: strokes, files, and requests in the form of Google Input Tools."""

from __future__ import annotations

import json
import secrets
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response
from starlette.concurrency import run_in_threadpool

from inkread.batch.jobs import Settings, convert
from inkread.errors import InkreadError
from inkread.export.to_json import document_tree, line_tree
from inkread.formats.source import Source
from inkread.language.hints import HintArguments
from inkread.server import documents, schemas
from inkread.server.service import Service, Shared, languages_of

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


@router.post("/api/read", response_model=schemas.Document)
def read(request: schemas.ReadPage, service: Shared) -> Response:
    """Read a page of strokes."""
    return _json(
        document_tree(service.reader(request.language).read(request.strokes, **_hints(request)))
    )


@router.post("/api/read-line", response_model=schemas.Line)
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
    result = await service.elsewhere(work, Source(options.name, await request.body()), settings)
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
    return service.reader(request.language).next_characters(request.before, request.characters)


@router.post(
    "/inputtools/request",
    openapi_extra={
        "requestBody": {
            "required": True,
            "content": {
                "application/json": {"schema": {"type": "object", "required": ["requests"]}}
            },
        }
    },
)
async def input_tools(request: Request, service: Shared) -> list[Any]:
    """For clients of Google Input Tools, which send their JSON under any content type."""
    body = schemas.InputTools.model_validate_json(await request.body())
    answers = [await run_in_threadpool(_candidates, service, one) for one in body.requests]
    return ["SUCCESS", [[secrets.token_hex(8), texts, [], {}] for texts in answers]]


def _candidates(service: Service, request: schemas.InputToolsInk) -> list[str]:
    if any(len(xs) != len(ys) for xs, ys, *_ in request.ink):
        raise InkreadError("a stroke has more x than y values, or fewer")
    strokes, most = (
        [list(zip(xs, ys, strict=True)) for xs, ys, *_ in request.ink],
        request.max_num_results or 10,
    )
    if (request.language or "").lower().replace("_", "-").partition("-")[0] == "ja":
        return [
            candidate.label for candidate in service.symbols("japanese").classify(strokes, most)
        ]
    reader = service.reader(request.language)
    lines = reader.read(strokes, context=request.pre_context).lines
    if len(lines) < 2:  # a lone sign is set aside on a page, but meant here
        lines = (reader.read_line(strokes, context=request.pre_context),)
    before = "".join(f"{line.text} " for line in lines[:-1])
    return [before + text for text in (lines[-1].text, *lines[-1].alternatives) if text][:most]
