"""ALTO 4.3."""

from collections.abc import Iterable
from typing import get_args

from inkread.document import Block, BlockKind, Page
from inkread.export.grid import Grid
from inkread.export.markup import render


def write(pages: Iterable[Page], title: str) -> bytes:
    return render(
        "alto.xml",
        pages=pages,
        title=title,
        grid_of=Grid.of,
        together=Block,
        kinds=get_args(BlockKind),
    )
