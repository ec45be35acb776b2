"""The web application."""

from __future__ import annotations

import json
import mimetypes
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

import anyio
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.middleware.cors import CORSMiddleware
from fastapi.staticfiles import StaticFiles
from pydantic import ValidationError
from starlette.exceptions import HTTPException

from inkread import __version__
from inkread.alphabet import ALPHABET
from inkread.errors import InkreadError
from inkread.export import SUFFIXES
from inkread.language.languages import NAMES
from inkread.server import reading_routes, schemas, teaching_routes
from inkread.server.guard import Guard
from inkread.server.service import Service, Shared

_THREADS = 4


def create_app(service: Service, origins: Sequence[str] = (), token: str | None = None) -> FastAPI:
    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        # More threads would only take turns at the interpreter, each holding its memory.
        anyio.to_thread.current_default_thread_limiter().total_tokens = _THREADS
        yield
        service.close()

    # The interactive docs are off, because their page loads scripts from elsewhere.
    app = FastAPI(
        title="inkread",
        version=__version__,
        docs_url=None,
        redoc_url=None,
        lifespan=lifespan,
        responses={"4XX": {"model": schemas.Problem, "description": "Refused, with the reason"}},
    )
    app.state.service = service
    app.get("/api/info")(info)
    app.include_router(reading_routes.router)
    app.include_router(teaching_routes.router)
    mimetypes.add_type(
        "text/javascript", ".js"
    )  # Windows may say otherwise, and modules would not load
    app.mount("/", StaticFiles(directory=Path(__file__).parent / "pad", html=True))
    for kind in (InkreadError, RequestValidationError, ValidationError, HTTPException):
        app.add_exception_handler(kind, _refusal)
    origins = [origin.rstrip("/") for origin in origins]
    app.add_middleware(
        CORSMiddleware, allow_origins=origins, allow_methods=["*"], allow_headers=["*"]
    )
    app.add_middleware(Guard, origins=origins, token=token)
    return app


def info(service: Shared) -> dict[str, Any]:
    """What this server can read and write."""
    return {
        "version": __version__,
        "languages": NAMES,
        "alphabet": ALPHABET,
        "formats": SUFFIXES,
        "learns": bool(service.arguments.get("profile")),
    }


async def _refusal(_: Request, error: Exception) -> Response:
    status, reason, headers = 400, str(error), None
    if isinstance(error, HTTPException):
        status, reason, headers = error.status_code, error.detail, error.headers
    elif isinstance(error, RequestValidationError | ValidationError):
        first = error.errors()[0]
        status, reason = 422, f"{'.'.join(map(str, first['loc'])) or 'body'}: {first['msg']}"
    return Response(json.dumps({"error": reason}), status, headers, "application/json")
