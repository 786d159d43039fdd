"""Every source, on real sockets that misbehave. A healthy source beside them keeps its results."""

import asyncio
import gzip
import socket
import ssl
import struct

import pytest
import trustme
from msgspec.structs import replace

from lsp_search.sources import catalogue
from lsp_search.sources.caller import MAX_REPLY_BYTES
from tests.sources.asking import ROWS, statuses, until
from tests.support import engines
from tests.support.loopback import LoopbackServer, Reply

NAMES = list(catalogue.SERVICES)
KEYS = {"exa_api_key": "exa-secret-0005", "github_token": "gh-secret-06", "stackexchange_key": "se-secret-07"}
HEAD = b"HTTP/1.1 200 OK\r\nContent-Length: 100000\r\n\r\n"


def drip(request):
    request.handler.wfile.write(HEAD)
    while not request.handler.server.closing.wait(0.05):
        request.handler.wfile.write(b" ")


def reset(request):
    request.handler.wfile.write(HEAD + b"<html>")
    request.handler.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    request.handler.connection.close()


def not_http(request):
    request.handler.wfile.write(b"\x00\xff\x16garbage\r\n\r\n")


FAULTS = {
    "hang": (Reply(delay=600), "timeout"),
    "drip": (drip, "timeout"),
    "reset": (reset, "error"),
    "not http": (not_http, "error"),
    "garbage": (Reply(bytes(range(256)) * 40), "unrecognised"),
    "no body": (Reply(""), "unrecognised"),
    "deep json": (Reply(b"[" * 100_000), "unrecognised"),
    "deep html": (Reply("<div>" * 100_000), "unrecognised"),
    "huge": (Reply(b" " * (MAX_REPLY_BYTES + 1)), "error"),
    "bomb": (Reply(gzip.compress(bytes(2 * MAX_REPLY_BYTES)), headers={"Content-Encoding": "gzip"}), "error"),
}


@pytest.fixture(params=[NAMES[::2], NAMES[1::2]], ids=["half", "other half"])
def faulty(request, web):
    engines.serve(web, ROWS)
    web.routes["/exa"] = engines.exa_rest(ROWS)
    return request.param


def expected(faulty, status):
    return {name: status if name in faulty else "ok" for name in NAMES}


async def no_task_is_left():
    await until(lambda: len(asyncio.all_tasks()) == 1)


@pytest.mark.parametrize("fault", FAULTS)
async def test_a_fault(searcher, web, faulty, fault, monkeypatch):
    reply, status = FAULTS[fault]
    await searcher.all(
        *(name for name in NAMES if name not in faulty), **KEYS
    )  # so a slow machine passes too
    await searcher.sources.warm_up(searcher.settings(*NAMES))
    seconds = 1 if status == "timeout" else 30
    for name in faulty:
        web.routes[f"/{name}"] = reply
        source = catalogue.SERVICES[name]
        monkeypatch.setitem(
            catalogue.SERVICES, name, replace(source, paid_seconds=source.paid_seconds and seconds)
        )
    outcomes = await searcher.all(*NAMES, timeout_ms=seconds * 1000, **KEYS)
    assert statuses(outcomes) == expected(faulty, status)
    assert all(outcome.detail for outcome in outcomes if outcome.source in faulty)
    await no_task_is_left()


@pytest.mark.parametrize("status", [302, 307])
async def test_a_redirect_to_another_host_gets_no_key(searcher, web, faulty, status):
    with LoopbackServer() as other:
        for name in faulty:
            web.routes[f"/{name}"] = lambda sent: Reply("", status, {"Location": other.url + sent.target})
        outcomes = await searcher.all(*NAMES, **KEYS)
    assert statuses(outcomes) == expected(faulty, "error")
    assert {request.path.split("/")[1] for request in other.requests} == {"bing", "mdn"} & set(faulty)
    assert "secret" not in str([request.text for request in other.requests] + outcomes)


async def test_a_bad_certificate(searcher, web, faulty):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    trustme.CA().issue_cert("127.0.0.1").configure_cert(context)
    with LoopbackServer(context) as untrusted:
        endpoints = web.endpoints | dict.fromkeys(faulty, untrusted.url)
        outcomes = await searcher.all(*NAMES, endpoints=endpoints, **KEYS)
    assert (statuses(outcomes), untrusted.requests) == (expected(faulty, "error"), [])
    assert all("caFile" in str(outcome.detail) for outcome in outcomes if outcome.source in faulty)


async def test_cancelling_stops_free_sources_and_closing_paid_ones(searcher, web, faulty):
    web.routes |= {f"/{name}": drip for name in faulty}
    started = searcher.start(*NAMES, **KEYS)
    await started.starting
    await until(lambda: statuses(started.outcomes) == expected(faulty, "pending"))
    started.cancel()
    assert statuses(started.outcomes) == expected(faulty, "skipped")
    paid = sum(bool(catalogue.SERVICES[name].paid_seconds) for name in faulty)
    await until(lambda: len(asyncio.all_tasks()) == 1 + paid)
    await searcher.close()
    assert len(asyncio.all_tasks()) == 1
