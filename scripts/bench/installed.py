"""The installed docs through the server: cold indexing, API finding and warm latency.

It needs LSP_SEARCH_API_ENV, an environment with the packages of relevance/requirements.txt.
"""

import statistics
import time

from scripts.bench.harness import megabytes, scratch
from scripts.bench.installed_cases import ENVIRONMENT, api_finding, own_environment
from scripts.bench.installed_cost import Watch
from scripts.bench.report import figure, p95
from tests.support.client import Client
from tests.support.needs import DATA, ROOT

TARGETS = {  # hit@5, MRR@10, MRR@10 when the library is not imported, p95 in ms
    "no model": (0.55, 0.40, 0.28, 25),
    "with the model": (0.70, 0.53, 0.43, 150),
}


def settings(**more):
    return {
        "offline": True,
        "sources": ["installed"],
        "model": "off",
        "pythonEnvironment": str(ENVIRONMENT),
    } | more


def ask(client, path, cases):
    """The rank of each case's first right answer by group, and the times that it took."""
    ranks, own_times, round_trips = {}, [], []
    for case in cases:
        uri = client.open(path, case.buffer)
        client.command("stack", uri=uri)
        started = time.perf_counter()
        reply = client.command("search", query=case.question, uri=uri, maxResults=10)
        round_trips.append(1000 * (time.perf_counter() - started))
        own_times.append(reply["sources"][0]["ms"])
        right = [case.is_answered_by(result["symbol"] or result["title"]) for result in reply["results"]]
        ranks.setdefault(case.group, []).append(right.index(True) + 1 if any(right) else float("inf"))
        client.close_buffer(uri)
    return ranks, own_times, round_trips


def report_ranks(label, ranks, hit_target=None, mrr_target=None):
    figure(f"{label}: hit@5", statistics.mean(rank <= 5 for rank in ranks), at_least=hit_target)
    figure(f"{label}: MRR@10", statistics.mean(1 / rank for rank in ranks), at_least=mrr_target)


def finding(home, label, idle_seconds=0, **more):
    hit, mrr, mrr_not_imported, latency = TARGETS[label]
    with Client(home, settings(**more)) as client:
        started = time.perf_counter()
        with Watch(client) as watch:
            client.start_command("index", uri=client.open(home / "first.py", "")).result()
        if more:
            figure(f"{label}: embedding the environment", time.perf_counter() - started, "s")
            figure(f"{label}: peak memory while embedding", watch.peak_megabytes, "MB", at_most=400)
        client.close_buffer((home / "first.py").as_uri())
        ranks, own_times, round_trips = ask(client, home / "main.py", api_finding())
        figure(f"{label}: memory when warm", megabytes(client), "MB", at_most=400)
        if idle_seconds:
            time.sleep(idle_seconds)
            figure(f"{label}: memory after {idle_seconds} idle seconds", megabytes(client), "MB", at_most=100)
    report_ranks(label, ranks["imported"], hit, mrr)
    report_ranks(f"{label}, library not imported", ranks["not imported"], None, mrr_not_imported)
    figure(f"{label}: warm query p95, the source alone", p95(own_times), "ms")
    figure(f"{label}: warm query p95, request to reply", p95(round_trips), "ms", at_most=latency)


def finding_here(home):
    with Client(home, {"offline": True, "sources": ["installed"], "model": "off"}) as client:
        client.command("index", uri=client.open(ROOT / "main.py", ""))
        ranks, _, _ = ask(client, ROOT / "main.py", own_environment())
    report_ranks("no model, this project's environment", ranks["own"])


def answers_from(package, reply):
    return any((result["symbol"] or "").startswith(f"{package}.") for result in reply["results"])


def cold(home):
    with Client(home, settings()) as client, Watch(client) as watch:
        started = time.perf_counter()
        uri = client.open(home / "main.py", "import os\nimport numpy as np\nimport pandas as pd\n")
        for question, package in {
            "merge dataframes": "pandas",
            "stack arrays": "numpy",
            "chdir": "os",
        }.items():
            while not answers_from(package, client.command("search", query=question, uri=uri)):
                time.sleep(0.05)
        figure("cold: the imported packages answer after", time.perf_counter() - started, "s", at_most=5)
        entries = client.command("index", uri=uri)["entries"]
        seconds = time.perf_counter() - started
    figure(f"cold: all {entries} entries indexed after", seconds, "s")
    figure("cold: processor time of the server and its workers", watch.seconds, "s")
    figure("cold: peak memory of the server and its workers", watch.peak_megabytes, "MB", at_most=300)
    figure("index on disk", sum(path.stat().st_size for path in home.rglob("*.db")) / 2**20, "MB")
    return seconds, watch.seconds


def has_data():
    if not (found := ENVIRONMENT.is_dir() and (DATA / "relevance").is_dir()):
        print("skipped: set LSP_SEARCH_API_ENV and LSP_SEARCH_DATA")
    return found


def main():
    if has_data():
        with scratch() as home:
            cold(home)
            finding(home, "no model")
            finding_here(home)


if __name__ == "__main__":
    main()
