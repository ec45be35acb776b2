"""A reMarkable notebook: a zip (.rmdoc, .rmn) of pages, and a .content file with their order."""

import json
import zipfile
from collections.abc import Iterator
from typing import Any

from inkread.formats.remarkable import read_page
from inkread.formats.source import Source, member
from inkread.sheet import Sheet

KIND = "reMarkable notebook"


def read(source: Source) -> Iterator[Sheet]:
    with source.open() as file, zipfile.ZipFile(file) as archive:
        names = {name for name in archive.namelist() if "__MACOSX/" not in name}
        for listing in sorted(name for name in names if name.endswith(".content")):
            folder = listing.removesuffix(".content")
            for index, page in enumerate(_page_ids(json.loads(member(archive, listing)))):
                # Old tablets number their pages. A page that was never written on has no file.
                found = sorted(names & {f"{folder}/{page}.rm", f"{folder}/{index}.rm"})
                yield read_page(member(archive, found[0])) if found else Sheet()


def _page_ids(content: Any) -> list[str]:
    if "cPages" not in content:
        return content.get("pages") or [""] * min(content.get("pageCount", 0), 100_000)
    pages = [
        page for page in content["cPages"]["pages"] if not page.get("deleted", {}).get("value")
    ]
    return [page["id"] for page in sorted(pages, key=lambda page: page["idx"]["value"])]
