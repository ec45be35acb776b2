"""A reMarkable notebook: a zip (.rmdoc, .rmn) of pages, and a .content file with their order."""

import zipfile
from collections.abc import Iterator
from typing import Any

from inkread.formats.limits import PAGES, Tally, expansion
from inkread.formats.parsing import json_value
from inkread.formats.remarkable import read_page
from inkread.formats.source import Source
from inkread.sheet import Sheet

KIND = "reMarkable notebook"


def read(source: Source) -> Iterator[Sheet]:
    with source.open() as file, zipfile.ZipFile(file) as archive:
        for name in _page_files(source, archive):
            yield read_page(source.member(archive, name)) if name else Sheet()


def _page_files(source: Source, archive: zipfile.ZipFile) -> list[str | None]:
    """A page that was never written on has no file."""
    sizes = {e.filename: e.file_size for e in archive.infolist() if "__MACOSX/" not in e.filename}
    unpacked = Tally(expansion(source.size()))
    files: list[str | None] = []
    for listing in sorted(name for name in sizes if name.endswith(".content")):
        unpacked.add(sizes[listing])
        folder = listing.removesuffix(".content")
        for index, page in enumerate(_page_ids(json_value(source.member(archive, listing)))):
            # Old tablets number their pages.
            found = min(
                sizes.keys() & {f"{folder}/{page}.rm", f"{folder}/{index}.rm"}, default=None
            )
            unpacked.add(sizes[found] if found else 0)
            files.append(found)
            PAGES.check(len(files))
    return files


def _page_ids(content: Any) -> list[str]:
    if "cPages" not in content:
        return content.get("pages") or [""] * min(content.get("pageCount", 0), PAGES.most + 1)
    pages = [
        page for page in content["cPages"]["pages"] if not page.get("deleted", {}).get("value")
    ]
    return [page["id"] for page in sorted(pages, key=lambda page: page["idx"]["value"])]
