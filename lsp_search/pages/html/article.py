"""The main content of a page that is not a thread."""

from collections import Counter

from selectolax.lexbor import LexborNode

from lsp_search.common.links import Links
from lsp_search.pages.html.clutter import Clutter
from lsp_search.pages.html.layout import Layout
from lsp_search.pages.html.platforms import ARTICLES
from lsp_search.pages.html.selection import main_box, without_link_lists
from lsp_search.pages.html.writer import write

_ENOUGH = 200  # bytes; with less, a wider part of the page is tried
HOW = [""]


def article(
    body: LexborNode, classes: Counter[str], links: Links, *, keep_comments: bool
) -> tuple[str, dict[str, int]]:
    """The Markdown, and the line of each anchor."""
    for name, selector in ARTICLES.items():
        if name in classes and len(found := body.css(selector)) == 1:
            layout = Layout(found[0], links, Clutter(found[0], is_content=True))
            if _size(layout) > _ENOUGH:
                HOW.append(name)
                return write(layout.blocks)
    for scope in filter(None, (body.css_first("main, [role=main]"), body)):
        layout = Layout(scope, links, Clutter(scope, is_content=False, keep_comments=keep_comments))
        if _size(layout) > _ENOUGH:
            break
    HOW.append(scope.tag)
    if not layout.blocks:
        return "", {}
    box = main_box(layout.blocks, layout.boxes)
    return write(without_link_lists(layout.blocks, layout.boxes, box), box.depth)


def _size(layout: Layout) -> int:
    return sum(block.size for block in layout.blocks)
