"""Puts the posts of a thread together as one page."""

from collections.abc import Iterable
from typing import NamedTuple

from lsp_search.common.page import Page, Post


class Part(NamedTuple):
    header: str  # Markdown
    post: Post | None = None
    anchors: tuple[str, ...] = ()


def byline(*facts: str | None) -> str:
    return " · ".join(filter(None, facts))


def thread_page(url: str, title: str, parts: Iterable[Part], separator: str = "\n\n") -> Page:
    texts: list[str] = []
    posts: list[Post] = []
    anchors: dict[str, int] = {}
    line = 0
    for part in parts:
        text = "\n\n".join(filter(None, (part.header, part.post.content if part.post else "")))
        for name in part.anchors:
            anchors.setdefault(name, line)
        texts.append(text)
        line += text.count("\n") + separator.count("\n")
        if part.post:
            posts.append(part.post)
    return Page(url=url, title=title, content=separator.join(texts), anchors=anchors, posts=tuple(posts))
