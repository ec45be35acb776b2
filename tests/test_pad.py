"""The pad's flows, in headless Chromium. Ink is replayed as pointer events."""

import zipfile

import numpy as np
import pytest
from making import moved, path, picture
from test_profile import with_form

from benchmarks import browser as driving
from benchmarks.browser import Server, placed, replay
from benchmarks.sets import cases
from inkread import SymbolSet
from inkread.demo import write
from inkread.formats.corpus import read_corpus
from inkread.ink import Ink

expect = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed").expect
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    if not driving.chromium_path():
        pytest.skip("Chromium is not installed")
    with driving.chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server("--profile", tmp_path_factory.mktemp("profile")) as server:
        yield server


@pytest.fixture
def page(browser, server):
    context = browser.new_context(
        viewport={"width": 1280, "height": 800}, permissions=["clipboard-read", "clipboard-write"]
    )
    page, errors = context.new_page(), []
    page.on("pageerror", lambda error: errors.append(error))
    page.goto(server.link)
    expect(page.locator("#page")).to_be_visible()
    yield page
    context.set_extra_http_headers(server.headers)
    for sample in context.request.get(f"{server.url}api/profile").json()["samples"]:
        context.request.delete(f"{server.url}api/samples/{sample['id']}")
    context.close()
    assert not errors


def on_row(text, row=0, left=30):
    return moved(write(text) if isinstance(text, str) else text, left, 42 + 72 * row)


def says(page, *lines):
    expect(page.locator("#text p")).to_have_text(list(lines))


def correct(page, word, text, holder="#text"):
    page.locator(f"{holder} .word", has_text=word).first.click()
    page.fill("#typed", text)
    page.keyboard.press("Enter")


def downloaded(page, action):
    with page.expect_download() as download:
        action()
    return download.value.path()


def test_real_ink_is_read_and_only_the_changed_line_again(page, corpus, recognizer):
    lines = [
        placed(case.writing, 20, 14 + 72 * row, 54)
        for row, case in enumerate(cases("iam-ondb-lines")[:3:2])
    ]
    replay(page, "#page", lines[0])
    first = page.locator("#text p").first
    expect(first).to_have_text(recognizer.read(lines[0]).text)
    sizes = []
    page.on(
        "request",
        lambda request: (
            request.url.endswith("/read") and sizes.append(len(request.post_data_json["strokes"]))
        ),
    )
    replay(page, "#page", moved(lines[1], 0, 72))
    says(
        page,
        "Though they may gather some",
        recognizer.read(lines[1], context=first.inner_text()).text,
    )
    assert max(sizes) == len(lines[1])


def test_write_correct_restart_write_again(page, server):
    page.select_option("#language", "none")
    for row, word in enumerate(("these", "never")):
        replay(page, "#page", on_row(with_form(word), row))
        expect(page.locator("#text p")).to_have_count(row + 1)
        page.wait_for_timeout(300)
        assert row or page.locator("#text p").inner_text().strip() != word
        page.locator("#text .word").last.click()
        page.fill("#typed", word)
        page.keyboard.press("Enter")
        expect(page.locator("#status")).to_contain_text(f"Learned “{word}”")
    server.stop()
    replay(page, "#page", on_row(with_form("under"), 2))
    expect(page.locator("#status")).to_contain_text("cannot be reached")
    server.start()
    says(page, "these", "never", "under")
    page.reload()
    says(page, "these", "never", "under")


def test_a_correction_is_never_overwritten_and_stays_text(page):
    replay(page, "#page", on_row("some bread"))
    says(page, "some bread")
    correct(page, "bread", "<img src=x>")
    replay(page, "#page", on_row("and milk", left=290))
    says(page, "some <img src=x> and milk")
    assert not page.locator("#text img").count()
    page.get_by_role("button", name="Copy").first.click()
    assert page.evaluate("navigator.clipboard.readText()") == "some <img src=x> and milk"
    file = downloaded(page, lambda: page.select_option("#write-exports select", "markdown"))
    assert file.read_text() == "some \\<img src=x\\> and milk\n"


def test_the_mouse_eraser_undo_and_palm(page):
    replay(page, "#page", on_row("a big mess", 2), "touch", size=80)
    corner = page.locator("#page").bounding_box()
    for stroke in moved(on_row("no"), corner["x"], corner["y"]):
        page.mouse.move(*stroke[0])
        page.mouse.down()
        for point in stroke[1::2]:
            page.mouse.move(*point)
        page.mouse.up()
    replay(page, "#page", on_row("bread", left=110))
    replay(page, "#page", on_row("a finger", 3), "touch")
    says(page, "no bread")
    page.click("#eraser")
    replay(page, "#page", [path((25, 62), (72, 62))])
    says(page, "bread")
    page.keyboard.press("Control+z")
    says(page, "no bread")
    page.click("#redo")
    says(page, "bread")


def gesture(label, left, top, right, bottom, way=0):
    (stroke,) = SymbolSet.builtin("edit").samples(label)[way]
    return [
        (stroke - stroke.min(axis=0))
        / np.ptp(stroke, axis=0).clip(1e-9)
        * (right - left, bottom - top)
        + (left, top)
    ]


@pytest.mark.parametrize(
    ("label", "box", "expected"),
    [
        ("scratch-out", (118, 44, 230, 72), "some"),
        ("strike-through", (26, 62, 118, 62), "bread"),
        ("split", (73, 25, 73, 90), "so me bread"),
        ("join", (105, 74, 150, 92), "somebread"),
    ],
)
def test_edit_gestures(page, label, box, expected):
    replay(page, "#page", on_row("some bread"))
    says(page, "some bread")
    replay(page, "#page", gesture(label, *box))
    says(page, expected)
    page.click("#undo")
    says(page, "some bread")


def test_gestures_that_ask_or_break_the_line(page):
    replay(page, "#page", on_row("some bread"))
    says(page, "some bread")
    replay(page, "#page", gesture("caret", 113, 72, 137, 94))
    expect(page.locator("#typed")).to_have_value("some ")
    page.keyboard.type("more\n")
    says(page, "some more bread")
    replay(page, "#page", gesture("circle", 118, 28, 265, 86, way=2))
    expect(page.locator("#typed")).to_have_value("bread")
    page.keyboard.press("Escape")
    replay(page, "#page", gesture("new line", 60, 50, 124, 90, way=1))
    expect(page.locator("#text br")).to_have_count(1)


def test_letters_the_keyboard_and_the_faces(page):
    replay(page, "#page", on_row("the bread"))
    says(page, "the bread")
    page.locator("#text .word").last.click()
    expect(page.locator("#faces [data-voice=pen] b")).to_have_text("“bread”")
    page.locator("#spelling button").nth(2).click()
    key = page.locator("#keyboard .key", has_text="r")
    page.wait_for_timeout(300)
    key.click(position={"x": 3, "y": 20})  # at the edge towards e, which is far likelier after "br"
    expect(page.locator("#typed")).to_have_value("bread")
    page.locator("#spelling button").nth(2).click()
    key.click()
    expect(page.locator("#typed")).to_have_value("brrad")
    page.get_by_role("button", name="čłş").click()
    page.locator("#keyboard .key", has_text="ż").click()
    page.get_by_role("button", name="Done").last.click()
    says(page, "the brrżad")
    page.locator("#text .word").last.click()
    page.locator("#alternatives button").first.click()
    says(page, "the bread")


def test_a_photo_is_read_corrected_and_exported(page, tmp_path):
    picture("some bread").save(tmp_path / "photo.jpg")
    page.set_input_files("#file", tmp_path / "photo.jpg")
    expect(page.locator("#file-text p")).to_have_text(["some bread"])
    correct(page, "bread", "broad", "#file-text")
    expect(page.locator("#status")).to_contain_text("Learned")
    assert (
        downloaded(page, lambda: page.select_option("#file-exports select", "text")).read_text()
        == "some broad\n"
    )
    assert (
        downloaded(page, lambda: page.select_option("#file-exports select", "pdf"))
        .read_bytes()
        .startswith(b"%PDF")
    )


def test_corrections_to_a_file_outlast_a_reload_until_they_are_discarded(page, note):
    file, text = note("list.json", "some bread"), page.locator("#file-text p")
    page.set_input_files("#file", file)
    correct(page, "bread", "wholemeal sourdough", "#file-text")
    expect(page.locator("#status")).to_contain_text("not learned")
    page.reload()
    page.wait_for_selector("#file-exports select")
    page.set_input_files("#file", file)
    expect(text).to_have_text(["some wholemeal sourdough"])
    page.once("dialog", lambda question: question.accept())
    page.click("#file-discard")
    expect(text).to_have_text(["some bread"])
    expect(page.locator("#file-discard")).to_be_hidden()


def test_the_form_by_button_pause_and_gesture(page, corpus):
    page.click("nav >> text=Form")
    name, date, code = (f"[aria-label='{label}']" for label in ("Name", "Date", "Postal code"))
    replay(page, name, moved(write("Maria Lopez"), 20, 25))
    page.click(f"{name} >> text=Enter >> nth=0")
    expect(page.locator("[name=Name]")).to_have_value("Maria Lopez")
    replay(
        page,
        date,
        moved(write("24/05/2026"), 20, 25) + gesture("new line", 300, 30, 400, 70, way=1),
    )
    expect(page.locator("[name=Date]")).to_have_value("24/05/2026")
    digits = [
        next(case for case in cases("digilets-characters") if case.text == digit)
        for digit in "20834"
    ]
    page.check(f"{code} [type=checkbox]")
    replay(
        page,
        code,
        [s for at, case in enumerate(digits) for s in placed(case.writing, 64 * at + 14, 14, 42)],
    )
    expect(page.locator("[name='Postal code']")).to_have_value("20834")


def test_one_stroke_letters_and_japanese(page, corpus):
    page.click("nav >> text=Letters")
    chart = SymbolSet.builtin("unistrokes")
    replay(
        page,
        "#letters-box",
        [
            chart.samples(label)[0][0] * 15 + 30
            for label in ("h", "i", "x", "backspace", "space", "4")
        ],
    )
    expect(page.locator("#letters-text")).to_have_value("hi 4")
    expect(page.locator("#chart figure")).to_have_count(38)
    page.click("nav >> text=Japanese")
    kanji = next(case for case in cases("kanjicanvas") if "\u4e00" < case.text < "\u9fff")
    replay(page, "#japanese-entry", placed(kanji.writing, 30, 30, 150))
    expect(page.locator("#japanese-candidates button").first).to_have_text(kanji.text)
    page.locator("#japanese-candidates button").first.click()
    expect(page.locator("#japanese-text")).to_have_value(kanji.text)


def test_the_wizard_forms_and_own_symbols(page):
    page.click("nav >> text=Teach")
    prompt = page.locator("#prompt")
    expect(prompt).not_to_be_empty()
    while not set(text := prompt.inner_text()) <= set(
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789 .,!?:()+=/"
    ):
        page.click("#teach-skip")
    words = text.split()
    replay(page, "#teach-box", on_row(" ".join(words[:4])) + on_row(" ".join(words[4:]), 1))
    page.click("#teach-next")
    expect(page.locator("#forms figure").first).to_be_visible()
    page.once("dialog", lambda dialog: dialog.accept())
    last = page.locator("#forms figure").last.locator("figcaption").inner_text()
    page.locator("#forms button").last.click()
    expect(page.locator("#forms figcaption").last).not_to_have_text(last)

    star = [path((50, 180), (110, 30), (170, 180), (30, 80), (190, 80), (50, 180))]
    replay(page, "#symbol-box", star)
    page.fill("#symbol-name", "<b>star</b>")
    page.click("#symbol-add")
    expect(page.locator("#symbols figcaption")).to_have_text("<b>star</b>")
    replay(page, "#symbol-box", moved(star, 10, 10, 0.7, 5))
    expect(page.locator("#symbol-guess")).to_contain_text("your “<b>star</b>”")


def test_a_corpus_is_collected_with_consent(page, corpus, tmp_path):
    page.click("nav >> text=Teach")
    page.click("#collect")
    line = cases("iam-ondb-lines")[0]
    page.fill("#script", line.text)
    for writer in (1, 2):
        replay(page, "#teach-box", placed(line.writing, 20, 20, 50))
        page.click("#teach-next")
        expect(page.locator("#status")).to_contain_text("agree")
        page.check("#consent")
        page.click("#teach-next")
        expect(page.locator("#collected")).to_have_text(f"{writer} samples from {writer} writers")
        page.click("#next-writer")
    zipfile.ZipFile(downloaded(page, lambda: page.click("#save-corpus"))).extractall(tmp_path)
    (train,), (blind,) = (read_corpus(tmp_path / f"{name}.parquet") for name in ("train", "blind"))
    assert (train.text, len(train.writing), train.writer != blind.writer) == (
        line.text,
        len(line.writing),
        True,
    )


def test_a_report_holds_only_what_was_ticked(page, command, tmp_path):
    replay(page, "#page", on_row("secret bread"))
    says(page, "secret bread")
    correct(page, "secret", "secrets")
    correct(page, "bread", "broad")
    page.click("nav >> text=Report")
    page.locator("#misread label", has_text="broad").locator("input").check()
    file = downloaded(page, lambda: page.click("#save-report")).rename(tmp_path / "misread.parquet")
    (sample,) = read_corpus(file)
    assert (sample.text, len(sample.writing)) == ("broad", len(Ink.of(write("bread"))))
    assert "CER 20.00%" in command("evaluate", file).stdout


def test_the_wicg_api(page):
    result = page.evaluate(
        """async (strokes) => {
          await import("/handwriting-api.js");
          const failure = async (action) => { try { await action(); } catch (error) { return error.name; } };
          const recognizer = await navigator.createHandwritingRecognizer({ languages: ["en-GB"] });
          const drawing = recognizer.startDrawing({ alternatives: 2 });
          const empty = await drawing.getPrediction();
          for (const points of strokes) {
            const stroke = new HandwritingStroke();
            drawing.addStroke(stroke);
            points.forEach(([x, y]) => stroke.addPoint({ x, y }));
          }
          const [first] = drawing.getStrokes();
          first.getPoints()[0].x = 1e6;
          const predictions = await drawing.getPrediction();
          const failures = [
            await failure(() => navigator.createHandwritingRecognizer({})),
            await failure(() => navigator.createHandwritingRecognizer({ languages: [] })),
            await failure(() => navigator.createHandwritingRecognizer({ languages: ["en", "ko"] })),
            await failure(() => first.addPoint({ x: 1 })),
            await failure(() => drawing.addStroke({})),
          ];
          recognizer.finish();
          failures.push(await failure(() => drawing.getPrediction()), await failure(() => recognizer.startDrawing()));
          const queries = await Promise.all([["de"], ["ko"], []].map((languages) => navigator.queryHandwritingRecognizer({ languages })));
          return { empty, predictions, failures, queries, keys: Object.keys(first.getPoints()[0]) };
        }""",
        [stroke.tolist() for stroke in write("we go")],
    )
    assert (result["empty"], result["keys"], result["queries"][1:]) == (
        [],
        ["x", "y"],
        [None, None],
    )
    assert result["queries"][0]["textSegmentation"]
    assert result["failures"] == [
        "TypeError",
        *["NotSupportedError"] * 2,
        *["TypeError"] * 2,
        *["InvalidStateError"] * 2,
    ]
    best, second = result["predictions"]
    assert best["text"] == "we go" != second["text"]
    for prediction in (best, second):
        assert all(
            prediction["text"][s["beginIndex"] : s["endIndex"]] == s["grapheme"]
            for s in prediction["segmentationResult"]
        )
    assert best["segmentationResult"][2]["drawingSegments"] == [
        {"strokeIndex": 2, "beginPointIndex": 0, "endPointIndex": len(write("g")[0])}
    ]


def enter(page, text):
    replay(page, "#entry", moved(write(text), 30, 25))
    page.get_by_role("button", name="Enter").click()
    expect(page.locator("#entry path")).to_have_count(0)


def test_the_examples(page, server):
    page.goto(f"{server.url}examples/quiz.html")
    expect(page.locator("#question")).to_contain_text("Portugal")
    enter(page, "lisbon")
    expect(page.locator("#verdict")).to_contain_text("Yes, Lisbon")

    page.goto(f"{server.url}examples/scheme.html")
    expect(page.locator("#expected")).not_to_be_empty()
    for token in [
        "(",
        "define",
        "(",
        "double",
        "n",
        ")",
        "(",
        "+",
        "n",
        "n",
        ")",
        ")",
        "(",
        "double",
        "23",
        ")",
    ]:
        enter(page, token)
    expect(page.locator("#value")).to_be_empty()
    for name in ("double", "n"):
        page.get_by_role("button", name=name, exact=True).first.click()
    expect(page.locator("#value")).to_have_text("⇒ 46")
