"""One walk over the elements that turns them into blocks, leaving the furniture out."""

import re
from collections.abc import Callable

from selectolax.lexbor import LexborNode

from lsp_search.common.links import Links
from lsp_search.pages.html import code
from lsp_search.pages.html.clutter import NEVER_SHOWN, SUSPECT_TAGS, Clutter, is_unseen
from lsp_search.pages.html.model import (
    LINE_BREAK,
    MARK,
    Attributes,
    BlockFrame,
    Box,
    LayoutBlock,
    size_of,
    word_set,
)
from lsp_search.pages.html.paragraph import ParagraphBuilder
from lsp_search.pages.html.tables import as_data_table

MAX_LEVELS = 120  # deeper elements are read as plain text
MAX_FRAMES = 8  # deeper lists and quotes are not indented further, since some renderers drop them

_EXPONENT = re.compile(r"[-−]?\d|[a-z]\b")
_PERMALINKS = frozenset({"", "¶", "#", "§", "🔗", "\u200b", "\uf0c1", "↩"})
_CALLOUTS = word_set("""
    admonition admonitionblock theme-admonition callout nextra-callout notecard custom-block markdown-alert
    starlight-aside note tip hint important warning caution danger alert-info alert-warning alert-danger
""")
_LONGEST_TITLE = 80  # bytes


class Layout:
    def __init__(self, scope: LexborNode, links: Links, clutter: Clutter) -> None:
        self.blocks: list[LayoutBlock] = []
        self.boxes: list[Box] = []  # inner ones first
        self._links = links
        self._clutter = clutter
        self._text = ParagraphBuilder()
        self._frames: tuple[BlockFrame, ...] = ()
        self._rows: list[list[Box]] = []
        self._level = 0
        self._anchors: list[str] = [scope.id] if scope.id else []
        self._open_styles: set[str] = set()
        self._list = (0, 0)  # its identity, and the number of its next item or 0 for bullets
        read = Layout._code_block if scope.tag == "pre" else Layout._box
        read(self, scope, scope.tag or "", {})

    def _walk(self, parent: LexborNode) -> None:
        paragraph = self._text
        if self._level > MAX_LEVELS:
            paragraph.parts.append(parent.text(separator=" "))
            return
        self._level += 1
        node = parent.first_child
        while node is not None:
            if (text := node.text_content) is None:
                self._element(node)
            elif paragraph.parts or not text.isspace():
                paragraph.parts.append(text)
            node = node.next
        self._level -= 1

    def _element(self, node: LexborNode) -> None:
        tag = node.tag or ""
        if tag in NEVER_SHOWN:
            return
        attributes = node.attributes
        if read := _BLOCKS.get(tag):
            if self._text.parts:
                self._end_paragraph()
            if (attributes or tag in SUSPECT_TAGS) and self._clutter.is_clutter(node, tag, attributes):
                return
        elif attributes and is_unseen(attributes):
            return
        if attributes and (name := attributes.get("id") or attributes.get("name")):
            self._anchors.append(name)
        if read := read or _INLINES.get(tag):
            read(self, node, tag, attributes)
        else:
            self._walk(node)

    def _end_paragraph(self) -> None:
        if self._text.parts and (block := self._text.take(self._frames)):
            self._add(block)

    def _add(self, block: LayoutBlock) -> None:
        if self._anchors:
            block.anchors, self._anchors = self._anchors, []
        self.blocks.append(block)

    def _paragraph(self, node: LexborNode, _tag: str, attributes: Attributes) -> None:
        if attributes and (signature := code.signature(node, attributes.get("class") or "")):
            self._text.add_code(signature)
        else:
            self._walk(node)
        self._end_paragraph()

    def _box(self, node: LexborNode, tag: str, attributes: Attributes) -> None:
        start = len(self.blocks)
        self._walk(node)
        self._end_paragraph()
        if len(self.blocks) > start:
            self.boxes.append(Box(start, len(self.blocks), len(self._frames), tag, attributes))

    def _division(self, node: LexborNode, tag: str, attributes: Attributes) -> None:
        classes = attributes.get("class") or ""
        if classes.startswith(code.BOXES_OF_CODE):
            self._code_block(node, tag, attributes)
        elif not _CALLOUTS.isdisjoint(classes.split()) and all(it.marker != "> " for it in self._frames):
            self._callout(node)
        else:
            self._box(node, tag, attributes)

    def _callout(self, node: LexborNode) -> None:
        """A Note or Warning box becomes a quote under its title in bold."""
        start = len(self.blocks)
        self._quote(node, "", {})
        if len(self.blocks) > start + 1 and (title := self.blocks[start]).kind in ("text", "heading"):
            is_short = title.size < _LONGEST_TITLE and not title.text.endswith((".", "。"))
            if is_short and not any(mark[0] in "<\n" for mark in title.marks):
                title.kind, title.level = "text", 0
                title.text, title.marks = MARK + title.text + MARK, ["<**", *title.marks, ">**"]

    def _heading(self, node: LexborNode, tag: str, attributes: Attributes) -> None:
        start = len(self.blocks)
        styles, self._open_styles = self._open_styles, {"*", "**"}
        self._paragraph(node, tag, attributes)
        self._open_styles = styles
        if len(self.blocks) > start and self.blocks[start].kind == "text":
            self.blocks[start].kind, self.blocks[start].level = "heading", int(tag[1])

    def _framed(self, frame: BlockFrame, node: LexborNode) -> None:
        outer = self._frames
        self._frames = (*outer, frame)[:MAX_FRAMES]
        self._box(node, "li", {})
        self._frames = outer

    def _quote(self, node: LexborNode, _tag: str, _attributes: Attributes) -> None:
        self._framed(BlockFrame("> "), node)

    def _items(self, node: LexborNode, tag: str, attributes: Attributes) -> None:
        start = attributes.get("start") or ""
        first = int(start) if start.isdecimal() and len(start) < 7 else 1
        outer, self._list = self._list, (node.mem_id, first if tag == "ol" else 0)
        frames, parent = self._frames, node.parent
        if parent and parent.mem_id == outer[0] and self.blocks:  # a list put directly in a list
            self._frames = self.blocks[-1].frames[: len(frames) + 1]
        self._box(node, tag, attributes)
        self._list, self._frames = outer, frames

    def _item(self, node: LexborNode, _tag: str, _attributes: Attributes) -> None:
        siblings, number = self._list
        self._list = (siblings, number and number + 1)
        self._framed(BlockFrame(f"{number}. " if number else "- ", siblings), node)

    def _code_block(self, node: LexborNode, _tag: str, _attributes: Attributes) -> None:
        text = code.text_of(node)
        if text and not code.is_line_numbers(text):
            self._add(LayoutBlock("code", text, self._frames, size_of(text), language=code.language_of(node)))

    def _rule(self, _node: LexborNode, _tag: str, _attributes: Attributes) -> None:
        self._add(LayoutBlock("rule", "", self._frames, 0))

    def _table(self, node: LexborNode, tag: str, attributes: Attributes) -> None:
        if code.is_code_table(node):
            self._code_block(node, tag, attributes)
            return
        outer, self._rows = self._rows, []
        first_box = len(self.boxes)
        self._box(node, tag, attributes)
        if found := as_data_table(self._rows, self.blocks, self._frames):
            start, table = found
            self.blocks[start:] = [table]
            del self.boxes[first_box:]
        self._rows = outer

    def _row(self, node: LexborNode, _tag: str, _attributes: Attributes) -> None:
        self._rows.append([])
        self._walk(node)

    def _cell(self, node: LexborNode, tag: str, attributes: Attributes) -> None:
        if attributes and code.is_gutter(attributes.get("class") or ""):
            return
        start = len(self.blocks)
        self._walk(node)
        self._end_paragraph()
        self.boxes.append(Box(start, len(self.blocks), len(self._frames), tag, attributes))
        if self._rows:
            self._rows[-1].append(self.boxes[-1])

    def _emphasis(self, node: LexborNode, tag: str, _attributes: Attributes) -> None:
        stars = "*" if tag in ("i", "em") else "**"
        if stars in self._open_styles:
            self._walk(node)
            return
        place = self._text.place()
        self._open_styles.add(stars)
        self._walk(node)
        self._open_styles.discard(stars)
        self._text.wrap_since(place, f"<{stars}", f">{stars}")

    def _link(self, node: LexborNode, tag: str, attributes: Attributes) -> None:
        href = attributes.get("href")
        text = node.text().strip() if href is not None else ""
        if href is not None and text in _PERMALINKS:
            return
        if href is None or (href[:1] == "#" and node.parent and node.parent.tag in _HEADINGS):
            self._walk(node)
            return
        url = self._links.resolve(href)
        first = node.first_child
        if first and (first.tag in _BLOCKS or (first.next and first.next.tag in _BLOCKS)):
            self._end_paragraph()
            self._text.card = url or ""
            self._paragraph(node, tag, {})
            self._text.card = None
            return
        place = self._text.place()
        self._walk(node)
        if url and text.count("[") == text.count("]"):
            self._text.wrap_since(place, "[", f"]({url})")
        if not text.startswith("http"):  # an address that is written out is something that the author says
            self._text.linked += size_of(text)

    def _code_span(self, node: LexborNode, tag: str, attributes: Attributes) -> None:
        first = node.first_child
        is_plain = first is None or (first.next is None and first.is_text_node)
        if not is_plain and node.css_first("pre"):
            self._walk(node)
            return
        text = node.text() if is_plain or not node.css_first("br, div") else code.text_of(node)
        if tag == "code" and "\n" in text and code.stands_as_block(node, text):
            self._end_paragraph()
            self._code_block(node, tag, attributes)
        else:
            self._text.add_code(text)

    def _superscript(self, node: LexborNode, _tag: str, _attributes: Attributes) -> None:
        """2 to the 31st must not become 231."""
        parts, first = self._text.parts, node.first_child
        if parts and parts[-1][-1:].isalnum() and first and _EXPONENT.match(first.text_content or ""):
            parts.append("^")
        self._walk(node)

    def _line_break(self, _node: LexborNode, _tag: str, _attributes: Attributes) -> None:
        self._text.add_mark(LINE_BREAK)

    def _button(self, node: LexborNode, _tag: str, _attributes: Attributes) -> None:
        if node.parent and node.parent.tag in _HEADINGS and not node.prev:  # the title of a folded section
            self._walk(node)

    def _math(self, node: LexborNode, _tag: str, attributes: Attributes) -> None:
        source = node.css_first("annotation")
        self._text.add_code(source.text() if source else attributes.get("alttext") or node.text())

    def _image(self, _node: LexborNode, _tag: str, attributes: Attributes) -> None:
        alt = attributes.get("alt") or ""
        if 0 < len(alt) <= 2 and not alt.isascii() and not alt.isalnum():  # an emoji
            self._text.parts.append(alt)


_Reader = Callable[[Layout, LexborNode, str, Attributes], None]
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_BOXES = "article main header footer form fieldset figure center dl dd noscript"
_BLOCKS: dict[str, _Reader] = {
    **dict.fromkeys(_BOXES.split(), Layout._box),
    **dict.fromkeys(("p", "dt", "summary", "figcaption", "caption", "address", "legend"), Layout._paragraph),
    **dict.fromkeys(_HEADINGS, Layout._heading),
    **dict.fromkeys(("ul", "ol"), Layout._items),
    **dict.fromkeys(("td", "th"), Layout._cell),
    **dict.fromkeys(("pre", "xmp", "listing"), Layout._code_block),
    **dict.fromkeys(("div", "section", "aside", "details"), Layout._division),
    "li": Layout._item,
    "blockquote": Layout._quote,
    "hr": Layout._rule,
    "table": Layout._table,
    "tr": Layout._row,
}
_INLINES: dict[str, _Reader] = {
    **dict.fromkeys(("b", "strong", "i", "em"), Layout._emphasis),
    **dict.fromkeys(("code", "tt", "kbd", "samp"), Layout._code_span),
    "a": Layout._link,
    "br": Layout._line_break,
    "sup": Layout._superscript,
    "button": Layout._button,
    "math": Layout._math,
    "img": Layout._image,
}
