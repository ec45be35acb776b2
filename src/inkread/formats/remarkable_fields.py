"""The tagged fields of which version 6 of reMarkable's pages is made.

A tag is a varint: the field's number times 16, plus its type. Fields come in order of their
numbers, and newer tablets add theirs at the end of a record, where they are left unread.
"""

from __future__ import annotations

import struct
from typing import Any

Id = tuple[int, int]
"""An author, and that author's counter."""

_RECORD, _ID = 0xC, 0xF  # the type of a number is its size in bytes

_LONGEST_VARINT = 70  # bits


class Record:
    """Read from front to back. Whatever does not fit raises ValueError."""

    def __init__(self, data: memoryview) -> None:
        self.rest = data

    def take(self, size: int) -> memoryview:
        if size > len(self.rest):
            raise ValueError("a field is longer than its record")
        taken, self.rest = self.rest[:size], self.rest[size:]
        return taken

    def unpack(self, codes: str) -> tuple[Any, ...]:
        return struct.unpack(f"<{codes}", self.take(struct.calcsize(f"<{codes}")))

    def varint(self) -> int:
        value = 0
        for shift in range(0, _LONGEST_VARINT, 7):
            byte = self.take(1)[0]
            value |= (byte & 0x7F) << shift
            if byte < 0x80:
                return value
        raise ValueError("a number has no end")

    def bare_id(self) -> Id:
        return self.take(1)[0], self.varint()

    def has_record(self, field: int) -> bool:
        return bool(self.rest) and Record(self.rest).varint() == field << 4 | _RECORD

    def id(self, field: int) -> Id:
        self._expect(field, _ID)
        return self.bare_id()

    def number(self, field: int, code: str) -> Any:
        """`code` is that of `struct`."""
        self._expect(field, struct.calcsize(f"<{code}"))
        return self.unpack(code)[0]

    def record(self, field: int) -> Record:
        self._expect(field, _RECORD)
        return Record(self.take(self.unpack("I")[0]))

    def register(self, field: int) -> Record:
        """A value with the time of its last change, which is skipped. The value is its field 2."""
        (record := self.record(field)).id(1)
        return record

    def _expect(self, field: int, kind: int) -> None:
        if self.varint() != field << 4 | kind:
            raise ValueError(f"field {field} is missing")
