"""The address guard, with a fake resolver and fake sockets: nothing is dialled."""

import asyncio

import httpcore
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lsp_search.common.settings import Settings
from lsp_search.net import guard
from lsp_search.net.http import Http, NetError
from tests.net.fakes import FakeSockets, redirect_to, send

PUBLIC, OTHER_PUBLIC, PROXY = "93.184.216.34", "93.184.216.35", "10.9.9.9"
PRIVATE_HOSTS = [
    "127.0.0.1", "127.1", "2130706433", "0x7f000001", "0x7f.0.0.1", "0177.0.0.1", "127.0.0.1.", "0",
    "0.0.0.0", "%31%32%37.0.0.1", "１２７.０.０.１", "127。0。0。1", "user:pass@127.0.0.1",
    "docs.example.org@10.0.0.1",
    "10.0.0.1", "172.16.0.1", "192.168.1.1", "169.254.169.254", "100.64.0.1", "198.18.0.1", "192.0.0.192",
    "224.0.0.1", "255.255.255.255", "[::1]", "[::]", "[::ffff:127.0.0.1]", "[::ffff:a00:1]", "[::127.0.0.1]",
    "[64:ff9b::7f00:1]", "[2002:7f00:1::]", "[fe80::1%25eth0]", "[fd00::1]", "[fec0::1]", "[ff02::1]",
    "localhost", "LOCALHOST.", "app.localhost", "wiki", "printer.local", "db.corp.internal",
]  # fmt: skip


@pytest.fixture
def sockets():
    return FakeSockets()


@pytest.fixture
async def http(names, sockets):
    names["docs.example.org"] = [PUBLIC]
    opened = Http(names, sockets)
    yield opened
    await opened.close()


async def refusal(http, url, **settings):
    with pytest.raises(NetError) as raised:
        await send(http, url, guarded=True, **settings)
    return raised.value


@pytest.mark.parametrize("proxy", [None, f"http://{PROXY}:3128"])
async def test_every_spelling_of_a_private_host_is_refused(http, sockets, proxy):
    for host in PRIVATE_HOSTS:
        error = await refusal(http, f"http://{host}/", proxy=proxy)
        assert (host, error.cause) == (host, "private")
        assert "allowHosts" in str(error)
    assert sockets.dialled == []


async def test_every_spelling_is_refused_in_a_redirect(http, sockets):
    for host in PRIVATE_HOSTS:
        sockets.replies[PUBLIC] = redirect_to(f"http://{host}/")
        assert (await refusal(http, "http://docs.example.org/")).cause in ("private", "invalid"), host
    assert set(sockets.dialled) == {PUBLIC}


@pytest.mark.parametrize(
    "url", ["file:///etc/hosts", "ftp://example.org/", "data:text/html,x", "http://a.b:99999/"]
)
async def test_only_http_is_fetched(http, sockets, url):
    assert (await refusal(http, url)).cause == "invalid"
    sockets.replies[PUBLIC] = redirect_to(url)
    assert (await refusal(http, "http://docs.example.org/")).cause == "invalid"


@pytest.mark.parametrize("addresses", [["10.0.0.5"], [PUBLIC, "127.0.0.1"], ["::ffff:10.0.0.5"]])
async def test_a_name_that_resolves_to_a_private_address_is_refused(http, names, sockets, addresses):
    names["inside.example.org"] = addresses
    assert (await refusal(http, "http://inside.example.org/")).cause == "private"
    assert (await refusal(http, "http://inside.example.org/", proxy=f"{PROXY}:3128")).cause == "private"
    assert sockets.dialled == []


async def test_the_address_that_was_checked_is_the_one_dialled(http, names, sockets):
    answers = iter([[PUBLIC], ["127.0.0.1"]])
    names["shifty.example.org"] = lambda: next(answers)
    assert (await send(http, "http://shifty.example.org/", guarded=True)).body == b"ok"
    assert (await refusal(http, "http://shifty.example.org/")).cause == "private"
    assert sockets.dialled == [PUBLIC]


async def test_a_guarded_request_does_not_reuse_an_unguarded_connection(http, names, sockets):
    names["gateway.example.org"] = ["10.0.0.5"]
    sockets.replies["10.0.0.5"] = b"HTTP/1.1 200 OK\r\nContent-Length: 0\r\n\r\n"
    assert (await send(http, "http://gateway.example.org/")).status == 200
    assert (await refusal(http, "http://gateway.example.org/")).cause == "private"


async def test_a_public_service_cannot_redirect_into_the_private_network(http, sockets):
    sockets.replies[PUBLIC] = redirect_to("http://10.0.0.5/")
    with pytest.raises(NetError, match="private"):
        await send(http, "http://docs.example.org/")
    assert sockets.dialled == [PUBLIC]


@pytest.mark.parametrize("addresses", [None, ["198.18.0.7"], [PUBLIC]])
async def test_through_a_proxy_unknown_and_fake_addresses_pass(http, names, sockets, addresses):
    names["outside.example.org"] = addresses
    response = await send(http, "http://outside.example.org/", guarded=True, proxy=f"http://{PROXY}:3128")
    assert (response.body, sockets.dialled) == (b"ok", [PROXY])


async def test_without_a_proxy_a_fake_address_is_refused_with_the_fix(http, names):
    names["outside.example.org"] = ["198.18.0.7"]
    assert "VPN" in str(await refusal(http, "http://outside.example.org/"))


async def test_no_proxy_does_not_get_past_the_guard(http, names, monkeypatch):
    monkeypatch.setenv("NO_PROXY", "example.org")
    names["outside.example.org"] = ["198.18.0.7"]
    assert (await refusal(http, "http://outside.example.org/", proxy=f"{PROXY}:3128")).cause == "private"


@pytest.mark.parametrize(
    ("entry", "opened", "closed"),
    [
        ("127.0.0.1", "127.0.0.1:81", "127.0.0.2"),
        ("127.0.0.1", "127.0.0.1", "localhost"),
        (" Wiki.Corp. ", "wiki.corp", "db.wiki.corp"),
        ("wiki.corp:8080", "wiki.corp:8080", "wiki.corp:8081"),
        ("https://wiki.corp/start", "wiki.corp", "mywiki.corp"),
        ("*.wiki.corp", "db.wiki.corp", "mywiki.corp"),
        ("10.1.0.0/16", "10.1.2.3", "10.2.0.1"),
        ("::1", "[::1]", "[::2]"),
        ("[::1]", "[::1]:81", "[::2]"),
    ],
)
async def test_allow_hosts_opens_what_it_names(http, names, entry, opened, closed):
    names |= {"wiki.corp": ["10.0.0.5"], "db.wiki.corp": ["10.0.0.6"]}
    assert (await send(http, f"http://{opened}/", guarded=True, allow_hosts=(entry,))).body == b"ok"
    assert (await refusal(http, f"http://{closed}/", allow_hosts=(entry,))).cause == "private"


async def test_an_allowed_host_cannot_redirect_to_another_private_one(http, sockets):
    sockets.replies["10.0.0.5"] = redirect_to("http://10.0.0.6/")
    assert (await refusal(http, "http://10.0.0.5/", allow_hosts=("10.0.0.5",))).cause == "private"


async def test_a_private_address_is_never_handed_to_a_provider(http, names):
    names["inside.example.org"] = ["10.0.0.5"]
    settings = Settings(allow_hosts=("inside.example.org", "127.0.0.1"))
    for url in ("http://inside.example.org/", "http://127.0.0.1/"):
        with pytest.raises(NetError, match="never sent"):
            await http.require_public(url, settings)
    await http.require_public("https://docs.example.org/", settings)


@pytest.mark.parametrize("first", [None, httpcore.ConnectError("refused")])
async def test_a_dead_address_gives_way_to_the_next(http, names, sockets, first):
    names["dual.example.org"] = ["2606:2800::1", "2606:2800::2", OTHER_PUBLIC]
    sockets.replies["2606:2800::1"] = first
    assert (await send(http, "http://dual.example.org/", guarded=True)).body == b"ok"
    assert sockets.dialled == ["2606:2800::1", OTHER_PUBLIC]
    assert len(asyncio.all_tasks()) == 1


@given(st.text() | st.text("0123456789x.:[]%@/af\\。 ").map("http://{}".format))
def test_any_text_is_passed_or_refused(url):
    try:
        assert not guard.looks_private(guard.check_url(url, ()))
    except NetError as error:
        assert error.cause in ("private", "invalid")
