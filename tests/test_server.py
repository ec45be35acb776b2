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
from test_pictures import saved

from benchmarks.browser import Server
from inkread import server as package
from inkread.demo import write
from inkread.formats.corpus import read_corpus


def ink(text):
    return [stroke.tolist() for stroke in write(text)]


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(
        "--profile", tmp_path_factory.mktemp("profile"), "--allow-origin", "http://localhost:3000"
    ) as server:
        yield server


@pytest.fixture
def client(server):
    with httpx.Client(
        base_url=server.url, headers=server.headers, timeout=120, trust_env=False
    ) as client:
        yield client


def test_it_listens_on_loopback(server):
    assert server.url.startswith("http://127.0.0.1:")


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


def test_input_tools_takes_the_language_from_the_address(client):
    def best(itc, **more):
        body = {"requests": [{"ink": [[[0, 9], [4, 4]], [[4, 4], [0, 9]]], **more}]}
        return client.post(f"/request?itc={itc}&app=translate", json=body).json()[1][0][1][0]

    assert best("ja-t-i0-handwrit") == "十"
    assert best("ja-t-i0-handwrit", language="en") == best("en-US-t-i0-handwrit") != "十"


@pytest.mark.parametrize("path", ["/inputtools/request?ime=handwriting", "/request?app=translate"])
@pytest.mark.parametrize(
    ("query", "content", "reason"),
    [
        ("", b"{", "JSON"),
        ("", b'{"requests": []}', "requests"),
        ("", b'{"requests": [{"ink": [[[1], [1], []]], "language": "zh_TW"}]}', "Danish"),
        ("", b'{"requests": [{"ink": [[[1, 2], [1], []]]}]}', "more x than y"),
        ("&itc=../en.inklm-t-i0-handwrit", b'{"requests": [{"ink": []}]}', "itc"),
        ("", b" " * 2**24 + b"{}", "16 MB"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_input_tools_errors_are_a_200_with_only_the_reason(client, path, query, content, reason):
    response = client.post(path + query, content=content)
    (message,) = response.json()
    assert (response.status_code, reason in message) == (200, True)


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
def description(server):
    return schemathesis.openapi.from_url(f"{server.url}openapi.json")


@schemathesis.pytest.from_fixture("description").parametrize()
@settings(max_examples=15, suppress_health_check=list(HealthCheck))
def test_no_request_makes_the_server_fail(case, server):
    assert case.call(headers=server.headers, timeout=120).status_code < 500
