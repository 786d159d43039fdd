"""The calls that read pages."""

import pytest

from lsp_search.common.failures import Failure
from lsp_search.net.http import Http
from lsp_search.sources.contract import Fetched
from lsp_search.sources.page_apis import PageApis
from tests.net.fakes import FakeResolver
from tests.sources.asking import ROWS
from tests.support import engines
from tests.support.loopback import Reply

PAGE = "https://docs.example.org/page"


@pytest.fixture
async def services(cache):
    http = Http(FakeResolver())
    yield PageApis(http, cache)
    await http.close()


async def test_stack_exchange_backs_off_by_method_and_runs_out_for_all(services, searcher, web):
    settings = searcher.settings()
    web.routes["/stackexchange"] = Reply({"items": [], "backoff": 60})
    assert b"items" in await services.stackexchange("/questions/1/answers", {"site": "unix"}, settings)
    assert web.requests[0].params["site"] == "unix"
    with pytest.raises(Failure, match="Stack Exchange: It asked for a pause"):
        await services.stackexchange("/questions/2;3/answers", {}, settings)
    web.routes["/stackexchange"] = Reply({"items": [], "quota_remaining": 0})
    await services.stackexchange("/questions/1", {}, settings)
    assert (await searcher.one("stackexchange")).status == "resting"


async def test_githubs_reading_and_search_have_separate_limits(services, searcher, web):
    settings = searcher.settings(github_token="token-0001")
    web.routes = {"/github/search": engines.github(ROWS), "/github/repos/a": Reply({}, 429)}
    for path, said in (("/repos/b/b/issues/1", "gone or private"), ("/repos/a/a/issues/1", "rate limit")):
        with pytest.raises(Failure, match=said):
            await services.github(path, {}, settings)
    assert web.requests[0].headers["authorization"] == "Bearer token-0001"
    assert (await searcher.one("github", github_token="token-0001")).status == "ok"


async def test_kimi_fetches_markdown_up_to_the_cap(services, searcher, web):
    web.routes["/kimi/fetch"] = Reply("# A long page")
    assert await services.kimi_fetch(PAGE, searcher.settings(), max_bytes=8) == Fetched(
        None, "# A long", True
    )
    assert web.requests[0].json == {"url": PAGE}


async def test_exa_fetches_with_and_without_a_key(services, searcher, web):
    web.routes["/exa/mcp"] = engines.exa_tool(f"# Title\nURL: {PAGE}\nAuthor: A\n\nText")
    web.routes["/exa/contents"] = Reply({"results": [{"url": PAGE, "title": "Title", "text": "Text"}]})
    for key in (None, "exa-secret-0005"):
        fetched = await services.exa_fetch(PAGE, searcher.settings(exa_api_key=key), max_bytes=1000)
        assert fetched == Fetched("Title", "Text")
    web.routes["/exa/mcp"] = engines.exa_tool("Error fetching URL(s): gone", is_error=True)
    with pytest.raises(Failure, match="gone"):
        await services.exa_fetch(PAGE, searcher.settings(), max_bytes=1000)


async def test_a_provider_is_never_told_a_private_address(services, searcher, web):
    for fetch in (services.kimi_fetch, services.exa_fetch):
        with pytest.raises(Failure, match="never sent"):
            await fetch(web.url, searcher.settings(allow_hosts=("127.0.0.1",)), max_bytes=1000)
    assert web.requests == []
