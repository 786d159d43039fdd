"""A search through a real searx server, whose only engine is a local SQLite table."""

import json
import os
import socket
import sqlite3
import subprocess
import time
from contextlib import closing

import pytest

from tests.sources.asking import query
from tests.support import engines
from tests.support.client import run_cli
from tests.support.needs import program

TASKS = ("https://docs.python.org/3/library/asyncio-task.html", "Coroutines and Tasks", "Use asyncio gather.")
BLOG = ("https://blog.example.org/gather", "My notes", "On asyncio gather, and why I find it important.")
BRAND = ("git_url", "git_branch", "issue_url", "docs_url", "public_instances", "wiki_url", "twitter_url")


def searx_settings(port):
    files = "/usr/share/python3-searx"
    engine = {"name": "local", "engine": "sqlite", "shortcut": "lo", "categories": "general"} | {
        "database": "pages.db",
        "result_template": "default.html",
        "query_str": "SELECT url, title, content FROM pages WHERE pages MATCH :query ORDER BY rank",
    }
    return {
        "general": {"debug": False, "instance_name": "test"},
        "brand": dict.fromkeys(BRAND, ""),
        "search": {"safe_search": 0, "autocomplete": "", "default_lang": ""}
        | {"ban_time_on_fail": 0, "max_ban_time_on_fail": 0},
        "server": {"port": port, "bind_address": "127.0.0.1", "secret_key": "test-only"}
        | {"base_url": False, "http_protocol_version": "1.1"},
        "ui": {
            "static_path": f"{files}/static",
            "templates_path": f"{files}/templates",
            "default_theme": "simple",
        },
        "outgoing": {"request_timeout": 20.0},
        "locales": {"en": "English"},
        "doi_resolvers": {"doi.org": "https://doi.org/"},
        "default_doi_resolver": "doi.org",
        "engines": [engine],
    }


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture(scope="module")
def searx(tmp_path_factory):
    command, folder = program("searx-run"), tmp_path_factory.mktemp("searx")
    with closing(sqlite3.connect(folder / "pages.db")) as db, db:
        db.execute("CREATE VIRTUAL TABLE pages USING fts5(url, title, content)")
        db.executemany("INSERT INTO pages VALUES (?, ?, ?)", [TASKS, BLOG])
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    (folder / "settings.yml").write_text(json.dumps(searx_settings(port)))  # JSON is YAML
    environment = os.environ | {"SEARX_SETTINGS_PATH": str(folder / "settings.yml")}
    with (folder / "log").open("w") as log:
        server = subprocess.Popen([command], cwd=folder, env=environment, stdout=log, stderr=log)
    try:
        while not is_listening(port):
            assert server.poll() is None, (folder / "log").read_text()
            time.sleep(0.1)
        yield f"http://127.0.0.1:{port}"
    finally:
        server.kill()
        server.wait()


@pytest.mark.parametrize(
    ("text", "status", "urls"),
    [
        ("asyncio gather", "ok", {TASKS[0], BLOG[0]}),
        ("!important gather", "ok", {BLOG[0]}),
        ("zzz", "empty", set()),
        ("a.b(", "error", set()),
    ],
)
async def test_results_no_matches_and_a_failed_engine(searcher, searx, text, status, urls):
    outcome = await searcher.one("searxng", asked=query(text), endpoints={"searxng": searx})
    assert (outcome.status, {hit.url for hit in outcome.hits}) == (status, urls)


def test_the_command_line_fails_over_to_it(searx, web, home):
    web.routes = {"/duckduckgo": engines.duckduckgo_blocked(), "/bing": engines.bing_blocked()}
    settings = {
        "endpoints": web.endpoints | {"searxng": searx},
        "sources": ["duckduckgo"],
        "timeout_ms": 60000,
    }
    reply = json.loads(run_cli(home, "search", "asyncio gather", "--json", settings=settings).stdout)
    assert [source["status"] for source in reply["sources"]] == ["blocked", "blocked", "ok"]
    labels = {result["url"]: result["credibility"] for result in reply["results"]}
    assert labels == {TASKS[0]: "high", BLOG[0]: "medium"}
