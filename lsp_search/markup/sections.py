"""Cuts a document into sections at its headings."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Protocol, TypeVar

from lsp_search.common.markdown_reader import ParsedMarkdown
from lsp_search.markup.blocks import split_lines
from lsp_search.markup.kinds import Markup
from lsp_search.markup.rst import title_at
from lsp_search.markup.summary import plain


class Placed(Protocol):
    @property
    def level(self) -> int: ...
    @property
    def line(self) -> int: ...


T = TypeVar("T", bound=Placed)


class SourceHeading(NamedTuple):
    level: int
    title: str  # plain text
    line: int  # from 0
    body: int  # its first line of text


def headings_of(text: str, markup: Markup) -> list[SourceHeading]:
    if markup != "rst":
        return [SourceHeading(h.level, h.title, h.line, h.end) for h in ParsedMarkdown(text).headings]
    lines = split_lines(text)
    styles: dict[str, int] = {}
    headings, index = [], 0
    while index < len(lines):
        if found := title_at(lines, index):
            title, style, end = found
            level = styles.setdefault(style, len(styles) + 1)
            headings.append(SourceHeading(level, plain(title[:1000], "rst"), index, end))
        index = found[2] if found else index + 1
    return headings


def nested(headings: Sequence[T], line_count: int) -> Iterator[tuple[list[T], int]]:
    """For each heading: those above it and itself, and the line where the next one starts."""
    trail: list[T] = []
    for heading, end in zip(headings, [*(h.line for h in headings[1:]), line_count], strict=False):
        trail = [*(above for above in trail if above.level < heading.level), heading]
        yield trail, end
