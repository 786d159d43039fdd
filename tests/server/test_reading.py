import time

import pytest

from tests.support import engines
from tests.support.client import PLUGIN, RequestError
from tests.support.loopback import Reply
from tests.support.project import APP, article

SENTENCES = [
    "A kettle heats water until it boils and then switches itself off.",
    "The default temperature for green tea is 80 degrees since version 1.2.",
    "Descale the kettle every month so that it keeps heating water quickly.",
]
PAGE = article("Kettles", *SENTENCES, code="import teapot\n\nteapot.Kettle.whistle()\nteapot.brew('green')")
ALLOWED = {"allowHosts": ["127.0.0.1"]}


def test_a_page_opens_at_its_fragment_with_its_outline(start, web):
    web.routes["/page"] = Reply(PAGE)
    client = start(PLUGIN, **ALLOWED)
    reply = client.command("fetch", url=f"{web.url}/page#example", show="document")
    assert (reply["title"], reply["truncated"]) == ("Kettles", False)
    assert reply["markdown"].split("\n")[reply["line"]] == "## Example"
    assert client.wait_for("window/showDocument")["selection"]["start"]["line"] == reply["line"]
    assert reply["outline"]["code"][0]["text"].startswith("import teapot\n\n")


def test_code_that_the_installed_version_lacks_is_marked_in_the_document_alone(start, web, app):
    web.routes["/page"] = Reply(PAGE)
    client = start(**ALLOWED)
    uri = client.open(app, APP)
    client.command("index", uri=uri)
    page, summary = (client.command(name, url=f"{web.url}/page", uri=uri) for name in ("fetch", "summarize"))
    for reply in (page, summary):
        [remark] = [line for line in reply["markdown"].split("\n") if "⚠" in line]
        assert "Kettle.whistle" in remark
    assert "⚠" not in page["content"]


def test_a_private_address_is_refused_and_the_user_told(start, web):
    client = start()
    with pytest.raises(RequestError, match="allowHosts") as refusal:
        client.command("fetch", url=f"{web.url}/page")
    assert refusal.value.code == -32803
    assert "allowHosts" in client.wait_for("window/showMessage")["message"]
    assert web.requests == []


@pytest.fixture
def three_results(web):
    web.routes |= {
        "/one": Reply("gone", 404),
        "/two": Reply(PAGE),
        "/three": Reply(article("Tea", SENTENCES[0])),
    }
    rows = [(f"kettle {name}", f"{web.url}/{name}", "kettle") for name in ("one", "two", "three")]
    web.routes["/duckduckgo"] = engines.duckduckgo(rows)


def test_the_next_result_stands_in_for_a_page_that_fails(start, web, three_results):
    reply = start(**ALLOWED).command("summarize", query="kettle", topN=2)
    assert [source["status"] for source in reply["sources"]] == ["error", "ok", "ok"]
    assert "404" in reply["sources"][0]["detail"]
    points = [point["text"] for point in reply["keyPoints"] + reply["keyData"]]
    assert set(points) == set(SENTENCES)
    assert reply["code"][0]["language"] == "python"


def test_fetch_content_fills_the_first_results(start, three_results):
    reply = start(fetchContent=True, fetchCount=2, **ALLOWED).command("search", query="kettle")
    assert [bool(result["content"]) for result in reply["results"]] == [False, True, False]
    assert "was not read" in reply["markdown"]


def test_a_url_that_any_window_read_hovers_with_its_summary(start, web, tmp_path):
    web.routes["/page"] = Reply(PAGE)
    client = start(**ALLOWED)
    uri = client.open(tmp_path / "notes.txt", f"see {web.url}/page.", "plaintext")
    assert client.hover(uri, 0, 10) is None
    start(**ALLOWED).command("fetch", url=f"{web.url}/page")
    deadline = time.monotonic() + 60
    while SENTENCES[0] not in (client.hover(uri, 0, 10) or "") and time.monotonic() < deadline:
        time.sleep(0.05)
    assert SENTENCES[0] in client.hover(uri, 0, 10)
    assert len(web.requests) == 1


def test_a_packages_name_does_not_decide_where_its_own_docs_open(start, web, app):
    page = "<main><h2>Teapot</h2><p>Teapot is small.</p><h2>Care</h2><p>Rinse and descale it.</p></main>"
    web.routes["/teapot"] = web.routes["/other"] = Reply(page)
    client = start(**ALLOWED)
    uri = client.open(app, APP)
    for path, heading in {"teapot": "Care", "other": "Teapot"}.items():
        reply = client.command("fetch", url=f"{web.url}/{path}", query="descale teapot", uri=uri)
        assert heading in "".join(reply["markdown"].split("\n")[reply["line"] :][:3])
