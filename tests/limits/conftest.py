import json
from functools import partial

import pytest

from tests.limits.caps import capped, run_capped
from tests.support import engines
from tests.support.client import PROGRAM, Client
from tests.support.project import make_project


@pytest.fixture(autouse=True)
def _needs_caps():
    pytest.importorskip("resource", reason="Windows has no resource limits")


@pytest.fixture
def app(tmp_path):
    return make_project(tmp_path / "cafe")


@pytest.fixture
def base_settings(web):
    web.routes["/duckduckgo"] = engines.duckduckgo(engines.rows_about("tea"))
    return {
        "endpoints": web.endpoints,
        "sources": ["duckduckgo"],
        "fallbacks": [],
        "allowHosts": ["127.0.0.1"],
        "timeoutMs": 60_000,
    }


@pytest.fixture
def server(home, base_settings):
    """Under the caps."""
    with Client(home, base_settings, program=capped(PROGRAM, "serve")) as client:
        yield client


@pytest.fixture
def cli(home, base_settings, monkeypatch):
    """Under the caps."""
    for name, value in base_settings.items():
        monkeypatch.setenv(f"LSP_SEARCH_{name.upper()}", json.dumps(value))
    return partial(run_capped, cwd=home)
