"""Who may use what. Other users of this machine can reach loopback too, but lack the token."""

from __future__ import annotations

import hmac
from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Request
from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Receive, Scope, Send

from inkread.server.refusals import refuse
from inkread.server.service import Service

NEEDS_TOKEN = (
    "This needs the server's token: open the link that `inkread pad` gives, or send the token"
    " from the file that it names as `Authorization: Bearer TOKEN`."
)


@dataclass(frozen=True, slots=True)
class Gate:
    """Gives each request the owner's service or the guests', by its token.

    The token comes only in a header. A browser would send a cookie to every port of this machine,
    on which any user can listen.
    """

    app: ASGIApp
    service: Service
    token: str
    wide: bool
    """Whether other machines can connect. Guests then get only the pad's own files."""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "lifespan":
            scheme, _, given = HTTPConnection(scope).headers.get("authorization", "").partition(" ")
            bearer = scheme.lower() == "bearer"
            if bearer and hmac.compare_digest(given.strip().encode(), self.token.encode()):
                scope["inkread.service"] = self.service
            # A token from an earlier run is refused, or it would silently lose the profile.
            elif bearer or not self._open_to_guests(scope):
                return await refuse(401, NEEDS_TOKEN, scope, receive, send)
            else:
                scope["inkread.service"] = self.service.for_guests
        return await self.app(scope, receive, send)

    def _open_to_guests(self, scope: Scope) -> bool:
        if scope["type"] != "http":
            return False
        pad_file = scope["method"] in ("GET", "HEAD") and not scope["path"].startswith("/api/")
        return pad_file or not self.wide


def require_owner(service: Service) -> Service:
    if service.guest:
        raise HTTPException(401, NEEDS_TOKEN)
    return service


async def _anyone(request: Request) -> Service:
    return request.scope["inkread.service"]


async def _owner(request: Request) -> Service:
    return require_owner(await _anyone(request))


Shared = Annotated[Service, Depends(_anyone)]
"""For a route that guests may use. Their service has no profile."""
Owned = Annotated[Service, Depends(_owner)]
"""For a route that shows or changes the profile."""
