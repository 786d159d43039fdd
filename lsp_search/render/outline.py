"""Finds the code blocks and links in Markdown that we wrote, so that editors need no parser.

All our code is fenced with more backticks than it holds, and all our links are inline.
"""

import re
from bisect import bisect_right
from itertools import accumulate

from msgspec import Struct

from lsp_search.common.blocks import MARGIN

_FENCED = re.compile(
    rf"^(?P<margin>{MARGIN})(?P<fence>`{{3,}}+)(?P<language>[\w+#.-]*)\n(?P<code>(?:.*\n)*?)[ >]*(?P=fence)$",
    re.MULTILINE,
)
_LINK = re.compile(
    r"\\.|`[^`\n]*`|<(?P<bare>https?://[^\s<>]+)>"
    r"|\[(?P<text>(?:\\.|`[^`\n]*+`|[^\[\]\\\n]){0,500}+)\]\((?P<url>(?:https?|installed):[^\s()]+)\)"
)


class FencedCode(Struct, rename="camel"):
    line: int
    end_line: int
    text: str
    language: str | None


class InlineLink(Struct, rename="camel"):
    line: int
    end_line: int
    url: str
    text: str


def code_blocks(markdown: str) -> list[FencedCode]:
    starts = _line_starts(markdown)
    return [
        FencedCode(
            bisect_right(starts, block.start()),
            bisect_right(starts, block.end()),
            "\n".join(line[len(block["margin"]) :] for line in block["code"].split("\n")[:-1]),
            block["language"] or None,
        )
        for block in _FENCED.finditer(markdown)
    ]


def links(markdown: str) -> list[InlineLink]:
    prose = _FENCED.sub(lambda block: "\n" * block[0].count("\n"), markdown)
    starts = _line_starts(prose)
    found = []
    for link in _LINK.finditer(prose):
        if url := link["url"] or link["bare"]:
            line = bisect_right(starts, link.start())
            found.append(InlineLink(line, line, url, re.sub(r"\\(\W|_)", r"\1", link["text"] or url)))
    return found


def _line_starts(text: str) -> list[int]:
    """The offset of every line but the first, so that bisecting gives a line number from 0."""
    return list(accumulate(len(line) + 1 for line in text.split("\n")))
