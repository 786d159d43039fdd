"""Finds the messages of the errors and warnings that a file raises."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from lsp_search.installed.readers.python.model import Binding, Raised

MAX_MESSAGE_CHARACTERS = 400
_LEAST_WORDS = 3
_LITERAL = re.compile(r"""[rRfF]{0,2}(?:"((?:[^"\\\n]|\\.){0,400}+)"|'((?:[^'\\\n]|\\.){0,400}+)')""")
_LITERALS = rf"\s*+(?:_\(\s*+)?(?P<text>(?:{_LITERAL.pattern}\s*+){{1,12}})"
# A pattern that begins with fixed text is searched many times faster than an alternation.
_OPENINGS = [
    re.compile(opening + _LITERALS)
    for opening in (r"raise [\w.]++\(", r"warn\(", r"msg = \(?", r"message = \(?")
]
_PLACEHOLDER = re.compile(r"\{[^{}]*\}|%(?:\(\w+\))?[.\d]*[sdrfgix]")
_ESCAPE = re.compile(r"\\(.)")


def raised_messages(
    source: str, functions: list[tuple[int, int, Binding]], outside: Binding, path: str
) -> Iterator[Raised]:
    """`functions` are in order, with their first and last lines. What is filled in later shows as `…`."""
    starts = [start for start, _, _ in functions]
    matches = [match for opening in _OPENINGS for match in opening.finditer(source)]
    line = offset = 0
    for match in sorted(matches, key=lambda match: match.start()):
        line += source.count("\n", offset, match.start())
        offset = match.start()
        text = "".join(map("".join, _LITERAL.findall(match["text"])))
        words = _PLACEHOLDER.sub("…", _ESCAPE.sub(lambda m: " " if m[1] in "nt" else m[1], text)).split()
        if len(words) >= _LEAST_WORDS:
            place = bisect_right(starts, line) - 1
            by = functions[place][2] if place >= 0 and line <= functions[place][1] else outside
            yield Raised(" ".join(words)[:MAX_MESSAGE_CHARACTERS], by, path, line)
