"""Answers to real questions through the server, and how fast they come.

The weights were fitted on these questions: `python -m scripts.bench.guides_fit` gives the cross-validated
figures. The first run embeds the manuals, which takes minutes.
"""

import contextlib
import time
from statistics import mean

from scripts.bench.guides_corpus import GUIDES, MODEL, answers, archives, buffer_of, indexed, install, rows
from scripts.bench.harness import megabytes, scratch
from scripts.bench.report import figure, p95
from tests.support.client import Client, RequestError


def shown(client, uri, url, **arguments):
    """What a reader sees on opening the page."""
    page = client.command("fetch", url=url, uri=uri, **arguments)
    return "\n".join(page["markdown"].split("\n")[page["line"] or 0 :])[:10_000]


def ask(client, row):
    """The reply, the place of the first result that answers (4 for none of three), and the milliseconds."""
    with buffer_of(client, row) as uri:
        client.command("stack", uri=uri)
        started = time.perf_counter()
        reply = client.command("search", query=row["question"], uri=uri)
        ms = 1000 * (time.perf_counter() - started)
        for place, result in enumerate(reply["results"][:3] if row["answer"] else (), 1):
            listed = f"{result['title']}\n{result['snippet']}"
            if answers(listed, row) or answers(shown(client, uri, result["url"]), row):
                return reply, place, ms
    return reply, 4, ms


def quality(client, label, has_model):
    for row in {row["library"]: row for row in rows()}.values():  # warms up
        ask(client, row)
    asked = [(row, *ask(client, row)) for row in rows()]
    answerable = [(row, reply, place) for row, reply, place, _ in asked if row["answer"]]
    others = [reply for row, reply, *_ in asked if not row["answer"]]
    leads = [answers(reply["passage"]["markdown"], row) for row, reply, _ in answerable if reply["passage"]]
    places = [place for *_, place in answerable]
    least, right, stray = (0.45, 0.65, 0.1) if has_model else (None, None, None)
    figure(f"{label}: answer first", mean(place == 1 for place in places))
    figure(f"{label}: answer in the top 3", mean(p <= 3 for p in places), at_least=0.72 if has_model else 0.6)
    figure(f"{label}: answerable questions that get a passage", len(leads) / len(places), at_least=least)
    figure(f"{label}: passages that answer", mean(leads), at_least=right)
    figure(
        f"{label}: unanswerable ones that get one", mean(bool(r["passage"]) for r in others), at_most=stray
    )
    figure(f"{label}: warm search, p95", p95([ms for *_, ms in asked]), "ms", at_most=80 if has_model else 40)
    figure(f"{label}: memory of the server and its workers", megabytes(client), "MB", at_most=400)
    return [(row, reply) for row, reply, _ in answerable]


def opening(client, label, asked, has_model):
    """On the first page that each row names."""
    opened = []
    for row, reply in asked[:: 2 if has_model else 1]:  # the model reads each page afresh
        own = (r for r in reply["results"] if r["path"] and (r["package"] or "").lower() == row["library"])
        if result := next(own, None):
            url = result["url"].partition(result["path"])[0] + row["where"][0].partition("#")[0]
            with buffer_of(client, row) as uri, contextlib.suppress(RequestError):  # a page that we leave out
                opened.append(answers(shown(client, uri, url, query=row["question"]), row))
    figure(f"{label}: the right page opens at the answer", mean(opened), at_least=0.75 if has_model else None)


def first_answer():
    row = next(row for row in rows() if row["library"] == "django")
    with scratch() as home, archives() as (web, settings):
        arrivals, serve = [], web.routes["/files/"]
        web.routes["/files/"] = lambda request: arrivals.append(time.perf_counter()) or serve(request)
        with Client(home, settings | {"sources": ["guides"]}) as client, buffer_of(client, row) as uri:
            while not client.command("search", query=row["question"], uri=uri)["results"]:
                time.sleep(0.05)
            figure(
                "from Django's archive to its first answer", time.perf_counter() - arrivals[0], "s", at_most=3
            )


def main():
    if not GUIDES.is_dir():
        print("skipped: set LSP_SEARCH_DATA")
        return
    install()
    first_answer()
    for label, model in {"no model": "off", "with the model": MODEL}.items():
        with indexed(model) as client:
            opening(client, label, quality(client, label, model != "off"), model != "off")


if __name__ == "__main__":
    main()
