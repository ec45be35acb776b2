"""The web application."""

from __future__ import annotations

import mimetypes
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

import anyio
from fastapi import FastAPI
from fastapi.middleware.cors import CORSMiddleware
from fastapi.staticfiles import StaticFiles

from inkread import __version__
from inkread.export import SUFFIXES
from inkread.language.languages import NAMES
from inkread.server import input_tools, reading_routes, schemas, teaching_routes
from inkread.server.access import Gate, Shared
from inkread.server.guard import Guard
from inkread.server.refusals import REFUSED, on_refused
from inkread.server.service import Service

_THREADS = 4


def create_app(
    service: Service, token: str, origins: Sequence[str] = (), *, wide: bool = False
) -> FastAPI:
    """`wide` says that other machines can connect."""

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        # More threads would only take turns at the interpreter, each holding its memory.
        anyio.to_thread.current_default_thread_limiter().total_tokens = _THREADS
        yield
        service.worker.close()

    # The interactive docs are off, because their page loads scripts from elsewhere.
    app = FastAPI(
        title="inkread",
        version=__version__,
        docs_url=None,
        redoc_url=None,
        lifespan=lifespan,
        # Or requests would go to any OpenTelemetry collector that the environment names.
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        responses={"4XX": {"model": schemas.Problem, "description": "Refused, with the reason"}},
    )
    app.get("/api/info")(info)
    app.include_router(reading_routes.router)
    app.include_router(input_tools.router)
    app.include_router(teaching_routes.router)
    mimetypes.add_type(
        "text/javascript", ".js"
    )  # Windows may say otherwise, and modules would not load
    app.mount("/", StaticFiles(directory=Path(__file__).parent / "pad", html=True))
    for kind in REFUSED:
        app.add_exception_handler(kind, on_refused)
    origins = [origin.rstrip("/") for origin in origins]
    # The last is the first to see a request. A preflight has no token, so it ends before the gate.
    app.add_middleware(Gate, service=service, token=token, wide=wide)
    app.add_middleware(
        CORSMiddleware, allow_origins=origins, allow_methods=["*"], allow_headers=["*"]
    )
    app.add_middleware(Guard, origins=origins, wide=wide)
    return app


def info(service: Shared) -> dict[str, Any]:
    """What this server can read and write."""
    return {
        "version": __version__,
        "languages": NAMES,
        "alphabet": service.recognizer.readers.alphabet.characters,
        "formats": SUFFIXES,
        "learns": bool(service.arguments.get("profile")),
        "guest": service.guest,
    }
