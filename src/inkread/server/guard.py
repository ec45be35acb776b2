"""Who may talk to the server. Any web page that the user visits can send requests to loopback."""

from __future__ import annotations

import hmac
import ipaddress
from collections.abc import Collection
from dataclasses import dataclass

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MEGABYTE = 2**20
LIMITS = {"/api/read-file": 100 * MEGABYTE, "/api/export": 100 * MEGABYTE}
USUAL_LIMIT = 16 * MEGABYTE

_COOKIE = "inkread-token"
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
    token: str | None
    """Needed by every request, if there is one. Without it, only loopback names are served."""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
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

        await (self._answer(HTTPConnection(scope)) or self.app)(scope, within_limit, with_headers)

    def _answer(self, request: HTTPConnection) -> Response | None:
        """The response to a request that goes no further."""
        host, origin = request.headers.get("host", ""), request.headers.get("origin")
        name = host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]
        # A hostile site can point a name of its own at this machine, but it cannot own an address.
        if not (is_loopback(name) or (self.token and _is_address(name))):
            return _refusal(403, "this server does not answer under that host name")
        if origin is not None and origin != f"http://{host}" and origin not in self.origins:
            return _refusal(403, "pages from this origin are not allowed; see --allow-origin")
        # A browser's preflight carries no token, and is answered without reaching the API.
        preflight = (
            request.scope["method"] == "OPTIONS"
            and origin
            and "access-control-request-method" in request.headers
        )
        if not self.token or preflight:
            return None
        if request.scope["path"] == "/" and self._is_token(request.query_params.get("token")):
            entry = RedirectResponse("/", 303)
            # Lax, or the first visit from a camera app would arrive without it.
            entry.set_cookie(_COOKIE, self.token, httponly=True, samesite="lax")
            return entry
        bearer = request.headers.get("authorization", "").removeprefix("Bearer ")
        if self._is_token(bearer) or self._is_token(request.cookies.get(_COOKIE)):
            return None
        return _refusal(401, "open the link or QR code that `inkread pad` printed")

    def _is_token(self, given: str | None) -> bool:
        return hmac.compare_digest((given or "").encode(errors="replace"), str(self.token).encode())


def _is_address(name: str) -> bool:
    try:
        ipaddress.ip_address(name)
    except ValueError:
        return False
    return True


def _refusal(status: int, reason: str) -> Response:
    return JSONResponse({"error": reason}, status)
