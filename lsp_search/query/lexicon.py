"""What is known to be public: the words of error messages, and the names that public code defines.

The lists are derived by `python -m scripts.wordlists`. Each is sorted, so a look-up is a binary search in
the file's bytes and nothing has to be parsed first.
"""

import re
from functools import cache, lru_cache
from pathlib import Path

from lsp_search.common.words import identifier_parts

LISTS = Path(__file__).with_name("lists")
COMMON = 6  # a word is common when this many packages use it in their messages
USUAL = 6  # the count from which two words are a phrase
_TECHNICAL = 150
ANY = "*"  # as the last of some symbols, it stands for any
NO_NOUN = "v"  # marks a word that is only ever a verb, an adjective or the like
STANDARD = "*"  # the owner of a name that some language's standard library defines
SHARED = ""  # the owner of a name that belongs to no one library


def is_word(word: str) -> bool:
    return _look_up("words", word.lower()) is not None or word.lower() in group("words")


def is_english(word: str) -> bool:
    """A word of the dictionary, whether or not messages use it."""
    return is_word(word) or _look_up("english", word.lower().removesuffix("s")) is not None


def is_common(word: str) -> bool:
    return str(COMMON) in (_look_up("words", word.lower()) or "") or word.lower() in group("words")


def is_technical(word: str) -> bool:
    """Public messages are full of it."""
    return count(word, ANY) >= _TECHNICAL and word not in group("domain")


def is_no_noun(word: str) -> bool:
    return NO_NOUN in (_look_up("words", word.lower()) or "")


def is_european_word(word: str) -> bool:
    """A word of translated messages that is not also English."""
    return _look_up("european", word.lower()) is not None


def is_made_of_words(name: str) -> bool:
    return all(is_word(part) or (part.isdigit() and len(part) < 4) for part in identifier_parts(name))


def is_pair(first: str, second: str) -> bool:
    """Do public messages put these words side by side?"""
    return count(first.lower(), second.lower()) >= USUAL


def count(*symbols: str) -> int:
    """How often public messages have two or three symbols in a row. `prose.symbol` says what one is."""
    followers, wanted = f" {_look_up('pairs', ' '.join(symbols[:-1]))} ", f" {symbols[-1]}="
    at = followers.find(wanted) + len(wanted)
    return int(followers[at : followers.index(" ", at)]) if at >= len(wanted) else 0


def owner_of(name: str) -> str | None:
    """STANDARD, SHARED or a library's name. None for a name that is not known to be public."""
    return STANDARD if name in group("names") else _look_up("names", name)


def standard_in(word: str) -> list[str]:
    """For a standard name that is an ordinary word and that few languages have, those languages."""
    return (_look_up("standard", word) or "").split()


def is_chinese_word(word: str) -> bool:
    return _look_up("chinese", word) is not None


def is_common_chinese(word: str) -> bool:
    return _look_up("chinese", word) == str(COMMON)


def is_translated_word(word: str) -> bool:
    """A word of tools' Japanese or Korean messages."""
    return _look_up("japanese-korean", word) is not None


def repository_of(ecosystem: str, module: str) -> str | None:
    """`owner/repo` on GitHub of a popular package, or an empty string. None for any other package."""
    return _look_up("packages", f"{ecosystem}:{module}")


@cache
def group(name: str) -> frozenset[str]:
    """One of the short lists that are kept by hand."""
    return frozenset(sections("groups")[name].split())


@cache
def sections(name: str) -> dict[str, str]:
    """A file of `[heading]` lines, each followed by its words. Lines that begin with # are comments."""
    text = re.sub(r"(?m)^#.*", "", (LISTS / f"{name}.ini").read_text(encoding="utf-8"))
    _, *pieces = re.split(r"(?m)^\[(.+)\]$", text)
    return dict(zip(pieces[::2], pieces[1::2], strict=True))


@lru_cache(maxsize=4096)
def _look_up(name: str, key: str) -> str | None:
    lines, wanted = _content(name), key.encode(errors="replace")
    low, high = 0, len(lines)
    while low < high:
        start = lines.rfind(b"\n", 0, (low + high) // 2) + 1
        end = lines.index(b"\n", start)
        found, _, value = lines[start:end].rstrip().partition(b"\t")
        if found == wanted:
            return value.decode()
        low, high = (end + 1, high) if found < wanted else (low, start)
    return None


@cache
def _content(name: str) -> bytes:
    return (LISTS / f"{name}.txt").read_bytes()
