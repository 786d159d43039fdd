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
from lsp_search.guides.editions import Edition
from lsp_search.guides.model import GuidePage, Stub
from lsp_search.guides.search.model import Match

SEPARATOR = " › "
MAX_TITLE_CHARACTERS = 160
MAX_MEMBERS = 300  # of all the stubs in a page

_ADDRESS = re.compile(r"guides:(\w+)/(@?[^@#]+)@([^/#]*)/([^#]*)(?:#(.*))?")
_LINE = re.compile(r"L(\d{1,9})")


class GuideAddress(NamedTuple):
    ecosystem: str
    name: str
    version: str
    path: str
    fragment: str


def parse_address(url: str) -> GuideAddress | None:
    found = _ADDRESS.fullmatch(url)
    return GuideAddress(*map(unquote, found.groups(""))) if found else None


def hit_of(match: Match, edition: Edition) -> Hit:
    section = match.section
    fragment = section.anchor if match.line == section.line else f"L{match.line}"
    trail = list(dict.fromkeys(section.trail))
    while len(trail) > 2 and len(SEPARATOR.join(trail)) > MAX_TITLE_CHARACTERS * 0.6:
        del trail[1]
    return Hit(
        title=one_line(SEPARATOR.join(trail), MAX_TITLE_CHARACTERS),
        url=edition.address + link_target(f"{match.path}#{fragment}" if fragment else match.path),
        snippet=match.snippet,
        package=edition.name,
        version=edition.version or None,
        strength=match.strength,
        path=match.path,
        passage=match.passage,
        provenance=edition.provenance,
    )


def page_of(url: str, page: GuidePage, edition: Edition, entries: Sequence[str]) -> Page:
    """`entries` has the Markdown for each of the page's stubs."""
    lines = page.markdown.split("\n")
    lines[0] = f"**{escape(edition.title)}**"  # whoever shows the page writes its title
    lines += ["", ""]
    blocks = [[*entry.split("\n"), ""] if entry else [] for entry in entries]
    for stub, block in reversed(list(zip(page.stubs, blocks, strict=False))):
        lines[stub.line : stub.line] = block
    starts, added = [stub.line for stub in page.stubs], [0, *accumulate(map(len, blocks))]
    fragment = unquote(url.partition("#")[2])
    anchors = page.anchors | ({fragment: int(found[1])} if (found := _LINE.fullmatch(fragment)) else {})
    # A changelog's items and our line numbers have no fragment on the site.
    online_fragment = fragment.partition(":")[0] if fragment in page.anchors and page.online_url else ""
    return Page(
        url=url,
        title=one_line(page.title),
        content="\n".join(lines).rstrip(),
        anchors={
            name: line + added[min(bisect_right(starts, line), len(blocks))] for name, line in anchors.items()
        },
        online_url=f"{page.online_url}#{link_target(online_fragment)}"
        if online_fragment
        else page.online_url,
        provenance=edition.provenance,
    )


def entries_for(
    stubs: Sequence[Stub], reference_of: Callable[[str], str | None], members_of: Callable[[str], list[str]]
) -> list[str]:
    """What the installed docs say for each stub."""
    entries, room = [], MAX_MEMBERS
    for stub in stubs:
        names = members_of(stub.name) if stub.members is None else [f"{stub.name}.{m}" for m in stub.members]
        blocks = [] if stub.is_members_only else [reference_of(stub.name) or ""]
        for name in names[:room]:
            if text := reference_of(name):
                blocks += [f"#### {code_span('.'.join(name.split('.')[-2:]))}", text]
                room -= 1
        # An entry's own headings, such as "Parameters", must not cut the page's sections short.
        entries.append(
            re.sub(r"(?m)(?<=\n\n)## ([^\n]+)(?=\n\n)", r"**\1**", "\n\n".join(filter(None, blocks)))
        )
    return entries
