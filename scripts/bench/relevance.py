"""Ranking quality through the real server, with a loopback engine that serves each case's candidates.

    python -m scripts.bench.relevance [--model NAME_OR_FOLDER]

The candidates have no addresses of their own, so each gets a neutral one: only text and order count.
"""

import argparse
import csv
import json
import statistics
import tempfile
from collections import defaultdict
from pathlib import Path

from lsp_search.context.stack import Stack
from lsp_search.ranking.credibility import label
from scripts.bench.report import figure
from tests.support import engines
from tests.support.client import Client
from tests.support.loopback import LoopbackServer
from tests.support.needs import DATA

MODEL = "Xenova/all-MiniLM-L6-v2"
SUFFIXES = {"python": "py", "javascript": "js", "csharp": "cs", "ruby": "rb"}  # the others are their own id
# MAP without and with the model.
TARGETS = {"forum": (0.77, 0.78), "code": (0.501, 0.70)}


def cases(name):
    lines = (DATA / "relevance" / name).read_text(encoding="utf-8").split("\n")
    return [json.loads(line) for line in lines if line]


def table(name):
    with (DATA / "domains" / name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def judged(client, web, case, **place):
    """Whether each result is relevant, in the order that the server gives."""
    urls = {f"https://example.org/{case['id']}/{n}": each for n, each in enumerate(case["candidates"])}
    rows = [(each["title"], url, each.get("snippet", "")) for url, each in urls.items()]
    web.routes["/searxng"] = engines.searxng(rows)
    reply = client.command("search", query=case["query"], maxResults=50, fresh=True, **place)
    return [urls[result["url"]]["relevant"] for result in reply["results"]]


def average_precision(order, relevant):
    places = [place for place, is_relevant in enumerate(order, 1) if is_relevant]
    return sum(found / place for found, place in enumerate(places, 1)) / relevant


def reranking(client, web, model):
    ours, engine = defaultdict(list), defaultdict(list)
    for case in cases("rerank.jsonl"):
        given = [each["relevant"] for each in case["candidates"]]
        engine[case["source"]].append(average_precision(given, sum(given)))
        ours[case["source"]].append(average_precision(judged(client, web, case), sum(given)))
    for source, targets in TARGETS.items():
        if not model:
            figure(f"rerank {source}, MAP, the engine's order", statistics.mean(engine[source]))
        name = f"rerank {source}, MAP, {'with the' if model else 'no'} model"
        figure(name, statistics.mean(ours[source]), at_least=targets[bool(model)])


def context(client, web, model, folder):
    firsts = []
    for case in cases("context.jsonl"):
        language = case["language"]
        path = folder / case["id"] / f"main.{SUFFIXES.get(language, language)}"
        uri = client.open(path, case["buffer"], language)
        firsts.append(judged(client, web, case, uri=uri)[:1] == [True])
        client.close_buffer(uri)
    name = f"context, P@1, {'with the' if model else 'no'} model"
    figure(name, statistics.mean(firsts), at_least=None if model else 0.92)


def ranking(model):
    with tempfile.TemporaryDirectory() as folder, LoopbackServer() as web:
        settings = {"sources": ["searxng"], "fallbacks": [], "endpoints": web.endpoints}
        with Client(folder, settings | ({"model": model, "timeoutMs": 300_000} if model else {})) as client:
            if model:
                web.routes["/searxng"] = engines.searxng(engines.rows_about("model"))
                said = client.command("search", query="model")["markdown"]
                if "without the model" in said:
                    print(f"The model is not to be had, so its figures are left out:\n{said}")
                    return
            reranking(client, web, model)
            context(client, web, model, Path(folder))


def credibility():
    def share(sites, holds):
        urls = (f"https://{site.format(locale='en-us', name='serde')}" for site in sites)
        return statistics.mean(holds(label(url, Stack(), {})) for url in urls)

    listed = table("low-quality.tsv")
    official = [row["site"] for row in table("official-docs.tsv") if row["technology"] != "*"]
    python_docs = [row["docs_url"].partition("://")[2] for row in table("python-docs.tsv")]
    disputed = [row["site"] for row in listed if row["disputed"] == "yes"]
    figure("official docs labelled high (the list ships)", share(official, is_high), at_least=1)
    figure("Python docs labelled high, with nothing installed", share(python_docs, is_high))
    figure("official and Python docs labelled low", share(official + python_docs, is_low), at_most=0)
    figure("disputed sites labelled low", share(disputed, is_low), at_most=0)


def is_high(verdict):
    return verdict.credibility == "high"


def is_low(verdict):
    return verdict.credibility == "low"


def main(arguments=()):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default=MODEL, help="a hub name or folder; empty to leave it out")
    model = parser.parse_args(arguments).model
    credibility()
    ranking(None)
    if model:
        ranking(model)


if __name__ == "__main__":
    main(None)
