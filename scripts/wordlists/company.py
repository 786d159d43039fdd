"""Counts which words and filled-in values follow each other in the packages' messages."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import pairwise

from lsp_search.query.lexicon import ANY
from lsp_search.query.prose import END, START, VALUE, symbol
from lsp_search.query.spans import HOLE
from lsp_search.query.tokens import Token, tokenize

Counts = Counter[tuple[str, ...]]

LEAST_COUNT = {2: 2, 3: 3}  # by the number of symbols
# People search for their messages most, so these count double.
RUNTIMES = {
    "libpython3.11", "numpy", "pandas", "django", "sqlalchemy", "pyright", "typescript", "libnode108",
    "react-dom", "libclang-cpp14", "cargo", "git", "golang-1.19-src", "postgresql-15", "php8.2-cli",
}  # fmt: skip
# So do these. The identifiers in their messages are mostly internal.
COMPILERS = {
    "gcc-12-locales", "binutils-x86-64-linux-gnu", "libstd-rust-1.63", "rust-src", "openjdk-17-source",
    "dotnet",
}  # fmt: skip
_NUMBER = re.compile(r"%[\d.]*(?:ll?|z)?[diufx]\b")
_PLACEHOLDER = re.compile(r"[$#]?\{[^{}]*\}|%<.*?%>|%(?:\(\w+\)|\d\$)?[-+#\d.*q]*[a-zA-Z]|\$\w+")
_CODE = re.compile(r"^\s*(?:[#*]|//)|[;{]\s*$|\)\s*\{|=>| = ")  # a program may hold its own source


def tokens_of(message: str) -> list[Token]:
    """With a hole for each placeholder. A piece of a longer string has no mark where it was cut."""
    if _CODE.search(message):
        return []
    text = message[1:-1] if message[0] == message[-1] in "\"'`" else message
    text = _PLACEHOLDER.sub(HOLE, _NUMBER.sub("0", text.replace("\\n", " ").replace('\\"', '"')))
    start = "" if text.startswith(" ") else f"{START} "
    end = f"{HOLE} {END}" if text.endswith(": ") else "" if text.endswith(" ") else f" {END}"
    return tokenize(f"{start}{text}{end}")


def sequences(messages: Iterable[str]) -> Counts:
    """Each two symbols in a row, and each three with a value after the first."""
    found: Counts = Counter()
    for message in messages:
        symbols = list(map(symbol, tokens_of(message)))
        found.update(pairwise(symbols))
        found.update(
            three for three in zip(symbols, symbols[1:], symbols[2:], strict=False) if VALUE in three[1:]
        )
    return found


def summed(packages: Iterable[tuple[str, Counts]]) -> Mapping[tuple[str, ...], int]:
    """One package's habit counts for less than what several agree on."""
    total: dict[tuple[str, ...], float] = Counter()
    for name, counts in packages:
        for sequence, count in counts.items():
            weight = count**0.5 * (2 if name in RUNTIMES | COMPILERS else 1)
            total[sequence] += weight
            if len(sequence) == 2:
                total[sequence[0], ANY] += weight
    return {
        sequence: round(count) for sequence, count in total.items() if count >= LEAST_COUNT[len(sequence)]
    }
