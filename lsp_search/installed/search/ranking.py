"""Puts the entries of the indexed packages in order for a question."""

import heapq
import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from operator import itemgetter
from pathlib import Path

from msgspec.structs import replace

from lsp_search.common.hits import Hit
from lsp_search.context.stack import Stack
from lsp_search.installed.lookup import Found, Lookup
from lsp_search.installed.names import BUILT_IN_MODULES, short_name, top_module
from lsp_search.installed.search import weights
from lsp_search.installed.search.candidates import EntryCandidate, TermMatches
from lsp_search.installed.search.errors import raised
from lsp_search.installed.search.parsed_query import ParsedQuery, parse_query
from lsp_search.installed.search.popularity import tally
from lsp_search.installed.search.signals import EntrySignals
from lsp_search.installed.search.snippets import RankedEntry, to_hit
from lsp_search.installed.search.strength import WEAKEST, strength
from lsp_search.installed.search.vectors import Similarities
from lsp_search.installed.store.shard import Shard
from lsp_search.query.question import ParsedError, Rewrite

_NAMES_IN_ERROR = 2
_LEAST_LEAD = -5
# Rendering is slow, so only the first hit gets a passage, and those after it that may well answer.
_PASSAGES, _PASSAGE_STRENGTH = 5, 0.25

Scored = tuple[EntryCandidate, dict[str, float]]


def find(
    rewrite: Rewrite, stack: Stack, shards: Sequence[Shard], limit: int, similar: Mapping[Path, Similarities]
) -> list[Hit]:
    query, lookup = parse_query(rewrite, stack, shards), Lookup(shards)
    raising = raised(query.text, rewrite.error, shards)
    ceiling = weights.BESIDE_AN_ERROR if query.is_error else raising[0].strength if raising else 1.0
    if rewrite.error and rewrite.error.is_own:  # no library's docs explain it
        ceiling = weights.BESIDE_AN_OWN_ERROR
    ranked: dict[tuple[str, str, int], RankedEntry] = {}

    def add(found: Found, name: str) -> None:
        """A name that a package only passes on is shown once, with the docs of the original."""
        origin = lookup.origin(found)
        key = origin.package.name, origin.entry.name, origin.entry.line
        ranked.setdefault(key, RankedEntry(found.package, replace(origin.entry, name=name), ceiling))

    for found, name in _by_name(query, rewrite.error, lookup):
        add(found, name)
    weighting = weights.WITH_MODEL if similar else weights.WORDS_ALONE
    for candidate, signals in in_order(score_candidates(query, shards, similar), weighting, limit):
        if (chance := strength(query, candidate, signals, is_first=not ranked)) >= WEAKEST:
            ceiling = min(ceiling, chance)
            add(Found(candidate.shard.entry(candidate.id), candidate.shard.package), candidate.features.name)
    best = sorted([*raising, *ranked.values()], key=lambda one: -one.strength)
    wanted = query.wanted
    return [
        to_hit(one, wanted, with_passage=not n or (n < _PASSAGES and one.strength >= _PASSAGE_STRENGTH))
        for n, one in enumerate(best[:limit])
    ]


def score_candidates(
    query: ParsedQuery, shards: Sequence[Shard], similar: Mapping[Path, Similarities]
) -> list[Scored]:
    matches = TermMatches(query, shards)
    signals = EntrySignals(query, matches, tally(frozenset(shards)), similar)
    return [(candidate, signals.of(candidate)) for candidate in matches.best(similar)]


def in_order(candidates: list[Scored], weighting: Mapping[str, float], limit: int) -> list[Scored]:
    """The best first. Each repeat of a short name costs a little, and a repeat of its docs too costs much."""
    scored = [(weights.score(weighting, pair[1]), pair) for pair in candidates]
    top = max((score for score, _ in scored), default=0)
    total = top + math.log(sum(math.exp(score - top) for score, _ in scored) or 1)
    repeats: Counter[object] = Counter()
    varied = []
    for score, (candidate, signals) in heapq.nlargest(4 * limit, scored, key=itemgetter(0)):
        features = candidate.features
        name, short = (features.name,), short_name(features.name)
        twin = short.lower(), features.summary
        if not repeats[name] or features.kind == "section":  # a package and its typings share names
            cost = weights.NAMESAKE * repeats[short] + weights.TWIN * repeats[twin]
            signals["lead"] = max(score - total, _LEAST_LEAD)  # the log of its share of all the odds
            varied.append((score - cost, (candidate, signals)))
            repeats.update((name, short, twin))
    return [pair for _, pair in heapq.nlargest(limit, varied, key=itemgetter(0))]


def _by_name(query: ParsedQuery, error: ParsedError | None, lookup: Lookup) -> Iterator[tuple[Found, str]]:
    """What has the full name that is the question, or that an error speaks of, with the name to show."""
    in_error = [
        name for name in ((error and error.owner) or "", *query.names) if "." in name and query.is_error
    ]
    for name in query.names if query.is_name else in_error[:_NAMES_IN_ERROR]:
        found = next(filter(None, map(lookup.find, _full_names(name, query))), None)
        is_plain_word = "." not in name and not query.import_proximity.get(name)
        if found and not (is_plain_word and found.entry.kind == "module"):
            own = found.entry.name
            is_as_public = top_module(name) == top_module(own) and name.count(".") <= own.count(".")
            yield found, name if is_as_public else own


def _full_names(name: str, query: ParsedQuery) -> list[str]:
    """What a name may stand for, the likeliest first. If a library is named, it is not a built-in."""
    first, dot, rest = name.partition(".")
    imported = [query.imported_names[first] + dot + rest] if first in query.imported_names else []
    if libraries := query.libraries.surely:
        named = [library for library in libraries if libraries[library] == 1]
        return [*(full for full in imported if full.startswith(tuple(named))), name]
    return [*imported, *(f"{module}.{name}" for module in BUILT_IN_MODULES), name]
