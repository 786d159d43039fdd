import os

import pytest
from hypothesis import HealthCheck, settings

from lsp_search.common.cache import Cache
from lsp_search.common.worker import Worker
from tests.support.home import isolated_variables, leaks_into_tests
from tests.support.loopback import LoopbackServer

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.register_profile("fuzz", settings.get_profile("seeded"), derandomize=False, max_examples=5000)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "seeded"))


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """A home of the test's own, with none of the developer's settings, keys or proxies."""
    folder = tmp_path_factory.mktemp("home")
    for name in filter(leaks_into_tests, list(os.environ)):
        monkeypatch.delenv(name)
    for name, value in isolated_variables(folder).items():
        monkeypatch.setenv(name, value)
    return folder


@pytest.fixture
def web():
    with LoopbackServer() as server:
        yield server


@pytest.fixture
def cache(home):
    opened = Cache(home / "test-cache")
    yield opened
    opened.close()


@pytest.fixture
async def worker():
    started = Worker()
    yield started
    await started.close()
