import pytest

from tests.support.client import Client
from tests.support.project import make_project


@pytest.fixture
def app(tmp_path):
    return make_project(tmp_path / "my café 项目")


@pytest.fixture
def start(home, web):
    """Starts a server that knows only the loopback engines, and asks DuckDuckGo unless told otherwise."""
    clients = []

    def started(capabilities=None, initialize=None, **settings):
        base = {"endpoints": web.endpoints, "sources": ["duckduckgo"], "fallbacks": [], "timeoutMs": 60_000}
        clients.append(Client(home, base | settings, capabilities=capabilities, **(initialize or {})))
        return clients[-1]

    yield started
    for client in clients:
        client.close()
