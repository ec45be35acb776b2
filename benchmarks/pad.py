"""The pad and its server: delay, frames, the keyboard on simulated taps, and many clients.

Usage: python -m benchmarks.pad [writing] [keyboard] [load]
"""

from __future__ import annotations

import re
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import numpy as np

from benchmarks.browser import Server, chromium, placed
from benchmarks.sets import DEV, cases

_FILL = """async (strokes) => {
  const [{ notebook }, { around }] = await Promise.all([import("/write.js"), import("/geometry.js")]);
  const read = new Promise((resolve) => new MutationObserver(resolve).observe(document.getElementById("text"), { childList: true }));
  notebook.change({ strokes: strokes.map((points, id) => ({ id, points, box: around(points) })) });
  await read;
}"""
# Four points a frame, as a stylus at 240 Hz gives.
_WRITE = """async (strokes) => {
  const surface = document.querySelector("#page .surface");
  const frame = () => new Promise(requestAnimationFrame);
  const [delays, gaps] = [[], []];
  for (const points of strokes) {
    const { left, top } = surface.getBoundingClientRect();
    const fire = (name, [x, y]) => surface.dispatchEvent(new PointerEvent(name, { pointerId: 7, pointerType: "pen", pressure: 0.5, clientX: left + x, clientY: top + y }));
    let last = await frame();
    for (const [at, point] of points.entries()) {
      fire(at ? "pointermove" : "pointerdown", point);
      if (at % 4 === 3) gaps.push(-last + (last = await frame()));
    }
    const shown = new Promise((resolve) => new MutationObserver(resolve).observe(document.getElementById("text"), { childList: true }));
    const lifted = performance.now();
    fire("pointerup", points.at(-1));
    const changed = await Promise.race([shown, new Promise((resolve) => setTimeout(resolve, 1000))]);
    if (changed) delays.push(performance.now() - lifted);
  }
  return [delays, gaps];
}"""
_TAP = """async ([taps, letters]) => {
  const [{ LETTER_ROWS, pickKey }, { post }] = await Promise.all([import("/keys.js"), import("/api.js")]);
  const keys = LETTER_ROWS.flatMap((row, y) => [...row].map((character, x) => ({ character, x: x + (10 - row.length) / 2, y, width: 1, height: 1 })));
  const errors = [0, 0];
  for (const [before, meant, dx, dy] of taps) {
    const { x, y } = keys.find((key) => key.character === meant);
    const chances = await post("next-characters", { before, characters: letters });
    errors[0] += pickKey(keys, x + dx, y + dy) !== meant;
    errors[1] += pickKey(keys, x + dx, y + dy, Object.fromEntries([...letters].map((c, at) => [c, chances[at]]))) !== meant;
  }
  return errors;
}"""


def writing(server: Server) -> None:
    rows = [
        placed(case.writing, 20, 14 + 72 * row, 50)
        for row, case in enumerate(cases("iam-ondb-lines")[:120])
    ]
    full = int(np.searchsorted(np.cumsum([len(row) for row in rows]), 2000)) + 1
    with chromium() as browser:
        page = browser.new_page(viewport={"width": 1280, "height": 800})
        page.goto(server.link)
        page.wait_for_selector("#page")
        page.evaluate(_FILL, [stroke.tolist() for row in rows[:full] for stroke in row])
        page.evaluate(f"document.getElementById('page').scrollTop = {72 * (full - 3)}")
        page.wait_for_timeout(2000)
        strokes = [stroke.tolist() for row in rows[full : full + 5] for stroke in row]
        delays, gaps = page.evaluate(_WRITE, strokes)
    print(
        f"pen-up to text, for the {len(delays)} of {len(strokes)} strokes that changed it:", end=" "
    )
    print("median {:.0f} ms, 95th percentile {:.0f} ms".format(*np.percentile(delays, (50, 95))))
    print(f"frames dropped while writing: {sum(gap > 25 for gap in gaps)} of {len(gaps)}")


def keyboard(server: Server) -> None:
    """Taps fall around the key's centre with a standard deviation of a quarter of a key."""
    chance, letters = np.random.default_rng(0), "abcdefghijklmnopqrstuvwxyz"
    texts = [case.text for case in cases("imadoc-sentences")[::8]]
    taps = [
        [text[:at], c, *chance.normal(0, 0.25, 2)]
        for text in texts
        for at, c in enumerate(text)
        if c in letters
    ]
    with chromium() as browser:
        page = browser.new_page()
        page.goto(server.link)
        nearest, weighed = page.evaluate(_TAP, [taps, letters])
    print(
        f"{len(taps)} simulated taps: nearest key {nearest} wrong, ours {weighed} ({1 - weighed / nearest:.0%} fewer)"
    )


def load(server: Server) -> None:
    bodies = [
        {"strokes": [stroke.tolist() for stroke in case.writing]}
        for case in cases("iam-ondb-lines")[:200]
    ]

    def memory() -> int:
        return (
            int(
                re.findall(
                    r"VmRSS:\s*(\d+)", Path(f"/proc/{server.process.pid}/status").read_text()
                )[0]
            )
            // 1024
        )

    with (
        httpx.Client(
            base_url=server.url, headers=server.headers, timeout=120, trust_env=False
        ) as client,
        ThreadPoolExecutor(20) as pool,
    ):

        def read(number: int) -> str:
            return (
                client.post("/api/read", json=bodies[number % len(bodies)])
                .raise_for_status()
                .json()["text"]
            )

        def alone() -> tuple[list[str], float]:
            runs = [
                (time.perf_counter(), read(number), time.perf_counter())
                for number in range(len(bodies))
            ]
            return [text for _, text, _ in runs], 1000 * np.percentile(
                [end - start for start, _, end in runs], 95
            )

        expected, idle = alone()
        photo = (DEV / "pages/photo-text1.jpg").read_bytes()
        uploads = [pool.submit(client.post, "/api/read-file", content=photo) for _ in range(2)]
        busy = alone()[1]
        assert all(upload.result().is_success for upload in uploads)
        print(
            f"a line over HTTP, 95th percentile: {idle:.0f} ms; while photos are being read: {busy:.0f} ms"
        )

        deadline = time.monotonic() + 60

        def hammer(first: int) -> list[bool]:
            right: list[bool] = []
            while time.monotonic() < deadline:
                right.append(read(number := first + len(right)) == expected[number % len(bodies)])
            return right

        clients, sizes = [pool.submit(hammer, 10 * number) for number in range(20)], []
        for _ in range(4):
            time.sleep(15)
            sizes.append(memory())
        results = [right for one in clients for right in one.result()]
    print(
        f"20 clients for a minute: {len(results)} requests, {results.count(False)} wrong; MB each 15 s: {sizes}"
    )


if __name__ == "__main__":
    parts = {part.__name__: part for part in (writing, keyboard, load)}
    with tempfile.TemporaryDirectory() as folder, Server("--profile", folder) as running:
        for name in sys.argv[1:] or parts:
            parts[name](running)
