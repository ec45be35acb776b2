"""Small files that would take without end are refused, and long ones cost in proportion."""

import gzip
import io
import json
import struct
import zipfile
import zlib

import numpy as np
import pikepdf
import pypdfium2
import pytest
import rmscene
from PIL import Image, TiffImagePlugin
from test_formats import INK, inkml, old_remarkable, sheets, xournal, zipped

from inkread import Document, InkreadError, Page
from inkread.export import export
from inkread.formats import pdf_streams, read_sheets
from inkread.formats.source import Source

MB = 2**20
TOO_MANY_PAGES = 10_001


def svg(body, prolog=""):
    return f'{prolog}<svg xmlns="http://www.w3.org/2000/svg">{body}</svg>'


def nested_use(levels, first='<path id="a0" d="M0 0L1 1" stroke="red" fill="none"/>', tag="g"):
    groups = "".join(
        f'<{tag} id="a{at + 1}">' + f'<use href="#a{at}"/>' * 8 + f"</{tag}>"
        for at in range(levels)
    )
    return svg(f'<defs>{first}{groups}</defs><use href="#a{levels}"/>')


def declaring(declarations, body):
    return svg(body, f"<!DOCTYPE svg [{declarations}]>")


def bundle(pages, page, method=zipfile.ZIP_DEFLATED):
    return zipped({"n.content": json.dumps({"pages": ["a"] * pages}), "n/a.rm": page}, method)


def deleted_typing(length):
    blocks = list(rmscene.simple_text_document("a"))
    (text,) = (block for block in blocks if isinstance(block, rmscene.RootTextBlock))
    (item,) = text.value.items.sequence_items()
    item.value, item.deleted_length = "", length
    rmscene.write_blocks(file := io.BytesIO(), blocks)
    return file.getvalue()


def tiff(pages, side=8):
    """Every page points to the same pixels."""
    tags = [(256, side), (257, side), (258, 8), (262, 1), (273, 8), (279, 64)]
    directory = b"\6\0" + b"".join(struct.pack("<HHII", tag, 4, 1, value) for tag, value in tags)
    following = [*(72 + 78 * at for at in range(1, pages)), 0]
    return (
        b"II*\0H\0\0\0" + bytes(64) + b"".join(directory + struct.pack("<I", f) for f in following)
    )


def supernote(pages, bitmap, protocol="RATTA_RLE"):
    data = bytearray(b"SN_FILE_ASA_20190529")

    def block(content):
        data.extend(struct.pack("<I", len(content)) + content)
        return len(data) - len(content) - 4

    page = block(f"<PROTOCOL:{protocol}><DATA:{block(bitmap)}>".encode())
    footer = block((f"<FILE_FEATURE:{block(b'<A:b>')}>" + f"<PAGE:{page}>" * pages).encode())
    return bytes(data) + struct.pack("<I", footer)


def raw_pdf(*objects):
    """From the bodies of objects 2 and up, where 2 is the tree of pages."""
    data, places = bytearray(b"%PDF-1.7\n"), []
    for number, body in enumerate([b"<</Type/Catalog/Pages 2 0 R>>", *objects], 1):
        places.append(len(data))
        data += b"%d 0 obj\n%s\nendobj\n" % (number, body)
    size, table = len(places) + 1, b"".join(b"%010d 00000 n \n" % place for place in places)
    trailer = b"trailer<</Root 1 0 R/Size %d>>\nstartxref\n%d\n%%%%EOF" % (size, len(data))
    return bytes(data) + b"xref\n0 %d\n0000000000 65535 f \n" % size + table + trailer


def stream(data, entries=b"", filters=b"/FlateDecode", pack=zlib.compress):
    data = pack(data)
    return b"<<%s/Filter[%s]/Length %d>>stream\n%s\nendstream" % (entries, filters, len(data), data)


def pdf(content, resources=b"", *more, pages=1, entries=b"", padding=0):
    """The content is object 3, the resources 4, and `more` are 5 and up. All pages share them."""
    first = 6 + len(more)
    kids = b" ".join(b"%d 0 R" % number for number in range(first, first + pages))
    page = b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 3 0 R/Resources 4 0 R%s>>"
    tree = b"<</Type/Pages/Count %d/Kids[%s]>>" % (pages, kids)
    return raw_pdf(
        tree,
        content,
        b"<<%s>>" % resources,
        *more,
        b"(%s)" % bytes(padding),
        *[page % entries] * pages,
    )


FORM = b"/Subtype/Form/BBox[0 0 9 9]"
FONT = b"/Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>"
TYPING = b"BT /F 12 Tf 50 700 Td (typed words) Tj ET"
ANNOTATED = b"/Annots[<</Subtype/Stamp/Rect[0 0 9 9]/AP<</N 5 0 R>>>>]"


def forms(levels, use=b"/X Do ", resources=b"/XObject<</X %d 0 R>>", entries=FORM):
    """Objects 5 and up, each of which uses the next eight times."""
    return [
        *(
            stream(use * 8, entries + b"/Resources<<%s>>" % (resources % (6 + at)))
            for at in range(levels)
        ),
        stream(b"0 0 m 9 9 l S", entries),
    ]


def nested(levels, use=b"/X Do ", resources=b"/XObject<</X %d 0 R>>", entries=FORM):
    return pdf(stream(use), resources % 5, *forms(levels, use, resources, entries))


def picture(side, data=b"", **options):
    entries = b"/Subtype/Image/Width %d/Height %d/BitsPerComponent 8/ColorSpace/DeviceRGB"
    return pdf(
        stream(b"/X Do"), b"/XObject<</X 5 0 R>>", stream(data, entries % (side, side), **options)
    )


def lzw(data):
    image = Image.frombytes("L", (len(data), 1), data)
    image.save(file := io.BytesIO(), "TIFF", compression="tiff_lzw")
    tags = Image.open(file).tag_v2
    return file.getvalue()[tags[273][0] :][: tags[279][0]]


def packed_objects(size):
    """The page is in an object stream, which a stream of cross-references points to."""
    data, places = b"%PDF-1.7\n", []
    bodies = (
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Count 1/Kids[5 0 R]>>",
        stream(b"5 0 <</Type/Page/Parent 2 0 R>>".ljust(size), b"/Type/ObjStm/N 1/First 4"),
    )
    for number, body in enumerate(bodies, 1):
        places.append(len(data))
        data += b"%d 0 obj\n%s\nendobj\n" % (number, body)
    rows = [(0, 0, 0), *((1, place, 0) for place in [*places, len(data)]), (2, 3, 0)]
    table = stream(
        b"".join(struct.pack(">BIB", *row) for row in rows),
        b"/Type/XRef/W[1 4 1]/Size 6/Root 1 0 R",
    )
    return data + b"4 0 obj\n%s\nendobj\nstartxref\n%d\n%%%%EOF" % (table, len(data))


def twice(data):
    return zlib.compress(zlib.compress(data))


TOO_MUCH = {
    "10,000 pages": {
        "xournal": lambda: "<xournal>" + "<page/>" * TOO_MANY_PAGES + "</xournal>",
        "inkml": lambda: "<paper>" + "<ink/>" * TOO_MANY_PAGES + "</paper>",
        "json": lambda: json.dumps({"pages": [[]] * TOO_MANY_PAGES}),
        "excalidraw": lambda: json.dumps(
            {"type": "excalidrawlib", "library": [[]] * TOO_MANY_PAGES}
        ),
        "tldraw": lambda: json.dumps(
            {"tldraw": {"records": [{"typeName": "page"}] * TOO_MANY_PAGES}}
        ),
        "unipen": lambda: ".PEN_DOWN\n1 1\n" + ".SEGMENT WORD 0\n" * TOO_MANY_PAGES,
        "remarkable": lambda: zipped({"n.content": '{"pageCount": 999999999999}'}),
        "supernote": lambda: supernote(TOO_MANY_PAGES, b""),
        "tiff": lambda: tiff(TOO_MANY_PAGES),
        "pdf": lambda: pdf(stream(b""), pages=TOO_MANY_PAGES),
        "pdf branches": lambda: raw_pdf(
            *(b"<</Type/Pages/Count 1/Kids[%s]>>" % (b"%d 0 R " % at * 9) for at in range(3, 12)),
            b"<</Type/Page>>",
        ),
    },
    "on expansion": {
        "gzip": lambda: gzip.compress(b"<xournal>" + b"<page/>" * 3 * MB),
        "zip": lambda: zipped({"content.xml": b" " * 17 * MB}),
        "bzip2": lambda: bundle(1, b"", zipfile.ZIP_BZIP2),
        "a page again and again": lambda: bundle(9000, old_remarkable(INK)),
        "entities in entities": lambda: declaring('<!ENTITY a "a"><!ENTITY b "&a;&a;">', "&b;"),
        "a long entity": lambda: declaring(f'<!ENTITY a "{"a" * 9999}">', "&a;" * 9999),
        "default attributes": lambda: declaring(
            f'<!ATTLIST g a CDATA "{"a" * 9999}">', "<g/>" * 9999
        ),
        "a long namespace": lambda: f'<ink xmlns="{"a" * 9999}">{"<a/>" * 9999}</ink>',
        "a long path used often": lambda: nested_use(3, f'<path id="a0" d="M{"1 1 " * 9999}"/>'),
        "inherited transforms": lambda: svg(
            f'<g transform="{"scale(1)" * 9999}">{"<g/>" * 999}</g>'
        ),
        "unipen": lambda: ".PEN_DOWN\n" + "1 1\n" * 9999 + ".SEGMENT WORD 0\n" * 9999,
        "pdf": lambda: pdf(stream(b" " * 17 * MB)),
    },
    "256 MB in a file": {"json": lambda: b"[".ljust(257 * MB)},
    "1,000,000 elements": {"xml": lambda: xournal([], "<a/>" * 10**6)},
    "5,000,000 attributes": {"xml": lambda: "<ink " + 'a="" ' * 5_000_001},
    "20,000,000 values": {"json": lambda: "[" + "[]," * 10**7},
    "6,000,000 lists": {"json": lambda: "[" + "[]," * 6_000_000},
    "256 elements inside": {
        "xml": lambda: inkml("<a>" * 300 + "</a>" * 300),
        "use of itself": lambda: svg('<g id="a"><use href="#a"/></g>'),
    },
    "100,000 elements that <use> copies": {
        "groups": lambda: nested_use(8),
        "patterns": lambda: nested_use(8, tag="pattern"),
    },
    "200,000 strokes": {
        "json": lambda: json.dumps([[]] * 200_001),
        "xournal": lambda: xournal([], "<stroke/>" * 200_001),
        "inkml": lambda: inkml("<trace/>" * 200_001),
        "svg": lambda: svg("<path/>" * 200_001),
        "excalidraw": lambda: json.dumps({"type": "excalidraw", "elements": [{}] * 200_001}),
        "rnote": lambda: json.dumps(
            {
                "version": "0",
                "data": {
                    "engine_snapshot": {
                        "stroke_components": [{"value": 1}] * 200_001,
                        "chrono_components": [],
                    }
                },
            }
        ),
        "remarkable": lambda: old_remarkable([])[:-4] + struct.pack("<I", 200_001),
        "unipen": lambda: ".PEN_DOWN\n1 1\n.SEGMENT WORD 0-999999\n",
    },
    "5,000,000 points": {
        "xournal": lambda: xournal([], f"<stroke>{'1 1 ' * 5_000_001}</stroke>"),
        "inkml": lambda: inkml(f"<trace>{'1 1,' * 5_000_001}</trace>"),
        "svg": lambda: svg(f'<path d="M{"1 1 " * 5_000_001}"/>'),
        "pdf": lambda: pdf(
            stream(b""),
            b"",
            b"[%s]" % (b"1 " * 9999),
            entries=b"/Annots[<</Subtype/Ink/InkList[%s]>>]" % (b"5 0 R " * 9999),
        ),
    },
    "200,000 typed characters": {
        "xournal": lambda: xournal([], f'<text x="0" y="0" size="9">{"a" * 999}</text>' * 201),
        "svg": lambda: nested_use(3, f'<text id="a0">{"a" * 999}</text>'),
        "remarkable": lambda: deleted_typing(2**31),
        "pdf": lambda: pdf(stream(b"BT /F 1 Tf %s ET" % (b"(%s) Tj" % (b"ab" * 500) * 201)), FONT),
        "far more in a pdf": lambda: pdf(
            stream(TYPING.replace(b"s)", b"s" * 999 + b")") * 9999), FONT
        ),
    },
    "megapixels in a TIFF": {"shared pixels": lambda: tiff(30, 10_000)},
    "64 MB in a layer": {
        "runs": lambda: supernote(1, b"\x62\xff" * 9999),
        "flate": lambda: supernote(1, zlib.compress(bytes(65 * MB)), "SN_ASA_COMPRESS"),
    },
    "512 MB in all pages": {"supernote": lambda: supernote(999, bytes(MB))},
    "64 MB in a PDF stream": {
        "content": lambda: pdf(stream(b" " * 65 * MB)),
        "two filters": lambda: pdf(stream(b" " * 65 * MB, b"", b"/Fl/Fl", twice)),
        "lzw": lambda: pdf(stream(b" " * 65 * MB, b"", b"/LZWDecode", lzw)),
        "runs": lambda: pdf(stream(b"\x81 " * MB, b"", b"/RunLengthDecode", bytes)),
        "objects": lambda: packed_objects(65 * MB),
        "font": lambda: pdf(
            stream(TYPING),
            FONT.replace(b"/Type1", b"/Type1/ToUnicode 5 0 R"),
            stream(bytes(65 * MB)),
        ),
        "picture": lambda: picture(9, bytes(65 * MB), filters=b"/FlateDecode/DCTDecode"),
        "inline picture": lambda: pdf(
            stream(b"BI /W 9/H 9/BPC 8/CS/G/F/Fl ID %s EI" % zlib.compress(bytes(65 * MB)))
        ),
    },
    "32 MB of drawing": {
        "content": lambda: pdf(stream(b" " * 33 * MB), padding=MB),
        "forms": lambda: nested(9),
        "escaped names": lambda: nested(9, b"/#58#e9 Do ", b"/XObject<</X#e9 %d 0 R>>"),
        "patterns": lambda: nested(
            9, b"/Pattern cs /X scn 0 0 9 9 re f ", b"/Pattern<</X %d 0 R>>"
        ),
        "masks": lambda: nested(
            9, b"/X gs 0 0 9 9 re f ", b"/ExtGState<</X<</SMask<</G %d 0 R>>>>>>"
        ),
        "annotation": lambda: pdf(stream(b""), b"", *forms(9), entries=ANNOTATED),
        "glyph": lambda: pdf(
            stream(TYPING),
            b"/Font<</F<</CharProcs<</a 5 0 R>>/Resources<</XObject<</X 6 0 R>>>>>>>>",
            *forms(9),
        ),
    },
    "of drawing in a PDF of this size": {"shared": lambda: pdf(stream(b" " * 9 * MB), pages=999)},
    "512 MB of pictures": {"pdf": lambda: picture(20_000)},
}


@pytest.mark.parametrize(
    ("limit", "kind"), [(limit, kind) for limit, kinds in TOO_MUCH.items() for kind in kinds]
)
def test_too_much_is_refused_before_the_first_page(limit, kind):
    data = TOO_MUCH[limit][kind]()
    with pytest.raises(InkreadError, match=f"^test: over the limit .*{limit}"):
        next(read_sheets(Source("test", data.encode() if isinstance(data, str) else data)))


def test_the_same_means_are_read_in_ordinary_measure():
    assert len(sheets(nested_use(2))[0].ink) == 64
    (sheet,) = sheets(declaring('<!ENTITY a "this &amp; that">', "<text>&a;</text>"))
    assert sheet.typed[0].text == "this & that"
    assert len(sheets("<xournal>" + "<page/>" * (TOO_MANY_PAGES - 1) + "</xournal>")) == 10_000
    assert [len(sheet.ink) for sheet in sheets(bundle(2, old_remarkable(INK)))] == [len(INK)] * 2
    assert sheets(nested(3))[0].picture
    assert sheets(picture(7000))[0].picture
    assert len(sheets(packed_objects(99))) == 1
    (sheet,) = sheets(pdf(stream(TYPING, b"", b"/LZWDecode", lzw), FONT))
    assert sheet.typed[0].text == "typed words"


def test_odd_names_and_entries_do_not_stop_a_pdf():
    content = TYPING + b" /a# MP /#00 MP /\xff\xe9 MP /X Do /G gs"
    font = FONT.replace(b"/Type1", b"/Type1/#e9 1")
    data = pdf(stream(content), font + b"/XObject<</X 9>>/ExtGState[1]", entries=b"/Annots[null 1]")
    assert sheets(data)[0].typed[0].text == "typed words"


def test_a_long_inline_picture_is_not_taken_for_text():
    pixels = b"(" + b"a" * (1500 * 1500 - 1)
    content = b"BI /W 1500/H 1500/BPC 8/CS/G ID %s EI " % pixels + TYPING
    assert sheets(pdf(stream(content), FONT))[0].typed[0].text == "typed words"


def test_lzw_is_measured_exactly(monkeypatch):
    data = np.random.default_rng(0).integers(0, 4, 99_999, dtype=np.uint8).tobytes()
    with pikepdf.new() as holder:
        packed = holder.make_stream(lzw(data), Filter=pikepdf.Name.LZWDecode)
        monkeypatch.setattr(pdf_streams, "STREAM", pdf_streams.STREAM._replace(most=len(data)))
        assert pdf_streams.unpacked(packed) == data
        monkeypatch.setattr(pdf_streams, "STREAM", pdf_streams.STREAM._replace(most=len(data) - 1))
        with pytest.raises(InkreadError, match="limit"):
            pdf_streams.unpacked(packed)


def test_inkml_views_and_blanks_are_not_multiplied():
    views = "".join(
        f'<traceView xml:id="a{at + 1}">'
        + f'<traceView traceDataRef="#a{at}"/>' * 9
        + "</traceView>"
        for at in range(20)
    )
    (sheet,) = sheets(inkml(f'<trace xml:id="a0">1 2{" " * 99_999}, 3 4</trace>{views}'))
    assert sheet.ink.points.tolist() == [[1, 2], [3, 4]]


def counted(monkeypatch, owner, name):
    calls, original = [], getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *given: calls.append(given) or original(*given))
    return calls


def test_a_pdf_is_not_opened_anew_for_each_page(monkeypatch):
    opened = counted(monkeypatch, pypdfium2, "PdfDocument")
    pages = read_sheets(Source("test", pdf(stream(TYPING + b" 0 0 9 9 re f"), FONT, pages=5)))
    kept = [sheet for sheet in pages if sheet.picture()]
    assert (len(kept), len(opened)) == (5, 1)
    assert kept[3].picture().getextrema()[0] == (0, 255)


def test_pages_that_share_their_fonts_gain_one_between_them():
    pages = tuple(Page((), sheet) for sheet in sheets(pdf(stream(TYPING), FONT, pages=5)))
    with pikepdf.open(io.BytesIO(export(Document(pages), "pdf"))) as exported:
        assert [len(page.Resources.Font) for page in exported.pages] == [2] * 5


@pytest.mark.parametrize("options", [{}, {"compression": "tiff_lzw"}, {"big_tiff": True}], ids=str)
def test_any_page_of_a_tiff_is_reached_at_once(monkeypatch, tmp_path, options):
    first, *rest = (Image.new("L", (9 + at, 9), at) for at in range(30))
    first.save(path := tmp_path / "scan.tif", save_all=True, append_images=rest, **options)
    for content in (path, path.read_bytes()):
        assert [sheet.picture() for sheet in read_sheets(Source("test", content))] == [first, *rest]
    last = sheets(path.read_bytes())[-1]
    parsed = counted(monkeypatch, TiffImagePlugin.ImageFileDirectory_v2, "load")
    last.picture()
    assert 0 < len(parsed) < 5
