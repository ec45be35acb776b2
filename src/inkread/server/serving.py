"""Start the server, and tell the user where it is."""

from __future__ import annotations

import errno
import signal
import socket
import sys
import threading
import webbrowser
from collections.abc import Sequence
from contextlib import ExitStack
from typing import Any

import segno
import uvicorn

from inkread.errors import InkreadError
from inkread.server.app import create_app
from inkread.server.guard import is_loopback
from inkread.server.service import Service
from inkread.server.tokens import LAUNCH_PAGE, TOKEN_FILE, choose_token, token_files, token_folder


def serve(
    arguments: dict[str, Any], host: str, port: int, origins: Sequence[str], *, open_browser: bool
) -> None:
    service, token = Service(arguments), choose_token()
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
    wide = not is_loopback(address)
    address = _own_address() if address in ("0.0.0.0", "::") else address
    url = f"http://{f'[{address}]' if ':' in address else address}:{port}/"
    link, folder = f"{url}?token={token}", token_folder(port)
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))  # to remove the files
    with ExitStack() as stack:
        try:
            stack.enter_context(token_files(folder, token, link))
            start = (folder / LAUNCH_PAGE).as_uri()
            advice = f"To use your profile, open {start} or send the token in {folder / TOKEN_FILE}"
        except OSError as error:
            start = url
            advice = f"{folder}: cannot hold the token: {error.strerror}. INKREAD_TOKEN can set it."
        _announce(url, link, advice, wide=wide)
        if open_browser:  # some browsers do not return until they are closed
            threading.Thread(target=webbrowser.open, args=[start], daemon=True).start()
        app = create_app(service, token, origins, wide=wide)
        config = uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=2)
        uvicorn.Server(config).run([listener])


def _announce(url: str, link: str, advice: str, *, wide: bool) -> None:
    """Only a terminal is shown the link: anything else may be a log that others can read."""
    print(link if sys.stdout.isatty() else url, flush=True)
    if wide:
        if sys.stderr.isatty():
            segno.make(link, micro=False).terminal(sys.stderr, compact=True)
        print(
            "Anyone with the token can use your profile, and the traffic is not encrypted.",
            file=sys.stderr,
        )
    print(advice, "The pad is running. Ctrl-C stops it.", sep="\n", file=sys.stderr)


def _own_address() -> str:
    """The first address of this machine that others on its network can reach."""
    import ifaddr

    found = (
        ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips if isinstance(ip.ip, str)
    )
    return next((address for address in found if not is_loopback(address)), "127.0.0.1")
