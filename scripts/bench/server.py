"""Start-up, hovers, searches and memory of the language server, with this repository as the project."""

import itertools
import shutil
import statistics
import subprocess
import sys
import time

from scripts.bench.harness import ENGINE_S, echoing_engine, family, median_ms, megabytes, ms, scratch
from scripts.bench.report import figure, p95
from tests.support.client import PLUGIN, Client, position
from tests.support.needs import ROOT

FILE = ROOT / "lsp_search" / "example.py"
TEXT = "import httpx\nimport asyncio\n\n\nasync def main():\n    await httpx.AsyncClient().get('')\n"
TOPICS = ["set a timeout", "follow redirects", "stream a response", "cancel a task", "parse a url", "retry"]
QUESTIONS = (f"{topic} {number}" for number in itertools.count() for topic in TOPICS)


def start_up(runs=15):
    def first_hover(program=None):
        start = time.perf_counter()
        with Client(home, program=program, environment={"VIRTUAL_ENV": str(ROOT / ".venv")}) as client:
            uri = client.open(FILE, TEXT)
            hover = client.request(
                "textDocument/hover", {"textDocument": {"uri": uri}, "position": position(0, 8)}
            )
            took = (time.perf_counter() - start) * 1000
            client.kill()
            assert hover, "an empty hover would not be the same work"
        return took

    jedi = shutil.which("jedi-language-server")
    with scratch() as home:
        samples = [(first_hover(), jedi and first_hover([jedi])) for _ in range(runs + 1)][1:]
    ours = statistics.median(sample[0] for sample in samples)
    figure("spawn to first hover", ours, "ms")
    floor = [sys.executable, "-c", "import gc, os; gc.disable(); import pygls.lsp.server; os._exit(0)"]
    figure(
        "of which starting Python and importing pygls", median_ms(lambda: subprocess.run(floor), runs), "ms"
    )
    if jedi:
        theirs = statistics.median(sample[1] for sample in samples)
        figure("spawn to first hover, jedi-language-server", theirs, "ms")
        figure("spawn to first hover, ratio", ours / theirs, at_most=0.65)


def while_busy(home, settings):
    with Client(home, settings, capabilities=PLUGIN) as client:
        uri = client.open(FILE, TEXT)
        client.hover(uri, 0, 8)
        figure("memory at start", megabytes(client), "MB", at_most=60)
        indexing = client.start_command("index", uri=uri)
        searching = client.start_command("search", query=next(QUESTIONS), uri=uri)
        hovers, actions = [], []
        while not indexing.done():
            if searching.done():
                searching = client.start_command("search", query=next(QUESTIONS), uri=uri)
            hovers.append(ms(lambda: client.hover(uri, 0, 8)))
            actions.append(ms(lambda: client.actions(uri, (5, 18))))
            time.sleep(0.02)
    figure("hover while indexing and searching, p95", p95(hovers), "ms", at_most=10)
    figure("code action while indexing and searching, p95", p95(actions), "ms", at_most=10)


def searches(home, settings):
    with Client(home, settings, capabilities=PLUGIN) as client:
        uri = client.open(FILE, TEXT)

        def search(query=None):
            return client.command("search", query=query or next(QUESTIONS), uri=uri)

        def first_results():
            tag = next(QUESTIONS)
            start = time.perf_counter()
            searching = client.start_command("search", query=tag, uri=uri, tag=tag)
            client.wait_for("lspSearch/update", lambda update: update["tag"] == tag and update["results"])
            took = (time.perf_counter() - start) * 1000
            searching.result()
            return took

        time.sleep(3)
        first, warm = ms(search), median_ms(search, 20)
        figure("warm search, over the engine's 300 ms", warm - ENGINE_S * 1000, "ms", at_most=20)
        figure("first search after 3 s idle, over a warm one", first - warm, "ms", at_most=100)
        figure("first installed results, p95", p95([first_results() for _ in range(20)]), "ms", at_most=100)
        search("set a timeout")
        figure(
            "repeated search, installed and web",
            median_ms(lambda: search("set a timeout"), 20),
            "ms",
            at_most=10,
        )


def memory(home, count=1500):
    with echoing_engine(0) as (_, settings), Client(home, settings) as client:
        uri = client.open(FILE, TEXT)
        for done in range(1, count + 1):
            client.command("search", query=next(QUESTIONS), uri=uri)
            if done in (500, count):
                figure(
                    f"memory after {done:,} searches, workers included", megabytes(client), "MB", at_most=230
                )
        time.sleep(1)
        before = sum(sum(process.cpu_times()[:2]) for process in family(client))
        time.sleep(5)
        after = sum(sum(process.cpu_times()[:2]) for process in family(client))
        figure("CPU in 5 idle seconds", (after - before) * 1000, "ms", at_most=0)


def main():
    start_up()
    with scratch() as home, echoing_engine(ENGINE_S) as (_, settings):
        while_busy(home, settings)
        searches(home, settings)
        memory(home)


if __name__ == "__main__":
    main()
