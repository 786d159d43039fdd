"""Cuts pages into sections, which are what a query or a fragment focuses on, and those into passages."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple
from urllib.parse import quote

from lsp_search.common.blocks import MARGIN, EmbeddedCode, split_blocks
from lsp_search.common.page import Page, Post
from lsp_search.pages.anchors import line_of
from lsp_search.pages.digest.sentences import plain
from lsp_search.pages.digest.templates import is_boilerplate

_MARGIN = re.compile(MARGIN)
_HEADING = re.compile(r"(#{1,6}) +(.*)")
_RULE = re.compile(r"[-=*_|: ]+")
_CHECKBOX = re.compile(r"\[[ xX]\] ")
_TERM_LEVEL = 7
_PART_SIZE = 2500


class Passage(NamedTuple):
    kind: Literal["paragraph", "item", "quote", "row", "code"]
    text: str  # Markdown, or the code
    note: str | None = None  # the language of code; the header of a row


@dataclass(slots=True, eq=False)
class Section:
    """A post, or what stands under one heading."""

    page: Page
    rank: int  # of the page
    link: str
    headings: tuple[str, ...] = ()  # its own last
    post: Post | None = None
    place: int = 0  # among the page's sections, or among the replies
    targeted: bool = False  # by the URL's fragment
    passages: list[Passage] = field(default_factory=list)
    continues: bool = False  # the one before it

    @property
    def subject(self) -> str | None:
        """Its heading as plain text. Of a signature, only the name."""
        if self.post or not self.headings:
            return None
        heading = plain(self.headings[-1][:1000])
        return (
            re.sub(r"\(.*", "`", heading) if heading.startswith("`") and heading.count("`") == 2 else heading
        )


def sections_of(page: Page, rank: int) -> list[Section]:
    found = _posts(page, rank) if page.posts else _under_headings(page, rank)
    return [part for section in found for part in _parts(section)]


def _parts(section: Section) -> Iterator[Section]:
    """A long section is cut up, so that a query can focus on a part of it. Code stays with its lead-in."""
    start = size = 0
    for at, passage in enumerate(section.passages):
        if size > _PART_SIZE and passage.kind != "code" and not section.post:
            yield replace(section, passages=section.passages[start:at], continues=start > 0)
            start, size = at, 0
        size += len(passage.text)
    if section.passages:
        yield replace(section, passages=section.passages[start:], continues=True) if start else section


def _posts(page: Page, rank: int) -> list[Section]:
    fragment = page.url.partition("#")[2]
    found = []
    for place, post in enumerate(page.posts, -page.posts[0].opens_thread):
        link = post.url or page.url
        targeted = bool(fragment) and link.endswith((f"#{fragment}", f"/{fragment}")) and post.url is not None
        passages, heading = [], ""
        for _, item in _read(post.content, set()):
            if not isinstance(item, Passage):
                heading = item[1]
            elif not (post.opens_thread and is_boilerplate(heading, item.text)):
                passages.append(item)
        found.append(Section(page, rank, link, (page.title,), post, max(place, 0), targeted, passages))
    return found


def _under_headings(page: Page, rank: int) -> list[Section]:
    address, _, fragment = page.url.partition("#")
    target = line_of(fragment, page.anchors)
    names = {line: name for name, line in reversed(page.anchors.items())}
    trail: list[tuple[int, str]] = []
    found = [Section(page, rank, page.url)]
    target_level = None
    # An anchor with a dotted name marks the signature of an API entry, which serves as its heading.
    terms = {line for name, line in page.anchors.items() if "." in name or line == target}
    for line, item in _read(_as_markdown(page.content), terms):
        if isinstance(item, Passage):
            found[-1].passages.append(item)
            continue
        level = item[0]
        trail = [*(heading for heading in trail if heading[0] < level), item]
        if line == target:
            target_level = level
        elif target_level is not None and level <= target_level:
            target_level = None
        link = f"{address}#{quote(names[line])}" if line in names else page.url
        headings = tuple(text for _, text in trail)
        place = found[-1].place + bool(found[-1].passages)
        found.append(Section(page, rank, link, headings, None, place, target_level is not None))
    return found


def _as_markdown(content: str) -> str:
    """A page of plain text is shown in one fence, but it is prose."""
    opening, _, rest = content.partition("\n")
    fence = opening.removesuffix("text")
    if fence != opening and fence.startswith("```") and rest.find(fence) == len(rest) - len(fence):
        return "\n".join(line.strip() for line in rest.removesuffix(fence).split("\n"))
    return content


def _read(markdown: str, terms: set[int]) -> Iterator[tuple[int, Passage | tuple[int, str]]]:
    """Each passage, and each heading with its level, with the number of its line."""
    number = 0
    for block in split_blocks(markdown, {}):
        if isinstance(block, EmbeddedCode):
            if number in terms:
                yield number, (_TERM_LEVEL, block.text[:200])
            yield number, Passage("code", block.text, block.language)
            number += block.text.count("\n") + 3
        else:
            lines = block.split("\n")
            yield from _read_prose(lines, number, terms)
            number += len(lines)


def _read_prose(
    lines: list[str], first: int, terms: set[int]
) -> Iterator[tuple[int, Passage | tuple[int, str]]]:
    gathered: list[str] = []
    kind: Literal["paragraph", "item", "quote"] = "paragraph"
    header = None
    for number, line in enumerate([*lines, ""], first):
        margin = _MARGIN.match(line) if line else None
        text = line[margin.end() :] if margin else ""
        marker = margin[0].strip(" \t>") if margin else ""
        heading = _HEADING.match(text)
        if gathered and (not text or marker or heading or text[0] == "|" or gathered[-1].endswith("  ")):
            yield number, Passage(kind, " ".join(" ".join(gathered).split()))
            gathered = []
        if not text:
            header = None
        elif heading:
            yield number, (len(heading[1]), heading[2])
        elif _RULE.fullmatch(text) or _CHECKBOX.match(text):
            continue
        else:
            if number in terms:
                yield number, (_TERM_LEVEL, text)
                if text[0] == text[-1] == "`":
                    continue
            if text[0] != "|":
                if not gathered:
                    kind = "quote" if line.lstrip().startswith(">") else "item" if marker else "paragraph"
                gathered.append(text)
            elif header is None:
                header = text
            else:
                yield number, Passage("row", text, header)
