"""Plain text."""

from inkread.document import Document


def write(document: Document, title: str) -> bytes:
    return (document.text + "\n" * bool(document.text)).encode()
