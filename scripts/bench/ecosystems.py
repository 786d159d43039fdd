"""API finding in real Python, npm, Cargo and Go packages, through the server, on ecosystems.toml."""

import statistics

from scripts.bench import installed_packages
from scripts.bench.harness import scratch
from scripts.bench.installed_cases import TOPICS, naming_the_library, questions_on
from scripts.bench.report import figure
from tests.support.client import Client

MISSED = float("inf")


def ranks_of(client, project, cases):
    """Of each question's first right answer, by its number."""
    ranks = {}
    for case in cases:
        uri = client.open(project.file, case.buffer, project.language)
        results = client.command("search", query=case.question, uri=uri, maxResults=10)["results"]
        right = [case.is_answered_by(result["symbol"] or result["title"]) for result in results]
        ranks[case.number] = right.index(True) + 1 if any(right) else MISSED
        client.close_buffer(uri)
    return ranks


def report(label, ranks):
    figure(f"{label}: hit@5 of {len(ranks)}", statistics.mean(rank <= 5 for rank in ranks))
    figure(f"{label}: MRR@10", statistics.mean(1 / rank for rank in ranks))


def main():
    tuning, held_back, changes = [], [], []
    settings = {"offline": True, "sources": ["installed"], "model": "off"}
    for name in TOPICS:
        if not (project := installed_packages.project(name)):
            print(f"skipped: the {name} packages come from Debian")
            continue
        cases = questions_on(name)
        with scratch() as home, Client(home, settings, environment=project.variables) as client:
            uri = client.open(project.file, "", project.language)
            client.command("index", uri=uri)
            client.close_buffer(uri)
            ranks = ranks_of(client, project, cases)
            named = ranks_of(client, project, naming_the_library(cases))
        report(name, list(ranks.values()))
        tuning += list(ranks.values())[::2]
        held_back += list(ranks.values())[1::2]
        changes += [(ranks[number], rank) for number, rank in named.items()]
    report("all, those held back", held_back)
    report("all, those used in fitting", tuning)
    figure(f"naming the library, of {len(changes)}: better", sum(named < plain for plain, named in changes))
    figure(
        f"naming the library, of {len(changes)}: worse",
        sum(named > plain for plain, named in changes),
        at_most=0,
    )


if __name__ == "__main__":
    main()
