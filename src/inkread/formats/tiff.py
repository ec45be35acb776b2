"""Reach any page of a TIFF at once. Pillow walks through all the pages before it."""

from __future__ import annotations

import struct
from typing import Any, BinaryIO

from inkread.formats.limits import PAGES


def _layout(file: BinaryIO) -> tuple[struct.Struct, struct.Struct]:
    """How offsets and a directory's number of entries are stored. BigTIFF's are wider."""
    file.seek(0)
    head = file.read(4)
    order, big = "<" if head.startswith(b"II") else ">", b"+" in head
    return struct.Struct(order + ("Q" if big else "I")), struct.Struct(order + "HQ"[big])


def directories(file: BinaryIO) -> list[int]:
    """Where each page's directory is. The header, and then each directory, points to the next."""
    offset, count = _layout(file)
    found: dict[int, None] = {}
    file.seek(offset.size)
    while len(pointer := file.read(offset.size)) == offset.size:
        (at,) = offset.unpack(pointer)
        if not at or at in found:
            break
        found[at] = None
        PAGES.check(len(found))
        file.seek(at)
        (entries,) = count.unpack(file.read(count.size))
        file.seek(at + count.size + entries * (4 + 2 * offset.size))
    return list(found)


class StartingAt:
    """The file as if its header pointed to that directory."""

    def __init__(self, file: BinaryIO, directory: int) -> None:
        offset, _ = _layout(file)
        file.seek(0)
        self._file, self._header = file, file.read(offset.size) + offset.pack(directory)

    def read(self, size: int = -1) -> bytes:
        header = self._header[self._file.tell() :]
        data = self._file.read(size)
        return header[: len(data)] + data[len(header) :] if header else data

    def __getattr__(self, name: str) -> Any:
        return getattr(self._file, name)
