"""A search through the real server beside ddgs, on the same loopback engines that each take 300 ms.

Both ask the same DuckDuckGo stand-in, which is the one that is blocked or hangs. Both have two more healthy
engines, each in a format that it reads. ddgs is timed twice: in its default order, which asks two
encyclopedias first (they have nothing here), and when told to ask the three engines alone.
"""

import importlib.util
import itertools
import statistics
import time
from html import escape
from urllib.parse import urlsplit

from scripts.bench.harness import ENGINE_S, median_ms, ms, scratch
from scripts.bench.report import figure
from tests.support import engines
from tests.support.client import PLUGIN, Client
from tests.support.loopback import LoopbackServer, Reply

RUNS = 7
TOPIC = "asyncio gather timeout"
DUCKDUCKGO = {
    "healthy": engines.duckduckgo(engines.rows_about(TOPIC), delay=ENGINE_S),
    "one blocked": engines.duckduckgo_blocked(delay=ENGINE_S),
    "one hung": Reply(delay=600),
}
DDGS_ENGINES = "duckduckgo,mojeek,brave"
NUMBERS = itertools.count()


def page(items):
    return Reply(f"<html><body>{items}</body></html>", delay=ENGINE_S)


def serve_others(web):
    second, third = (engines.rows_about(TOPIC, host=host) for host in ("b.example.org", "c.example.org"))
    web.routes |= {
        "/exa": engines.exa(second, delay=ENGINE_S),
        "/searxng": engines.searxng(third, delay=ENGINE_S),
        "/bing": engines.bing(third, delay=ENGINE_S),
        "/ddgs/wikipedia": Reply([TOPIC, [], [], []], delay=ENGINE_S),
        "/ddgs/grokipedia": Reply({"results": []}, delay=ENGINE_S),
    }
    mojeek = "".join(
        f'<li><h2><a href="{u}">{escape(t)}</a></h2><p class="s">{s}</p></li>' for t, u, s in second
    )
    web.routes["/ddgs/mojeek"] = page(f'<ul class="results-standard">{mojeek}</ul>')
    web.routes["/ddgs/brave"] = page(
        "".join(
            f'<div data-type="web"><a href="{url}"><div class="title">{escape(title)}</div></a>'
            f'<div class="snippet"><div class="content">{snippet}</div></div></div>'
            for title, url, snippet in third
        )
    )


def ours(client, web, sources):
    """Each search has endpoints of its own, so that no cached hit or remembered block helps it."""

    def once():
        run = next(NUMBERS)
        endpoints = {name: f"{url}/{run}" for name, url in web.endpoints.items()}
        client.configure({"endpoints": endpoints, "sources": sources})
        return ms(lambda: search(client, f"{TOPIC} {run}"))

    return statistics.median(once() for _ in range(RUNS))


def search(client, query):
    assert len(client.command("search", query=query, maxResults=10)["results"]) == 10


def point_ddgs_at(web):
    """Every request that ddgs makes goes to the loopback server."""
    from ddgs.engines import ENGINES, brave, mojeek
    from ddgs.http_client import HttpClient

    ENGINES["text"] |= {"mojeek": mojeek.Mojeek, "brave": brave.Brave}
    send = HttpClient.request

    def send_to_loopback(client, method, url, **options):
        name = urlsplit(url).hostname.split(".")[-2]
        return send(
            client,
            method,
            f"{web.url}/{name}" if name == "duckduckgo" else f"{web.url}/ddgs/{name}",
            **options,
        )

    HttpClient.request = send_to_loopback


def theirs(backend):
    from ddgs import DDGS

    peer = DDGS()

    def once():
        assert len(peer.text(TOPIC, max_results=10, backend=backend)) == 10

    return median_ms(once, 3)


def main():
    has_peer = importlib.util.find_spec("ddgs") is not None
    three = ["duckduckgo", "exa", "searxng"]
    with LoopbackServer() as web, scratch() as home:
        serve_others(web)
        if has_peer:
            point_ddgs_at(web)
        web.routes["/duckduckgo"] = DUCKDUCKGO["healthy"]
        with Client(home, {"endpoints": web.endpoints, "sources": three}, capabilities=PLUGIN) as client:
            search(client, TOPIC)
            time.sleep(1)
            figure("repeated search", median_ms(lambda: search(client, TOPIC), 25), "ms", at_most=10)
            for case, reply in DUCKDUCKGO.items():
                web.routes["/duckduckgo"] = reply
                took = ours(client, web, three)
                limit = {"healthy": 1.1 * ENGINE_S * 1000, "one hung": 1000}.get(case)
                figure(case, took, "ms", at_most=limit)
                if has_peer:
                    figure(f"{case}, ddgs with the three engines alone", theirs(DDGS_ENGINES), "ms")
                    peer = theirs(f"wikipedia,grokipedia,{DDGS_ENGINES}")
                    figure(f"{case}, ddgs in its default order", peer, "ms")
                    figure(
                        f"{case}, ratio to that",
                        took / peer,
                        at_most={"one blocked": 0.5, "one hung": 0.2}.get(case),
                    )
            figure(
                "the only engine hangs, and Bing answers",
                ours(client, web, ["duckduckgo"]),
                "ms",
                at_most=1000,
            )
            web.routes["/exa"] = engines.exa(engines.rows_about(TOPIC, 2), delay=ENGINE_S)
            client.configure({"endpoints": web.endpoints, "sources": ["duckduckgo", "exa"]})
            few = median_ms(lambda: client.command("search", query=f"{TOPIC} {next(NUMBERS)}"), RUNS)
            figure("one hung, and the other has two results", few, "ms", at_most=1000)


if __name__ == "__main__":
    main()
