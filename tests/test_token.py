"""The profile is only for those who have the server's token, and nobody else can come by it."""

import os
import pty
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import httpx
import pytest
from fastapi import WebSocket
from starlette.routing import WebSocketRoute
from starlette.testclient import TestClient
from starlette.websockets import WebSocketDisconnect
from test_profile import with_form

from benchmarks import browser
from inkread.demo import write
from inkread.model_files import SHIPPED_MODELS
from inkread.server.app import create_app
from inkread.server.service import Service

OWNER = {"authorization": "Bearer secret"}
ODD = [stroke.tolist() for stroke in with_form("under")]
OPEN_TO_GUESTS = {
    "GET /api/info",
    "POST /api/read",
    "POST /api/read-line",
    "POST /api/read-file",
    "POST /api/export",
    "POST /api/next-characters",
    "POST /api/corpus",
    "POST /inputtools/request",
    "POST /request",
}


def client_of(arguments, **options):
    app = create_app(Service(arguments), "secret", ["http://localhost:3000"], **options)
    return TestClient(app, base_url="http://127.0.0.1:8460")


@pytest.fixture(scope="module")
def taught(tmp_path_factory):
    with client_of({"profile": tmp_path_factory.mktemp("profile")}) as client:
        for word in ("these", "never"):
            body = {"text": word, "strokes": [stroke.tolist() for stroke in with_form(word)]}
            client.post("/api/learn", json=body, headers=OWNER).raise_for_status()
        symbol = {"label": "mine", "strokes": ODD}
        client.post("/api/symbols/own", json=symbol, headers=OWNER).raise_for_status()
        yield client


def test_every_route_that_is_not_listed_needs_the_token(taught):
    statuses = {
        f"{method.upper()} {path}": taught.request(
            method, path.format(number=1, name="own"), json={"strokes": ODD}
        ).status_code
        for path, methods in taught.get("/openapi.json").json()["paths"].items()
        for method in methods
    }
    assert {route for route, status in statuses.items() if status != 401} == OPEN_TO_GUESTS
    assert len(taught.get("/api/profile", headers=OWNER).json()["samples"]) == 2
    assert taught.post("/api/classify", json={"strokes": ODD}, headers=OWNER).json()
    assert taught.post("/api/classify", json={"strokes": ODD, "symbols": "edit"}).is_success
    assert taught.get("/api/symbols/unistrokes").json()


def test_a_guest_reads_as_if_there_were_no_profile(taught):
    def answers(client, headers=None):
        ink = [list(zip(*stroke, strict=True)) for stroke in ODD]
        calls = (
            ("/api/read", {"strokes": ODD}),
            ("/api/read-line", {"strokes": ODD, "language": "none"}),
            ("/api/read-file", ODD),
            ("/api/next-characters", {"before": "nev", "characters": "aeiou"}),
            ("/request", {"requests": [{"ink": ink, "language": "none"}]}),
        )
        *plain, listed = (
            client.post(path, json=body, headers=headers).raise_for_status().json()
            for path, body in calls
        )
        return [*plain, listed[1][0][1]]

    with client_of({}) as untaught:
        expected = answers(untaught, OWNER)
    assert all(a != b for a, b in zip(answers(taught, OWNER), expected, strict=True))
    assert answers(taught) == expected


def test_a_guest_cannot_spell_out_a_pack_of_the_owners():
    body = {"before": "the code is ", "characters": "0123456789"}
    with client_of({"language": ["en", SHIPPED_MODELS / "fi.inklm"]}) as client:
        assert [
            client.post("/api/next-characters", json=body | more, headers=headers).status_code
            for more, headers in (({}, {}), ({}, OWNER), ({"language": "en"}, {}))
        ] == [401, 200, 200]


@pytest.mark.parametrize("given", [b"Bearer wrong", b"Bearer", b"Bearer secre", b"Bearer \xe9"])
def test_a_wrong_token_is_not_taken_for_none(taught, given):
    headers = {"authorization": given, "origin": "http://localhost:3000"}
    response = taught.post("/api/read", json={"strokes": []}, headers=headers)
    assert response.status_code == 401
    assert response.headers["access-control-allow-origin"] == "http://localhost:3000"


def test_no_cookie_is_set_or_accepted(taught):
    assert "set-cookie" not in taught.get("/?token=secret", follow_redirects=False).headers
    assert taught.get("/api/profile", headers={"cookie": "inkread-token=secret"}).status_code == 401


def test_a_wider_server_gives_guests_only_the_pads_files():
    with client_of({}, wide=True) as client:
        tablet = {"host": "192.0.2.1:8460"}
        assert client.get("/main.js", headers=tablet).is_success
        assert client.get("/api/info", headers=tablet | OWNER).is_success
        assert client.get("/api/info", headers={"host": "evil.example"} | OWNER).status_code == 403
        for route in OPEN_TO_GUESTS:
            refused = 403 if route.endswith("/request") else 401
            assert client.request(*route.split(), headers=tablet).status_code == refused


@pytest.mark.parametrize(
    "headers",
    [
        {},
        {"authorization": "Bearer wrong"},
        OWNER | {"origin": "http://evil.example"},
        OWNER | {"host": "evil.example"},
    ],
)
def test_websockets_are_guarded_too(headers):
    async def greet(socket: WebSocket):
        await socket.accept()
        await socket.send_text("hello")
        await socket.close()

    client, address = client_of({}), "ws://127.0.0.1:8460/socket"
    client.app.router.routes.insert(0, WebSocketRoute("/socket", greet))
    with client.websocket_connect(address, headers=dict(OWNER)) as socket:
        assert socket.receive_text() == "hello"
    with (
        pytest.raises(WebSocketDisconnect),
        client.websocket_connect(address, headers=dict(headers)),
    ):
        pass


@contextmanager
def pad(*options, **streams):
    """`inkread pad`, whose browser only prints what it is given."""
    line = [sys.executable, "-m", "inkread", "pad", *options]
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams
    environment = os.environ | {"BROWSER": "echo"}
    with subprocess.Popen(line, env=environment, text=True, umask=0, **streams) as process:
        try:
            yield process
        finally:
            process.send_signal(signal.SIGINT)


def test_the_token_is_only_in_files_of_the_owners(home):
    with pad("--port", "0") as process:
        url, opened = (process.stdout.readline().strip() for _ in range(2))
        page = Path(url2pathname(urlsplit(opened).path))
        file = home / "pad" / str(urlsplit(url).port) / "token"
        token = file.read_text()
        assert [path.stat().st_mode & 0o777 for path in (file.parent, file, page)] == [
            0o700,
            0o600,
            0o600,
        ]
        with httpx.Client(base_url=url, timeout=120, trust_env=False) as client:
            assert client.get(f"/?token={token}").is_success
            assert client.get("/api/profile").status_code == 401
            assert client.get("/api/profile", headers={"authorization": f"Bearer {token}"}).json()
        process.terminate()
        printed = "".join(process.communicate())
    assert str(file) in printed
    assert token not in url + opened + printed
    assert not file.parent.exists()


def test_a_terminal_is_shown_the_link(home):
    screen, terminal = pty.openpty()
    with open(screen) as shown, pad("--port", "0", "--no-browser", stdout=terminal):
        os.close(terminal)
        link = urlsplit(shown.readline().strip())
        assert link.query == f"token={(home / f'pad/{link.port}/token').read_text()}"


def test_a_weak_token_is_refused(command):
    result = command("pad", "--no-browser", env=os.environ | {"INKREAD_TOKEN": "1234"})
    assert (result.returncode, "INKREAD_TOKEN needs 16" in result.stderr) == (1, True)


def test_the_pad_opens_with_its_profile_and_outlasts_its_token():
    expect = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed").expect
    expect.set_options(timeout=30_000)
    if not browser.chromium_path():
        pytest.skip("Chromium is not installed")
    with browser.chromium() as chromium:
        context = chromium.new_context()
        page = context.new_page()
        status = page.locator("#status")
        with pad("--port", "0") as process:
            url, opened = (process.stdout.readline().strip() for _ in range(2))
            page.goto(url)
            expect(status).to_contain_text("Your profile is not in use")
            page.goto(opened)
            page.wait_for_url(url)  # which the pad goes to once it has kept the token
            page.goto(f"{url}?token=from-an-earlier-run#teach")
            expect(page.locator("#step")).to_contain_text("Copy this")
            assert (page.url, context.cookies()) == (f"{url}#teach", [])
            page.click("nav a[href='#write']")
        with pad("--port", str(urlsplit(url).port)) as process:
            _, opened = (process.stdout.readline().strip() for _ in range(2))
            browser.replay(page, "#page", [stroke + (30, 42) for stroke in write("bread")])
            expect(status).to_contain_text("has a new token")
            (reloaded := context.new_page()).goto(url)
            expect(reloaded.locator("#status")).to_contain_text("has a new token")
            context.new_page().goto(opened)
            for tab in (page, reloaded):
                expect(tab.locator("#text p")).to_have_text(["bread"])
