"""Reading scans and photos."""

import io

import cv2
import numpy as np
import pikepdf
import pytest
from making import PAGE, line_picture, picture
from PIL import Image, ImageDraw, ImageFont

from inkread import InkreadError
from inkread.formats import SUFFIXES, read_sheets
from inkread.formats.source import Source


def saved(image, kind, **options):
    image.save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def test_a_line_is_read_with_hints(recognizer):
    assert recognizer.read_line(line_picture("bring some bread")).text == "bring some bread"
    assert recognizer.read_line(line_picture("S05"), field="digits").text == "505"


def test_both_readers_record_their_opinion(recognizer):
    words = recognizer.read_line(line_picture("Dr. Szymborska 4X7q")).words
    assert words[0].opinions.keys() == {"picture", "print", "language"}


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"ink": "#d02020"},
        {"ink": "#2040c0", "ruling": "lined"},
        {"ruling": "squared"},
        {"ink": "white", "paper": "#20402a"},
        {"ink": "#999", "paper": "#f4e9b0"},
    ],
    ids=str,
)
def test_inks_and_papers(recognizer, options):
    assert recognizer.read(picture(**options)).text == PAGE


@pytest.mark.parametrize("degrees", [0, 5, -17, 90, 180, 270])
def test_turned_pages_keep_boxes_on_their_words(recognizer, degrees):
    image = picture().rotate(degrees, Image.Resampling.BICUBIC, expand=True, fillcolor="white")
    document = recognizer.read(image)
    assert document.text == PAGE
    left_over = image.convert("L")
    for word in document.words:
        ImageDraw.Draw(left_over).rectangle(np.add(word.box, (-3, -3, 3, 3)).tolist(), 255)
        assert max(word.box.width, word.box.height) < 320
    assert (np.asarray(left_over) < 128).sum() < 0.02 * (np.asarray(image.convert("L")) < 128).sum()


@pytest.mark.parametrize("zoom", [0.33, 3])
def test_resolutions(recognizer, zoom):
    image = picture().resize((int(1000 * zoom), int(620 * zoom)), Image.Resampling.LANCZOS)
    assert recognizer.read(image).text == PAGE


def test_a_photo_of_a_sheet_on_a_desk_in_uneven_light(recognizer):
    grain = np.random.default_rng(0).normal(0, 14, (1100, 12, 1))
    desk = cv2.resize((grain + (120, 75, 35)).clip(0, 255).astype(np.uint8), (1500, 1100))
    corners = np.float32([(330, 180), (1230, 260), (1400, 950), (130, 820)])
    matrix = cv2.getPerspectiveTransform(
        np.float32([(0, 0), (1000, 0), (1000, 620), (0, 620)]), corners
    )
    photo = cv2.warpPerspective(
        np.asarray(picture()), matrix, (1500, 1100), desk, borderMode=cv2.BORDER_TRANSPARENT
    )
    document = recognizer.read(
        Image.fromarray((photo * np.linspace(0.55, 1, 1500)[:, None]).astype(np.uint8))
    )
    assert document.text == PAGE
    x, y = cv2.perspectiveTransform(np.float32([[(130, 135)]]), matrix)[0, 0]
    box = document.words[0].box
    assert box.left < x < box.right
    assert box.top < y < box.bottom


def test_columns_and_print(recognizer):
    image = Image.new("RGB", (1900, 760), "white")
    image.paste(picture("the first column\nhas three lines\nof plain words"), (0, 120))
    image.paste(picture("and the second\ncomes after it\non the right"), (900, 120))
    ImageDraw.Draw(image).text(
        (90, 60), "Minutes of the meeting on Tuesday", "black", ImageFont.load_default(80)
    )
    lines = [line.text for line in recognizer.read(image).lines]
    assert lines == [
        "Minutes of the meeting on Tuesday",
        "the first column",
        "has three lines",
        "of plain words",
        "and the second",
        "comes after it",
        "on the right",
    ]


def transparent(colour):
    image = Image.new("RGBA", (1000, 620), colour)
    image.putalpha(picture(ink="white", paper="black").convert("L"))
    return image


def with_orientation():
    exif = Image.Exif()
    exif[0x0112] = 6
    return saved(picture().rotate(90, expand=True), "JPEG", exif=exif)


def heic():
    import pillow_heif

    pillow_heif.from_pillow(picture()).save(file := io.BytesIO())
    return file.getvalue()


FILES = {
    "webp": lambda: saved(picture(), "WEBP"),
    "heic": heic,
    "exif": with_orientation,
    "cmyk": lambda: saved(picture().convert("CMYK"), "JPEG"),
    "palette": lambda: saved(picture().quantize(8), "PNG"),
    "16-bit": lambda: saved(
        Image.fromarray(np.asarray(picture(ink="#555").convert("L")).astype(np.uint16) * 257), "PNG"
    ),
    "fax": lambda: saved(picture().convert("1", dither=None), "TIFF", compression="group4"),
    "black on nothing": lambda: saved(transparent("black"), "PNG"),
    "white on nothing": lambda: saved(transparent("white"), "PNG"),
    "pdf": lambda: saved(picture(), "PDF"),
}


@pytest.mark.parametrize("kind", FILES)
def test_kinds_of_file(recognizer, kind):
    document = recognizer.read(FILES[kind]())
    assert document.text == PAGE
    assert document.words[0].box == pytest.approx((95, 100, 195, 158), abs=14)


@pytest.mark.parametrize(
    "kind", ["PNG", "JPEG", "MPO", "WEBP", "TIFF", "BMP", "GIF", "AVIF", "HEIF"]
)
def test_each_suffix_of_a_kind_that_is_read_is_taken_from_folders(kind):
    data = heic() if kind == "HEIF" else saved(Image.new("RGB", (1000, 620)), kind)
    (sheet,) = read_sheets(Source("scan", data))
    assert sheet.picture().size == (1000, 620)
    suffixes = {suffix for suffix, name in Image.registered_extensions().items() if name == kind}
    assert suffixes
    assert suffixes <= SUFFIXES


@pytest.mark.parametrize("kind", ["TIFF", "PDF"])
def test_several_pages(recognizer, kind):
    data = saved(
        picture("first page"),
        kind,
        save_all=True,
        append_images=[picture(""), picture("third page")],
    )
    assert [page.text for page in recognizer.read(data).pages] == ["first page", "", "third page"]


def test_pictures_without_writing(recognizer):
    noise = np.random.default_rng(0).integers(0, 255, (12, 16, 3), dtype=np.uint8)
    clouds = Image.fromarray(noise).resize((1200, 900), Image.Resampling.BICUBIC)
    for image in (
        picture(""),
        picture("", ruling="squared"),
        clouds,
        Image.new("L", (1, 1)),
        Image.new("L", (9000, 2), 200),
    ):
        assert recognizer.read(image).text == ""
    for size in ((300, 60), (1, 1), (2, 500)):
        assert recognizer.read_line(Image.new("L", size, 255)).text == ""


def encrypted():
    with pikepdf.new() as pdf:
        pdf.add_blank_page()
        pdf.save(file := io.BytesIO(), encryption=pikepdf.Encryption(user="a", owner="b"))
    return file.getvalue()


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: saved(picture(), "JPEG")[:9000], "truncated"),
        (lambda: saved(picture(), "PNG")[:4000], "damaged image"),
        (lambda: saved(picture(), "PDF")[:9000], "cut short"),
        (encrypted, "encrypted"),
        (lambda: saved(Image.new("1", (12_000, 11_000)), "PNG"), "120 megapixels"),
    ],
)
def test_bad_files_are_named(recognizer, tmp_path, make, cause):
    (tmp_path / "scan").write_bytes(make())
    with pytest.raises(InkreadError, match=f"scan: .*{cause}"):
        recognizer.read(tmp_path / "scan")
