"""Plain text."""

from collections.abc import Iterable

from inkread.document import Page


def write(pages: Iterable[Page], title: str) -> bytes:
    text = "\n\n".join(page.text for page in pages if page.paragraphs)
    return (text + "\n" * bool(text)).encode()
