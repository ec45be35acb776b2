"""Start the server, and tell the user where it is."""

from __future__ import annotations

import errno
import secrets
import socket
import sys
import webbrowser
from collections.abc import Sequence
from typing import Any

import segno
import uvicorn

from inkread.errors import InkreadError
from inkread.server.app import create_app
from inkread.server.guard import is_loopback
from inkread.server.service import Service


def serve(
    arguments: dict[str, Any], host: str, port: int, origins: Sequence[str], *, open_browser: bool
) -> None:
    service = Service(arguments)
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        advice = "; choose another with --port" if error.errno == errno.EADDRINUSE else ""
        raise InkreadError(
            f"cannot listen on {host} port {port}: {error.strerror}{advice}"
        ) from error
    # Or a response's body waits for the acknowledgement of its headers, some 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    service.warm_up()

    address, port = listener.getsockname()[:2]
    token = None if is_loopback(address) else secrets.token_urlsafe(18)
    address = _own_address() if address in ("0.0.0.0", "::") else address
    link = f"http://{f'[{address}]' if ':' in address else address}:{port}/" + (
        f"?token={token}" if token else ""
    )
    print(link, flush=True)
    if token:
        segno.make(link, micro=False).terminal(sys.stderr, compact=True)
        print(
            "Anyone with this link can use your profile, and the traffic is not encrypted.",
            file=sys.stderr,
        )
    print("The pad is running. Ctrl-C stops it.", file=sys.stderr)
    if open_browser:
        webbrowser.open(link)
    app = create_app(service, origins, token)
    uvicorn.Server(uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=2)).run(
        [listener]
    )


def _own_address() -> str:
    """The first address of this machine that others on its network can reach."""
    import ifaddr

    found = (
        ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips if isinstance(ip.ip, str)
    )
    return next((address for address in found if not is_loopback(address)), "127.0.0.1")
