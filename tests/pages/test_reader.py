import gzip
import time

import pytest
from msgspec.structs import replace

from lsp_search.common.failures import Failure
from lsp_search.pages import reader as reader_module
from lsp_search.pages.reader import FRESH_S, MAX_BYTES
from tests.pages.safety import assert_safe
from tests.support.engines import exa_tool
from tests.support.loopback import Reply

PAGE = Reply(
    "<title>Pools</title><h1>Pools</h1><p>They stay open.</p><h2 id=size>Size</h2><a href=b>Next</a>"
)
PUBLIC = "https://docs.test/page"
HOSTILE = "# Pools\n\n![x](https://t.test/p.png) <img src=x> [run](command:x) [next](b)"


@pytest.fixture
def url(web):
    web.routes["/page"] = PAGE
    return f"{web.url}/page"


@pytest.fixture
def later(monkeypatch):
    now = time.time

    return lambda seconds: monkeypatch.setattr(time, "time", lambda: now() + seconds)


async def test_a_page_is_read_once_and_lands_on_its_fragment(reader, settings, web, url):
    page = await reader.read(url + "#Size", settings)
    assert (page.url, page.title) == (url + "#Size", "Pools")
    assert page.content.split("\n")[page.anchors["Size"]] == "## Size"
    assert (await reader.read(url, settings)).content == page.content
    (request,) = web.requests
    assert request.headers["accept"].startswith("text/markdown")


async def test_fresh_and_age_send_again(reader, settings, web, url, later):
    await reader.read(url, settings)
    await reader.read(url, settings, fresh=True)
    later(FRESH_S + 1)
    await reader.read(url, settings)
    assert len(web.requests) == 3


async def test_offline_serves_what_was_read_with_its_age(reader, settings, web, url, later):
    offline = replace(settings, offline=True)
    with pytest.raises(Failure, match="not in the cache"):
        await reader.read(url, offline)
    assert await reader.cached(url, settings) is None
    await reader.read(url, settings)
    later(3 * 86400)
    assert [str(note) for note in (await reader.read(url, offline)).notes] == [
        "This is the copy that was cached 3 days ago."
    ]
    assert (await reader.cached(url, settings)).title == "Pools"
    assert len(web.requests) == 1


async def test_an_old_copy_stands_in_when_the_site_does_not_answer(reader, settings, web, url, monkeypatch):
    await reader.read(url, settings)
    web.routes["/page"] = Reply(delay=60)
    monkeypatch.setattr(reader_module, "DOWNLOAD_TIMEOUT_S", 0.05)
    page = await reader.read(url, settings, fresh=True)
    assert (page.title, len(page.notes)) == ("Pools", 2)


async def test_a_private_page_is_not_served_once_its_host_is_closed(reader, settings, web, url):
    await reader.read(url, settings)
    closed = replace(settings, allow_hosts=())
    with pytest.raises(Failure, match="allowHosts"):
        await reader.read(url, closed)
    with pytest.raises(Failure):
        await reader.read(url, replace(closed, offline=True))
    assert await reader.cached(url, closed) is None
    assert len(web.requests) == 1


async def test_off_refuses(reader, settings, web, url):
    with pytest.raises(Failure, match="fetchProvider"):
        await reader.read(url, replace(settings, fetch_provider="off"))
    assert not web.requests


@pytest.mark.parametrize("address", ["file:///notes.txt", "some words", "http://", "http://[", "http://a:b/"])
async def test_only_web_addresses_are_read(reader, settings, address):
    with pytest.raises(Failure, match="http or https"):
        await reader.read(address, settings)
    assert await reader.cached(address, settings) is None


async def test_credentials_reach_the_site_alone(reader, settings, web, url):
    page = await reader.read(url.replace("//", "//ann:hunter2@") + "?v=1&access_token=hunter2", settings)
    assert page.url == url + "?v=1"
    assert "hunter2" not in repr(page)
    assert "authorization" in web.requests[0].headers
    assert await reader.cached(url + "?v=1", settings) is None


async def test_links_are_relative_to_where_the_page_was_found(reader, settings, web):
    web.routes["/old"] = Reply(status=301, headers={"Location": "/stub"})
    web.routes["/stub"] = Reply('<meta http-equiv="Refresh" content="0; url=new/page#size">Redirecting')
    web.routes["/new/page"] = PAGE
    page = await reader.read(web.url + "/old", settings)
    assert page.url == web.url + "/new/page"
    assert f"[Next]({web.url}/new/b)" in page.content


async def test_forwarding_in_a_circle_ends(reader, settings, web):
    for here, there in ("ab", "ba"):
        web.routes[f"/{here}"] = Reply(f'<meta http-equiv="refresh" content="0;url={there}">')
    with pytest.raises(Failure, match="only forwards"):
        await reader.read(web.url + "/a", settings)


async def test_reading_stops_at_the_limit_after_decompression(reader, settings, web):
    body = gzip.compress(b"<p>" + b"word " * MAX_BYTES)
    web.routes["/"] = Reply(body, headers={"Content-Encoding": "gzip"})
    page = await reader.read(web.url, settings)
    assert page.truncated
    assert MAX_BYTES - 10 < len(page.content) <= MAX_BYTES


async def test_a_conversion_that_runs_too_long_is_ended(reader, settings, web, url, monkeypatch):
    web.routes["/hard"] = Reply("<p>x" * 90_000)
    with monkeypatch.context() as patch, pytest.raises(Failure, match="too complex"):
        patch.setattr(reader_module, "CONVERT_TIMEOUT_S", 0.01)
        await reader.read(web.url + "/hard", settings)
    assert (await reader.read(url, settings)).title == "Pools"


async def test_reading_does_not_load_scikit_learn(reader, settings, worker, url):
    await reader.read(url, settings)
    assert not await worker.run(eval, "{'sklearn', 'numpy'} & set(__import__('sys').modules)")


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (Reply("<title>Just a moment...</title>", 403), "bot check"),
        (Reply("", 503, {"cf-mitigated": "challenge"}), "bot check"),
        (Reply("", 401), "login"),
        (Reply("", 404), "not found"),
        (Reply("", 429), "limiting"),
        (Reply("", 500), "HTTP 500"),
    ],
)
async def test_a_refusal_names_its_cause(reader, settings, web, reply, cause):
    web.routes["/"] = reply
    with pytest.raises(Failure, match=cause):
        await reader.read(web.url, settings)


@pytest.fixture(params=["kimi", "exa"])
def provided(request, settings, web, resolver):
    web.routes["/kimi"] = Reply(HOSTILE, headers={"Content-Type": "text/markdown"})
    web.routes["/exa"] = exa_tool(f"# Pools\nURL: {PUBLIC}\n\n{HOSTILE}")
    resolver["wiki.test"] = ["127.0.0.1"]
    return replace(settings, fetch_provider=request.param, kimi_api_key="key")


async def test_a_provider_gets_no_credentials_and_is_not_trusted(reader, provided, web):
    page = await reader.read("https://ann:hunter2@docs.test/page?token=hunter2#pools", provided)
    assert (page.url, page.title, page.anchors) == (PUBLIC + "#pools", "Pools", {"pools": 0})
    assert "[next](https://docs.test/b)" in page.content
    assert_safe(page.content)
    (request,) = web.requests
    assert PUBLIC in request.text
    assert "hunter2" not in request.text


async def test_a_provider_never_hears_of_a_private_address(reader, provided, web, url):
    assert (await reader.read(url, provided)).title == "Pools"
    for address, words in (("http://wiki.test/", ()), (url + "/2", ()), (PUBLIC, ("DOCS",))):
        with pytest.raises(Failure, match="private"):
            await reader.read(address, replace(provided, allow_hosts=(), private_words=words))
    assert [request.path for request in web.requests] == ["/page"]


@pytest.mark.parametrize(
    "rest",
    [
        "/blue-falcon",
        "/BlueFalcon",
        "?q=blue%20falcon",
        "?code=Xk29fjQ",
        "?key=a81bd0c",
        "?jwt=e30",
        "?sessionid=81f",
    ],
)
async def test_a_provider_gets_no_private_word_or_secret_in_any_spelling(reader, provided, web, rest):
    with pytest.raises(Failure, match="No provider may see"):
        await reader.read(PUBLIC + rest, replace(provided, private_words=("Blue Falcon",)))
    assert not web.requests


async def test_a_page_is_where_the_fetch_ended_and_a_provider_cannot_tell(
    reader, settings, provided, web, url
):
    web.routes["/v1"] = Reply(status=302, headers={"Location": "/page"})
    pages = [
        await reader.read(web.url + "/v1", settings),
        await reader.read(web.url + "/v1", settings),
        await reader.read(web.url + "/v1", replace(settings, offline=True)),
        await reader.cached(web.url + "/v1", settings),
    ]
    assert {(page.url, page.may_have_moved) for page in pages} == {(url, False)}
    assert (await reader.read(PUBLIC, provided)).may_have_moved


async def test_an_address_needs_no_scheme(reader, settings, provided, url):
    assert (await reader.read(url.removeprefix("http://"), settings)).url == url
    assert (await reader.read("docs.test/page", provided)).url == PUBLIC
