"""From an error to its fix, with no web source, through the server: the rows of `guides/fixes.jsonl`."""

import argparse
import json
import shutil
import time
from collections import defaultdict
from pathlib import Path

import psutil

from scripts.bench import guides_corpus as corpus
from scripts.bench.report import figure, p95
from tests.query.asking import project_case

INDEX_SECONDS = 1200


def processor_seconds(client):
    return sum(psutil.Process(client.process.pid).cpu_times()[:2])


def is_answer(client, result, row, uri):
    """By its title and snippet, or by what opening it shows first."""
    if corpus.answers(f"{result['title']} {result['snippet']}", row):
        return True
    if result["url"].startswith("http"):
        return False
    page = client.command("fetch", url=result["url"], uri=uri)
    return corpus.answers("\n".join(page["markdown"].split("\n")[page.get("line") or 0 :]), row)


def main(arguments=()):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=Path, default=corpus.GUIDES / "fixes.jsonl", help="other errors")
    parser.add_argument("--verbose", action="store_true", help="list each miss")
    options = parser.parse_args(arguments)
    if not options.rows.exists():
        print(f"Skipped: {options.rows} is missing.")
        return
    found, times, work = defaultdict(list), [], []
    root = corpus.HOME / "project"  # the same for every row, so that its packages are indexed once
    with corpus.indexed() as client:
        for row in map(json.loads, options.rows.read_text(encoding="utf-8").splitlines()):
            shutil.rmtree(root, ignore_errors=True)
            text, _ = project_case(row, root, corpus.PROJECT)
            uri = root.as_uri()
            if not times:
                client.start_command("index", uri=uri).result(INDEX_SECONDS)
            client.command("search", error=f"{text}\n", uri=uri)  # reads the project, and gets its manuals
            started, worked = time.perf_counter(), processor_seconds(client)
            results = client.command("search", error=text, uri=uri)["results"][:3]
            times.append(1000 * (time.perf_counter() - started))
            work.append(1000 * (processor_seconds(client) - worked))
            if row["kind"] == "own":
                found["own"].append(any(not result.get("weak") for result in results))
                continue
            found[row["kind"]].append(any(is_answer(client, result, row, uri) for result in results))
            if options.verbose and not found[row["kind"]][-1]:
                print(
                    f"    {row['id']}:",
                    *(f"{r['score']:.2f} {r['url'][-70:]}" for r in results),
                    sep="\n        ",
                )
    for kind, title in (("upgrade", "upgrade errors"), ("usage", "other errors")):
        if hits := found[kind]:
            figure(f"Fix in the top 3, {len(hits)} {title}", sum(hits) / len(hits), at_least=0.8)
    figure(f"Of {len(found['own'])} errors of the application, those given an answer", sum(found["own"]))
    figure("From an error to its local answer, warm, p95", p95(times), "ms", at_most=150)
    figure("The server's processor time for it, p95", p95(work), "ms")


if __name__ == "__main__":
    main(None)
