"""Splits text into words for matching, without mangling code or Chinese."""

import re
import threading
import unicodedata
from functools import lru_cache

import Stemmer

# Compiled on first use: its ranges take milliseconds.
_CJK_RUN = "([\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7af\uf900-\ufaff]+)"
_WORD = re.compile(
    r"""\B\.(?i:net)\b
      | [A-Za-z](?:\+\+|\#)(?![A-Za-z+\#])      # C++, C#
      | [a-z_][a-z0-9_]*!(?![=!])               # select!
      | \w+(?:<[A-Z][A-Za-z0-9]{0,30}>|'t\b)?   # Vec<T>, can't
    """,
    re.VERBOSE,
)
_PART = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_STOP_WORDS = """
    a about also am an and any are aren't as at be because been being but by can can't cannot could couldn't d
    did didn't do does doesn't doing don't for from had has have having he her here his how i if in into is
    isn't it its just ll m may me might must my of on or our please re s shall she should so some such than
    that the their them then there these they this those to too us ve very via was wasn't we were what when
    where whether which who whom why will with won't would you your
    的 了 吗 呢 在 中 和 与 是 如何 怎么 怎样 什么 为什 么样 一个 可以 请问
"""
STOP_WORDS = frozenset(_STOP_WORDS.split())
_LONGEST_WORD = 64  # anything longer is data, and is neither split nor stemmed

_stemmer = Stemmer.Stemmer("english", 0)
_stemming = threading.Lock()  # a stemmer keeps state between calls


def words(text: str) -> list[str]:
    """Lower-case words in order. Chinese, Japanese and Korean become overlapping pairs of characters."""
    return [word.lower() for word in _written(text)]


def terms(text: str) -> list[str]:
    """The words stemmed, less stop words. A compound (`bulk_create`, `Vec<T>`) is followed by its parts."""
    return [
        term
        for word in _written(text)
        for term in (_terms_of(word) if len(word) <= _LONGEST_WORD else (word.lower(),))
    ]


def _written(text: str) -> list[str]:
    text = unicodedata.normalize("NFKC", text).replace("’", "'")
    if text.isascii() or max(text) < "\u3040":
        return _WORD.findall(text)
    found: list[str] = []
    for at, piece in enumerate(re.split(_CJK_RUN, text)):
        if at % 2:
            found.extend(piece[start : start + 2] for start in range(max(1, len(piece) - 1)))
        else:
            found.extend(_WORD.findall(piece))
    return found


@lru_cache(maxsize=8192)
def _terms_of(word: str) -> tuple[str, ...]:
    whole = word.lower()
    if whole in STOP_WORDS:
        return ()
    is_compound = word.isascii() and word[-1] not in "+#" and word[0] != "."
    parts = [part.lower() for part in _PART.findall(word)] if is_compound else []
    kept = dict.fromkeys([whole, *(part for part in parts if len(part) > 1 and part not in STOP_WORDS)])
    with _stemming:
        return tuple(_stemmer.stemWord(term) if term.isalpha() else term for term in kept)
