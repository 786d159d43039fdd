"""Finds the user's `privateWords`, however they are cased, joined or encoded."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from urllib.parse import unquote

from lsp_search.common.words import identifier_parts
from lsp_search.query.spans import PrivateSpan

_SHORTEST_INSIDE = 4  # a shorter word counts only as a whole part of a name: `ace` is not in `interface`
_COMPOUND = re.compile(r"[\w.@/\\%+-]+(?:::[\w.]+)*", re.ASCII)


def find_private_words(text: str, words: tuple[str, ...]) -> Iterator[PrivateSpan]:
    """Each span covers the whole compound that holds the word."""
    pattern = _pattern(words)
    if pattern is None:
        return
    found = [match.span() for match in pattern.finditer(text)]
    yield from (PrivateSpan(start, end, "private word") for start, end in found)
    covered = {position for start, end in found for position in range(start, end)}
    for compound in _COMPOUND.finditer(text):
        if not covered.isdisjoint(range(*compound.span())) or pattern.search(unquote(compound[0])):
            yield PrivateSpan(*compound.span(), "private word")


@lru_cache(maxsize=4)
def _pattern(words: tuple[str, ...]) -> re.Pattern[str] | None:
    normalised = (unicodedata.normalize("NFKC", word).strip() for word in words)
    alternatives = [_alternative(word) for word in sorted(normalised, key=len, reverse=True) if word]
    return re.compile("|".join(alternatives)) if alternatives else None


def _alternative(word: str) -> str:
    letters = [character for character in word if character.isalnum()]
    if len(letters) >= _SHORTEST_INSIDE or (letters and not word.isascii()):
        pieces = identifier_parts(word) if word.isascii() else letters
        return "(?i:" + r"[\W_]{0,3}".join(map(re.escape, pieces)) + ")"
    starts = r"(?:(?<![A-Za-z])|(?<=[a-z])(?=[A-Z])|(?=[A-Z][a-z]))"
    ends = r"(?:(?![A-Za-z])|(?<=[a-z])(?=[A-Z])|(?=[A-Z][a-z]))"
    return f"{starts}(?i:{re.escape(word)}){ends}"
