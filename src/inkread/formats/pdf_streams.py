"""Open a PDF and unpack its streams with qpdf, in bounded memory."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, BinaryIO

import pikepdf

from inkread.errors import InkreadError
from inkread.formats.limits import MB, Limit

STREAM = Limit(64 * MB, "MB in a PDF stream, once unpacked", MB)
ENCRYPTED = "the PDF is encrypted; save a copy without a password"
DAMAGED = "the PDF is damaged or cut short"

_SETTINGS = threading.RLock()  # qpdf's limits are the whole process's


@contextmanager
def bounded() -> Iterator[None]:
    """While this lasts, qpdf unpacks nothing past the limit, its own tables of objects included."""
    with _SETTINGS:
        before: dict[str, Any] = pikepdf.settings.set_qpdf_limits(
            flate_max_memory=STREAM.most,
            run_length_max_memory=STREAM.most,
            png_max_memory=STREAM.most,
            tiff_max_memory=STREAM.most,
        )
        try:
            yield
        finally:
            pikepdf.settings.set_qpdf_limits(**before)


@contextmanager
def opened(file: BinaryIO) -> Iterator[pikepdf.Pdf]:
    with bounded():
        try:
            pdf = pikepdf.open(file, inherit_page_attributes=False)
        except pikepdf.PasswordError as error:
            raise InkreadError(ENCRYPTED) from error
        except (pikepdf.PdfError, RuntimeError) as error:
            _check_cause(error)
            raise InkreadError(DAMAGED) from error
        with pdf:
            _check_cause(pdf.get_warnings())
            yield pdf
            _check_cause(pdf.get_warnings())


def listed(value: Any) -> list[Any]:
    """Many of PDF's entries may be absent, one thing, or an array of them."""
    return [] if value is None else list(value) if isinstance(value, pikepdf.Array) else [value]


def unpacked(stream: pikepdf.Object, filters: int | None = None) -> bytes:
    """The stream after its first so many filters, or nothing if they fail. Call it in `bounded`."""
    data, parameters = stream.read_raw_bytes(), listed(stream.get("/DecodeParms"))
    for at, name in enumerate(listed(stream.get("/Filter"))[:filters]):
        own = parameters[at] if at < len(parameters) else None
        if name in ("/LZWDecode", "/LZW"):
            _check_lzw(data, int(own.get("/EarlyChange", 1)) if own else 1)
        with pikepdf.new() as scratch:
            step = scratch.make_stream(data, Filter=pikepdf.Name(str(name)))
            if isinstance(own, pikepdf.Dictionary):
                step.DecodeParms = {k: v for k, v in own.items() if isinstance(v, int)}
            try:
                data = step.read_bytes(pikepdf.StreamDecodeLevel.specialized)
            except (pikepdf.PdfError, pikepdf.DataDecodingError, RuntimeError) as error:
                _check_cause([error, scratch.get_warnings()])
                return b""
    return data


def _check_cause(complaints: object) -> None:
    if "memory limit" in str(complaints):
        raise STREAM.error()


def _check_lzw(data: bytes, early: int) -> None:
    """qpdf has no limit for LZW. The lengths of the table's entries are enough to find the size."""
    clear, end = 256, 257
    lengths, last, size, bits, held = [1] * (end + 1), 0, 0, 0, 0
    for byte in data:
        bits, held = bits << 8 | byte, held + 8
        width = min((len(lengths) + early).bit_length(), 12)
        if held < width:
            continue
        held -= width
        code, bits = divmod(bits, 1 << held)
        if code == clear:
            del lengths[end + 1 :]
            last = 0
            continue
        if last and len(lengths) < 1 << 12:
            lengths.append(last + 1)
        if code == end or code >= len(lengths):
            return
        size += (last := lengths[code])
        STREAM.check(size)
