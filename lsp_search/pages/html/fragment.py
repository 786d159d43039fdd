"""Markdown for HTML that is all content, such as the body of a post."""

from selectolax.lexbor import LexborNode

from lsp_search.common.links import Links
from lsp_search.pages.html.clutter import Clutter
from lsp_search.pages.html.layout import Layout
from lsp_search.pages.html.parse import parse
from lsp_search.pages.html.writer import write


def fragment_to_markdown(html: str, url: str, language: str | None = None) -> str:
    """`language` is that of the code blocks that name none."""
    body = parse(html)[0].body
    return element_to_markdown(body, Links(url), language) if body else ""


def element_to_markdown(element: LexborNode, links: Links, language: str | None = None) -> str:
    blocks = Layout(element, links, Clutter(element, is_content=True)).blocks
    for block in blocks:
        block.language = block.language or language
    return write(blocks)[0]
