"""A section of a page."""

from msgspec import Struct


class SectionSpan(Struct, frozen=True, kw_only=True):
    trail: tuple[str, ...]  # plain text: the page's title, the headings above it, and last its own
    line: int  # in the page's Markdown, from 0
    end: int  # the first line after it
    names: tuple[str, ...] = ()  # what it defines, and its index entries: `CONN_MAX_AGE`, `--reload`
