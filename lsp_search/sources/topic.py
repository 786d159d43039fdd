"""Tells a batch that answers another question. Engines send such batches well-formed, with no marker."""

from collections.abc import Sequence
from itertools import islice
from urllib.parse import unquote

from lsp_search.common.hits import Hit
from lsp_search.common.words import terms
from lsp_search.query.question import SafeQuery
from lsp_search.sources.phrasing import for_site

_ENOUGH_TO_JUDGE = 5  # hits; so few could all happen to use other words
_BY_CHANCE = 0.1  # the share of hits that may hold another of the query's words by accident


def is_off_topic(hits: Sequence[Hit], query: SafeQuery, *, literal: bool) -> bool:
    """Whether the batch shares nothing with the query.

    A `literal` engine shows the words that it matched, so its batch is also off topic when all that it
    shares is the query's first word.
    """
    texts = [f"{hit.title} {hit.snippet} {unquote(hit.url.partition('//')[2])}" for hit in hits]
    asked = _terms(query.text)
    # Results in another script than the query's cannot be compared by those words.
    if not all(map(str.isascii, asked)) and not any(map(_is_foreign, texts)):
        asked = [term for term in asked if term.isascii()]
    if not asked or not hits:
        return False
    if literal and len(asked) > 1 and len(hits) >= _ENOUGH_TO_JUDGE:
        asked, needed = asked[1:], int(_BY_CHANCE * len(hits)) + 1
    else:
        needed = 1
    sharing = (text for text in texts if _shares(text, asked))
    return len(list(islice(sharing, needed))) < needed


def _shares(text: str, asked: list[str]) -> bool:
    lower = text.lower()
    return any(len(term) > 3 and term in lower for term in asked) or not set(terms(text)).isdisjoint(asked)


def _terms(text: str) -> list[str]:
    wanted = (token for token in for_site(text) if not token.startswith("-") or token.startswith("--"))
    return list(dict.fromkeys(terms(" ".join(wanted))))


def _is_foreign(text: str) -> bool:
    return any(character.isalpha() and not character.isascii() for character in text)
