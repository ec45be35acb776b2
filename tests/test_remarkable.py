"""Version 6 of reMarkable's pages, as rmscene writes and reads them."""

import io

import numpy as np
import pytest
import rmscene
from hypothesis import given
from hypothesis import strategies as st
from rmscene import CrdtId, CrdtSequenceItem, LwwValue
from rmscene import scene_items as items
from rmscene.crdt_sequence import CrdtSequence
from rmscene.text import TextDocument

from inkread import InkreadError
from inkread.formats.remarkable import read_page

END, LAYER = CrdtId(0, 0), CrdtId(0, 11)


def saved(blocks, version="3.6"):
    rmscene.write_blocks(file := io.BytesIO(), blocks, {"version": version})
    return file.getvalue()


def line(parent, number, x, left=END, right=END):
    points = [items.Point(x, y, 0, 0, 12, 9) for y in (0, 5)]
    value = items.Line(items.PenColor.BLUE, items.Pen.FINELINER_2, points, 1, 0)
    item = CrdtSequenceItem(CrdtId(1, number), left, right, 0, value)
    return rmscene.SceneLineItemBlock(parent, item)


def group(number, **properties):
    name = CrdtId(1, number)
    properties = {key: LwwValue(END, value) for key, value in properties.items()}
    item = CrdtSequenceItem(CrdtId(1, number + 1), END, END, 0, name)
    return [
        rmscene.SceneTreeBlock(name, END, True, LAYER),
        rmscene.TreeNodeBlock(items.Group(name, **properties)),
        rmscene.SceneGroupItemBlock(LAYER, item),
        line(name, number + 2, 0),
    ]


@pytest.mark.parametrize("version", ["3.0", "3.6"])
def test_order_anchors_and_hidden_groups(version):
    anchor = {"anchor_type": 2, "anchor_threshold": 1, "anchor_origin_x": 40}
    blocks = [
        *rmscene.simple_text_document("ab\ncd"),
        line(LAYER, 100, 2),
        line(LAYER, 101, 1, right=CrdtId(1, 100)),
        rmscene.SceneLineItemBlock(LAYER, CrdtSequenceItem(CrdtId(1, 102), END, END, 1, None)),
        *group(200, visible=False),
        *group(300, anchor_id=CrdtId(1, 19), **anchor),
        rmscene.SceneInfo(*(LwwValue(END, value) for value in (LAYER, True, True)), (1620, 2160)),
    ]
    sheet = read_page(saved(blocks, version))
    assert [stroke[0].tolist() for stroke in sheet.ink] == [[1, 0], [2, 0], [40, 234 + 70]]
    assert [typed.text for typed in sheet.typed] == ["ab", "cd"]
    assert ({style.width for style in sheet.styles}, sheet.paper.width) == ({3}, 1620)


@given(st.lists(st.tuples(st.integers(0, 99), st.integers(1, 2), st.text("aé日\n", max_size=4))))
def test_edited_text_comes_out_as_rmscene_has_it(edits):
    names, runs = [END, END], []
    for number, (place, author, text) in enumerate(edits, 2):
        at, count = place % (len(names) - 1), len(text) or 3
        new = [CrdtId(author, 10 * number + step) for step in range(count)]
        runs.append(CrdtSequenceItem(new[0], names[at], names[at + 1], 0 if text else count, text))
        names[at + 1 : at + 1] = new
    text = items.Text(CrdtSequence(runs), {}, 0, 0, 900)
    expected = [str(p) for p in TextDocument.from_scene_item(text).contents if str(p)]
    sheet = read_page(saved([rmscene.RootTextBlock(END, text)]))
    assert [typed.text for typed in sheet.typed] == expected


def test_damage_is_named_or_harmless():
    data = saved([*rmscene.simple_text_document("ab"), *group(200)])
    causes = set()
    for at in range(43, len(data)):
        try:
            with np.errstate(all="ignore"):
                read_page(data[:at] + b"\xf1" + data[at + 1 :])
        except InkreadError as error:
            causes.add(str(error).removeprefix("the reMarkable page "))
    parts = ("stroke", "layer", "block of typed text")
    assert causes >= {"is cut short", *(f"has a damaged {part}" for part in parts)}
