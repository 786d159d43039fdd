"""The daily cap covers every billed call, whatever happens to the cache."""

import shutil
import sqlite3

import pytest

from lsp_search.common import cache as cache_module
from lsp_search.common.cache import Cache
from lsp_search.common.failures import Failure
from lsp_search.common.folders import make_private, state_folder
from lsp_search.net.http import Http
from lsp_search.sources.page_apis import PageApis
from tests.net.fakes import FakeResolver
from tests.sources.asking import ROWS, Searcher
from tests.support import engines
from tests.support.loopback import Reply


async def search_twice(http, web, folder, between=lambda: None):
    found = []
    for _ in range(2):
        cache = Cache(folder)
        found.append(
            (await Searcher(http, cache, web).one("brave", fresh=True, paid_searches_per_day=1)).status
        )
        cache.close()
        between()
    return found


async def test_it_holds_when_the_cache_cannot_be_written(http, web, tmp_path):
    engines.serve(web, ROWS)
    (tmp_path / "file").touch()
    assert await search_twice(http, web, tmp_path / "file" / "cache") == ["ok", "resting"]


async def test_it_holds_when_the_cache_is_deleted(http, web, tmp_path):
    engines.serve(web, ROWS)
    assert await search_twice(http, web, tmp_path, lambda: shutil.rmtree(tmp_path)) == ["ok", "resting"]


async def test_a_call_that_cannot_be_counted_is_not_made(searcher, web):
    (make_private(state_folder()) / "paid-calls").touch()
    outcome = await searcher.one("brave")
    assert ("cannot be counted" in str(outcome.detail), web.requests) == (True, [])


async def test_a_page_fetched_with_a_key_counts(searcher, cache, web):
    web.routes["/exa"] = Reply({"results": [{"url": "https://example.org/", "text": "Text"}]})
    http = Http(FakeResolver({"example.org": ["93.184.216.34"]}))
    settings = searcher.settings(exa_api_key="secret-exa-key", paid_searches_per_day=1)
    await PageApis(http, cache).exa_fetch("https://example.org/", settings, max_bytes=1000)
    with pytest.raises(Failure, match="paidSearchesPerDay"):
        await PageApis(http, cache).exa_fetch("https://example.org/", settings, max_bytes=1000)
    assert len(web.requests) == 1
    await http.close()


async def test_a_locked_cache_is_used_again_once_it_is_free(cache, home, monkeypatch):
    monkeypatch.setattr(cache_module, "RETRY_SECONDS", 0)
    await cache.put("kind", 1, "before")
    other = sqlite3.connect(home / "test-cache" / "cache.sqlite", isolation_level=None)
    other.execute("BEGIN EXCLUSIVE")
    await cache.put("kind", 2, "while locked")
    other.close()
    assert (await cache.get("kind", 1, str)).value == "before"
