"""Each stroke format, from files that are made here, and the corpus's real files."""

import base64
import gzip
import io
import json
import struct
import zipfile

import numpy as np
import pikepdf
import pytest
from hypothesis import given
from hypothesis import strategies as st
from making import moved, path, picture

from inkread import InkreadError
from inkread.demo import write
from inkread.export import export
from inkread.formats import read_sheets
from inkread.formats.source import Source
from inkread.sheet import Tool

TEXT = "some bread"
INK = moved(write(TEXT), 100, 100)


def sheets(data):
    return list(read_sheets(Source("test", data.encode() if isinstance(data, str) else data)))


def numbers(stroke, between=" "):
    return between.join(f"{x:.2f} {y:.2f}" for x, y in stroke)


def inkml(body):
    return f'<ink xmlns="http://www.w3.org/2003/InkML">{body}</ink>'


def xournal(strokes, extra=""):
    drawn = "".join(
        f'<stroke tool="pen" width="1.4 1 1">\n{numbers(s)}\n</stroke>' for s in strokes
    )
    return f'<xournal><page width="595" height="842"><layer>{drawn}{extra}</layer></page></xournal>'


def old_remarkable(strokes, version=5, pens=None):
    data = f"reMarkable .lines file, version={version}".ljust(43).encode() + struct.pack(
        "<II", 1, len(strokes)
    )
    for stroke, pen in zip(strokes, pens or [2] * len(strokes), strict=True):
        data += (
            struct.pack("<II", pen, 0)
            + bytes(12 if version == 5 else 8)
            + struct.pack("<I", len(stroke))
        )
        data += np.column_stack([stroke, np.full((len(stroke), 4), 2)]).astype("<f4").tobytes()
    return data


def remarkable_6():
    import rmscene
    from rmscene import scene_items as items

    blocks, layer = list(rmscene.simple_text_document("")), rmscene.CrdtId(0, 11)
    for at, stroke in enumerate(INK):
        line = items.Line(
            items.PenColor.BLACK,
            items.Pen.FINELINER_2,
            [items.Point(x, y, 0, 0, 8, 9) for x, y in stroke],
            1,
            0,
        )
        left = rmscene.CrdtId(1, 99 + at) if at else rmscene.CrdtId(0, 0)
        item = rmscene.CrdtSequenceItem(
            rmscene.CrdtId(1, 100 + at), left, rmscene.CrdtId(0, 0), 0, line
        )
        blocks.append(rmscene.SceneLineItemBlock(layer, item))
    rmscene.write_blocks(file := io.BytesIO(), blocks)
    return file.getvalue()


def zipped(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(file := io.BytesIO(), "w", method) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return file.getvalue()


def rnote(paths, store="engine_snapshot"):
    brushes = [
        {"value": {"brushstroke": {"path": p, "style": {"smooth": {"stroke_width": 2}}}}}
        for p in paths
    ]
    content = {
        "stroke_components": brushes,
        "chrono_components": [{"value": {"t": at}} for at in range(len(paths))],
    }
    return gzip.compress(json.dumps({"version": "0", "data": {store: content}}).encode())


def tldraw(segment):
    shape = {
        "typeName": "shape",
        "type": "draw",
        "x": 0,
        "y": 0,
        "rotation": 0,
        "parentId": "group",
    }
    group = shape | {
        "id": "group",
        "type": "group",
        "x": 100,
        "y": 100,
        "parentId": "page",
        "props": {},
    }
    drawn = [
        shape | {"id": str(at), "props": {"segments": [segment(s - 100)]}}
        for at, s in enumerate(INK)
    ]
    return json.dumps(
        {
            "tldrawFileFormatVersion": 1,
            "records": [{"typeName": "page", "id": "page"}, group, *drawn],
        }
    )


def packed_segment(stroke):
    rows = np.column_stack([stroke, np.ones(len(stroke))])
    return {
        "path": base64.b64encode(
            rows[0].astype("<f4").tobytes() + np.diff(rows, axis=0).astype("<f2").tobytes()
        ).decode()
    }


def annotated_pdf():
    with pikepdf.new() as pdf:
        page = pdf.add_blank_page(page_size=(400, 600))
        page.Rotate = 90  # shown turned, so the ink is stored with x and y swapped
        ink = [stroke[:, ::-1].ravel().tolist() for stroke in INK]
        page.Annots = [
            pdf.make_indirect(
                pikepdf.Dictionary(Subtype=pikepdf.Name.Ink, Rect=[0, 0, 400, 600], InkList=ink)
            )
        ]
        pdf.save(file := io.BytesIO())
    return file.getvalue()


def excalidraw():
    drawn = [
        {
            "type": "freedraw",
            "x": s[0, 0],
            "y": s[0, 1],
            "width": 1,
            "height": 1,
            "points": (s - s[0]).tolist(),
        }
        for s in INK
    ]
    return json.dumps(
        {"type": "excalidraw", "elements": [*drawn, drawn[0] | {"isDeleted": True, "x": 0}]}
    )


def scan():
    picture(TEXT).save(file := io.BytesIO(), "PNG")
    return file.getvalue()


FILES = {
    "json lists": lambda: json.dumps([s.tolist() for s in INK]),
    "json in UTF-16": lambda: json.dumps(
        {"strokes": [{"x": s[:, 0].tolist(), "y": s[:, 1].tolist()} for s in INK]}
    ).encode("utf-16"),
    "json pointers": lambda: (
        "\ufeff" + json.dumps([{"pointers": [{"x": x, "y": y, "t": 0} for x, y in s]} for s in INK])
    ),
    "inkml": lambda: inkml("".join(f"<trace>{numbers(s, ', ')}</trace>" for s in INK)),
    "xopp": lambda: gzip.compress(xournal(INK).encode()),
    "xopp as a zip": lambda: zipped({"content.xml": xournal(INK)}),
    "xoj with decimal commas": lambda: xournal(INK).replace(".", ","),
    "rm 3": lambda: old_remarkable(INK, 3),
    "rm 5": lambda: old_remarkable(INK),
    "rm 6": remarkable_6,
    "rnote": lambda: rnote(
        [
            {
                "start": {"pos": s[0].tolist()},
                "segments": [{"lineto": {"end": {"pos": p}}} for p in s[1:].tolist()],
            }
            for s in INK
        ]
    ),
    "old rnote": lambda: rnote(
        [[{"dot": {"element": {"pos": p}}} for p in s.tolist()] for s in INK], "store_snapshot"
    ),
    "excalidraw": excalidraw,
    "tldraw": lambda: tldraw(lambda s: {"points": [{"x": x, "y": y} for x, y in s]}),
    "packed tldraw": lambda: tldraw(packed_segment),
    "svg": lambda: (
        '<svg xmlns="http://www.w3.org/2000/svg"><g transform="scale(2)" fill="none" stroke="red">'
        + "".join(f'<path d="M{numbers(s / 2, " L")}"/>' for s in INK)
        + "</g></svg>"
    ),
    "pdf": annotated_pdf,
    "unipen": lambda: (
        ".VERSION 1.0\n.COORD T X Y\n"
        + "".join(
            ".PEN_DOWN\n0 " + numbers(s * (1, -1), "\n0 ") + "\n.PEN_UP\n0 1 1\n" for s in INK
        )
    ),
}


@pytest.mark.parametrize("kind", FILES)
def test_each_format_gives_the_same_ink(recognizer, tmp_path, kind):
    data = FILES[kind]()
    (tmp_path / "no-suffix").write_bytes(data.encode() if isinstance(data, str) else data)
    document = recognizer.read(tmp_path / "no-suffix")
    assert document.text == TEXT
    assert document.pages[0].sheet.ink.points == pytest.approx(np.vstack(INK), abs=0.05)


@pytest.mark.parametrize("kind", [kind for kind in FILES if kind != "unipen"])
def test_a_file_that_is_cut_short_is_refused(kind):
    data = FILES[kind]()
    with pytest.raises(InkreadError, match=r"^test: "):
        sheets(data[: len(data) * 2 // 3 + 1])


@pytest.mark.parametrize("kind", FILES)
@given(st.lists(st.tuples(st.floats(0, 1), st.integers(0, 8), st.binary(max_size=8)), max_size=4))
def test_a_damaged_file_gives_finite_ink_or_an_error_with_its_name(kind, edits):
    data = FILES[kind]()
    data = bytearray(data.encode() if isinstance(data, str) else data)
    for place, length, replacement in edits:
        start = int(place * len(data))
        data[start : start + length] = replacement
    try:
        pages = sheets(bytes(data))
    except InkreadError as error:
        assert str(error).startswith("test: ")  # noqa: PT017 (either outcome is right)
    else:
        assert all(np.isfinite(page.ink.points).all() for page in pages)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"just some text", "not a format"),
        ("<html/>", "<html>"),
        ('{"name": "x"}', "strokes"),
        ('{"pages": []}', "no pages"),
        ('{"pages": {}}', "not a list"),
        ("<xournal/>", "no pages"),
        ("[[[0, NaN]]]", "NaN"),
        (inkml("<trace>1 2, 3 NaN</trace>"), "NaN"),
        (inkml("<trace>1 2, 3</trace>"), "too few"),
        (xournal([], "<stroke>1 2 3</stroke>"), "odd number"),
        (b"reMarkable .lines file, version=7", "not 7"),
    ],
)
def test_errors_name_the_cause(data, cause):
    with pytest.raises(InkreadError, match=f"^test: .*{cause}"):
        sheets(data)


def test_a_missing_file_and_a_folder_are_named(recognizer, tmp_path):
    for target, cause in ((tmp_path / "gone.rm", "No such file"), (tmp_path, "directory")):
        with pytest.raises(InkreadError, match=f"{target.name}: .*{cause}"):
            recognizer.read(target)


@pytest.mark.parametrize("source", [lambda: INK, lambda: xournal([]).encode(), scan])
def test_our_own_result_is_not_taken_for_ink(recognizer, source):
    result = export(recognizer.read(source()), "json")
    tree = json.loads(result)
    pages = tree["pages"]
    lines = [line for paragraph in pages[0]["paragraphs"] for line in paragraph["lines"]]
    for data in (result, result * 2, json.dumps(tree, indent=1), *map(json.dumps, [pages, *lines])):
        with pytest.raises(InkreadError, match=r"^test: this is a result that inkread wrote"):
            sheets(data)


def test_ink_with_a_label_is_not_taken_for_a_result():
    labelled = {"text": TEXT, "box": [0, 0, 9, 9], "strokes": [s.tolist() for s in INK]}
    assert len(sheets(json.dumps(labelled))[0].ink) == len(INK)


def test_inkml_differences_contexts_and_pen_up():
    (sheet,) = sheets(
        inkml(
            """<definitions><context xml:id="c"><traceFormat><channel name="T"/><channel name="Y" orientation="-ve"/>
            <channel name="X"/></traceFormat></context></definitions>
            <trace>10 20,'1'-2,"1"0,0-1,* *,!0!5</trace><trace type="penUp">7 7</trace>
            <traceGroup contextRef="#c"><trace>0 1 2, 9 3 4</trace></traceGroup>"""
        )
    )
    assert sheet.ink[0].tolist() == [[10, 20], [11, 18], [13, 16], [15, 13], [17, 9], [0, 5]]
    assert sheet.ink[1].tolist() == [[2, -1], [4, -3]]
    assert sheet.numbers.tolist() == [0, 2]


def test_highlighter_and_eraser(recognizer):
    marks = (
        f'<stroke tool="highlighter" width="20">{numbers(path((100, 120), (180, 120)))}</stroke>'
    )
    marks += f'<stroke tool="eraser" width="50">{numbers(path((215, 115), (330, 115)))}</stroke>'
    page = recognizer.read(xournal(INK, marks).encode()).pages[0]
    assert page.text == "some"
    assert [style.tool for style in page.sheet.styles[-2:]] == [Tool.HIGHLIGHTER, Tool.ERASER]
    loop = path((90, 90), (192, 90), (192, 140), (90, 140))
    assert recognizer.read(old_remarkable([*INK, loop], pens=[2] * len(INK) + [8])).text == "bread"


def test_typed_text_keeps_its_place(recognizer):
    typed = '<text x="100" y="20" size="20">Before &lt;it&gt;</text><text x="100" y="170" size="20">after it</text>'
    lines = recognizer.read(xournal(INK, typed).encode()).lines
    assert [(line.text, line.typed) for line in lines] == [
        ("Before <it>", True),
        (TEXT, False),
        ("after it", True),
    ]


def test_a_notebook_follows_its_content_file(recognizer):
    pages = [
        {"id": name, "idx": {"value": place}}
        for name, place in (("a", "bc"), ("b", "ba"), ("blank", "bb"), ("gone", "bd"))
    ]
    pages[-1]["deleted"] = {"value": 1}
    files = {
        f"/n/{name}.rm": old_remarkable(write(text))
        for name, text in (("a", "last"), ("b", "first"), ("gone", "no"))
    }
    document = recognizer.read(
        zipped(files | {"/n.content": json.dumps({"cPages": {"pages": pages}})})
    )
    assert [page.text for page in document.pages] == ["first", "", "last"]


def test_filled_outlines_are_read_as_a_picture(recognizer):
    dots = (
        f'<circle cx="{x}" cy="{y}" r="1.2"/>'
        for s in INK
        for x, y in np.vstack([s, (s[1:] + s[:-1]) / 2])
    )
    assert (
        recognizer.read(
            f'<svg xmlns="http://www.w3.org/2000/svg">{"".join(dots)}</svg>'.encode()
        ).text
        == TEXT
    )


def test_every_real_file_opens(corpus):
    names = [
        row.split("\t")[0] for row in (corpus / "dev/files/index.tsv").read_text().splitlines()[1:]
    ]
    for name in names:
        pages = list(read_sheets(Source(name, corpus / "dev/files" / name)))
        assert any(len(page.ink) or page.typed or page.picture for page in pages), name
