"""The parsers on recorded replies of the real services."""

import pytest

from lsp_search.net.exchange import Response
from lsp_search.sources.engines import exa, stackexchange
from tests.sources.asking import ask, query
from tests.support.loopback import Reply
from tests.support.needs import data

SO = "https://stackoverflow.com/questions"
RUST = ("https://rust-lang.org/", "Rust Programming Language")
RUBY = ("https://www.ruby-lang.org/en/", "Ruby Programming Language")
TASKS = ("https://docs.python.org/3/library/asyncio-task.html", "Coroutines and Tasks")
# fmt: off
RESULTS = [
    ("duckduckgo/html_direct_links.html", "rust programming language", 10, *RUST),
    ("duckduckgo/html_with_ad.html", "best mechanical keyboard 2026", 10,
     "https://www.rtings.com/keyboard/reviews/best/mechanical", "The 7 Best Mechanical Keyboards"),
    ("duckduckgo/html_wrapped_links.html", "rust programming", 10, *RUST),
    ("duckduckgo/html_2020.html", "exit vim site:stackoverflow.com", 30,
     f"{SO}/11828270/", "vi - How do I"),
    ("duckduckgo/lite_wrapped_links.html", "rust programming", 10, *RUST),
    ("duckduckgo/lite_with_ad.html", "tesla", 10,
     "https://www.tesla.com/", "Electric Cars, Solar & Clean"),
    ("bing/html_wrapped_links.html", "javascript tutorial", 10,
     "https://www.w3schools.com/Js/", "JavaScript"),
    ("bing/html_2020.html", "site:stackoverflow.com print stack trace python", 8,
     f"{SO}/52742612/", "How to"),
    ("bing/rss_2016.xml", "inbody:makan", 10, "http://groupon.co.id/", "Groupon -11.11"),
    ("bing/rss_2026_zh.xml", "DeepSeek 插件", 2,
     "https://blog.csdn.net/2301_81024796/", "DeepSeek Harness 插件"),
    ("searxng/json_live.json", "what to watch next if you liked Severance", 6,
     "https://www.reddit.com/", "What"),
    ("searxng/json_local.json", "asyncio", 3, *TASKS),
    ("searxng/html_local.html", "asyncio", 3, *TASKS),
    ("exa/rest_search_highlights.json", "Ruby programming language", 3, *RUBY),
    ("exa/rest_search_no_contents.json", "Ruby programming language", 10, *RUBY),
    ("exa/mcp_search.derived.sse", "Ruby programming language", 3, *RUBY),
    ("google-cse/results.json", "poker", 10,
     "https://en.wikipedia.org/wiki/Poker", "Poker - Wikipedia"),
    ("brave/results.json", "Laravel", 17, "https://laravel.com/", "Laravel - The PHP Framework"),
    ("stackexchange/search_advanced.json", "notepad", 50, f"{SO}/767545/", "Does Notepad++ show all"),
    ("stackexchange/search_yield.json", "yield", 1, f"{SO}/231767/", 'What does the "yield" keyword'),
    ("stackexchange/questions_with_answers.json", "emacs", 3,
     "http://emacs.stackexchange.com/", "Kill buffer"),
    ("github/search_issues.json", "event", 30,
     "https://github.com/hub4j/github-api/issues/2150", "Add new"),
    ("mdn/search.json", "clipboard api", 10,
     "https://developer.mozilla.org/en-US/docs/Web/API/Clipboard_API", "Clipboard API"),
]
OTHERS = [
    ("duckduckgo/html_blocked.html", 202, "blocked", "CAPTCHA"),
    ("duckduckgo/html_blocked.html", 200, "blocked", "CAPTCHA"),
    ("duckduckgo/lite_blocked.html", 202, "blocked", "CAPTCHA"),
    ("duckduckgo/refused.txt", 200, "blocked", "blocked"),
    ("duckduckgo/js_shell.html", 200, "unrecognised", "layout"),
    ("bing/html_no_results.html", 200, "empty", "distrusts"),
    ("bing/html_captcha.html", 200, "blocked", "CAPTCHA"),
    ("bing/api_v7_410.json", 410, "error", "needs no key"),
    ("searxng/public_instance_challenge.html", 200, "blocked", "bot check"),
    ("searxng/json_empty.json", 200, "empty", ""),
    ("searxng/html_empty.html", 200, "empty", ""),
    ("searxng/json_engines_failed.json", 200, "error", "local: unexpected crash"),
    ("searxng/html_engines_failed.html", 200, "error", "local: unexpected crash"),
    ("searxng/json_disabled_403.html", 403, "blocked", "search.formats"),
    ("exa/rest_bad_key.json", 400, "error", "exaApiKey"),
    ("google-cse/empty.json", 200, "empty", ""),
    ("google-cse/closed_403.json", 403, "blocked", "closed to new customers"),
    ("brave/rate_limited_429.json", 429, "blocked", "rate limit"),
    ("stackexchange/empty.json", 200, "empty", ""),
    ("stackexchange/error_400.json", 400, "error", "no method found"),
    ("github/search_empty.json", 200, "empty", ""),
    ("github/rate_limited_403.json", 403, "blocked", "githubToken"),
    ("mdn/search_empty.json", 200, "empty", ""),
]
# fmt: on


def recorded(file):
    return (data("captures") / file).read_bytes()


@pytest.fixture
def replay(searcher, web):
    async def outcome_of(file, asked="anything", status=200):
        name = file.partition("/")[0].removesuffix("-cse")
        web.routes[f"/{name}"] = Reply(recorded(file), status)
        key = {"exa_api_key": "exa-secret-0005"} if "rest_" in file else {}
        return await searcher.one(name, asked=query(asked), **key)

    return outcome_of


@pytest.mark.parametrize(("file", "asked", "count", "url", "title"), RESULTS, ids=[r[0] for r in RESULTS])
async def test_results(replay, file, asked, count, url, title):
    outcome = await replay(file, asked)
    assert (outcome.status, len(outcome.hits)) == ("ok", count)
    assert outcome.hits[0].url.startswith(url)
    assert outcome.hits[0].title.startswith(title)
    assert not any("duckduckgo.com" in hit.url or "bing.com" in hit.url for hit in outcome.hits)


@pytest.mark.parametrize(("file", "http_status", "status", "detail"), OTHERS, ids=[r[0] for r in OTHERS])
async def test_replies_without_results(replay, file, http_status, status, detail):
    outcome = await replay(file, status=http_status)
    assert (outcome.status, outcome.hits) == (status, ())
    assert detail in str(outcome.detail)
    assert "192.0.2.1" not in str(outcome.detail)


async def test_results_that_match_only_the_year_are_off_topic(replay):
    outcome = await replay("bing/html_off_topic_zh.html", "2026年广州天河区平均房价")
    assert (outcome.status, len(outcome.hits), outcome.hits[0].title) == ("off-topic", 10, "2026年_百度百科")
    assert outcome.hits[1].published_at == "2025-12-31"
    assert outcome.hits[1].snippet.startswith("2026年大事")


async def test_dates_and_snippets_stay_with_their_results(replay):
    hits = {hit.url: hit for hit in (await replay("duckduckgo/lite_with_ad.html", "tesla")).hits}
    assert hits["https://electrek.co/guides/tesla/"].published_at.startswith("2026-05-27")
    assert "comprehensive guide" in hits["https://electrek.co/guides/tesla/"].snippet
    assert (await replay("duckduckgo/html_with_ad.html", "keyboard")).hits[0].published_at[
        :10
    ] == "2026-03-02"
    assert (await replay("searxng/html_local.html", "asyncio")).hits[2].snippet == ""
    assert (await replay("bing/rss_2026_zh.xml", "插件")).hits[0].published_at is None


def test_the_accepted_answer_becomes_the_snippet():
    found = Response(200, {}, recorded("stackexchange/search_yield.json"), "")
    step = stackexchange.parse(found, ask("stackexchange")).then
    (hit,) = step.parse(Response(200, {}, recorded("stackexchange/answers_yield.json"), "")).hits
    assert hit.snippet.startswith("To understand what yield does")
    assert (hit.votes, hit.accepted) == (13135, True)


def test_exa_reads_a_page():
    step = exa.fetch("https://arxiv.org/abs/2307.06435", ask("exa", exa_api_key="k").endpoint, 10_000)
    page = step.parse(Response(200, {}, recorded("exa/rest_contents.json"), ""))
    assert page.title == "A Comprehensive Overview of Large Language Models"
    assert page.markdown
