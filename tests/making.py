"""Made-up ink and pictures for the tests."""

import numpy as np
from PIL import Image, ImageDraw

from inkread.demo import write
from inkread.ink import rotation

PAGE = "the garden needs water\nbring some bread home\nand call your mother"


def moved(strokes, x=0.0, y=0.0, scale=1.0, degrees=0.0):
    return [stroke @ rotation(np.radians(degrees)) * scale + (x, y) for stroke in strokes]


def path(*corners):
    """A stroke of straight pieces."""
    corners = np.array(corners, dtype=float)
    return np.vstack([*np.linspace(corners[:-1], corners[1:], 12, axis=1)])


def picture(text=PAGE, ink="black", paper="white", size=(1000, 620), ruling=None):
    """The text starts at about x = 90, with its first baseline at y = 156."""
    image = Image.new("RGB", (2 * size[0], 2 * size[1]), paper)
    draw = ImageDraw.Draw(image)
    for y in range(48, image.height, 272 if ruling == "lined" else 68) if ruling else ():
        draw.line([(0, y), (image.width, y)], "#9db4d6", 3)
    for x in range(0, image.width, 68) if ruling == "squared" else ():
        draw.line([(x, 0), (x, image.height)], "#9db4d6", 3)
    return _inked(image, moved(write(text, size=16), 180, 200), ink)


def drawn(strokes):
    """A scan of strokes that are as large as `write` makes them."""
    strokes = moved(strokes, 240, 240, 4)
    size = (np.vstack(strokes).max(axis=0) + 240).astype(int).tolist()
    return _inked(Image.new("RGB", size, "white"), strokes, "black")


def _inked(image, strokes, ink):
    draw = ImageDraw.Draw(image)
    for stroke in strokes:
        draw.line(stroke.ravel().tolist(), ink, 8, "curve")
        for x, y in stroke[[0, -1]]:
            draw.ellipse([x - 5, y - 5, x + 5, y + 5], ink)
    return image.reduce(2)


def line_picture(text):
    return picture(text, size=(120 + 44 * len(text), 220)).crop((60, 85, 120 + 44 * len(text), 195))
