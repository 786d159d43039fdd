"""The first stage of a search: a cheap score for every entry that has a word of the question."""

import heapq
import math
from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from lsp_search.installed.search import weights
from lsp_search.installed.search.asked import Asked, Concept
from lsp_search.installed.store.layout import Card
from lsp_search.installed.store.shard import Damaged, Postings, Shard

CANDIDATES = 120


@dataclass(slots=True)
class Candidate:
    shard: Shard
    id: int
    card: Card
    codes: dict[str, int]  # where each of the question's terms stands in it

    @property
    def module(self) -> str:
        return self.shard.header.modules[self.shard.header.module_of[self.id]]


class Matches:
    """The postings of a question's terms in all shards."""

    def __init__(self, asked: Asked, shards: Sequence[Shard]) -> None:
        self._asked = asked
        wanted = {term for concept in asked.concepts for term in concept.terms}
        self._postings = {shard: shard.postings(wanted) for shard in shards}
        self._size = sum(len(shard.header.priors) for shard in shards)
        self._counts = dict.fromkeys(wanted, 0)
        for found in self._postings.values():
            for term, postings in found.items():
                self._counts[term] += len(postings.codes)
        self.rarity = {term: self._rarity(count) for term, count in self._counts.items()}
        self.concepts = [c for c in asked.concepts if not c.is_joined or any(map(self._counts.get, c.terms))]

    def shares(self, concept: Concept) -> dict[str, float]:
        """What each term of a concept is worth. A rare synonym is worth no more than the word asked."""
        most = self.rarity[next(iter(concept.terms))]
        return {t: concept.weight * share * min(self.rarity[t], most) for t, share in concept.terms.items()}

    def best(self, also: Mapping[Path, Iterable[int]]) -> list[Candidate]:
        """The most promising entries, and `also` these of each shard."""
        worth: dict[str, float] = {}
        for concept in self.concepts:
            for term, share in self.shares(concept).items():
                worth[term] = max(worth.get(term, 0), share)
        shards = list(self._postings)
        scored = [
            (score, place, number)
            for place, shard in enumerate(shards)
            for score, number in self._best_of(shard, worth)
        ]
        chosen = [set(also.get(shard.path, ())) for shard in shards]
        for _, place, number in heapq.nlargest(CANDIDATES, scored):
            chosen[place].add(number)
        return [c for shard, ids in zip(shards, chosen, strict=True) if ids for c in self._load(shard, ids)]

    def _best_of(self, shard: Shard, worth: dict[str, float]) -> list[tuple[float, int]]:
        header, impact = shard.header, weights.IMPACT
        scores: dict[int, float] = {}
        known = scores.get
        for term, (ids, codes) in self._postings[shard].items():
            share = worth[term]
            for number, code in zip(ids, codes, strict=True):
                scores[number] = known(number, 0) + share * impact[code]
        if scores and max(scores) >= len(header.priors):
            raise Damaged(shard.path)
        asked, priors, module_of = self._asked, header.priors, header.module_of
        bonus = [
            weights.context_bonus(asked.nearness_of(shard, m), asked.names_library(shard, m))
            for m in header.modules
        ]
        totals = [(score + priors[n] + bonus[module_of[n]], n) for n, score in scores.items()]
        return heapq.nlargest(CANDIDATES, totals)

    def _load(self, shard: Shard, ids: set[int]) -> list[Candidate]:
        found = self._postings[shard]
        cards = shard.cards([number for number in ids if number < len(shard.header.priors)])
        return [Candidate(shard, number, card, _codes(found, number)) for number, card in cards.items()]

    def _rarity(self, count: int) -> float:
        # The floor keeps scores comparable between a small project and a large one.
        return math.log(1 + max(self._size, 5000) / (count + 10))


def _codes(found: dict[str, Postings], number: int) -> dict[str, int]:
    codes = {}
    for term, postings in found.items():
        place = bisect_left(postings.ids, number)
        if place < len(postings.codes) and postings.ids[place] == number:
            codes[term] = postings.codes[place]
    return codes
