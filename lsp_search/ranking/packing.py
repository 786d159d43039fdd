"""Fits the passages of ranked results into a budget of tokens."""

import re
from collections.abc import Sequence

from lsp_search.common.settings import LOCAL_SOURCES
from lsp_search.passages.cutting import PASSAGE_CHARACTERS, cut_passage
from lsp_search.passages.repeats import SeenText
from lsp_search.ranking.result import Passage, Result

CHARACTERS_PER_TOKEN = 4
_SHORTEST = 400  # characters
# The addresses of a manual's links to itself take a tenth of the budget.
_LOCAL_LINK = re.compile(rf"\[((?:[^\[\]\n]|\[\])*)\]\((?:{'|'.join(LOCAL_SOURCES)}):[^()\s]*\)")
_SHARES = (0.25, 0.2, 0.15)  # of the budget, for the first passages. The last holds for the rest


def pack(results: Sequence[Result], max_tokens: int, overhead: int = 160) -> list[Passage]:
    """Best first, each cut at the end of a block, and none that repeats another.

    `overhead` is the characters that the caller adds to each. A result with no passage has an empty one.
    """
    budget = room = max_tokens * CHARACTERS_PER_TOKEN
    packed: list[Passage] = []
    seen = SeenText()
    # A list leaves room for each local source, but a budget is best spent on the likeliest passages.
    local = iter(sorted(filter(_is_local, results), key=lambda r: (not r.hit.advice, -(r.hit.strength or 0))))
    for result in (next(local) if _is_local(result) else result for result in results):
        share = max(_SHORTEST, budget * _SHARES[min(len(packed), len(_SHARES) - 1)])
        limit = int(min(room - overhead, share, PASSAGE_CHARACTERS))
        if packed and limit < _SHORTEST:
            break
        markdown = cut_passage(without_local_links(result.hit.passage or ""), max(1, limit))
        size = overhead + len(markdown or result.hit.snippet)
        if size <= room and not seen.has(markdown):
            packed.append(Passage(result=result, markdown=markdown))
            seen.add(markdown)
            room -= size
    return packed


def without_local_links(markdown: str) -> str:
    return _LOCAL_LINK.sub(r"\1", markdown)


def _is_local(result: Result) -> bool:
    return result.hit.strength is not None
