"""A manual's sections as results, and its pages as documents."""

import re
from bisect import bisect_right
from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import NamedTuple
from urllib.parse import unquote

from lsp_search.common.escape import code_span, escape, link_target, one_line
from lsp_search.common.hits import Hit
from lsp_search.common.page import Page
from lsp_search.context.stack import Stack
from lsp_search.guides.editions import Edition
from lsp_search.guides.model import GuidePage, Stub
from lsp_search.guides.search.model import Match

SEPARATOR = " › "
MAX_TITLE_CHARACTERS = 160
MAX_ENTRIES = 500  # after which the stubs in a page show no more members

_ADDRESS = re.compile(r"guides:(\w+)/(@?[^@#]+)@([^/#]*)/([^#]*)(?:#(.*))?")
_DOTTED = re.compile(r"\w+(?:\.\w+)+")
_LINE = re.compile(r"L(\d{1,9})")


class GuideAddress(NamedTuple):
    ecosystem: str
    name: str
    version: str
    path: str
    fragment: str


class StubEntry(NamedTuple):
    line: int
    name: str
    markdown: str


def parse_address(url: str) -> GuideAddress | None:
    found = _ADDRESS.fullmatch(url)
    return GuideAddress(*map(unquote, found.groups(""))) if found else None


def hit_of(match: Match, edition: Edition, stack: Stack) -> Hit:
    section = match.section
    fragment = section.anchor if match.line == section.line else f"L{match.line}"
    trail = list(dict.fromkeys(filter(None, section.trail)))
    while len(trail) > 2 and len(SEPARATOR.join(trail)) > MAX_TITLE_CHARACTERS * 0.6:
        del trail[1]
    return Hit(
        title=one_line(SEPARATOR.join(trail), MAX_TITLE_CHARACTERS),
        url=edition.address + link_target(f"{match.path}#{fragment}" if fragment else match.path),
        snippet=match.snippet,
        symbol=max(filter(_DOTTED.fullmatch, section.names), key=len, default=None)
        if section.kind == "definition"
        else None,
        package=edition.name,
        version=edition.version or None,
        strength=match.strength,
        path=match.path,
        passage=match.passage,
        provenance=edition.provenance(stack),
    )


def page_of(url: str, page: GuidePage, edition: Edition, entries: Sequence[StubEntry], stack: Stack) -> Page:
    lines = [*page.markdown.split("\n"), "", ""]
    lines[0] = f"**{escape(edition.title)}**"  # whoever shows the page writes its title
    fragment = unquote(url.partition("#")[2])
    anchors = page.anchors | ({fragment: int(found[1])} if (found := _LINE.fullmatch(fragment)) else {})
    starts, blocks = (
        [entry.line for entry in entries],
        [[*entry.markdown.split("\n"), ""] for entry in entries],
    )
    added = [0, *accumulate(map(len, blocks))]
    anchors = {name: line + added[bisect_right(starts, line)] for name, line in anchors.items()}
    for entry, block, before in zip(entries, blocks, added, strict=False):
        lines[entry.line + before : entry.line + before] = block
        anchors.setdefault(entry.name, entry.line + before)
    if fragment not in anchors and (owner := fragment.rpartition(".")[0]) in anchors:
        anchors[fragment] = anchors[owner]
    online_url = page.online_url
    if online_url and fragment in anchors and not found:
        online_url += "#" + link_target(fragment.partition(":")[0])  # a changelog's items have none there
    return Page(
        url=url,
        title=one_line(page.title),
        content="\n".join(lines).rstrip(),
        anchors=anchors,
        online_url=online_url,
        provenance=edition.provenance(stack),
    )


def entries_for(
    stubs: Sequence[Stub], reference_of: Callable[[str], str | None], members_of: Callable[[str], list[str]]
) -> list[StubEntry]:
    """What the installed docs say for the stubs, in the order of the page."""
    entries: list[StubEntry] = []
    for stub in stubs:
        members = (
            members_of(stub.name) if stub.members is None else [f"{stub.name}.{m}" for m in stub.members]
        )
        names = [
            *([] if stub.is_members_only else [stub.name]),
            *members[: max(0, MAX_ENTRIES - len(entries))],
        ]
        for name in names:
            if text := reference_of(name):
                # An entry's own headings, such as "Parameters", must not cut the page's sections short.
                text = re.sub(r"(?<=\n\n)## ([^\n]+)(?=\n\n)", r"**\1**", text)
                title = "" if name == stub.name else f"#### {code_span('.'.join(name.split('.')[-2:]))}\n\n"
                entries.append(StubEntry(stub.line, name, title + text))
    return entries
