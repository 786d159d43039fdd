"""Tells a batch that answers another question. Engines send such batches well-formed, with no marker."""

from collections.abc import Sequence
from itertools import islice
from urllib.parse import unquote

from lsp_search.common.hits import Hit
from lsp_search.common.words import terms
from lsp_search.query.question import SafeQuery
from lsp_search.sources.phrasing import for_site

_ENOUGH_TO_JUDGE = 5  # hits; fewer could all happen to use other words
_BY_CHANCE = 0.1  # the share of hits that may hold a word of a longer query by accident


def is_off_topic(hits: Sequence[Hit], query: SafeQuery, *, literal: bool) -> bool:
    """Whether the batch shares nothing with the query.

    A `literal` engine shows the words that it matched. So its batch is also off topic when it shares no more
    than chance would, or when it is about the query's first word and nothing else in it.
    """
    texts = [f"{hit.title} {hit.snippet} {unquote(hit.url.partition('//')[2])}" for hit in hits]
    asked = _terms(query.text)
    # Results in another script than the query's cannot be compared by those words.
    if not all(map(str.isascii, asked)) and not any(map(_is_foreign, texts)):
        asked = [term for term in asked if term.isascii()]
    if not asked or not hits:
        return False
    if not literal or len(asked) == 1 or len(hits) < _ENOUGH_TO_JUDGE:
        return _held_by_at_most(0, texts, asked)
    chance = int(_BY_CHANCE * len(hits)) if len(asked) > 2 else 0
    if not _held_by_at_most(chance, texts, asked[1:]):
        return False
    return _held_by_at_most(chance, texts, asked) or not _held_by_at_most(len(hits) // 2, texts, asked[:1])


def _held_by_at_most(count: int, texts: list[str], asked: list[str]) -> bool:
    holders = (text for text in texts if _holds_any(text, asked))
    return next(islice(holders, count, None), None) is None


def _holds_any(text: str, asked: list[str]) -> bool:
    lower = text.lower()
    return any(len(term) > 3 and term in lower for term in asked) or not set(terms(text)).isdisjoint(asked)


def _terms(text: str) -> list[str]:
    wanted = (token for token in for_site(text) if not token.startswith("-") or token.startswith("--"))
    return list(dict.fromkeys(terms(" ".join(wanted))))


def _is_foreign(text: str) -> bool:
    return any(character.isalpha() and not character.isascii() for character in text)
