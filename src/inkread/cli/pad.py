"""`inkread pad`."""

from __future__ import annotations

from typing import Any

import click

from inkread.cli.common import recognizer_options


@click.command()
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8460,
    show_default=True,
    help="0 takes any free one.",
)
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@click.option(
    "--host",
    default="127.0.0.1",
    show_default=True,
    help="0.0.0.0 lets a tablet on your network in, if it has the token.",
)
@click.option(
    "--allow-origin",
    "origins",
    multiple=True,
    metavar="URL",
    help="Let pages from this origin call the API.",
)
@recognizer_options
def pad(
    port: int, no_browser: bool, host: str, origins: tuple[str, ...], recognizer: dict[str, Any]
) -> None:
    """Open the writing pad, and serve the HTTP API, until Ctrl-C.

    Only requests with the token get your profile. It is new for each run, unless INKREAD_TOKEN
    sets it.

    \b
    Examples:
      inkread pad
      inkread pad --no-browser --allow-origin http://localhost:3000
    """
    from inkread.server.serving import serve

    serve(recognizer, host, port, origins, open_browser=not no_browser)
