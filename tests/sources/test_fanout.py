"""Who is asked, and what the search reports."""

import asyncio
import re

import pytest

from lsp_search.sources import reply_timing
from lsp_search.sources.engines import mdn
from tests.sources.asking import ROWS, TOPIC, query, statuses, until
from tests.support import engines
from tests.support.client import run_cli
from tests.support.loopback import Reply

HANG = Reply(delay=600)
FALLBACKS = ("bing", "searxng")
ELSEWHERE = engines.rows_about("pasta recipes")


@pytest.fixture
def nobody_is_slow(monkeypatch):
    for name in ("SLOW_SECONDS", "MAX_SLOW_SECONDS"):
        monkeypatch.setattr(reply_timing, name, 600)


async def test_outcomes_come_in_priority_order_and_fallbacks_may_be_skipped(searcher, web, nobody_is_slow):
    engines.serve(web, ROWS)
    web.routes["/exa"] = engines.exa(ROWS, delay=0.05)
    outcomes = await searcher.all("exa", "installed", "duckduckgo", "exa", fallbacks=FALLBACKS)
    assert [(o.source, o.status) for o in outcomes] == [
        ("exa", "ok"), ("duckduckgo", "ok"), ("bing", "skipped"), ("searxng", "skipped"),
    ]  # fmt: skip
    assert outcomes[0].ms >= 50
    assert outcomes[1].index == "bing"


@pytest.mark.parametrize(
    ("reply", "status"),
    [
        (engines.duckduckgo_blocked(), "blocked"),
        (Reply("<p>New look</p>"), "unrecognised"),
        (Reply("", 500), "error"),
        (engines.duckduckgo([]), "empty"),
        (engines.duckduckgo(ELSEWHERE), "off-topic"),
    ],
)
async def test_fallbacks_are_tried_in_order(searcher, web, nobody_is_slow, reply, status):
    web.routes = {"/duckduckgo": reply, "/bing": engines.bing(ELSEWHERE), "/searxng": engines.searxng(ROWS)}
    outcomes = await searcher.all("duckduckgo", fallbacks=FALLBACKS)
    assert statuses(outcomes) == {"duckduckgo": status, "bing": "off-topic", "searxng": "ok"}
    assert len(outcomes[1].hits) == 10
    assert [request.path.split("/")[1] for request in web.requests] == ["duckduckgo", "bing", "searxng"]


async def test_a_slow_engine_starts_the_fallback_and_still_joins_later(searcher, web):
    def once_bing_is_done(_request):
        while not replied and not web.closing.wait(0.01):
            pass
        return engines.duckduckgo(ROWS)

    replied = False
    web.routes = {"/duckduckgo": once_bing_is_done, "/bing": engines.bing(ROWS)}
    started = searcher.start("duckduckgo", fallbacks=FALLBACKS)
    await started.settled()
    assert statuses(started.outcomes) == {"duckduckgo": "pending", "bing": "ok", "searxng": "skipped"}
    replied = True
    await started.finished()
    assert statuses(started.outcomes)["duckduckgo"] == "ok"


async def test_one_sites_results_do_not_stand_in_for_the_web(searcher, web):
    engines.serve(web, ROWS)
    web.routes["/duckduckgo"] = engines.duckduckgo_blocked(delay=0.1)
    started = searcher.start("duckduckgo", "mdn", fallbacks=FALLBACKS)
    await started.finished()
    assert statuses(started.outcomes)["bing"] == "ok"


@pytest.mark.parametrize("sources", [("installed",), ("installed", "mdn"), ()])
async def test_no_fallback_is_asked_when_no_engine_was_wanted(searcher, web, sources):
    started = searcher.start(*sources, fallbacks=FALLBACKS)
    await started.settled()
    await started.finished()
    assert not web.sent_to("/bing")
    assert set(statuses(started.outcomes)) <= {"mdn"}


@pytest.mark.parametrize("count", [2, 10])
async def test_a_hung_engine_does_not_hold_up_the_reply(searcher, web, count):
    web.routes = {"/duckduckgo": HANG, "/exa": engines.exa(ROWS[:count])}
    started = searcher.start("duckduckgo", "exa")
    await started.settled()
    assert statuses(started.outcomes) == {"duckduckgo": "pending", "exa": "ok"}


async def test_engines_that_answer_at_about_the_same_time_all_make_the_reply(searcher, web, monkeypatch):
    monkeypatch.setattr(reply_timing, "GRACE_SECONDS", 600)  # its length is tested apart, without a clock
    web.routes = {"/duckduckgo": engines.duckduckgo(ROWS), "/exa": engines.exa(ROWS, delay=0.1)}
    started = searcher.start("duckduckgo", "exa")
    await started.settled()
    assert statuses(started.outcomes) == {"duckduckgo": "ok", "exa": "ok"}


async def test_only_free_sources_time_out(searcher, web):
    web.routes = {"/duckduckgo": HANG, "/deepseek": engines.deepseek(ROWS, delay=1)}
    await searcher.sources.warm_up(searcher.settings("duckduckgo", "deepseek"))
    started = searcher.start("duckduckgo", "deepseek", timeout_ms=500)
    await started.settled()
    assert statuses(started.outcomes)["duckduckgo"] == "timeout"
    await started.finished()
    assert statuses(started.outcomes)["deepseek"] == "ok"


async def test_waiting_for_paid_sources_is_not_waiting_for_free_ones(searcher, web):
    web.routes = {"/duckduckgo": HANG, "/kimi": engines.kimi(ROWS)}
    started = searcher.start("duckduckgo", "kimi", exits=True)
    await started.settled()
    assert statuses(started.outcomes) == {"duckduckgo": "pending", "kimi": "ok"}


async def test_an_empty_query_sends_nothing(searcher, web):
    outcomes = await searcher.all("duckduckgo", "deepseek", asked=query(""), fallbacks=FALLBACKS)
    assert (set(statuses(outcomes).values()), web.requests) == ({"skipped"}, [])


async def test_a_source_that_lacks_a_setting_names_it(searcher, web):
    outcomes = await searcher.all(
        "brave",
        "google",
        "searxng",
        "mdn",
        brave_api_key=" ",
        google_cx=None,
        endpoints={"mdn": "localhost:1"},
    )
    assert set(statuses(outcomes).values()) == {"unconfigured"}
    for outcome, named in zip(outcomes, ["braveApiKey", "googleCx", "endpoints.searxng", "mdn"], strict=True):
        assert named in str(outcome.detail)


@pytest.mark.parametrize(
    ("asked", "helpers"),
    [
        (query("best pizza near me"), set()),
        (query("await error python", words="await error", language="python"), {"stackexchange"}),
        (query("undo a commit in git"), {"stackexchange"}),
        (query("css center a div"), {"stackexchange", "mdn"}),
        (query("sort an array", language="typescript"), {"stackexchange", "mdn"}),
        (query("vite crash after upgrade"), {"stackexchange", "github"}),
        (query("KeyError", is_error=True, tracker="encode/httpx"), {"stackexchange", "github"}),
        (query("python 如何读取文件", language="python"), set()),
        (query("python sort site:docs.python.org"), set()),
    ],
)
async def test_by_default_one_site_sources_are_asked_only_when_they_can_help(searcher, web, asked, helpers):
    engines.serve(web, ROWS)
    sites = ("stackexchange", "github", "mdn")
    outcomes = await searcher.all(*sites, asked=asked, sources_listed=False)
    assert statuses(outcomes) == {name: "ok" if name in helpers else "skipped" for name in sites}
    assert set(statuses(await searcher.all(*sites, asked=asked)).values()) == {"ok"}


async def test_questions_stand_while_their_answers_are_out_or_lost(searcher, web):
    web.routes = {"/stackexchange": engines.stackexchange(ROWS), "/stackexchange/questions": HANG}
    started = searcher.start("stackexchange")
    await started.settled()
    assert (started.outcomes[0].status, started.scheduler.busy) == ("ok", {"stackexchange"})
    web.routes["/stackexchange/questions"] = Reply("", 500)
    outcome = await searcher.one("stackexchange", fresh=True)
    assert (outcome.status, len(outcome.hits)) == ("ok", 10)
    assert "answers could not be read" in str(outcome.detail)


async def test_a_bug_in_one_source_spares_the_others(searcher, web, monkeypatch):
    engines.serve(web, ROWS)
    monkeypatch.setattr(mdn, "parse", lambda *_, **__: 1 / 0)
    assert statuses(await searcher.all("mdn", "exa")) == {"mdn": "error", "exa": "ok"}


async def test_cancelling_before_anything_left_sends_nothing(searcher, web):
    started = searcher.start("duckduckgo", "deepseek")
    await started.starting
    started.cancel()
    started.cancel()
    await until(lambda: len(asyncio.all_tasks()) == 1)
    assert (web.requests, set(statuses(started.outcomes).values())) == ([], {"skipped"})


def test_a_cached_or_offline_search_imports_nothing_heavy(web, home):
    engines.serve(web, ROWS)
    settings = {"sources": "duckduckgo,stackexchange", "endpoints": web.endpoints}
    run_cli(home, "search", TOPIC, settings=settings)
    for arguments in ([TOPIC], ["--offline", "other"]):
        timed = run_cli(home, "search", *arguments, settings=settings, environment={"PYTHONVERBOSE": "1"})
        assert "lsp_search.sources.web" in timed.stderr
        assert not re.findall(r"import '(httpx|sklearn|lsp_search.sources.engines)", timed.stderr)
