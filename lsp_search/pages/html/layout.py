"""One walk over the elements that turns them into blocks, leaving the furniture out."""

from collections.abc import Callable

from selectolax.lexbor import LexborNode

from lsp_search.common.escape import code_span
from lsp_search.common.links import Links
from lsp_search.pages.html.clutter import NEVER_SHOWN, UNSEEN_CLASSES, Clutter, is_hidden
from lsp_search.pages.html.code import code_language, code_text, is_gutter, is_line_numbers
from lsp_search.pages.html.model import LINE_BREAK, MARK, Block, Box, Frame, size_of
from lsp_search.pages.html.tables import as_data_table

MAX_LEVELS = 120  # deeper elements are read as plain text
MAX_FRAMES = 10  # deeper lists and quotes are not indented further

_PERMALINKS = frozenset({"", "¶", "#", "§", "🔗", "\u200b", "\uf0c1", "↩"})
_Attributes = dict[str, str | None]


class Layout:
    def __init__(self, scope: LexborNode, links: Links, clutter: Clutter) -> None:
        self.blocks: list[Block] = []
        self.boxes: list[Box] = []  # inner ones first
        self._links = links
        self._clutter = clutter
        self._frames: tuple[Frame, ...] = ()
        self._rows: list[list[Box]] = []
        self._level = 0
        self._anchors: list[str] = []
        self._open_styles: set[str] = set()
        self._list = (0, 0)  # its identity, and the number of its next item or 0 for bullets
        # The paragraph being gathered.
        self._parts: list[str] = []
        self._marks: list[str] = []
        self._code_size = self._linked = 0
        self._card: str | None = None  # the target of a link around whole blocks
        self._box(scope, scope.tag or "", {})

    def _walk(self, parent: LexborNode) -> None:
        if self._level > MAX_LEVELS:
            self._parts.append(parent.text(separator=" "))
            return
        self._level += 1
        for node in parent.iter(include_text=True):
            if (text := node.text_content) is not None:
                self._parts.append(text)
                continue
            tag = node.tag or ""
            if tag in NEVER_SHOWN:
                continue
            attributes = node.attributes
            read_block = _BLOCKS.get(tag)
            if attributes:
                if read_block:
                    if self._clutter.is_clutter(node, tag, attributes):
                        self._end_paragraph()
                        continue
                elif is_hidden(attributes) or not UNSEEN_CLASSES.isdisjoint(
                    (attributes.get("class") or "").split()
                ):
                    continue
            elif tag in ("footer", "aside", "form") and self._clutter.is_clutter(node, tag, attributes):
                continue
            if read_block:
                self._end_paragraph()
            if attributes and (name := attributes.get("id") or attributes.get("name")):
                self._anchors.append(name)
            if read := read_block or _INLINES.get(tag):
                read(self, node, tag, attributes)
            else:
                self._walk(node)
        self._level -= 1

    def _end_paragraph(self) -> None:
        if not self._parts:
            return
        text = " ".join("".join(self._parts).split())
        self._parts = []
        if text:
            marks, size = self._marks, size_of(text) + self._code_size
            if self._card is not None:
                self._linked = size
                if self._card and "[" not in marks:
                    text, marks, self._card = f"{MARK}{text}{MARK}", ["[", *marks, f"]({self._card})"], ""
            self._add(Block("text", text, self._frames, marks, size, min(size, self._linked)))
            self._marks = []
        self._code_size = self._linked = 0

    def _add(self, block: Block) -> None:
        if self._anchors:
            block.anchors, self._anchors = self._anchors, []
        self.blocks.append(block)

    def _mark(self, markup: str) -> None:
        self._parts.append(MARK)
        self._marks.append(markup)

    def _paragraph(self, node: LexborNode, _tag: str, _attributes: _Attributes) -> None:
        self._walk(node)
        self._end_paragraph()

    def _box(self, node: LexborNode, tag: str, _attributes: _Attributes) -> None:
        start = len(self.blocks)
        self._walk(node)
        self._end_paragraph()
        if len(self.blocks) > start:
            self.boxes.append(Box(start, len(self.blocks), len(self._frames), tag))

    def _heading(self, node: LexborNode, tag: str, attributes: _Attributes) -> None:
        start = len(self.blocks)
        styles, self._open_styles = self._open_styles, {"*", "**"}
        self._paragraph(node, tag, attributes)
        self._open_styles = styles
        if len(self.blocks) > start and self.blocks[start].kind == "text":
            self.blocks[start].kind, self.blocks[start].level = "heading", int(tag[1])

    def _framed(self, frame: Frame, node: LexborNode) -> None:
        outer = self._frames
        self._frames = (*outer, frame)[:MAX_FRAMES]
        self._box(node, "li", {})
        self._frames = outer

    def _quote(self, node: LexborNode, _tag: str, _attributes: _Attributes) -> None:
        self._framed(Frame("> "), node)

    def _items(self, node: LexborNode, tag: str, attributes: _Attributes) -> None:
        start = attributes.get("start") or ""
        first = int(start) if start.isdecimal() and len(start) < 7 else 1
        outer, self._list = self._list, (node.mem_id, first if tag == "ol" else 0)
        parent = node.parent
        # A list put directly in a list belongs to the item before it.
        frames = self._frames
        if parent and parent.mem_id == outer[0] and self.blocks:
            self._frames = self.blocks[-1].frames[: len(frames) + 1]
        self._box(node, tag, attributes)
        self._list, self._frames = outer, frames

    def _item(self, node: LexborNode, _tag: str, _attributes: _Attributes) -> None:
        siblings, number = self._list
        self._list = (siblings, number and number + 1)
        self._framed(Frame(f"{number}. " if number else "- ", siblings), node)

    def _code_block(self, node: LexborNode, _tag: str, _attributes: _Attributes) -> None:
        text = code_text(node)
        if text and not is_line_numbers(text):
            self._add(Block("code", text, self._frames, size=size_of(text), language=code_language(node)))

    def _rule(self, _node: LexborNode, _tag: str, _attributes: _Attributes) -> None:
        self._add(Block("rule", "---", self._frames))

    def _table(self, node: LexborNode, tag: str, attributes: _Attributes) -> None:
        if node.css_first(
            "td.code .line, td.blob-code, td.hljs-ln-code, td.crayon-code"
        ) and not node.css_first("table table"):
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

    def _row(self, node: LexborNode, _tag: str, _attributes: _Attributes) -> None:
        self._rows.append([])
        self._walk(node)

    def _cell(self, node: LexborNode, tag: str, attributes: _Attributes) -> None:
        if attributes and is_gutter(attributes.get("class") or ""):
            return
        start = len(self.blocks)
        self._box(node, tag, attributes)
        if self._rows:
            self._rows[-1].append(Box(start, len(self.blocks), 0, tag, attributes))

    def _wrap(self, node: LexborNode, markup: Callable[[str], tuple[str, str] | None]) -> None:
        """Read an inline element, and put what `markup` makes of its text around it."""
        parts, start, first_mark = self._parts, len(self._parts), len(self._marks)
        self._walk(node)
        if self._parts is not parts:  # it held blocks
            return
        inner = "".join(parts[start:])
        text = inner.strip()
        if text and (around := markup(text)):
            before, after = inner[: inner.index(text[0])], inner[len(inner.rstrip()) :]
            parts[start:] = [f"{before}{MARK}{text}{MARK}{after}"]
            self._marks.insert(first_mark, around[0])
            self._marks.append(around[1])

    def _emphasis(self, node: LexborNode, tag: str, _attributes: _Attributes) -> None:
        stars = "*" if tag in ("i", "em") else "**"
        if stars in self._open_styles:
            self._walk(node)
            return
        self._open_styles.add(stars)
        self._wrap(node, lambda _text: (f"<{stars}", f">{stars}"))
        self._open_styles.discard(stars)

    def _link(self, node: LexborNode, _tag: str, attributes: _Attributes) -> None:
        href = attributes.get("href")
        if href is None:
            self._walk(node)
            return
        text = node.text().strip()
        if text in _PERMALINKS:
            return
        if href.startswith("#") and node.parent and node.parent.tag in _HEADINGS:
            self._walk(node)
            return
        url = self._links.resolve(href)
        first = node.first_child
        if first and (first.tag in _BLOCKS or (first.next and first.next.tag in _BLOCKS)):
            self._end_paragraph()
            self._card = url or ""
            self._paragraph(node, "a", attributes)
            self._card = None
            return
        balanced = text.count("[") == text.count("]")
        self._wrap(node, lambda _text: ("[", f"]({url})") if url and balanced else None)
        if not text.startswith("http"):  # an address that is written out is something that the author says
            self._linked += size_of(text)

    def _code_span(self, node: LexborNode, tag: str, attributes: _Attributes) -> None:
        text = node.text()
        first = node.first_child
        if first is None:
            return
        if first.next or first.text_content is None:
            if node.css_first("pre"):
                self._walk(node)
                return
            if node.css_first("br, div"):
                text = code_text(node)
        if tag == "code" and "\n" in text.strip() and _stands_alone(node):
            self._end_paragraph()
            self._code_block(node, tag, attributes)
        elif text.strip():
            self._parts.append(" " * text[0].isspace())
            self._mark(code_span(text))
            self._parts.append(" " * text[-1].isspace())
            self._code_size += size_of(text)
        else:
            self._parts.append(text)

    def _line_break(self, _node: LexborNode, _tag: str, _attributes: _Attributes) -> None:
        self._mark(LINE_BREAK)

    def _button(self, node: LexborNode, _tag: str, _attributes: _Attributes) -> None:
        if node.parent and node.parent.tag in _HEADINGS:  # the title of a folded section
            self._walk(node)

    def _math(self, node: LexborNode, _tag: str, attributes: _Attributes) -> None:
        source = node.css_first("annotation")
        text = source.text() if source else attributes.get("alttext") or node.text()
        if text.strip():
            self._mark(code_span(text))

    def _image(self, _node: LexborNode, _tag: str, attributes: _Attributes) -> None:
        alt = attributes.get("alt") or ""
        if 0 < len(alt) <= 2 and not alt.isascii() and not alt.isalnum():  # an emoji
            self._parts.append(alt)


def _stands_alone(node: LexborNode) -> bool:
    return all(side is None or not (side.text_content or "").strip() for side in (node.prev, node.next))


_Reader = Callable[[Layout, LexborNode, str, _Attributes], None]
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_BOXES = (
    "div section article main header footer aside form fieldset figure details center dl dd body noscript"
)
_BLOCKS: dict[str, _Reader] = {
    **dict.fromkeys(_BOXES.split(), Layout._box),
    **dict.fromkeys(("p", "dt", "summary", "figcaption", "caption", "address", "legend"), Layout._paragraph),
    **dict.fromkeys(_HEADINGS, Layout._heading),
    **dict.fromkeys(("ul", "ol"), Layout._items),
    **dict.fromkeys(("td", "th"), Layout._cell),
    **dict.fromkeys(("pre", "xmp", "listing"), Layout._code_block),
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
    "button": Layout._button,
    "math": Layout._math,
    "img": Layout._image,
}
