"""Finds the code that raises a message which the question holds."""

import heapq
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from operator import itemgetter

from lsp_search.common.words import IDENTIFIER, terms
from lsp_search.installed.search.snippets import RankedEntry
from lsp_search.installed.store.layout import ERROR_MARK
from lsp_search.installed.store.shard import Shard

MAX_WORDS = 120
_LEAST_TERMS = 2
_COMPARED = 30
_LEAST_WORDS = 3
_SHOWN = 3
_CLOSE = 0.03  # a message that agrees less than another is not the one that was raised


def raised(text: str, shards: Sequence[Shard]) -> list[RankedEntry]:
    """The question must hold most of a message word for word, or the message most of the question."""
    words = IDENTIFIER.findall(text.lower())[:MAX_WORDS]
    wanted = {ERROR_MARK + term for term in terms(" ".join(IDENTIFIER.findall(text)[:MAX_WORDS]))}
    if len(wanted) < _LEAST_TERMS or len(words) < _LEAST_WORDS:
        return []
    likely = []
    for place, shard in enumerate(shards):
        if shard.header.size == len(shard.header.priors):  # it has no messages
            continue
        shared: Counter[tuple[int, int]] = Counter()
        for ids, codes in shard.postings(wanted).values():
            shared.update(zip(ids, codes, strict=True))
        likely += [
            (count * count / (size or 1), place, number)
            for (number, size), count in shared.items()
            if count >= max(_LEAST_TERMS, 0.6 * min(size, len(wanted)))
        ]
    found = []
    for _, place, number in sorted(heapq.nlargest(_COMPARED, likely), key=itemgetter(1)):  # the nearest first
        entry = shards[place].entry(number)
        if strength := _agreement(words, IDENTIFIER.findall(entry.doc.lower())):
            found.append(RankedEntry(shards[place].package, entry, strength))
    found.sort(key=lambda ranked: -ranked.strength)
    return [ranked for ranked in found[:_SHOWN] if ranked.strength >= found[0].strength - _CLOSE]


def _agreement(query: list[str], message: list[str]) -> float:
    """By the words of the message that have the same neighbour in the question."""
    pairs = set(pairwise(query))
    kept: set[int] = set()
    for place in range(len(message) - 1):
        if (message[place], message[place + 1]) in pairs:
            kept.update((place, place + 1))
    of_message, of_question = len(kept) / (len(message) or 1), min(1, len(kept) / len(query))
    is_whole = of_message >= 0.75 and len(kept) >= (_LEAST_WORDS if of_question >= 0.5 else 5)
    is_part = of_question >= 0.75 and len(kept) >= 5
    if not (is_whole or is_part):
        return 0
    return round(min(0.95, 0.25 + 0.25 * of_message + 0.2 * of_question + 0.04 * min(len(kept), 8)), 3)
