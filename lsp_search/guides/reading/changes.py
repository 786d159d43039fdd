"""Changelogs: the release that a section tells of, and its items."""

import re
from collections.abc import Iterable, Sequence
from itertools import takewhile

from lsp_search.common.escape import one_line
from lsp_search.guides.reading.titles import title_of
from lsp_search.markup.blocks import indented_end, read_fence

MAX_TITLE_CHARACTERS = 80
MAX_INTRODUCTION_CHARACTERS = 400

_VERSION = re.compile(r"(?<![\w.])v?(\d+(?:\.\d+)+(?:-?(?:a|b|rc|alpha|beta|post|dev)\.?\d*)?)(?!\w)")
_MAJOR = re.compile(r"(?<![\w.-])[vV]?(\d{1,3})(?![\w.-])")
_LEADS = re.compile(r"\W*(?:(?:version|release)s? +)?v?\d", re.IGNORECASE)
_SENTENCE_END = re.compile(r"(?<!\.\w)(?<!etc)\. ")
_ITEM = re.compile(r"(?:[-*+]|\d{1,3}[.)]) +")
_BARE_RELEASE = re.compile(
    r"(?m)(?:\A|(?<=\n\n))[=* ]{0,5}((?:Version )?v?\d+\.\d[^\n]{0,60}?)[=*: ]*\n(?=\n? {0,2}[-*] )"
)


def with_release_headings(source: str) -> str:
    """Plain changelogs only put the version above its items. An underline suits both Markdown and reST."""
    return _BARE_RELEASE.sub(r"\1\n---\n\n", source)


def release_of(trail: Iterable[str]) -> str | None:
    """The outermost heading's, unless an inner one is a version: "Dropped PostgreSQL 9.6" is no release."""
    release = None
    for title in trail:
        found = _VERSION.search(title)
        if found and (release is None or _LEADS.match(title) or found[1].startswith(release + ".")):
            release = found[1]
    return release


def upgrade_target(title: str) -> str | None:
    """The version that a migration guide leads to. One "from v7" names only where it starts."""
    versions = _VERSION.findall(title) or _MAJOR.findall(title)
    return versions[-1] if versions and not re.search(r"\bfrom\b(?!.*\bto\b)", title, re.IGNORECASE) else None


def items_of(lines: Sequence[str]) -> list[tuple[int, str]]:
    """The line and title of each item, if the section is a list of changes, not prose with a list in it."""
    items, listed, at = [], 0, 0
    while at < len(lines):
        if marker := _ITEM.match(lines[at]):
            end = indented_end(lines, at + 1)
            listed += sum(map(len, lines[at:end]))
            first = " ".join(takewhile(str.strip, lines[at:end]))[marker.end() :]
            items.append((at, first))
            at = end
        else:
            at = fenced[1] if (fenced := read_fence(lines, at)) else at + 1
    if 2 * listed < sum(map(len, lines)) - MAX_INTRODUCTION_CHARACTERS:
        return []
    return [
        (line, one_line(_SENTENCE_END.split(title_of(first))[0], MAX_TITLE_CHARACTERS))
        for line, first in items
    ]
