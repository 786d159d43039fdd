"""The first stage of a search: a cheap score for every entry that has a word of the question."""

import heapq
import math
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from operator import itemgetter
from pathlib import Path

from lsp_search.installed.names import short_name
from lsp_search.installed.search import weights
from lsp_search.installed.search.parsed_query import Concept, ParsedQuery
from lsp_search.installed.search.vectors import Similarities
from lsp_search.installed.store.layout import LEVELS, EntryFeatures, name_term
from lsp_search.installed.store.shard import DamagedShard, Shard, ShardPostings

CANDIDATES = 70  # by words, and as many by meaning
_NAMESAKES = 30
_VERB_SHARE = 0.6
_RARE = 1000  # a commoner word finds an entry only by its name or summary, though it counts anywhere later
_BODY_ALONE = bytes(range(LEVELS + 1))
_IS_PROMINENT = bytes(code > LEVELS for code in range(256))


@dataclass(slots=True)
class EntryCandidate:
    shard: Shard
    id: int
    features: EntryFeatures
    codes: dict[str, int]  # where each of the question's terms stands in it

    @property
    def module(self) -> str:
        return self.shard.header.modules[self.shard.header.module_of[self.id]]


class TermMatches:
    """The postings of a question's terms in all shards."""

    def __init__(self, query: ParsedQuery, shards: Sequence[Shard]) -> None:
        self._query = query
        self._namesakes = {name_term(short_name(name)) for name in (*query.names, query.subject) if name}
        wanted = self._namesakes.union(query.outside, *(concept.terms for concept in query.concepts))
        self._postings = {shard: shard.postings(wanted) for shard in shards}
        self._size = sum(len(shard.header.priors) for shard in shards)
        self._counts = dict.fromkeys(wanted, 0)
        for found in self._postings.values():
            for term, postings in found.items():
                self._counts[term] += len(postings.codes)
        self.rarity = {term: self._rarity(count) for term, count in self._counts.items()}
        self.concepts = [concept for concept in map(self._usable, query.concepts) if concept.terms]

    def shares(self, concept: Concept) -> dict[str, float]:
        """What each term of a concept is worth. A rare synonym is worth no more than the word asked."""
        most = self.rarity[next(iter(concept.terms))]
        return {t: concept.weight * share * min(self.rarity[t], most) for t, share in concept.terms.items()}

    def best(self, similar: Mapping[Path, Similarities]) -> list[EntryCandidate]:
        """The most promising entries by words and by meaning, and those with a name that was asked for."""
        worth: dict[str, float] = {}
        for concept in self.concepts:
            for term, share in self.shares(concept).items():
                worth[term] = max(worth.get(term, 0), share * (_VERB_SHARE if concept.is_verb else 1))
        chosen = {shard: set(self._namesakes_in(shard)) for shard in self._postings}
        by_words = ((shard, self._by_words(shard, worth)) for shard in chosen)
        by_meaning = ((shard, _by_meaning(similar[shard.path])) for shard in chosen if shard.path in similar)
        for shard, number in self._top(by_words, CANDIDATES) + self._top(by_meaning, CANDIDATES):
            chosen[shard].add(number)
        return [candidate for shard, ids in chosen.items() if ids for candidate in self._load(shard, ids)]

    def _usable(self, concept: Concept) -> Concept:
        """A word that no doc has still counts as unanswered, unless we made it up or it is not Latin."""
        first, *others = concept.terms
        if self._counts[first] or (first.isascii() and not concept.is_joined):
            return concept
        return replace(concept, terms=dict.fromkeys(others, 1))

    def _by_words(self, shard: Shard, worth: dict[str, float]) -> dict[int, float]:
        impact = weights.IMPACT
        scores: dict[int, float] = {}
        known = scores.get
        for term, (ids, codes) in self._postings[shard].items():
            share = worth.get(term, 0)
            pairs = zip(ids, codes, strict=True)
            if self._counts[term] > _RARE:
                prominent = compress(ids, codes.translate(_IS_PROMINENT))
                pairs = zip(prominent, codes.translate(None, _BODY_ALONE), strict=True)
            for number, code in pairs:
                scores[number] = known(number, 0) + share * impact[code]
        return scores

    def _top(self, scored: Iterable[tuple[Shard, dict[int, float]]], count: int) -> list[tuple[Shard, int]]:
        """The best of all shards, once each entry's prior and the stack are added to its score."""
        shards: list[Shard] = []
        best: list[tuple[float, int, int]] = []
        for place, (shard, scores) in enumerate(scored):
            shards.append(shard)
            priors, module_of = shard.header.priors, shard.header.module_of
            if max(scores, default=-1) >= len(priors):
                raise DamagedShard(shard.path)
            libraries = (self._query.library_signals(shard, module) for module in shard.header.modules)
            bonus = [weights.score(weights.POINTS, signals) for signals in libraries] if scores else []
            floor = best[-1][0] if len(best) == count else 0
            best += [
                (total, place, number)
                for number, score in scores.items()
                if (total := score + priors[number] + bonus[module_of[number]]) > floor
            ]
            best = sorted(best, key=itemgetter(0), reverse=True)[:count]
        return [(shards[place], number) for _, place, number in best]

    def _namesakes_in(self, shard: Shard) -> Iterator[int]:
        priors = shard.header.priors
        for term in self._namesakes.intersection(self._postings[shard]):
            named = [number for number in self._postings[shard][term].ids if number < len(priors)]
            yield from heapq.nlargest(_NAMESAKES, named, key=priors.__getitem__)

    def _load(self, shard: Shard, ids: set[int]) -> list[EntryCandidate]:
        found = self._postings[shard]
        features_by_id = shard.features_by_id([number for number in ids if number < len(shard.header.priors)])
        return [
            EntryCandidate(shard, number, features, _codes(found, number))
            for number, features in features_by_id.items()
        ]

    def _rarity(self, count: int) -> float:
        # The floor keeps scores comparable between a small project and a large one.
        return float(math.log(1 + max(self._size, 5000) / (count + 10)) ** 1.5) / 2


def _by_meaning(similar: Similarities) -> dict[int, float]:
    return {number: weights.SIMILARITY_POINTS * similar.to(number) for number in similar.nearest}


def _codes(found: dict[str, ShardPostings], number: int) -> dict[str, int]:
    codes = {}
    for term, (ids, their_codes) in found.items():
        if ids[place := bisect_right(ids, number) - 1] == number:
            codes[term] = their_codes[place]
    return codes
