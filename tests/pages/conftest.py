import pytest

from lsp_search.common.settings import Settings
from lsp_search.net.http import Http
from lsp_search.pages.reader import Reader
from tests.net.fakes import FakeResolver


@pytest.fixture
def resolver():
    """Answers in place of the system's, so that no name is ever looked up."""
    return FakeResolver({"127.0.0.1": ["127.0.0.1"]})


@pytest.fixture
async def reader(resolver, cache, worker):
    http = Http(resolver)
    yield Reader(http, cache, worker)
    await http.close()


@pytest.fixture
def settings(web):
    return Settings(endpoints=web.endpoints, allow_hosts=("127.0.0.1",))
