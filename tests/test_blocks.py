"""Headings, lists, tables and drawings, from made-up ink and pictures, and in the exports."""

import json
from xml.etree import ElementTree

import numpy as np
import pytest
from making import PAGE, drawn, moved, path
from markdown_it import MarkdownIt
from running import call

from inkread import Document, Page
from inkread.demo import write
from inkread.export import export
from inkread.ink import Box
from inkread.layout.order import paragraphs
from inkread.pipeline.assembly import typed_line
from inkread.sheet import Sheet, TypedText
from inkread.structure.blocks import find_blocks
from inkread.structure.entries import Entry

CELLS = [
    ["item", "price", "count"],
    ["bread", "25", "3"],
    ["water", "", "12"],
    ["salad", "48", "7"],
]


def at(text, x, y, scale=1.0):
    return moved(write(text, seed=len(text)), x, y, scale)


def bullet(x, y):
    turns = np.linspace(0, 18, 60)
    return [
        np.column_stack([np.cos(turns), np.sin(turns)]) * (4 - turns / 6)[:, None] + (x, y + 19)
    ]


def check_box(x, y, *, ticked):
    box = path((x, y + 4), (x, y + 28), (x + 24, y + 28), (x + 24, y + 4), (x, y + 4))
    return [box, path((x + 5, y + 16), (x + 11, y + 24), (x + 27, y - 2))][: 1 + ticked]


def table(*, ruled):
    cells = [(t, c, r) for r, row in enumerate(CELLS) for c, t in enumerate(row) if t]
    strokes = [stroke for text, c, r in cells for stroke in at(text, 30 + 230 * c, 18 + 70 * r)]
    rules = [path((0, 70 * r), (690, 70 * r)) for r in range(5)]
    return strokes + (rules + [path((230 * c, 0), (230 * c, 280)) for c in range(4)]) * ruled


def house(x, y):
    walls = path((0, 80), (0, 200), (180, 200), (180, 80), (0, 80))
    door = path((70, 200), (70, 130), (110, 130), (110, 200))
    return moved([walls, path((-20, 85), (90, -10), (200, 85)), door], x, y)


def fraction(x, y):
    over = at("a", 0, 0) + at("2", 20, -4, 0.55) + at("+b", 42, 0) + at("3", 84, -4, 0.55)
    under = at("4n", 22, 50) + at("k", 64, 68, 0.55)
    return moved([*over, path((-6, 40), (104, 40)), *under], x, y)


def notes():
    """A heading, a nested list and two tasks."""
    strokes = [*at("Garden Plans", 0, 0, 1.4), path((-4, 50), (330, 52))]
    for row, (text, indent) in enumerate(
        [("plant the beans", 0), ("near the wall", 70), ("water them", 0)]
    ):
        strokes += bullet(indent + 5, 110 + 62 * row) + at(text, indent + 35, 110 + 62 * row)
    for row, text in enumerate(["order more seeds", "mend the fence"]):
        strokes += check_box(0, 380 + 62 * row, ticked=row) + at(text, 50, 380 + 62 * row)
    return strokes


NOTES = """\
# Garden Plans

- plant the beans
    - near the wall
- water them

- [ ] order more seeds
- [x] mend the fence
"""


def of_typed(*lines):
    """Each line is a text with its left and top, in a font of size 10."""
    typed = [TypedText(text, Box(x, y, x + 5 * len(text), y + 10)) for text, x, y in lines]
    blocks = find_blocks([Entry.of(typed_line(text), 0) for text in typed])
    return Document((Page(blocks, Sheet(typed=typed)),))


def cells_of(block):
    return [[" ".join(block.lines[at].text for at in cell) for cell in row] for row in block.rows]


def as_html(markdown):
    return MarkdownIt("commonmark").enable("table").render(markdown.decode())


@pytest.mark.parametrize("medium", [list, drawn], ids=["ink", "scan"])
def test_a_heading_a_nested_list_and_tasks(recognizer, medium):
    document = recognizer.read(medium(notes()))
    assert [block.kind for block in document.pages[0].blocks] == ["heading", "list", "list"]
    assert export(document, "markdown").decode() == NOTES


@pytest.mark.parametrize("ruled", [True, False])
@pytest.mark.parametrize("medium", [list, drawn], ids=["ink", "scan"])
def test_a_table_is_read_by_rows_and_an_empty_cell_keeps_its_place(recognizer, medium, ruled):
    document = recognizer.read(medium(table(ruled=ruled)))
    (block,) = document.pages[0].blocks
    assert (block.kind, cells_of(block)) == ("table", CELLS)
    assert document.text == "\n".join(map("\t".join, CELLS))
    assert "<td>water</td>\n<td></td>\n<td>12</td>" in as_html(export(document, "markdown"))


def test_blocks_hold_without_any_order_of_strokes(recognizer):
    strokes = notes()
    shuffled = [strokes[at] for at in np.random.default_rng(0).permutation(len(strokes))]
    assert export(recognizer.read(shuffled), "markdown").decode() == NOTES


def test_a_struck_word_is_in_no_text_but_in_the_json(recognizer):
    before, word = write("bring some "), at("rotten", 235, 0)
    strike = path((228, 20), (365, 18))
    document = recognizer.read([*before, *word, strike, *at("bread home", 390, 0)])
    assert document.text == "bring some bread home"
    (struck,) = json.loads(export(document, "json"))["pages"][0]["struck"]
    assert (struck["text"], struck["struck"]) == ("rotten", True)


def test_a_fraction_stays_ink(recognizer):
    text, formula = write(PAGE), fraction(200, 280)
    page = recognizer.read(text + formula).pages[0]
    assert page.text == PAGE
    assert page.blocks[-1].kind == "formula"
    assert page.blocks[-1].strokes == tuple(range(len(text), len(text) + len(formula)))


@pytest.mark.parametrize("count", [3, 12, 40])
def test_dots_are_no_words(recognizer, count):
    dots = [
        [place, place + 0.5] for place in np.random.default_rng(count).uniform(0, 300, (count, 2))
    ]
    assert recognizer.read(dots).text == ""
    assert recognizer.read(write(PAGE) + moved(np.array(dots), 0, 300)).text == PAGE


@pytest.mark.parametrize(("medium", "suffix"), [(list, "svg"), (drawn, "jpg")], ids=["ink", "scan"])
def test_markdown_has_each_drawing_beside_it_and_links_to_its_source(tmp_path, medium, suffix):
    def save(strokes):
        if medium is drawn:
            drawn(strokes).save(source, "PNG")
        else:
            source.write_text(json.dumps([stroke.tolist() for stroke in strokes]))

    source, note = tmp_path / "my notes.page", tmp_path / "out" / "house.md"
    note.parent.mkdir()
    save(write("the new house") + house(40, 110) + at("is near the water", 0, 400))
    assert call("read", source, "-o", note)[0] == 0
    assert note.read_text() == (
        f"the new house\n\n![drawing](house.1.{suffix})\n\nis near the water\n\n"
        "Source: [my notes.page](../my%20notes.page)\n"
    )
    picture = (note.parent / f"house.1.{suffix}").read_bytes()
    assert picture.count(b"<polyline") == 3 if medium is list else picture.startswith(b"\xff\xd8")

    save(write("the new house"))
    assert call("read", source, "-o", note)[0] == 0
    assert [file.name for file in note.parent.iterdir()] == ["house.md"]


def test_a_picture_of_the_users_is_not_replaced(tmp_path):
    (tmp_path / "a.json").write_text(json.dumps([s.tolist() for s in write(PAGE) + house(40, 300)]))
    (tmp_path / "a.1.svg").write_text("mine")
    assert call("read", tmp_path / "a.json", "-o", tmp_path / "a.md")[0] == 1
    assert (tmp_path / "a.1.svg").read_text() == "mine"


@pytest.mark.parametrize(
    "text",
    ["1984. It rained", "-5 degrees", "# 4 is best", "a ==b== %%c%% ^d", "![a](data:image/svg,AA)"],
)
def test_text_that_looks_like_markup_stays_a_paragraph(text):
    markdown = export(of_typed((text, 0, 0)), "markdown")
    assert as_html(markdown) == f"<p>{text}</p>\n"
    assert b"==" not in markdown
    assert b"%%" not in markdown


def test_short_lines_stay_lines():
    lines = [(text, 0, 12 * row) for row, text in enumerate(["Ada Brown", "12 Mill Road", "Leeds"])]
    assert export(of_typed(*lines), "markdown") == b"Ada Brown  \n12 Mill Road  \nLeeds\n"


def test_lines_that_share_no_row_are_never_columns():
    boxes = np.array(
        [(400 * (row % 2), 30 * row, 400 * (row % 2) + 200, 30 * row + 10) for row in range(6)]
    )
    assert [at for group in paragraphs(boxes) for at in group] == list(range(6))


def test_typed_styles_are_kept(recognizer):
    def paragraph(text, kind="paragraph"):
        return {"type": kind, "content": [{"type": "text", "text": text}]}

    def listed(*items):
        return {
            "type": "bulletList",
            "content": [{"type": "listItem", "content": i} for i in items],
        }

    text = [paragraph("Plan", "heading"), listed([paragraph("dig"), listed([paragraph("deep")])])]
    shape = {"typeName": "shape", "id": "s", "parentId": "p", "type": "text", "x": 0, "y": 0}
    records = [{"typeName": "page", "id": "p"}, shape | {"props": {"richText": {"content": text}}}]
    document = recognizer.read(
        json.dumps({"tldrawFileFormatVersion": 1, "records": records}).encode()
    )
    assert export(document, "markdown") == b"# Plan\n\n- dig\n    - deep\n"


def test_html_hocr_and_alto_show_the_blocks(recognizer):
    document = recognizer.read(notes() + moved(table(ruled=True), 0, 620) + house(40, 1050))
    kinds = ["heading", "list", "list", "table", "drawing"]
    assert [
        block["kind"] for block in json.loads(export(document, "json"))["pages"][0]["blocks"]
    ] == kinds

    html = export(document, "html").decode()
    shown = html[html.index('<div class="blocks">') : html.index("</section>")]
    shown = ElementTree.fromstring(shown.replace('"></figure>', '"/></figure>'))
    assert [element.tag for element in shown] == ["h3", "ul", "ul", "table", "figure"]
    assert "near the wall" in shown.find("ul/li/ul/li").text

    page = ElementTree.fromstring(export(document, "hocr")).find(".//{*}div")
    assert [e.tag.rpartition("}")[2] for e in page] == ["h1", "ul", "ul", "table", "div"]
    assert page[-1].get("class") == "ocr_linedrawing"

    space = ElementTree.fromstring(export(document, "alto")).find(".//{*}PrintSpace")
    assert [e.get("TAGREFS") or e.get("TYPE") for e in space] == kinds
    assert len(space[3]) == sum(bool(cell) for row in CELLS for cell in row)
