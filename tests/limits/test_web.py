"""The limits on what engines and sites send."""

import zlib
from functools import cache

import pytest

from lsp_search.net.client import MAX_REDIRECTS
from lsp_search.pages import address, reader
from lsp_search.pages.html.parse import MAX_DEPTH
from lsp_search.pages.summaries.selection import MAX_POINTS
from lsp_search.sources import markup, parsing
from lsp_search.sources.caller import MAX_REPLY_BYTES
from tests.pages.hard_pages import HARD_PAGES
from tests.support import engines
from tests.support.client import RequestError
from tests.support.loopback import Reply
from tests.support.project import article

PAGE = article("Tea", "Green tea steeps for three minutes in water that is not quite boiling.")
REFUSED = (
    "nested 10,000 deep",
    "2 MB of nesting",
    "thousands of unclosed styles",
    "a tag with 150,000 attributes",
)


@cache
def bomb():
    """2 GB of text once decompressed."""
    packer = zlib.compressobj(wbits=31)
    first, again = (packer.compress(b"tea\n" * 2**18) + packer.flush(zlib.Z_FULL_FLUSH) for _ in "12")
    return Reply(first + again * 2048, headers={"Content-Encoding": "gzip", "Content-Type": "text/plain"})


def endless(request):
    request.handler.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Type: text/plain\r\n\r\n")
    while True:
        request.handler.wfile.write(b"tea\n" * 10_000)


def search(server, source):
    reply = server.command("search", query="tea", sources=[source], maxResults=50, fresh=True)
    return reply["results"], reply["sources"][0]


def test_the_largest_reply_is_read_and_its_hits_are_cut(server, web):
    rows = [(f"Tea {n} " + "a " * 500, f"https://s{n}.example.org/", "tea " * 1000) for n in range(900)]
    rows[0] = ("Tea", "https://long.example.org/".ljust(parsing.MAX_URL + 1, "a"), "tea")
    web.routes["/searxng"] = engines.searxng(rows)
    results, source = search(server, "searxng")
    assert (source["status"], source["count"]) == ("ok", parsing.MAX_HITS)
    assert max(len(result["title"]) for result in results) <= parsing.MAX_TITLE
    assert max(len(result["snippet"]) for result in results) <= parsing.MAX_SNIPPET
    assert not any("long." in result["url"] for result in results)


def test_a_reply_past_a_limit_fails_its_source_alone(server, web):
    for reply in (bomb(), endless):
        web.routes["/duckduckgo"] = reply
        assert f"{MAX_REPLY_BYTES >> 20} MB" in search(server, "duckduckgo")[1]["detail"]
    for tags in (markup.MAX_TAGS, MAX_REPLY_BYTES // 5):
        web.routes["/duckduckgo"] = Reply("<div>" * tags)
        assert search(server, "duckduckgo")[1]["status"] not in ("ok", "empty", "pending")


def test_every_hard_page_is_read_or_refused(server, web):
    for name, (kind, make) in HARD_PAGES.items():
        web.routes["/page"] = Reply(make(), headers={"Content-Type": kind})
        if name in REFUSED:
            with pytest.raises(RequestError, match=r"nested too deeply|too complex"):
                server.command("fetch", url=f"{web.url}/page", fresh=True)
        else:
            assert server.command("fetch", url=f"{web.url}/page", fresh=True)["content"], name
    web.routes["/deep"] = Reply("<div>" * (MAX_DEPTH - 10) + PAGE)
    assert "Green tea" in server.command("fetch", url=f"{web.url}/deep")["content"]


def test_a_page_without_end_is_cut(server, web):
    web.routes |= {"/bomb": bomb(), "/endless": endless}
    for path in ("/bomb", "/endless"):
        page = server.command("fetch", url=web.url + path)
        assert page["truncated"]
        assert page["content"].count("tea") == reader.MAX_BYTES // 4


def test_the_largest_page_is_summarised(server, web):
    sentences = (f"Blend number {n} steeps for {n % 9} minutes in pot {n % 97}." for n in range(35_000))
    web.routes["/page"] = Reply(article("Tea", *sentences))
    assert 0 < len(server.command("summarize", url=f"{web.url}/page")["keyPoints"]) <= MAX_POINTS


def test_the_longest_address_is_fetched_and_a_longer_one_refused(server, web):
    web.routes["/page"] = Reply(PAGE)
    url = f"{web.url}/page".ljust(address.MAX_LENGTH, "a")
    assert server.command("fetch", url=url)["title"] == "Tea"
    with pytest.raises(RequestError, match="longer than 8,000"):
        server.command("fetch", url=url + "a")


@pytest.mark.parametrize(
    ("most", "onward"),
    [
        (MAX_REDIRECTS, lambda to: Reply(status=302, headers={"Location": to})),
        (reader.MAX_FORWARDS, lambda to: Reply(f'<meta http-equiv="refresh" content="0; url={to}">')),
    ],
    ids=["redirects", "meta"],
)
def test_forwarding_is_followed_to_the_limit(server, web, most, onward):
    web.routes |= {f"/{left}/": onward(f"/{left - 1}/") for left in range(1, most + 2)} | {"/0/": Reply(PAGE)}
    assert server.command("fetch", url=f"{web.url}/{most}/")["title"] == "Tea"
    with pytest.raises(RequestError, match=r"redirect|forward"):
        server.command("fetch", url=f"{web.url}/{most + 1}/", fresh=True)
