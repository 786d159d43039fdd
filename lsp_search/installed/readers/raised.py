"""Finds the error messages in source text, so that a pasted error leads to the code that raises it."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from lsp_search.common.escape import one_line
from lsp_search.installed.entry import Entry

MAX_MESSAGE_CHARACTERS = 500
MAX_ENCLOSING_LINES = 400  # searched above a message for its function

_WORD = re.compile(r"[^\W\d]{2,}")
_ESCAPE = re.compile(r"\\(\n|.)")
_COMMENT = re.compile(r"\s*(?://|/?\*)")


class Patterns(NamedTuple):
    message: re.Pattern[str]  # its last group is the text
    function: re.Pattern[str]  # matches a line that opens one; its groups are the parts of the name


class RaisedErrors:
    """Each message is reported once for a package."""

    def __init__(self, patterns: Patterns) -> None:
        self._patterns = patterns
        self._seen: set[str] = set()

    def read(self, text: str, path: str, name_of: Callable[[str, int], str]) -> Iterator[Entry]:
        """`name_of` is given the function's name as written (empty outside any) and its line."""
        lines: list[str] = []
        line = position = 0
        for found in self._patterns.message.finditer(text):
            message = _unescape(found[found.lastindex or 0])
            if len(_WORD.findall(message)) < 3 or message in self._seen:
                continue
            lines = lines or text.split("\n")
            line += text.count("\n", position, found.start())
            position = found.start()
            if not _COMMENT.match(lines[line]):
                self._seen.add(message)
                name = name_of(*self._function_around(lines, line))
                yield Entry(name=name, kind="error", doc=message, path=path, line=line)

    def _function_around(self, lines: list[str], start: int) -> tuple[str, int]:
        """Found by indentation, which spares parsing the bodies of functions."""
        indent = None
        for index in range(start, max(-1, start - MAX_ENCLOSING_LINES), -1):
            line = lines[index][:300]
            code = line.lstrip()
            if code and not code.startswith((")", "{", "where")) and len(line) - len(code) < (indent or 300):
                if found := self._patterns.function.match(code):
                    return ".".join(filter(None, found.groups())), index
                if not (indent := len(line) - len(code)):
                    break
        return "", start


def _unescape(literal: str) -> str:
    text = _ESCAPE.sub(lambda found: " " if found[1] in "nrt\n" else found[1], literal)
    return one_line(text, MAX_MESSAGE_CHARACTERS)
