"""Turns prose and identifiers into the terms of the index, so that "read a CSV" meets `read_csv`."""

import re
from functools import lru_cache

import Stemmer

WORD = re.compile(r"\w+")
_CJK = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_PART = re.compile(rf"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|(?P<cjk>[{_CJK}]+)|[^\W\d_A-Za-z{_CJK}]+")
_LONGEST_WORD = 64
# Shorter than the usual lists, since `all`, `any`, `between` and `where` name functions.
STOP_WORDS = frozenset(
    WORD.findall(
        """a an and are as at be been but by can could do does for from has have how i if in into is it its me
        my of on onto or s self should so t than that the their them then there these this those to via was we
        were what when which why will with would you your"""
    )
)
_STEMMER = Stemmer.Stemmer("english", 0)


def stem(word: str) -> str:
    return str(_STEMMER.stemWord(word))


def parts(identifier: str) -> list[str]:
    """In lower case. Chinese, which has no spaces, comes in overlapping pairs of characters."""
    found: list[str] = []
    for match in _PART.finditer(identifier):
        part = match[0].lower()
        found += [part[i : i + 2] for i in range(len(part) - 1 or 1)] if match["cjk"] else [part]
    return found


def whole(identifier: str) -> str:
    """One term for `to_dict`, `toDict` and "todict"."""
    return stem(identifier.replace("_", "").lower())


@lru_cache(maxsize=1 << 15)
def word_terms(word: str) -> tuple[str, ...]:
    """The terms of a word's parts, and for an identifier of several parts that of the whole."""
    if len(word) > _LONGEST_WORD and word.isascii():
        return ()
    pieces = parts(word)
    found = [stem(piece) for piece in pieces if piece not in STOP_WORDS and not piece.isdigit()]
    return (*found, whole(word)) if len(pieces) > 1 and word.isascii() else tuple(found)


def terms(text: str) -> list[str]:
    return [term for word in WORD.findall(text) for term in word_terms(word)]


def shared_length(first: str, second: str) -> int:
    """Of the beginning that two words have in common."""
    length = 0
    for one, other in zip(first, second, strict=False):
        if one != other:
            break
        length += 1
    return length
