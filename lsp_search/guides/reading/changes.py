"""Changelogs: the release that a section tells of, and its items."""

import re
from collections.abc import Iterable, Sequence

from lsp_search.common.escape import one_line
from lsp_search.common.markdown_reader import ParsedMarkdown
from lsp_search.guides.reading.titles import title_of

MAX_TITLE_CHARACTERS = 80

_VERSION = re.compile(r"(?<![\w.])v?(\d+(?:\.\d+)+(?:-?(?:a|b|rc|alpha|beta|post|dev)\.?\d*)?)(?!\w)")
_MAJOR = re.compile(r"(?<![\w.-])[vV]?(\d{1,3})(?![\w.-])")
_LEADS = re.compile(r"\W*(?:(?:version|release)s? +)?v?\d", re.IGNORECASE)
_ITEM = re.compile(r"^[-*+] ", re.MULTILINE)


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
    text = "\n".join(lines)
    if not _ITEM.search(text):
        return []
    items = [item for block in ParsedMarkdown(text).blocks if block.kind == "list" for item in block.children]
    if 2 * sum(len(line) for item in items for line in lines[item.line : item.end]) < len(text) - 400:
        return []
    firsts = ((item.line, title_of(item.children[0].text)) for item in items if item.children)
    return [(line, one_line(title.partition(". ")[0], MAX_TITLE_CHARACTERS)) for line, title in firsts]
