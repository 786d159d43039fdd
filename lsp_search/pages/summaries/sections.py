"""The parts of a page that a summary draws on, each with how much it counts."""

import math
import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import quote

from msgspec.structs import replace

from lsp_search.common.markdown import sanitize
from lsp_search.common.markdown_reader import Block, ParsedMarkdown
from lsp_search.common.page import Page, Post
from lsp_search.pages.anchors import line_of
from lsp_search.passages.chunks import with_subsections
from lsp_search.passages.page import best_passages, page_spans
from lsp_search.semantic.model import Model

MAX_CHARACTERS = 40_000  # of each page
MAX_PASSAGES = 3  # of each page
_SHORTEST_REPLIES = 100  # characters; with less, the opening post is all that there is to summarise
_LEAST_WEIGHT = 0.15  # of a passage


@dataclass(slots=True, eq=False)
class PageSection:
    """A post, a passage that matches the question, or what stands under one heading."""

    page: Page
    link: str
    heading: str | None  # plain text
    document: ParsedMarkdown
    blocks: list[Block]  # its own, of those at the document's top level
    weight: float  # from 0 to 1, within its page
    answers: bool = False  # whether it may be shown as the answer to the question

    @property
    def markdown(self) -> str:
        return "\n".join(self.document.lines[self.blocks[0].line : self.blocks[-1].end])

    @property
    def title(self) -> str:
        return " › ".join(dict.fromkeys(filter(None, (self.page.title, self.heading)))) or self.page.url


def sections_of(page: Page, question: str | None, model: Model | None) -> Iterator[PageSection]:
    """Best first: those that the address's fragment points at, else the question's, else the first."""
    room = MAX_CHARACTERS
    for section in _posts(page) if page.posts else _of_article(_as_prose(page), question, model):
        for count, block in enumerate(section.blocks):
            if room <= 0:
                del section.blocks[count:]
                break
            room -= len(section.document.source_of(block))
        if section.blocks:
            yield section
        if room <= 0:
            return


def _of_article(page: Page, question: str | None, model: Model | None) -> Iterator[PageSection]:
    address, _, fragment = page.url.partition("#")
    names = {line: name for name, line in reversed(page.anchors.items())}
    target = line_of(fragment, page.anchors)

    def place_of(trail: tuple[str, ...], line: int) -> tuple[str, str | None]:
        """The link and the heading. Of a signature, only the name."""
        anchor = line if line in names else max((at for at in names if at < line), default=None)
        link = page.url if anchor is None else f"{address}#{quote(names[anchor])}"
        return link, re.sub(r"(?<=\w)\(.*", "", trail[-1]) if trail else None

    if question and target is None:
        best = best_passages(page.content, question, model, starts=names, limit=MAX_PASSAGES)
        for trail, cut, share in best:
            if (weight := share / best[0].share) >= _LEAST_WEIGHT:
                document = ParsedMarkdown(cut.markdown)
                yield PageSection(page, *place_of(trail, cut.line), document, document.blocks, weight, True)
        if best:
            return
    document = ParsedMarkdown(page.content if target else page.content[: 2 * MAX_CHARACTERS])
    spans = page_spans(document, set(names))
    first = max(at for at, span in enumerate(spans) if span.line <= (target or 0))
    end = len(document.lines) if target is None else with_subsections(spans, first).stop
    lines = [block.line for block in document.blocks]
    for place, span in enumerate(span for span in spans[first:] if span.line < end):
        blocks = document.blocks[bisect_left(lines, span.line) : bisect_left(lines, span.end)]
        weight, answers = 1 / math.sqrt(1 + place), target is not None and len(blocks) > 1
        yield PageSection(page, *place_of(span.trail, span.line), document, blocks, weight, answers)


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
    weights = [
        0.7 * math.log1p(max(post.votes or 0, 0)) / math.log1p(most) + 0.2 * post.accepted + 0.1 / (1 + place)
        for place, post in enumerate(posts)
    ]
    for weight, post in sorted(zip(weights, posts, strict=True), key=lambda pair: -pair[0]):
        document = ParsedMarkdown(post.content[: 2 * MAX_CHARACTERS])
        answers = not post.opens_thread and (post.votes or 0) >= 0
        yield PageSection(page, post.url or page.url, None, document, document.blocks, weight, answers)


def _only_asks(post: Post, page: Page) -> bool:
    """A question or a bug report is not its own answer, but an announcement or a guide is the point."""
    if not post.opens_thread:
        return False
    replies = [reply for reply in page.posts if reply is not post]
    is_approved = any(reply.votes or reply.accepted for reply in replies)
    if not is_approved and sum(len(reply.content) for reply in replies) < _SHORTEST_REPLIES:
        return False
    is_voted_on = any(reply.votes is not None or reply.accepted for reply in replies)
    return is_voted_on or re.search(r"\?(?![\w.])|？", f"{page.title} {post.content}") is not None
