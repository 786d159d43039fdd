"""Puts the entries of the indexed packages in order for a question."""

import heapq
from collections import Counter
from collections.abc import Mapping, Sequence
from operator import itemgetter
from pathlib import Path

from msgspec.structs import replace

from lsp_search.common.hits import Hit
from lsp_search.context.stack import Stack
from lsp_search.installed.lookup import Lookup
from lsp_search.installed.names import BUILTINS, short_name
from lsp_search.installed.search import weights
from lsp_search.installed.search.asked import Asked, read_question
from lsp_search.installed.search.candidates import Candidate, Matches
from lsp_search.installed.search.errors import raised
from lsp_search.installed.search.found import Ranked, to_hit
from lsp_search.installed.search.popularity import tally
from lsp_search.installed.search.signals import Signals
from lsp_search.installed.search.strength import WEAKEST, strength
from lsp_search.installed.search.vectors import Similar
from lsp_search.installed.store.shard import Shard
from lsp_search.query.question import Rewrite

Judged = tuple[Candidate, dict[str, float]]


def find(
    rewrite: Rewrite, stack: Stack, shards: Sequence[Shard], limit: int, similar: Mapping[Path, Similar]
) -> list[Hit]:
    asked = read_question(rewrite, stack, shards)
    judged = judge(asked, shards, similar)
    chosen = in_order(judged, weights.WITH_MODEL if similar else weights.WORDS_ALONE, limit)
    ranked, ceiling = _by_name(asked, shards), 1.0
    for candidate, signals in chosen:
        ceiling = min(ceiling, strength(asked, candidate, signals))
        if ceiling >= WEAKEST:
            ranked.append(Ranked(candidate.shard.package, candidate.shard.entry(candidate.id), ceiling))
    if rewrite.sent.is_error:  # the words of an error seldom describe the API that would help
        ranked = [found._replace(strength=min(found.strength, weights.BESIDE_AN_ERROR)) for found in ranked]
    ranked = sorted(raised(asked.text, shards) + ranked, key=lambda found: -found.strength)
    distinct: dict[tuple[str, str, int], Ranked] = {}
    for found in ranked:
        distinct.setdefault((found.entry.path, found.entry.doc or found.entry.name, found.entry.line), found)
    return [to_hit(found, asked.wanted) for found in list(distinct.values())[:limit]]


def judge(asked: Asked, shards: Sequence[Shard], similar: Mapping[Path, Similar]) -> list[Judged]:
    matches = Matches(asked, shards)
    signals = Signals(asked, matches, tally(frozenset(shards)), similar)
    return [(candidate, signals.of(candidate)) for candidate in matches.best(similar)]


def in_order(judged: list[Judged], weighting: Mapping[str, float], limit: int) -> list[Judged]:
    """The best first. Each repeat of a short name costs a little, and a repeat of its docs too costs much."""
    scored = [(weights.score(weighting, pair[1]), pair) for pair in judged]
    repeats: Counter[object] = Counter()
    varied = []
    for score, (candidate, signals) in heapq.nlargest(4 * limit, scored, key=itemgetter(0)):
        card = candidate.card
        name, short, twin = (card.name,), short_name(card.name), (short_name(card.name).lower(), card.summary)
        if not repeats[name] or card.kind == "section":  # a package and its typings share names
            cost = weights.NAMESAKE * repeats[short] + weights.TWIN * repeats[twin]
            varied.append((score - cost, (candidate, signals)))
            repeats.update((name, short, twin))
    return [pair for _, pair in heapq.nlargest(limit, varied, key=itemgetter(0))]


def _by_name(asked: Asked, shards: Sequence[Shard]) -> list[Ranked]:
    """The entry whose full name is all that was asked, be it an alias, inherited or passed on."""
    if not asked.is_name:
        return []
    name, lookup = asked.names[0], Lookup(shards)
    found = lookup.find(f"{BUILTINS}.{name}") or lookup.find(name)
    if not found:
        return []
    entry, package = (found := lookup.origin(found)).entry, found.package
    if "." not in name and entry.kind == "module" and not asked.nearness.get(name):
        return []  # a plain word that happens to name a module
    is_as_public = name.partition(".")[0] == entry.name.partition(".")[0] and name.count(
        "."
    ) <= entry.name.count(".")
    return [Ranked(package, replace(entry, name=name) if is_as_public else entry, 1.0)]
