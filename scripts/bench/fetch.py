"""A whole `fetch` of a loopback page through the server, beside trafilatura's extraction alone.

It needs the `bench` extra. Each address is new, so nothing comes from the cache.
"""

import statistics
import tempfile
import time
from pathlib import Path

import psutil

from scripts.bench.extraction import fetched_content, load, with_trafilatura
from scripts.bench.report import figure
from tests.support.client import Client
from tests.support.loopback import LoopbackServer

RUNS = 3


def seconds_of(work, *arguments):
    began = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - began


def cpu_of(processes):
    return sum(sum(process.cpu_times()[:2]) for process in processes)


def main():
    pages = load("truth.jsonl")
    ours, theirs, their_cpu = [], [], 0.0
    with tempfile.TemporaryDirectory() as home, LoopbackServer() as web:
        settings = {"endpoints": web.endpoints, "allowHosts": ["127.0.0.1"]}
        with Client(Path(home), settings) as client:
            for page in pages[:10]:  # both have loaded their libraries before they are timed
                fetched_content(client, web, page)
                with_trafilatura(page["body"].decode(page["charset"], "replace"), page["url"])
            processes = psutil.Process().children(recursive=True)
            before = cpu_of(processes)
            for page in pages:
                text = page["body"].decode(page["charset"], "replace")
                ours.append(min(seconds_of(fetched_content, client, web, page) for _ in range(RUNS)))
                began = time.process_time()
                theirs.append(min(seconds_of(with_trafilatura, text, page["url"]) for _ in range(RUNS)))
                their_cpu += time.process_time() - began
            our_cpu = cpu_of(processes) - before
    for name, times, cpu in (
        ("a whole fetch", ours, our_cpu),
        ("trafilatura's extraction", theirs, their_cpu),
    ):
        figure(f"{name}: mean", 1000 * statistics.mean(times), "ms")
        figure(f"{name}: median", 1000 * statistics.median(times), "ms")
        figure(f"{name}: CPU, mean", 1000 * cpu / RUNS / len(pages), "ms")
    figure("times as fast as trafilatura", sum(theirs) / sum(ours), "x", at_least=2)


if __name__ == "__main__":
    main()
