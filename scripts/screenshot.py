"""Remake the README's picture of the pad, with made-up ink: python -m scripts.screenshot"""

import tempfile

from benchmarks.browser import Server, chromium, replay
from inkread.demo import write

LINES = (
    "Ideas for Saturday",
    "buy 6 eggs and some flour",
    "call Maria about the garden",
    "pick up Vlorik at 9:45",
)

if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory() as folder,
        Server("-p", folder) as server,
        chromium() as browser,
    ):
        page = browser.new_page(viewport={"width": 1060, "height": 460})
        page.goto(server.link)
        page.wait_for_selector("#page")
        for row, line in enumerate(LINES):
            replay(
                page, "#page", [stroke + (30, 40 + 72 * row) for stroke in write(line, row, 4.3)]
            )
        page.wait_for_timeout(1000)
        page.screenshot(path="docs/pad.png")
