"""Requests in the form of Google Input Tools, so that its clients need only another address."""

from __future__ import annotations

import secrets
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request
from starlette.concurrency import run_in_threadpool

from inkread.errors import InkreadError
from inkread.server import schemas
from inkread.server.access import Shared
from inkread.server.refusals import INPUT_TOOLS_PATHS
from inkread.server.service import Service

router = APIRouter()

_JSON = {"application/json": {"schema": {"type": "object", "required": ["requests"]}}}


async def input_tools(
    request: Request, service: Shared, itc: Annotated[schemas.InputToolCode | None, Query()] = None
) -> list[Any]:
    """Takes JSON under any content type. An error is a 200 with a list of only its reason."""
    body = schemas.InputTools.model_validate_json(await request.body())
    language = itc and itc.partition("-t-")[0]
    answers = [
        await run_in_threadpool(_candidates, service, one, one.language or language)
        for one in body.requests
    ]
    return ["SUCCESS", [[secrets.token_hex(8), texts, [], {}] for texts in answers]]


for _path in INPUT_TOOLS_PATHS:
    router.post(_path, openapi_extra={"requestBody": {"required": True, "content": _JSON}})(
        input_tools
    )


def _candidates(
    service: Service, request: schemas.InputToolsInk, language: str | None
) -> list[str]:
    if any(len(xs) != len(ys) for xs, ys, *_ in request.ink):
        raise InkreadError("a stroke has more x than y values, or fewer")
    strokes, most = (
        [list(zip(xs, ys, strict=True)) for xs, ys, *_ in request.ink],
        request.max_num_results or 10,
    )
    if (language or "").lower().replace("_", "-").partition("-")[0] == "ja":
        return [
            candidate.label for candidate in service.symbols("japanese").classify(strokes, most)
        ]
    reader = service.reader(language)
    lines = reader.read(strokes, context=request.pre_context).lines
    if len(lines) < 2:  # a lone sign is set aside on a page, but meant here
        lines = (reader.read_line(strokes, context=request.pre_context),)
    before = "".join(f"{line.text} " for line in lines[:-1])
    return [before + text for text in (lines[-1].text, *lines[-1].alternatives) if text][:most]
