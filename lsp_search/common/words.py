"""Splits prose and identifiers into terms for matching, so that "read a CSV" meets `read_csv`."""

import re
import threading
import unicodedata
from functools import lru_cache
from itertools import chain

import Stemmer

# Ranges for a character class: Chinese characters, and those with Japanese and Korean letters.
HAN = "\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff"
CJK = f"\u3040-\u30ff{HAN}\uac00-\ud7af"
IDENTIFIER = re.compile(r"\w+")
_CJK_RUN = f"([{CJK}]+)"  # compiled on first use: its ranges take milliseconds
_WORD = re.compile(
    r"""\B\.(?i:net)\b
      | [A-Za-z](?:\+\+|\#)(?![A-Za-z+\#])      # C++, C#
      | [a-z_][a-z0-9_]*+!(?![=!])              # select!
      | \w+(?:<[A-Z][A-Za-z0-9]{0,30}>|'t\b)?   # Vec<T>, can't
    """,
    re.VERBOSE,
)
_PART = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[^\W\d_A-Za-z]+")
# Shorter than the usual lists, since `all`, `any`, `re`, `some` and `where` name functions and modules.
_STOP_WORDS = """
    a about also am an and are aren't as at be because been being but by can can't cannot could couldn't
    did didn't do does doesn't doing don't for from had has have having he her here his how i if in into is
    isn't it its just ll may me might must my of on onto or our please s shall she should so such t than
    that the their them then there these they this those to too us ve very via was wasn't we were what when
    whether which who whom why will with won't would you your
    的 了 吗 呢 在 中 和 与 是 如何 怎么 怎样 什么 为什 么样 一个 可以 请问
"""
STOP_WORDS = frozenset(_STOP_WORDS.split())
_OPERATORS = ("AND", "IN", "OR")  # in capitals they are the subject: "OR condition"
_LONGEST_WORD = 64  # anything longer is data

_stemmer = Stemmer.Stemmer("english", 0)
_stemming = threading.Lock()  # a stemmer keeps state between calls


def split_words(text: str) -> list[str]:
    """The words as written. Chinese, Japanese and Korean become overlapping pairs of characters."""
    if text.isascii():
        return _WORD.findall(text)
    found: list[str] = []
    for at, piece in enumerate(re.split(_CJK_RUN, unicodedata.normalize("NFKC", text).replace("’", "'"))):
        if at % 2:
            found.extend(piece[start : start + 2] for start in range(max(1, len(piece) - 1)))
        else:
            found.extend(_WORD.findall(piece))
    return found


def words(text: str) -> list[str]:
    """The same in lower case."""
    return [word.lower() for word in split_words(text)]


def identifier_parts(identifier: str) -> list[str]:
    """`HTTPServer_v2` gives `http`, `server`, `v` and `2`."""
    return [part.lower() for part in _PART.findall(identifier)]


def stem(word: str) -> str:
    with _stemming:
        return str(_stemmer.stemWord(word))


def whole_term(identifier: str) -> str:
    """One term for `to_dict`, `toDict` and "todict"."""
    return stem(identifier.replace("_", "").lower())


def terms(text: str) -> list[str]:
    """The words stemmed, less stop words. A compound (`bulk_create`, `Vec<T>`) is followed by its parts."""
    return list(chain.from_iterable(map(word_terms, split_words(text))))


@lru_cache(maxsize=1 << 15)
def word_terms(word: str) -> tuple[str, ...]:
    """The terms of one of `split_words`."""
    lowered = word.lower()
    if word in _OPERATORS:
        return (lowered,)
    if lowered in STOP_WORDS or len(word) > _LONGEST_WORD:
        return ()
    if word[0] == "." or word[-1] in "+#" or "'" in word or word.isdigit() or not word.isascii():
        return (lowered,)
    if word[-1] in "!>":
        return (lowered, *chain.from_iterable(map(word_terms, IDENTIFIER.findall(word))))
    parts = identifier_parts(word)
    found = [stem(part) for part in parts if part not in STOP_WORDS and not part.isdigit()]
    return (whole_term(word), *found) if len(parts) > 1 else tuple(found)


def shared_length(first: str, second: str) -> int:
    """Of the beginning that two words have in common."""
    length = 0
    for one, other in zip(first, second, strict=False):
        if one != other:
            break
        length += 1
    return length
