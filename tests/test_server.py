"""The HTTP API and who may call it."""

import base64
import io
import re
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import pytest
import schemathesis
from hypothesis import HealthCheck, settings
from making import PAGE, line_picture, picture
from starlette.testclient import TestClient
from test_pictures import saved

from benchmarks.browser import Server
from inkread import server as package
from inkread.demo import write
from inkread.formats.corpus import read_corpus
from inkread.server.app import create_app
from inkread.server.service import Service


def ink(text):
    return [stroke.tolist() for stroke in write(text)]


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    with Server(
        "--profile", tmp_path_factory.mktemp("profile"), "--allow-origin", "http://localhost:3000"
    ) as server:
        yield server.url


@pytest.fixture
def client(url):
    with httpx.Client(base_url=url, timeout=120, trust_env=False) as client:
        yield client


def test_it_listens_on_loopback(url):
    assert url.startswith("http://127.0.0.1:")


def test_reading_strokes_with_hints(client):
    assert client.post("/api/read", json={"strokes": ink(PAGE)}).json()["text"] == PAGE
    line = client.post(
        "/api/read-line", json={"strokes": ink("S05"), "field": "digits", "language": "de-AT"}
    ).json()
    assert line["text"] == "505"


def test_reading_a_file(client):
    scan = saved(picture("lisbon"), "PNG")
    response = client.post(
        "/api/read-file", params={"format": "text", "choices": ["Lisbon", "Oslo"]}, content=scan
    )
    assert response.text == "Lisbon\n"
    response = client.post("/api/read-file?format=html&name=a%0D%0AX:%20y", content=scan)
    assert (response.headers["content-type"], response.headers["content-disposition"]) == (
        "application/octet-stream",
        "attachment",
    )
    assert (
        client.post("/api/read-file?name=x.rm", content=b"nonsense")
        .json()["error"]
        .startswith("x.rm: not a format")
    )


def test_learning_and_forgetting(client):
    image = base64.b64encode(saved(line_picture("water"), "PNG")).decode()
    ids = [
        client.post("/api/learn", json={"text": "water", **body}).json()["id"]
        for body in ({"strokes": ink("water")}, {"image": image})
    ]
    assert {form["character"] for form in client.get("/api/profile").json()["forms"]} == set(
        "water"
    )
    assert [client.delete(f"/api/samples/{n}").status_code for n in (*ids, ids[0])] == [
        204,
        204,
        400,
    ]


def test_input_tools(client):
    strokes = [[[x for x, _ in stroke], [y for _, y in stroke], []] for stroke in ink("bread")]
    body = {
        "options": "enable_pre_space",
        "requests": [{"writing_guide": {}, "ink": strokes, "language": "en-US"}],
    }
    status, ((name, texts, *rest),) = client.post(
        "/inputtools/request?ime=handwriting", json=body, headers={"content-type": "text/plain"}
    ).json()
    assert (status, type(name), texts[0], len(texts) > 1, rest) == (
        "SUCCESS",
        str,
        "bread",
        True,
        [[], {}],
    )
    cross = {"requests": [{"ink": [[[0, 9], [4, 4]], [[4, 4], [0, 9]]], "language": "ja"}]}
    assert client.post("/inputtools/request", json=cross).json()[1][0][1][0] == "十"


def test_a_corpus_is_split_by_writer(client, tmp_path):
    samples = [{"text": "a", "writer": f"w{n % 6}", "strokes": ink("a")} for n in range(12)]
    zipfile.ZipFile(
        io.BytesIO(client.post("/api/corpus", json={"samples": samples, "split": True}).content)
    ).extractall(tmp_path)
    train, blind = (
        {s.writer for s in read_corpus(tmp_path / f"{name}.parquet")} for name in ("train", "blind")
    )
    assert (train, blind) == ({"w0", "w2", "w3", "w4"}, {"w1", "w5"})


def test_twenty_clients_get_their_own_results(client):
    texts = [f"page {number}" for number in range(20, 40)] * 3
    with ThreadPoolExecutor(20) as pool:
        assert (
            list(
                pool.map(
                    lambda text: client.post("/api/read", json={"strokes": ink(text)}).json()[
                        "text"
                    ],
                    texts,
                )
            )
            == texts
        )


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"host": "evil.example"}, 403),
        ({"host": "localhost.evil.example:80"}, 403),
        ({"origin": "http://evil.example"}, 403),
        ({"origin": "http://localhost:3001"}, 403),
        ({"origin": "null"}, 403),
        ({"origin": "http://localhost:3000"}, 200),
        ({"host": "localhost:1"}, 200),
    ],
)
def test_foreign_hosts_and_origins_are_refused(client, headers, status):
    response = client.post("/api/read", json={"strokes": []}, headers=headers)
    assert response.status_code == status
    assert response.headers.get("access-control-allow-origin") == (
        headers.get("origin") if status == 200 else None
    )


def test_a_wider_server_needs_its_token():
    with TestClient(
        create_app(Service({}), token="secret"), base_url="http://192.0.2.1:8460"
    ) as client:
        assert [client.get(path).status_code for path in ("/", "/api/info", "/?token=wrong")] == [
            401
        ] * 3
        assert (
            client.get("/api/info", headers={"authorization": "Bearer secret"}).status_code == 200
        )
        assert client.get("/?token=secret", headers={"host": "evil.example"}).status_code == 403
        assert str(client.get("/?token=secret").url) == "http://192.0.2.1:8460/"
        assert client.get("/api/info").status_code == 200


def test_no_request_names_a_path(client, note):
    file = note("secret.json", "secret")
    for path, body in (
        ("read", {"strokes": str(file)}),
        ("read", {"strokes": [], "language": "../en.inklm"}),
        ("classify", {"strokes": [], "symbols": str(file)}),
    ):
        assert client.post(f"/api/{path}", json=body).status_code == 422
    assert (
        client.post("/api/read-file", params={"name": str(file)}, content=str(file)).status_code
        == 400
    )
    assert client.get("/%2e%2e/app.py").status_code == 404


@pytest.mark.parametrize(
    ("content", "status", "reason"),
    [
        (b"{", 422, "JSON"),
        (b'{"strokes": [[[1, NaN]]]}', 422, "strokes.0.0.1"),
        (b'{"strokes": [], "pattern": "("}', 400, "not a regular expression"),
        (b'{"strokes": [], "language": "xx"}', 400, "Danish"),
        (b" " * 2**24 + b"{}", 413, "16 MB"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_bad_bodies_get_their_reason(client, content, status, reason):
    response = client.post(
        "/api/read", content=content, headers={"content-type": "application/json"}
    )
    assert response.status_code == status
    assert reason in response.json()["error"]


def test_the_pad_fetches_nothing_and_writes_no_markup():
    for file in (Path(package.__file__).parent / "pad").rglob("*.*"):
        code = re.sub(r"(?m)^// .*|http://www.w3.org/2000/svg", "", file.read_text())
        assert not re.search(
            r"https?://|innerHTML|outerHTML|insertAdjacentHTML|document\.write", code
        ), file


@pytest.fixture(scope="module")
def description(url):
    return schemathesis.openapi.from_url(f"{url}openapi.json")


@schemathesis.pytest.from_fixture("description").parametrize()
@settings(max_examples=15, suppress_health_check=list(HealthCheck))
def test_no_request_makes_the_server_fail(case):
    assert case.call(timeout=120).status_code < 500
