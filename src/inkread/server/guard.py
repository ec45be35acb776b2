"""Who may talk to the server. Any web page that the user visits can send requests to loopback."""

from __future__ import annotations

import ipaddress
from collections.abc import Collection
from dataclasses import dataclass

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from inkread.server.refusals import refuse

MEGABYTE = 2**20
LIMITS = {"/api/read-file": 100 * MEGABYTE, "/api/export": 100 * MEGABYTE}
USUAL_LIMIT = 16 * MEGABYTE

_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


@dataclass(frozen=True, slots=True)
class Guard:
    app: ASGIApp
    origins: Collection[str]
    wide: bool
    """Whether other machines can connect. If not, only loopback names are served."""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self.app(scope, receive, send)
            return
        limit, received = LIMITS.get(scope["path"], USUAL_LIMIT), 0

        async def within_limit() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > limit:
                raise HTTPException(
                    413, f"the body is larger than the limit of {limit // MEGABYTE} MB"
                )
            return message

        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        if reason := self._objection(HTTPConnection(scope)):
            await refuse(403, reason, scope, receive, with_headers)
        else:
            await self.app(scope, within_limit, with_headers)

    def _objection(self, request: HTTPConnection) -> str | None:
        host, origin = request.headers.get("host", ""), request.headers.get("origin")
        name = host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]
        # A hostile site can point a name of its own at this machine, but it cannot own an address.
        if not (is_loopback(name) or (self.wide and _is_address(name))):
            return "this server does not answer under that host name"
        if origin is not None and origin != f"http://{host}" and origin not in self.origins:
            return "pages from this origin are not allowed; see --allow-origin"
        return None


def _is_address(name: str) -> bool:
    try:
        ipaddress.ip_address(name)
    except ValueError:
        return False
    return True
