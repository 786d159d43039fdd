import pytest

from lsp_search.net.http import Http
from lsp_search.sources.fanout import Fanout
from tests.sources.asking import Searcher


@pytest.fixture
async def http():
    opened = Http()
    yield opened
    await opened.close()


@pytest.fixture
async def searcher(http, cache, web):
    fanout = Fanout(http, cache)
    yield Searcher(fanout, web)
    await fanout.close()
