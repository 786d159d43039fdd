"""Splits a line of an error into words, names, quotations and marks."""

import re
from typing import Literal, NamedTuple, cast

from lsp_search.common.words import CJK
from lsp_search.query.spans import HOLE

_LETTER = rf"[^\W{CJK}]"
NAME = re.compile(
    rf"(?:(?<!{_LETTER})(?:--?|[@$]))?{_LETTER}+(?:(?:::|->|\+\+\.|(?<=node):|[-./\\#$@+]|'(?=[a-z]{{1,2}}\b)){_LETTER}+)*"
    r"(?:(?<=operator)[<>=+*/!-]{1,2}|\+\+|\#|(?<=[a-z])!(?=[(\[`]))?"
)
_TOKEN = re.compile(
    rf"""(?<!{_LETTER})[bru]?(?:\\"(?P<q1>.*?)\\"|"(?P<q2>(?:\\.|[^"\\])*)"|'(?P<q3>.*?)'|`(?P<q4>[^`']*)'
        |`(?P<q5>[^`]*)`|‘(?P<q6>[^’]*)’)(?!{_LETTER})
    | [“「『«„](?P<q7>[^”“」』»]*)[”“」』»]
    | (?P<cjk>[{CJK}]+) | (?P<name>{NAME.pattern}) | (?P<hole>{HOLE}) | (?P<mark>\S)""",
    re.VERBOSE,
)

TokenKind = Literal["quote", "cjk", "name", "hole", "mark"]


class Token(NamedTuple):
    kind: TokenKind
    text: str  # of a quotation: what stands between the quotes
    spaced: bool  # white space comes before it
    start: int = 0  # of the text, in its line


def tokenize(line: str) -> list[Token]:
    tokens = []
    for match in _TOKEN.finditer(line):
        group = match.lastgroup or "mark"
        kind = "quote" if group.startswith("q") else cast(TokenKind, group)
        is_spaced = line[match.start() - 1 : match.start()].isspace()
        tokens.append(Token(kind, match[group], is_spaced, match.start(group)))
    return tokens
