"""Puts the entries of the indexed packages in order for a question."""

import heapq
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from operator import itemgetter
from pathlib import Path

from msgspec.structs import replace

from lsp_search.common.hits import Hit
from lsp_search.context.stack import Stack
from lsp_search.installed.lookup import Found, Lookup
from lsp_search.installed.names import BUILTINS, short_name, top_module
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

_NAMES_IN_ERROR = 2

Judged = tuple[Candidate, dict[str, float]]


def find(
    rewrite: Rewrite, stack: Stack, shards: Sequence[Shard], limit: int, similar: Mapping[Path, Similar]
) -> list[Hit]:
    asked, lookup = read_question(rewrite, stack, shards), Lookup(shards)
    # The words of an error seldom describe the API that would help.
    ceiling = weights.BESIDE_AN_ERROR if asked.is_error else 1.0
    ranked: dict[tuple[str, str, int], Ranked] = {}

    def add(found: Found, name: str) -> None:
        """A name that a package only passes on is shown once, with the docs of the original."""
        origin = lookup.origin(found)
        key = origin.package.name, origin.entry.name, origin.entry.line
        ranked.setdefault(key, Ranked(found.package, replace(origin.entry, name=name), ceiling))

    for found, name in _by_name(asked, lookup):
        add(found, name)
    weighting = weights.WITH_MODEL if similar else weights.WORDS_ALONE
    for candidate, signals in in_order(judge(asked, shards, similar), weighting, limit):
        ceiling = min(ceiling, strength(asked, candidate, signals, is_first=not ranked))
        if ceiling >= WEAKEST:
            add(Found(candidate.shard.entry(candidate.id), candidate.shard.package), candidate.card.name)
    best = sorted([*raised(asked.text, shards), *ranked.values()], key=lambda one: -one.strength)
    return [to_hit(one, asked.wanted) for one in best[:limit]]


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


def _by_name(asked: Asked, lookup: Lookup) -> Iterator[tuple[Found, str]]:
    """What has the full name that is the question, or that an error speaks of, with the name to show."""
    in_error = [name for name in asked.names if "." in name and asked.is_error]
    for name in asked.names if asked.is_name else in_error[:_NAMES_IN_ERROR]:
        found = lookup.find(f"{BUILTINS}.{name}") or lookup.find(name)
        is_plain_word = "." not in name and not asked.nearness.get(name)
        if found and not (is_plain_word and found.entry.kind == "module"):
            own = found.entry.name
            is_as_public = top_module(name) == top_module(own) and name.count(".") <= own.count(".")
            yield found, name if is_as_public else own
