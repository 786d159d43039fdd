import pytest

from tests.support.client import run_cli


@pytest.fixture
def cli(home, web):
    def run(*arguments, settings=None, **options):
        base = {"endpoints": web.endpoints, "sources": "duckduckgo", "fallbacks": [], "timeoutMs": 60_000}
        return run_cli(home, *arguments, settings=base | (settings or {}), **options)

    return run
