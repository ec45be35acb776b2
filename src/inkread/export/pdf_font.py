"""A PDF font that draws nothing and can hold any character."""

import io

import pikepdf
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from pikepdf import Dictionary, Name

WIDTH, ASCENT = 0.5, 0.8
"""Of every character, as parts of the font's size. The rest of the size is the descent."""

_EM = 1000
_TOP, _BOTTOM, _ADVANCE = round(ASCENT * _EM), round((ASCENT - 1) * _EM), round(WIDTH * _EM)


class InvisibleFont:
    def __init__(self, pdf: pikepdf.Pdf) -> None:
        self.name = Name.random(prefix="Inkread")
        """For the resources of existing pages, which may be shared, and may hold an earlier one."""
        self._codes = {" ": 1}
        self._glyphs, self._meanings = pdf.make_stream(b""), pdf.make_stream(b"")
        descriptor = Dictionary(
            Type=Name.FontDescriptor,
            FontName=Name.Invisible,
            Flags=5,
            FontBBox=[0, _BOTTOM, _ADVANCE, _TOP],
            ItalicAngle=0,
            Ascent=_TOP,
            Descent=_BOTTOM,
            CapHeight=_TOP,
            StemV=80,
            FontFile2=pdf.make_stream(_truetype()),
        )
        glyphs = Dictionary(
            Type=Name.Font,
            Subtype=Name.CIDFontType2,
            BaseFont=Name.Invisible,
            CIDSystemInfo=Dictionary(Registry="Adobe", Ordering="Identity", Supplement=0),
            FontDescriptor=pdf.make_indirect(descriptor),
            DW=_ADVANCE,
            CIDToGIDMap=self._glyphs,
        )
        font = Dictionary(
            Type=Name.Font,
            Subtype=Name.Type0,
            BaseFont=Name.Invisible,
            Encoding=Name("/Identity-H"),
            DescendantFonts=[pdf.make_indirect(glyphs)],
            ToUnicode=self._meanings,
        )
        self.font = pdf.make_indirect(font)

    def codes(self, text: str) -> str:
        """The text as the digits of a hexadecimal string."""
        return "".join(f"{self._codes.setdefault(c, len(self._codes) + 1):04x}" for c in text)

    def finish(self) -> None:
        """Write down the characters that were given codes."""
        self._glyphs.write(b"\0\1" * (len(self._codes) + 1))
        self._meanings.write(self._to_unicode())

    def _to_unicode(self) -> bytes:
        entries = [
            f"<{code:04x}> <{c.encode('utf-16-be').hex()}>" for c, code in self._codes.items()
        ]
        blocks = [entries[at : at + 100] for at in range(0, len(entries), 100)]
        lines = [
            "/CIDInit /ProcSet findresource begin 12 dict begin begincmap",
            "/CIDSystemInfo << /Registry (Adobe) /Ordering (UCS) /Supplement 0 >> def",
            "/CMapName /Adobe-Identity-UCS def /CMapType 2 def",
            "1 begincodespacerange\n<0000> <ffff>\nendcodespacerange",
            *("\n".join([f"{len(block)} beginbfchar", *block, "endbfchar"]) for block in blocks),
            "endcmap CMapName currentdict /CMap defineresource pop end end",
        ]
        return "\n".join(lines).encode()


def _truetype() -> bytes:
    """One glyph. It is a slanted line, since some readers measure a character by its outline."""
    pen = TTGlyphPen(None)
    pen.moveTo((0, _BOTTOM))
    pen.lineTo((_ADVANCE, _TOP))
    pen.closePath()
    builder, names = FontBuilder(_EM, isTTF=True), [".notdef", "box"]
    builder.setupGlyphOrder(names)
    builder.setupCharacterMap({})
    builder.setupGlyf(dict.fromkeys(names, pen.glyph()))
    builder.setupHorizontalMetrics(dict.fromkeys(names, (_ADVANCE, 0)))
    builder.setupHorizontalHeader(ascent=_TOP, descent=_BOTTOM)
    builder.setupNameTable({"familyName": "Invisible", "styleName": "Regular"})
    builder.setupPost()
    file = io.BytesIO()
    builder.save(file)
    return file.getvalue()
