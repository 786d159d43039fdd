"""The command line, in this repository, beside an interpreter that imports what any such program needs."""

import statistics
import subprocess
import sys

from scripts.bench.harness import ENGINE_S, echoing_engine, ms, scratch
from scripts.bench.report import figure
from tests.support.client import run_cli
from tests.support.needs import ROOT

FLOOR = [sys.executable, "-c", "import argparse, json, sqlite3, asyncio"]
QUERY = "set a timeout for a request"


def main(runs=15):
    with scratch() as home, echoing_engine(ENGINE_S) as (_, settings):

        def cli(*arguments):
            return ms(lambda: run_cli(home, *arguments, settings=settings, cwd=ROOT).check_returncode())

        figure("first search ever, offline, which indexes", cli("search", "--offline", QUERY), "ms")
        cli("search", QUERY)
        cases = {
            "--help": (["--help"], 2),
            "cached search": (["search", QUERY], 4),
            "offline search": (["search", "--offline", "copy a directory tree"], 4),
            "web search, 300 ms engine": (["search", "--fresh", "--raw"], None),
        }
        for name, (arguments, limit) in cases.items():
            floor, ours = [], []
            for run in range(runs):
                floor.append(ms(lambda: subprocess.run(FLOOR, check=True, capture_output=True)))
                ours.append(cli(*arguments, *([] if limit else [f"{QUERY} {run}"])))
            figure(name, statistics.median(ours), "ms")
            if limit:
                ratio = statistics.median(ours) / statistics.median(floor)
                figure(f"{name}, times the bare interpreter", ratio, at_most=limit)


if __name__ == "__main__":
    main()
