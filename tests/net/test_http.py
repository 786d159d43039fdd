import asyncio
import gzip
import logging
import socket
import tracemalloc
import zlib

import pytest

from lsp_search.net.http import Http, NetError, Request
from lsp_search.net.resolver import resolve
from tests.net.fakes import FakeSockets, relay, send
from tests.support.loopback import LoopbackServer, Reply

KEY = "secret-key-0001"


async def failure(http, request, **options):
    with pytest.raises(NetError) as raised:
        await send(http, request, **options)
    return raised.value


def moved(location, status=302):
    return Reply("", status, {"Location": location})


@pytest.fixture
def closed_port():
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


async def test_parameters_join_those_of_the_url_and_the_connection_is_kept(http, web):
    web.routes["/"] = Reply("hello", 404, {"X-Note": "a"})
    for _ in range(2):
        response = await send(http, Request("GET", f"{web.url}/?token=t", params={"q": "a&b 中"}))
    assert (response.status, response.body, response.headers["x-note"]) == (404, b"hello", "a")
    assert web.requests[0].params == {"token": "t", "q": "a&b 中"}
    assert web.requests[0].headers["user-agent"].startswith("lsp-search/")
    assert len({request.handler.client_address for request in web.requests}) == 1


async def test_offline_sends_nothing(http, web):
    assert (await failure(http, web.url, offline=True)).cause == "offline"
    assert web.requests == []


async def test_no_cookie_or_netrc_login_is_sent(http, web, home):
    (home / ".netrc").write_text("machine 127.0.0.1 login me password mine\n")
    web.routes["/a"] = Reply("", 302, {"Set-Cookie": "id=1", "Location": "/b"})
    await send(http, f"{web.url}/a")
    await send(http, f"{web.url}/b")
    assert len(web.requests) == 3
    assert not any({"cookie", "authorization"} & request.headers.keys() for request in web.requests)


async def test_a_login_in_the_url_is_sent_and_not_shown(http, web):
    response = await send(http, web.url.replace("//", "//me:p%40ss@") + "/")
    assert web.requests[0].headers["authorization"] == "Basic bWU6cEBzcw=="
    assert response.url == f"{web.url}/"


@pytest.mark.parametrize(("encoding", "compress"), [("gzip", gzip.compress), ("deflate", zlib.compress)])
async def test_the_cap_counts_after_decompression(http, web, encoding, compress):
    web.routes["/"] = Reply(compress(b"x" * 1000), headers={"Content-Encoding": encoding})
    whole = await send(http, web.url, max_bytes=1000)
    cut = await send(http, web.url, max_bytes=999, truncate=True)
    assert (len(whole.body), whole.truncated, len(cut.body), cut.truncated) == (1000, False, 999, True)
    assert (await failure(http, web.url, max_bytes=999)).cause == "too-large"


async def test_a_bomb_is_never_inflated(http, web):
    packer = zlib.compressobj(wbits=31)
    bomb = b"".join(packer.compress(bytes(2**20)) for _ in range(60)) + packer.flush()
    web.routes["/bomb"] = Reply(bomb, headers={"Content-Encoding": "gzip"})
    await send(http, web.url)
    tracemalloc.start()
    try:
        assert (await failure(http, f"{web.url}/bomb")).cause == "too-large"
        assert tracemalloc.get_traced_memory()[1] < 8 * 2**20
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    ("encoding", "body"),
    [("gzip", b"plain"), ("gzip", gzip.compress(b"cut short")[:-9]), ("br", b"x"), ("gzip, gzip", b"x")],
)
async def test_a_body_that_cannot_be_decompressed_is_an_error(http, web, encoding, body):
    web.routes["/"] = Reply(body, headers={"Content-Encoding": encoding})
    assert (await failure(http, web.url)).cause == "broken"


async def test_one_deadline_covers_all_redirects(http, web):
    web.routes["/"] = Reply("", 302, {"Location": "/"}, delay=0.2)
    assert (await failure(http, web.url, timeout=0.7)).cause in ("timeout", "connect")
    assert len(web.requests) <= 4


async def test_a_redirect_loop_ends(http, web):
    web.routes["/"] = moved("/")
    assert (await failure(http, web.url)).cause == "redirect"


@pytest.mark.parametrize("status", [301, 302, 303, 307, 308])
@pytest.mark.parametrize(
    "private", [{"key_headers": {"X-Key": KEY}}, {"key_params": {"key": KEY}}, {"json": {"q": "mine"}}]
)
async def test_keys_and_bodies_stay_with_their_origin(http, web, status, private):
    with LoopbackServer() as other:
        web.routes["/"] = moved("/on", status)
        web.routes["/on"] = moved(f"{other.url}/?key={KEY}", status)
        error = await failure(http, Request("POST", web.url, **private))
    assert (error.cause, other.requests, len(web.requests)) == ("redirect", [], 2)
    assert KEY not in str(error)


async def test_a_plain_request_follows_to_another_origin_with_its_fragment(http, web):
    with LoopbackServer() as other:
        web.routes["/"] = moved(f"{other.url}/new")
        headers = {"Accept": "text/markdown", "Authorization": KEY}
        response = await send(http, Request("GET", f"{web.url}/#part", headers))
    assert response.url == f"{other.url}/new#part"
    assert other.requests[0].headers["accept"] == "text/markdown"
    assert KEY not in other.requests[0].text


async def test_a_key_is_not_sent_on_from_https_to_http(http, secure):
    secure.routes["/"] = moved(secure.url.replace("https", "http"))
    request = Request("GET", secure.url, key_headers={"X-Key": KEY})
    assert (await failure(http, request, ca_file=str(secure.ca_file))).cause == "redirect"


async def test_a_key_follows_within_its_origin_and_reaches_no_log(http, web, caplog):
    caplog.set_level(logging.DEBUG)
    web.routes["/old"] = moved(f"/new?key={KEY}")
    request = Request("GET", f"{web.url}/old", key_params={"key": KEY})
    response = await send(http, request)
    assert [sent.params for sent in web.requests] == [{"key": KEY}] * 2
    assert KEY not in f"{caplog.text} {response.url} {request!r}"


@pytest.mark.parametrize("key", [f"{KEY}\nX-More: 1", f"{KEY}…"])
async def test_a_key_that_cannot_be_sent_is_not_quoted(http, web, key):
    error = await failure(http, Request("GET", web.url, key_headers={"X-Key": key}))
    assert error.cause == "invalid"
    assert KEY not in str(error)


async def test_each_broken_hop_is_named(http, web, secure, closed_port):
    web.routes |= {"/": Reply("", 407), "": Reply("", 407)}
    nobody = f"127.0.0.1:{closed_port}"
    cases = [
        ("http://unknown.example.org/", {}, "dns", "unknown.example.org"),
        (f"http://{nobody}/", {}, "connect", nobody),
        (secure.url, {}, "tls", "caFile"),
        (secure.url, {"ca_file": "missing.pem"}, "tls", "missing.pem"),
        (secure.url, {"proxy": f"http://me:{KEY}@{nobody}"}, "proxy", nobody),
        (secure.url, {"proxy": f"socks5://{nobody}"}, "proxy", nobody),
        (secure.url, {"proxy": "http://unknown.example.org:3128"}, "proxy", "unknown.example.org"),
        (secure.url, {"proxy": f"ftp://me:{KEY}@{nobody}"}, "proxy", "not valid"),
        (secure.url, {"proxy": web.url}, "proxy", "407"),
        (f"http://{nobody}/", {"proxy": web.url}, "proxy", "407"),
    ]
    for url, settings, cause, said in cases:
        error = await failure(http, url, **settings)
        assert (error.cause, error.unreachable) == (cause, True)
        assert said in str(error)
        assert KEY not in str(error)


async def test_a_connection_that_never_opens_is_unreachable_and_not_slow(names):
    sockets = FakeSockets()
    sockets.replies["127.0.0.1"] = None
    assert (await failure(Http(names, sockets), "http://localhost/", timeout=0.5)).unreachable


@pytest.mark.parametrize(
    "saved",
    [
        lambda pem: pem,
        lambda pem: b"\xef\xbb\xbf" + pem.replace(b"\n", b"\r\n"),
        lambda pem: "# Société\n\n".encode() + pem + b"\n\n",
    ],
)
async def test_ca_file_takes_effect_at_once(http, secure, saved):
    secure.ca_file.write_bytes(saved(secure.ca_file.read_bytes()))
    assert (await failure(http, secure.url)).cause == "tls"
    assert (await send(http, secure.url, ca_file=str(secure.ca_file))).status == 404
    assert (await failure(http, secure.url)).cause == "tls"


async def test_a_certificate_for_another_name_is_refused(http, secure):
    url = secure.url.replace("127.0.0.1", "localhost")
    assert (await failure(http, url, ca_file=str(secure.ca_file))).cause == "tls"


async def test_a_change_of_settings_spares_the_exchange_under_way(http, web, secure):
    web.routes["/"] = Reply("late", delay=0.3)
    slow = asyncio.create_task(send(http, web.url))
    while not web.requests:
        await asyncio.sleep(0.01)
    await send(http, secure.url, ca_file=str(secure.ca_file))
    assert (await slow).body == b"late"


@pytest.mark.parametrize("kind", ["http", "socks5"])
async def test_https_through_a_proxy_that_resolves_the_name(http, secure, kind):
    secure.routes["/"] = Reply("through")
    async with relay(kind, secure) as (proxy, asked):
        response = await send(http, "https://docs.example.org/", proxy=proxy, ca_file=str(secure.ca_file))
    assert response.body == b"through"
    assert b"docs.example.org" in asked[0]


async def test_the_setting_beats_the_systems_proxy(http, web, monkeypatch, closed_port):
    monkeypatch.setenv("HTTP_PROXY", web.url.replace("//", "//me:pw@"))
    await send(http, "http://docs.example.org/a")
    assert web.requests[0].target == "http://docs.example.org/a"
    assert web.requests[0].headers["proxy-authorization"] == "Basic bWU6cHc="
    assert (
        await failure(http, "http://docs.example.org/", proxy=f"127.0.0.1:{closed_port}")
    ).cause == "proxy"


@pytest.mark.parametrize(
    ("no_proxy", "host", "direct"),
    [
        ("*", "docs.example.org", True),
        ("a.b, example.org", "docs.example.org", True),
        (".example.org", "docs.example.org", True),
        ("ample.org", "docs.example.org", False),
        ("example.org:1", "docs.example.org", False),
        ("::1,127.0.0.0/8", "127.0.0.1", True),
        ("", "127.0.0.1", False),
    ],
)
async def test_no_proxy(http, names, web, monkeypatch, no_proxy, host, direct):
    names["docs.example.org"] = ["127.0.0.1"]
    monkeypatch.setenv("NO_PROXY", no_proxy)
    await send(http, f"http://{host}:{web.server_port}/a", proxy=web.url)
    assert (web.requests[0].target == "/a") == direct


async def test_the_system_resolver_reports_bad_names_as_os_errors():
    assert await resolve("127.0.0.1") == ["127.0.0.1"]
    with pytest.raises(OSError, match="idna"):
        await resolve("a..b")  # fails while being encoded, before any lookup
