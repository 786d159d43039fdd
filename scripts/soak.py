"""A seeded soak: `python -m scripts.soak [--seed N] [--seconds N]`.

Two language servers and an MCP server share one cache. The language servers get edits, searches, fetches,
guide downloads, cancellations and setting changes against flaky loopback services, and they or their workers
are killed at random moments. It fails on a crash, an unanswered request, an internal error, a process left
behind, or a wrong result during the run or after it.
"""

import argparse
import asyncio
import contextlib
import random
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import psutil

from lsp_search.common.settings import LOCAL_SOURCES
from scripts.bench.harness import family, scratch
from tests.guides.archives import manual, serve_sdist, tarball
from tests.support import engines
from tests.support.agent import agent
from tests.support.client import PLUGIN, Client, RequestError
from tests.support.loopback import LoopbackServer, Reply
from tests.support.project import APP, article, make_project

TOPICS = ["steep tea", "boil water", "await error", "kettle timeout", "泡茶 温度"]
WEB_SOURCES = ["duckduckgo", "exa", "github", "mdn", "brave", "bing", "searxng"]
EXPECTED_ERRORS = (-32800, -32803)  # cancelled, refused
ANSWER_S = 60


class Weather:
    """Makes a route misbehave, until it is calm."""

    def __init__(self, seed):
        self._random = random.Random(seed)
        self.calm = False

    def flaky(self, healthy):
        def route(request):
            fault = (
                "none"
                if self.calm
                else self._random.choice(["none"] * 8 + ["hang", "reset", "junk", "refuse"])
            )
            if fault == "reset":
                request.handler.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Length: 999\r\n\r\n<html>")
                return None
            faults = {
                "hang": Reply(delay=30),
                "junk": Reply(self._random.randbytes(2000)),
                "refuse": Reply(status=429, headers={"Retry-After": 1}),
            }
            return faults.get(fault) or healthy(request)

        return route


def engine(name):
    def healthy(request):
        asked = str(request.json) if request.body.startswith(b"{") else request.text
        topic = next((topic for topic in TOPICS if topic in asked), "")
        rows = engines.rows_about(topic, 6)
        site = f"http://{request.headers['host']}/page/{TOPICS.index(topic) if topic else 'other'}"
        return engines.BUILDERS[name](
            [(title, f"{site}/{n}", text) for n, (title, _, text) in enumerate(rows)]
        )

    return healthy


class Window:
    """One editor with its server."""

    def __init__(self, home, app, web, tally):
        self._home, self._app, self._web, self._tally = home, app, web, tally
        self.seen = set()
        self._start()

    def _start(self):
        settings = {"endpoints": self._web.endpoints, "allowHosts": ["127.0.0.1"], "timeoutMs": 1500}
        self.client = Client(self._home, settings | {"braveApiKey": "brave-secret-0004"}, capabilities=PLUGIN)
        self.uri = self.client.open(self._app, APP)
        self.waiting = []

    def act(self, chance):
        client, topic = self.client, chance.choice(TOPICS)
        page = f"{self._web.url}/page/{chance.randrange(20)}"
        where = {"uri": self.uri}
        actions = {
            "edit": lambda: client.edit(
                self.uri, (9, 0), (9, chance.randrange(5)), chance.choice(["x", "(", "😋\n"])
            ),
            "hover": lambda: client.hover(self.uri, chance.randrange(12), chance.randrange(20)),
            "search": lambda: self._ask("search", topic, query=topic, fresh=chance.random() < 0.5, **where),
            "fetch": lambda: self._ask("fetch", None, url=page, fresh=True),
            "summarize": lambda: self._ask("summarize", None, query=topic, **where),
            "index": lambda: self._ask("index", None, fresh=chance.random() < 0.5, **where),
            "clear": lambda: self._ask("history", None, clear=True),
            "cancel": lambda: [client.notify("$/cancelRequest", {"id": f.id}) for f, _ in self.waiting[-1:]],
            "settings": lambda: client.configure(
                {
                    "sources": [*LOCAL_SOURCES, *chance.sample(WEB_SOURCES, 3)],
                    "offline": chance.random() < 0.1,
                }
            ),
            "kill a worker": lambda: [_kill(process) for process in self._processes()[1:][-1:]],
            "kill": self._restart,
        }
        [name] = chance.choices(list(actions), [20, 15, 25, 8, 5, 2, 1, 8, 5, 0.5, 0.5])
        actions[name]()
        self._tally[name] += 1
        self._processes()
        self.check(keep=8)

    def check(self, keep=0):
        while len(self.waiting) > keep:
            future, topic = self.waiting.pop(0)
            try:
                reply = future.result(ANSWER_S)
            except RequestError as error:
                assert error.code in EXPECTED_ERRORS, error
                assert "Internal error" not in str(error), error
                self._tally["refused or cancelled"] += 1
                continue
            for result in reply["results"] if topic else ():
                is_local = result["url"].startswith(tuple(LOCAL_SOURCES))
                assert is_local or topic in result["title"], f"{result['title']!r} answers {topic!r}"
            self._tally["answered"] += 1

    def _ask(self, name, topic, **arguments):
        self.waiting.append((self.client.start_command(name, **arguments), topic))

    def _processes(self):
        assert self.client.process.poll() is None, "the server crashed"
        processes = family(self.client)
        self.seen.update(processes)
        return processes

    def _restart(self):
        self._processes()
        self.client.kill()
        self._start()


def _kill(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        process.kill()


async def call_as_an_agent(home, app, web, chance, end):
    """How many calls were answered. A tool error is an answer, unless it is an internal one."""
    count = 0
    async with agent(
        home, app.parent, {"endpoints": web.endpoints, "allowHosts": ["127.0.0.1"], "timeoutMs": 1500}
    ) as client:
        while time.monotonic() < end:
            calls = [
                ("search", {"query": chance.choice(TOPICS), "path": app.name}),
                ("read", {"url": f"{web.url}/page/{chance.randrange(20)}"}),
                ("check", {"code": APP, "language": "python"}),
                ("stack", {}),
            ]
            replies = asyncio.gather(*(client.call_tool(*call) for call in chance.sample(calls, 2)))
            for reply in await asyncio.wait_for(replies, ANSWER_S):
                assert "Internal error" not in reply.content[0].text, reply
                count += 1
            await asyncio.sleep(chance.random() * 0.3)
    return count


def soak(seed, seconds):
    chance, weather, tally = random.Random(seed), Weather(seed), Counter()
    with scratch() as home, LoopbackServer() as web, ThreadPoolExecutor() as threads:
        serve_sdist(web, "teapot", "1.2.3", tarball(manual()))
        web.routes = {path: weather.flaky(lambda _, reply=reply: reply) for path, reply in web.routes.items()}
        web.routes |= {f"/{name}": weather.flaky(engine(name)) for name in WEB_SOURCES}
        web.routes["/page"] = weather.flaky(
            lambda _: Reply(article("Tea", "Steep the tea in hot water. " * 20))
        )
        web.routes["/calm"] = engine("duckduckgo")
        app = make_project(home / "project")
        windows = [Window(home, app, web, tally) for _ in range(2)]
        try:
            end = time.monotonic() + seconds
            calls = threads.submit(asyncio.run, call_as_an_agent(home, app, web, random.Random(seed), end))
            while time.monotonic() < end:
                chance.choice(windows).act(chance)
                time.sleep(chance.random() * 0.03)
            weather.calm = True
            tally["MCP calls"] = calls.result()
            tally["guide downloads"] = len(web.sent_to("/files/"))
            for window in windows:
                window.check()
                check_health(window, web)
        finally:
            for window in windows:
                window.client.close()
        _, alive = psutil.wait_procs([p for window in windows for p in window.seen], timeout=5)
        assert [p for p in alive if p.status() != psutil.STATUS_ZOMBIE] == [], "processes were left behind"
    return tally


def check_health(window, web):
    # Another address, because the flaky ones may still be resting.
    endpoints = web.endpoints | {"duckduckgo": f"{web.url}/calm"}
    window.client.configure(
        {"sources": [*LOCAL_SOURCES, "duckduckgo"], "endpoints": endpoints, "timeoutMs": 60_000}
    )
    window.client.command("index", uri=window.uri)
    reply = window.client.command("search", query="steep tea", uri=window.uri, maxResults=20)
    assert "teapot.brew" in [result["symbol"] for result in reply["results"]]
    assert any(result["url"].startswith("guides:") for result in reply["results"]), reply["sources"]
    assert [source["status"] for source in reply["sources"][:3]] == ["ok"] * 3, reply["sources"]
    # A search that never says `done` has left a task running.
    for search in {update["id"] for update in window.client.sent("lspSearch/update")}:
        window.client.wait_for("lspSearch/update", lambda u, search=search: u["id"] == search and u["done"])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--seconds", type=int, default=120)
    print("Survived:", dict(soak(**vars(parser.parse_args()))))
