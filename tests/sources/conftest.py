import pytest

from lsp_search.net.http import Http
from tests.sources.asking import Searcher


@pytest.fixture
async def http():
    opened = Http()
    yield opened
    await opened.close()


@pytest.fixture
async def searcher(http, cache, web):
    searcher = Searcher(http, cache, web)
    yield searcher
    await searcher.close()
