"""The parts of a page that a summary draws on, each with how much it counts."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import quote

from msgspec.structs import replace

from lsp_search.common.markdown import sanitize
from lsp_search.common.markdown_reader import ParsedMarkdown
from lsp_search.common.page import Page, Post
from lsp_search.pages.anchors import line_of
from lsp_search.passages.chunks import with_subsections
from lsp_search.passages.cutting import cut_passage
from lsp_search.passages.page import best_passages, page_spans
from lsp_search.semantic.model import Model

MAX_CHARACTERS = 40_000  # of each page
MAX_PASSAGES = 3  # of each page
MAX_SECTIONS = 500
_LEAST_SHARE = 0.1  # of the best passage's


@dataclass(slots=True, eq=False)
class PageSection:
    """A post, a passage that matches the question, or what stands under one heading."""

    page: Page
    link: str
    heading: str | None  # plain text
    markdown: str
    weight: float  # from 0 to 1, within its page
    answers: bool = False  # whether it may be shown as the answer to the question

    @property
    def title(self) -> str:
        return " › ".join(dict.fromkeys(filter(None, (self.page.title, self.heading)))) or self.page.url


def sections_of(page: Page, question: str | None, model: Model | None) -> list[PageSection]:
    """Those that the address's fragment points at, else those that match the question, else the first."""
    found = _posts(page) if page.posts else _of_article(_as_prose(page), question, model)
    sections, room = [], MAX_CHARACTERS
    for section in sorted(found, key=lambda section: -section.weight):
        if len(section.markdown) > MAX_CHARACTERS:
            section.markdown = cut_passage(section.markdown, MAX_CHARACTERS)
        sections.append(section)
        room -= len(section.markdown)
        if room <= 0:
            break
    return sections


def _of_article(page: Page, question: str | None, model: Model | None) -> Iterator[PageSection]:
    address, _, fragment = page.url.partition("#")
    names = {line: name for name, line in reversed(page.anchors.items())}
    target = line_of(fragment, page.anchors)

    def section(
        trail: tuple[str, ...], line: int, markdown: str, weight: float, answers: bool
    ) -> PageSection:
        anchor = max((at for at in names if at <= line), default=None) if line not in names else line
        link = page.url if anchor is None else f"{address}#{quote(names[anchor])}"
        heading = trail[-1].partition("(")[0].strip() if trail else None
        return PageSection(page, link, heading or None, markdown, weight, answers)

    if question and target is None:
        best = best_passages(page.content, question, model, starts=names, limit=MAX_PASSAGES)
        for trail, cut, share in best:
            if share >= _LEAST_SHARE * best[0].share:
                yield section(trail, cut.line, cut.markdown, share / best[0].share, True)
        if best:
            return
    document = ParsedMarkdown(page.content)
    spans = page_spans(document, set(names))
    first = max(at for at, span in enumerate(spans) if span.line <= (target or 0))
    wanted = range(len(document.lines)) if target is None else with_subsections(spans, first)
    for place, span in enumerate(span for span in spans[first : first + MAX_SECTIONS] if span.line in wanted):
        markdown = "\n".join(document.lines[span.line : span.end])
        yield section(
            span.trail, span.line, markdown, 1 / math.sqrt(1 + place), target is not None and not place
        )


def _as_prose(page: Page) -> Page:
    """A page of plain text is shown in one fence."""
    if re.match(r"`+text\n", page.content) and len(blocks := ParsedMarkdown(page.content).blocks) == 1:
        return replace(page, content=sanitize(re.sub(r"(?m)^[ \t]+", "", blocks[0].text), page.url))
    return page


def _posts(page: Page) -> Iterator[PageSection]:
    """Every reply is about the thread's subject, so votes and order count rather than the question."""
    fragment = page.url.partition("#")[2]
    linked = [
        post
        for post in page.posts
        if fragment and (post.url or "").endswith((f"#{fragment}", f"/{fragment}"))
    ]
    posts = linked or [post for post in page.posts if not _only_asks(post, page)]
    most = max([3, *(post.votes or 0 for post in posts)])
    for place, post in enumerate(posts):
        approval = math.log1p(max(post.votes or 0, 0)) / math.log1p(most)
        weight = 0.7 * approval + 0.2 * post.accepted + 0.1 / (1 + place)
        is_answer = not post.opens_thread and (post.votes or 0) >= 0
        yield PageSection(page, post.url or page.url, None, post.content, weight, is_answer)


def _only_asks(post: Post, page: Page) -> bool:
    """A question or a bug report is not its own answer, but an announcement or a guide is the point."""
    if not post.opens_thread or len(page.posts) == 1:
        return False
    is_voted_on = any(reply.votes is not None or reply.accepted for reply in page.posts)
    return is_voted_on or re.search(r"\?(?![\w.])|？", f"{page.title} {post.content}") is not None
