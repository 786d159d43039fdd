"""Finds the code that raises an error's message."""

import heapq
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from lsp_search.common.words import IDENTIFIER, terms
from lsp_search.context.stack import Package
from lsp_search.installed.entry import Entry
from lsp_search.installed.search.snippets import RankedEntry
from lsp_search.installed.store.layout import ERROR_MARK
from lsp_search.installed.store.shard import Shard
from lsp_search.query.question import ParsedError

MAX_WORDS = 120
_LEAST_TERMS = 2
_COMPARED = 30
_LEAST_WORDS = 3
_SHOWN = 2
_CLOSE = 0.015  # a message that agrees less than another is not the one that was raised
_SAME_WORDING = 0.9
# The place that raises an error explains it, but is less likely than a manual's page to tell the fix.
_SUREST = 0.48


def raised(text: str, error: ParsedError | None, shards: Sequence[Shard]) -> list[RankedEntry]:
    """The question must hold most of a message word for word, or the message most of the question."""
    words = IDENTIFIER.findall(error.headline if error else text)[:MAX_WORDS]
    if len(words) < _LEAST_WORDS or (error and error.is_own):
        return []
    lowered, found = [word.lower() for word in words], []
    for package, entry in _with_similar_terms(words, shards):
        kept, of_message, of_question = _agreement(lowered, IDENTIFIER.findall(entry.doc.lower()))
        is_whole = of_message >= 0.75 and kept >= (_LEAST_WORDS if of_question >= 0.5 else 5)
        is_part = of_question >= 0.75 and kept >= 5
        is_same = max(of_message, of_question) >= _SAME_WORDING
        if (is_whole or is_part) and (not error or _may_have_raised(error, package, entry, is_same=is_same)):
            agreement = min(1, 0.3 + 0.25 * of_message + 0.2 * of_question + 0.04 * min(kept, 8))
            found.append(RankedEntry(package, entry, round(_SUREST * agreement, 3)))
    found.sort(key=lambda ranked: -ranked.strength)
    return [ranked for ranked in found[:_SHOWN] if ranked.strength >= found[0].strength - _CLOSE]


def _may_have_raised(error: ParsedError, package: Package, entry: Entry, *, is_same: bool) -> bool:
    """Its file is in the traceback, or else nothing in the error speaks against the very same wording."""
    inside = "/" + entry.path.replace("\\", "/").lstrip("./")  # the error may be from another machine
    if any(f"/{file}".replace("\\", "/").endswith(inside) for file in error.files):
        return True
    # The language itself says that a name is missing, and many libraries imitate it.
    if error.missing or not is_same:
        return False
    return error.package == package.name or not (error.files or error.package)


def _with_similar_terms(words: list[str], shards: Sequence[Shard]) -> Iterator[tuple[Package, Entry]]:
    wanted = {ERROR_MARK + term for term in terms(" ".join(words))}
    likely = []
    for place, shard in enumerate(shards):
        if shard.header.size == len(shard.header.priors):  # it has no messages
            continue
        shared: Counter[tuple[int, int]] = Counter()
        for ids, codes in shard.postings(wanted).values():
            shared.update(zip(ids, codes, strict=True))
        likely += [
            (count * count / (size or 1), -place, number)
            for (number, size), count in shared.items()
            if count >= max(_LEAST_TERMS, 0.6 * min(size, len(wanted)))
        ]
    for _, place, number in sorted(heapq.nlargest(_COMPARED, likely), key=lambda row: -row[1]):
        yield shards[-place].package, shards[-place].entry(number)  # the most urgent package first


def _agreement(question: list[str], message: list[str]) -> tuple[int, float, float]:
    """The words of the message with the same neighbour in the question: their count, and share of each."""
    pairs = set(pairwise(question))
    kept: set[int] = set()
    for place in range(len(message) - 1):
        if (message[place], message[place + 1]) in pairs:
            kept.update((place, place + 1))
    return len(kept), len(kept) / (len(message) or 1), min(1, len(kept) / len(question))
