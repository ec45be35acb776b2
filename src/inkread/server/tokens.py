"""The server's token, and how it reaches its owner and nobody else."""

from __future__ import annotations

import html
import os
import re
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from inkread.errors import InkreadError
from inkread.files import data_folder

TOKEN_FILE, LAUNCH_PAGE = "token", "open.html"

_PAGE = """<!doctype html>
<meta charset="utf-8">
<meta http-equiv="refresh" content="0; url={link}">
<title>inkread</title>
<a href="{link}">Open the pad</a>
"""


def choose_token() -> str:
    """New for each run: while the server is down, another user can take its port and be sent it."""
    token = os.environ.get("INKREAD_TOKEN") or secrets.token_urlsafe(18)
    if not re.fullmatch(r"[A-Za-z0-9_-]{16,}", token):
        raise InkreadError("INKREAD_TOKEN needs 16 or more letters, digits, - or _")
    return token


def token_folder(port: int) -> Path:
    return data_folder().absolute() / "pad" / str(port)


@contextmanager
def token_files(folder: Path, token: str, link: str) -> Iterator[None]:
    """Keep the token, and a page that leads to its link, where only their owner can read them.

    A browser is given the page and not the link, since every user can see its command line.
    """
    shutil.rmtree(folder, ignore_errors=True)  # left by a server that was killed
    folder.mkdir(mode=0o700, parents=True)
    try:
        for name, text in (
            (TOKEN_FILE, token),
            (LAUNCH_PAGE, _PAGE.format(link=html.escape(link))),
        ):
            (folder / name).touch(mode=0o600, exist_ok=False)
            (folder / name).write_text(text, encoding="utf-8")
        yield
    finally:
        shutil.rmtree(folder, ignore_errors=True)
