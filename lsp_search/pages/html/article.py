"""The main content of a page that is not a thread."""

from collections import Counter

from selectolax.lexbor import LexborNode

from lsp_search.common.links import Links
from lsp_search.pages.html.clutter import Clutter, unlinked_size
from lsp_search.pages.html.layout import Layout
from lsp_search.pages.html.model import LayoutBlock
from lsp_search.pages.html.nodes import ancestors
from lsp_search.pages.html.platforms import ARTICLES
from lsp_search.pages.html.selection import main_blocks
from lsp_search.pages.html.writer import write

_PLENTY = 1500  # bytes
_NEXT_TO_NOTHING = 150
_LEAST_SHARE = 0.2


def article(
    body: LexborNode, classes: Counter[str], links: Links, *, keep_comments: bool
) -> tuple[str, dict[str, int]]:
    """The Markdown, and the line of each anchor."""
    for name, selector in ARTICLES.items():
        if name in classes and len(found := body.css(selector)) == 1:
            layout = Layout(found[0], links, Clutter(found[0], is_content=True))
            if _is_enough(layout, body):
                return write(layout.blocks)
    for scope in filter(None, (body.css_first("main, [role=main]") or _titled_article(body), body)):
        layout = Layout(scope, links, Clutter(scope, is_content=False, keep_comments=keep_comments))
        if scope is body or _is_enough(layout, body):
            break
    blocks, depth = main_blocks(layout.blocks, layout.boxes)
    if _prose_size(blocks) < _NEXT_TO_NOTHING:  # the content itself may have been taken for furniture
        lenient = Layout(body, links, Clutter(body, is_content=True))
        more, more_depth = main_blocks(lenient.blocks, lenient.boxes)
        if _prose_size(more) > _PLENTY or not blocks:
            return write(more, more_depth)
    return write(blocks, depth)


def _titled_article(body: LexborNode) -> LexborNode | None:
    title = body.css_first("article h1")
    return next((above for above in ancestors(title) if above.tag == "article"), None) if title else None


def _prose_size(blocks: list[LayoutBlock]) -> int:
    return sum(block.size - block.linked for block in blocks)


def _is_enough(layout: Layout, body: LexborNode) -> bool:
    """Sites also put the markup of main content on a teaser or a banner."""
    size = sum(block.size for block in layout.blocks)
    return size > _PLENTY or size > _LEAST_SHARE * max(unlinked_size(body), 1)
