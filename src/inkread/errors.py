"""The one exception that callers need to catch."""

from collections.abc import Iterator
from contextlib import contextmanager


class InkreadError(Exception):
    """Input or a setting that inkread cannot use. The message names the cause."""


@contextmanager
def needs_extra(extra: str, purpose: str) -> Iterator[None]:
    """Around imports of optional packages: say how to get one that is missing."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise InkreadError(
            f"{purpose} needs {error.name}: install inkread with its `{extra}` extra"
            f' (in a checkout, pip install ".[{extra}]")'
        ) from error
