"""How a request is refused, in the form that its client understands."""

from __future__ import annotations

import json

from fastapi.exceptions import RequestValidationError
from pydantic import ValidationError
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import Receive, Scope, Send
from starlette.websockets import WebSocketClose

from inkread.errors import InkreadError

REFUSED = (InkreadError, RequestValidationError, ValidationError, HTTPException)
INPUT_TOOLS_PATHS = ("/inputtools/request", "/request")


async def refuse(status: int, reason: str, scope: Scope, receive: Receive, send: Send) -> None:
    """End a connection of any kind before it reaches a route."""
    answer = _response(status, reason, scope["path"]) if scope["type"] == "http" else None
    await (answer or WebSocketClose())(scope, receive, send)


async def on_refused(request: Request, error: Exception) -> Response:
    status, reason, headers = 400, str(error), None
    if isinstance(error, HTTPException):
        status, reason, headers = error.status_code, error.detail, error.headers
    elif isinstance(error, RequestValidationError | ValidationError):
        first = error.errors()[0]
        status, reason = 422, f"{'.'.join(map(str, first['loc'])) or 'body'}: {first['msg']}"
    response = _response(status, reason, request.scope["path"])
    response.headers.update(headers or {})
    return response


def _response(status: int, reason: str, path: str) -> Response:
    body: object = {"error": reason}
    if path in INPUT_TOOLS_PATHS:
        # handwriting.js calls back only on 200, 403 and 503, and takes a list of one for an error.
        status, body = 403 if status in (401, 403) else 200, [reason]
    headers = {"WWW-Authenticate": "Bearer"} if status == 401 else None
    return Response(json.dumps(body), status, headers, "application/json")
