"""Markdown as Obsidian shows it: headings, lists, tasks and tables, and pictures for the rest."""

from __future__ import annotations

import base64
import os
import re
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote

if TYPE_CHECKING:
    from inkread.document import Block, Item, Line, Page
    from inkread.export.cutouts import Cutouts

_MARKUP = re.compile(r"[\\`*_\[\]<>#|~$^]|&(?=#?\w+;)|^[-+=]|(?<=[=%])[=%]")
_NUMBERED = re.compile(r"^(\d+)(?=[.)](?: |$))")
_EMBEDDED = re.compile(rb"(?<!\\)\]\(data:image/(svg|jpeg)[^,]*,([A-Za-z0-9+/=]+)\)")
_PICTURE_SUFFIXES = {b"svg": ".svg", b"jpeg": ".jpg"}
_LONGEST_STEM = 230  # bytes: a name may have 255
_FULL_LINE, _FEWEST_WORDS = 0.6, 4  # a shorter line was ended on purpose, as in an address


def write(pages: Iterable[Page], title: str) -> bytes:
    """Its pictures are within it, until `with_pictures_beside` takes them out."""
    from inkread.export.cutouts import Cutouts

    texts = []
    for page in pages:
        writer = _Writer(Cutouts(page), sideways=round(page.turn / 90) % 2 == 1)
        texts.append("\n\n".join(map(writer.block, page.blocks)))
    text = "\n\n---\n\n".join(filter(None, texts))
    return (text + "\n" * bool(text)).encode()


def with_source(markdown: bytes, source: Path, folder: Path) -> bytes:
    """With a link to the file that was read, for a note that is kept in `folder`."""
    address = source.absolute().as_uri()
    with suppress(ValueError):  # on another drive
        address = quote(os.fsencode(Path(os.path.relpath(source, folder)).as_posix()))
    name = "".join(c if c.isprintable() else "?" for c in source.name)
    return markdown + b"\n" * bool(markdown) + f"Source: [{_escaped(name)}]({address})\n".encode()


def with_pictures_beside(markdown: bytes, target: Path) -> dict[Path, bytes]:
    """The files to write: each picture, and last the note, which links to them."""
    files: dict[Path, bytes] = {}

    def link(embedded: re.Match[bytes]) -> bytes:
        path = picture_path(target, len(files) + 1, _PICTURE_SUFFIXES[embedded[1]])
        files[path] = base64.b64decode(embedded[2])
        return f"]({quote(os.fsencode(path.name))})".encode()

    note = _EMBEDDED.sub(link, markdown)
    return files | {target: note}


def picture_path(target: Path, number: int, suffix: str) -> Path:
    stem = os.fsencode(target.stem)
    if len(stem) > _LONGEST_STEM:
        stem = b"%s~%08x" % (
            stem[:_LONGEST_STEM].decode(errors="ignore").encode(),
            zlib.crc32(stem),
        )
    return target.with_name(f"{os.fsdecode(stem)}.{number}{suffix}")


def earlier_pictures(target: Path) -> Iterator[Path]:
    """The files that are named as pictures of that note."""
    number = 1
    while found := [
        path
        for suffix in _PICTURE_SUFFIXES.values()
        if os.path.exists(path := picture_path(target, number, suffix))
    ]:
        yield from found
        number += 1


def _escaped(text: str) -> str:
    return _NUMBERED.sub(r"\1\\", _MARKUP.sub(r"\\\g<0>", text))


class _Writer:
    def __init__(self, cutouts: Cutouts, *, sideways: bool) -> None:
        self._cutouts, self._sideways = cutouts, sideways

    def block(self, block: Block) -> str:
        match block.kind:
            case "heading":
                return f"{'#' * block.level} {self._run_on(block.lines)}"
            case "list":
                return "\n".join(self._items(block))
            case "table":
                return "\n".join(self._rows(block))
            case "formula":
                return "  \n".join(self._run_on([line]) for line in block.lines)
            case "drawing" | "diagram":
                labels = ", ".join(line.text for line in block.lines if line.words)
                return f"![{_escaped(labels) or 'drawing'}]({self._cutouts.url(block)})"
        return self._paragraph(block.lines)

    def _items(self, block: Block) -> Iterator[str]:
        indents = [0]
        for item in block.items:
            opening, dropped = _opening(item)
            lines = [block.lines[at] for at in item.lines]
            yield " " * indents[item.depth] + opening + self._run_on(lines, dropped)
            indents[item.depth + 1 :] = [indents[item.depth] + max(opening.index(" ") + 1, 4)]

    def _rows(self, block: Block) -> Iterator[str]:
        for number, row in enumerate(block.rows):
            cells = (self._run_on([block.lines[at] for at in cell]) for cell in row)
            yield f"| {' | '.join(cells)} |"
            if number == 0:
                yield "|" + " --- |" * len(row)

    def _paragraph(self, lines: Sequence[Line]) -> str:
        lengths = [line.box.height if self._sideways else line.box.width for line in lines]
        full = _FULL_LINE * max(lengths)
        runs: list[list[Line]] = [[]]
        for line, length in zip(lines, lengths, strict=True):
            runs[-1].append(line)
            is_broken = re.search(r"[^\W\d]-$", line.text)
            if not is_broken and (length <= full or len(line.words) < _FEWEST_WORDS):
                runs.append([])
        return "  \n".join(self._run_on(run) for run in runs if run)

    def _run_on(self, lines: Sequence[Line], dropped: int = 0) -> str:
        """The lines as one, without the first `dropped` characters."""
        from inkread.document import Word

        pieces: list[str] = []
        for line in lines:
            for at, piece in enumerate(line.pieces):
                if not isinstance(piece, Word):
                    pieces.append(f"![unread]({self._cutouts.url(piece)})")
                    continue
                text, dropped = piece.text[dropped:], 0
                if (
                    at == 0
                    and pieces
                    and text[:1].islower()
                    and re.search(r"[^\W\d]-$", pieces[-1])
                ):
                    pieces[-1] = pieces[-1][:-1] + _escaped(text)
                elif text:
                    # Most signs mean something only at the start of a line.
                    pieces.append(_escaped(f" {text}")[1:] if pieces else _escaped(text))
        return " ".join(pieces)


def _opening(item: Item) -> tuple[str, int]:
    """What opens the item in Markdown, and how many of its own characters that stands for."""
    if item.checked is not None:
        return "- [x] " if item.checked else "- [ ] ", len(item.marker)
    if number := re.search(r"\d+", item.marker):
        return f"{int(number[0])}. ", len(item.marker)
    return "- ", 0 if item.marker.endswith(")") else len(item.marker)
