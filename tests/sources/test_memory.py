"""The cache, the rests and the daily cap."""

import asyncio
import time
from email.utils import formatdate

import pytest
from msgspec.structs import replace

from lsp_search.common.cache import Cache
from lsp_search.common.hits import Hit, Outcome
from lsp_search.net.http import Http
from lsp_search.sources.catalogue import SERVICES
from lsp_search.sources.scheduler import Job
from tests.net.fakes import FakeResolver, FakeSockets
from tests.sources.asking import ROWS, TOPIC, Searcher, query, statuses, until
from tests.support import engines
from tests.support.loopback import Reply

DAY = 86400


@pytest.fixture
def later(monkeypatch):
    """Sets the wall clock ahead of the real one."""
    real = time.time
    return lambda seconds: monkeypatch.setattr(time, "time", lambda: real() + seconds)


@pytest.fixture
async def other_window(http, home, web):
    cache = Cache(home / "test-cache")
    searcher = Searcher(http, cache, web)
    yield searcher
    await searcher.close()
    cache.close()


async def test_a_repeated_search_sends_nothing_from_any_window(searcher, other_window, web):
    engines.serve(web, ROWS)
    first = await searcher.all(*SERVICES)
    web.requests.clear()
    again = await other_window.all(*SERVICES)
    assert [outcome.hits for outcome in again] == [outcome.hits for outcome in first]
    assert all(outcome.age is not None for outcome in again)
    assert web.requests == []


@pytest.mark.parametrize(
    "change",
    [{"fresh": True}, {"limit": 12}, {"kimi_api_key": "another"}, {"kimi_page_crawling": True}, "endpoint"],
)
async def test_what_would_change_the_results_asks_again(searcher, web, change):
    engines.serve(web, ROWS)
    await searcher.one("kimi")
    await searcher.one("kimi", limit=3)
    change = {"endpoints": {"kimi": f"{web.url}/kimi/mirror"}} if change == "endpoint" else change
    assert (await searcher.one("kimi", **change)).age is None
    assert len(web.requests) == 2


async def test_failures_are_not_cached_and_no_matches_only_briefly(searcher, web, later):
    web.routes["/mdn"] = Reply("", 500)
    assert (await searcher.one("mdn")).status == "error"
    web.routes["/mdn"] = engines.mdn([])
    assert (await searcher.one("mdn")).status == "empty"
    web.routes["/mdn"] = engines.mdn(ROWS)
    assert (await searcher.one("mdn")).status == "empty"
    later(3600)
    assert (await searcher.one("mdn")).status == "ok"


async def test_offline_old_hits_serve_with_their_age(searcher, web, later):
    engines.serve(web, ROWS)
    await searcher.one("exa")
    later(30 * DAY)
    exa, mdn = await searcher.all("exa", "mdn", offline=True, fresh=True)
    assert (exa.status, round(exa.age / DAY), mdn.status, len(web.requests)) == ("ok", 30, "skipped", 1)


async def test_when_the_network_fails_old_hits_serve_and_the_rest_are_unreachable(cache, web, later):
    engines.serve(web, ROWS)
    names = FakeResolver({"engines.example.org": ["127.0.0.1"]})
    endpoints = {name: url.replace("127.0.0.1", "engines.example.org") for name, url in web.endpoints.items()}
    http = Http(names)
    searcher = Searcher(http, cache, web)
    await searcher.one("exa", endpoints=endpoints)
    await http.close()
    names.clear()
    later(2 * DAY)
    exa, kimi = await searcher.all("exa", "kimi", endpoints=endpoints, paid_searches_per_day=1)
    assert (exa.status, len(exa.hits), exa.unreachable, kimi.unreachable) == ("ok", 10, True, True)
    assert "from the cache. DNS" in str(exa.detail)
    assert (await searcher.one("kimi", endpoints=endpoints, paid_searches_per_day=1)).status == "error"


async def test_a_dead_network_is_not_waited_for_when_the_docs_have_answered(cache, web):
    async def docs():
        yield Outcome(source="docs", local=True, status="ok", hits=(Hit(title="", url="docs:a"),))

    sockets = FakeSockets()
    sockets.replies["127.0.0.1"] = None
    searcher = Searcher(Http(FakeResolver(), sockets), cache, web)
    started = searcher.start("duckduckgo", fallbacks=("bing",), others=[Job("docs", "local", docs)])
    await started.settled()
    assert (started.outcomes[0].status, started.outcomes[0].unreachable) == ("pending", True)
    await searcher.close()


async def test_a_search_that_left_a_straggler_behind_is_repeated_without_it(searcher, other_window, web):
    web.routes = {"/duckduckgo": engines.duckduckgo(ROWS), "/exa": Reply(delay=600)}
    started = searcher.start("duckduckgo", "exa")
    await started.settled()
    await until(lambda: web.sent_to("/exa"))
    await searcher.sources.note_stragglers(started.asked, started.settings, started.outcomes)
    await searcher.close()
    web.routes["/exa"] = engines.exa(ROWS)
    assert statuses(await other_window.all("duckduckgo", "exa")) == {"duckduckgo": "ok", "exa": "skipped"}
    assert len(web.requests) == 2
    await other_window.all("duckduckgo", "exa", fresh=True)
    assert statuses(await other_window.all("duckduckgo", "exa"))["exa"] == "ok"


def throttled(seconds):
    said = f"too many requests from this IP, more requests available in {seconds} seconds"
    return Reply({"error_id": 502, "error_name": "throttle_violation", "error_message": said}, 400)


def spent(seconds):
    return {"x-ratelimit-remaining": "0", "x-ratelimit-reset": int(time.time()) + seconds}


def brave_limit(limit, remaining):
    values = {"Limit": limit, "Remaining": remaining, "Reset": "60, 500000"}
    return Reply({}, 429, {f"X-RateLimit-{name}": value for name, value in values.items()})


@pytest.mark.parametrize(
    ("name", "reply", "seconds"),
    [
        ("duckduckgo", engines.duckduckgo_blocked, 3600),
        ("mdn", lambda: Reply("", 429), 180),
        ("mdn", lambda: Reply("", 429, {"Retry-After": "soon"}), 180),
        ("mdn", lambda: Reply("", 503, {"Retry-After": 900}), 900),
        ("exa", lambda: Reply("", 429, {"Retry-After": 7200}), 7200),
        ("exa", lambda: engines.exa_tool("You've hit Exa's free MCP rate limit.", is_error=True), 900),
        ("bing", lambda: Reply("", 429, {"Retry-After": formatdate(time.time() + 600, usegmt=True)}), 600),
        ("stackexchange", lambda: throttled(5000), 5000),
        ("stackexchange", lambda: Reply({"items": [], "backoff": 100}), 100),
        ("github", lambda: Reply({"message": "API rate limit exceeded"}, 403, spent(400)), 400),
        ("github", lambda: Reply({"message": "You have exceeded a secondary rate limit"}, 403), 60),
        ("github", lambda: engines.github(ROWS, headers=spent(100)), 100),
        ("brave", lambda: brave_limit("1, 2000", "0, 0"), 500000),
        ("brave", lambda: brave_limit("1, 2000", "0, 15"), 60),
        ("brave", lambda: brave_limit("50, 0", "0, 0"), 60),
    ],
)
async def test_a_source_rests_as_long_as_it_asks(searcher, other_window, web, later, name, reply, seconds):
    web.routes[f"/{name}"] = reply()
    await searcher.one(name)
    engines.serve(web, ROWS)
    later(seconds - 30)
    resting = await other_window.one(name, fresh=True)
    assert (resting.status, len(web.requests)) == ("resting", 1)
    assert "paused for" in str(resting.detail)
    later(seconds + 1)
    assert (await other_window.one(name, fresh=True)).status == "ok"


async def test_a_rest_outlives_clearing_the_cache_but_not_a_new_key_or_endpoint(searcher, cache, web):
    web.routes = {"/github": Reply("", 429), "/mirror": engines.github(ROWS)}
    await searcher.one("github")
    await cache.clear()
    assert (await searcher.one("github")).status == "resting"
    assert (await searcher.one("github", github_token="token-0001")).status == "blocked"
    assert (await searcher.one("github", endpoints={"github": f"{web.url}/mirror"})).status == "ok"


async def test_only_a_services_own_endpoint_is_paced(searcher, web, monkeypatch):
    engines.serve(web, ROWS)
    monkeypatch.setitem(SERVICES, "mdn", replace(SERVICES["mdn"], base=f"{web.url}/mdn/own", pace=600))
    for _ in range(2):
        assert (await searcher.one("mdn", fresh=True)).status == "ok"
    assert (await searcher.one("mdn", endpoints={})).status == "ok"
    assert (await searcher.one("mdn", endpoints={}, fresh=True, timeout_ms=300)).status == "timeout"
    assert len(web.requests) == 3


async def test_identical_searches_share_one_call(searcher, web):
    engines.serve(web, ROWS, delay=0.2)
    rounds = [searcher.start("deepseek", "exa") for _ in range(3)]
    await until(lambda: len(web.requests) == 2)
    rounds[0].cancel()
    await asyncio.gather(*(each.finished() for each in rounds))
    assert statuses(rounds[2].outcomes) == {"deepseek": "ok", "exa": "ok"}
    assert len(web.requests) == 2


async def test_a_paid_reply_outlives_its_cancelled_search(searcher, web):
    engines.serve(web, ROWS, delay=0.2)
    started = searcher.start("deepseek")
    await until(lambda: web.requests)
    started.cancel()
    await until(lambda: len(asyncio.all_tasks()) == 1)
    assert (await searcher.one("deepseek", offline=True)).status == "ok"


async def test_the_daily_cap_holds_across_windows_and_for_each_source(searcher, other_window, web):
    engines.serve(web, ROWS)
    searches = [
        window.all("brave", "kimi", "exa", asked=query(f"{TOPIC} {n}"), paid_searches_per_day=3)
        for n, window in enumerate([searcher, other_window] * 4)
    ]
    outcomes = [outcome for found in await asyncio.gather(*searches) for outcome in found]
    assert [len(web.sent_to(path)) for path in ("/brave", "/kimi", "/exa")] == [3, 3, 8]
    assert sum("paidSearchesPerDay" in str(outcome.detail) for outcome in outcomes) == 10


async def test_the_cap_starts_afresh_each_day_and_a_rejected_key_does_not_count(searcher, web, later):
    web.routes["/kimi"] = Reply("", 401)
    await searcher.one("kimi", paid_searches_per_day=1)
    engines.serve(web, ROWS)
    for wait, status in ((0, "ok"), (0, "resting"), (DAY, "ok")):
        later(wait)
        assert (await searcher.one("kimi", fresh=True, paid_searches_per_day=1)).status == status


async def test_no_key_reaches_the_cache_or_a_detail_even_when_it_is_echoed(searcher, web, home):
    key = engines.KEYS["brave_api_key"]
    web.routes["/brave"] = engines.brave([(f"{TOPIC} {key}", "https://example.org/", key)])
    found = await searcher.one("brave")
    web.routes["/brave"] = Reply({"error": {"detail": f"{key} is banned"}}, 403)
    refused = await searcher.one("brave", fresh=True)
    assert "*** is banned" in str(refused.detail)
    stored = b"".join(path.read_bytes() for path in (home / "test-cache").iterdir())
    assert key not in f"{found} {stored}"
