"""Reads Markdown (CommonMark with tables). Blocks are parsed once, and inline markup only on demand."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any, Literal

from markdown_it import MarkdownIt
from markdown_it.token import Token
from msgspec import Struct

BlockKind = Literal["heading", "paragraph", "code", "html", "rule", "quote", "list", "item", "table", "row"]

MAX_NESTING = 64  # a list counts twice; what is deeper is not read
HTML_TAGS = frozenset(
    """a abbr audio b base big blockquote body br button center cite code dd del details div dl dt em embed
    figcaption figure font form h1 h2 h3 h4 h5 h6 hr html i iframe img input ins kbd li link mark meta object
    ol p picture pre s samp script section small source span strike strong style sub summary sup svg table
    tbody td tfoot th thead tr tt u ul var video""".split()  # noqa: SIM905
)
SPACING_TAGS = frozenset({"br", "td", "th", "li", "p", "div", "summary"})

_KINDS: dict[str, BlockKind] = {
    "heading_open": "heading",
    "paragraph_open": "paragraph",
    "fence": "code",
    "code_block": "code",
    "html_block": "html",
    "hr": "rule",
    "blockquote_open": "quote",
    "bullet_list_open": "list",
    "ordered_list_open": "list",
    "list_item_open": "item",
    "table_open": "table",
    "tr_open": "row",
}
_CLOSERS = frozenset(name.replace("_open", "_close") for name in _KINDS if name.endswith("_open"))
_LANGUAGE = re.compile(r"[ \t{.]*([\w+#-]+)")
_EXPLICIT_ID = re.compile(r"\s*\{[ :]*#([\w:.-]+) ?\}$")
_INLINE_MARKUP = re.compile(r"[\\`*_\[<&~]")
_TAG_NAME = re.compile(r"</?([\w-]*)")


class _Parser(MarkdownIt):
    """Leaves addresses as they are written: `links.py` decides which may be shown."""

    def normalizeLink(self, url: str) -> str:
        return url

    def normalizeLinkText(self, link: str) -> str:
        return link

    def validateLink(self, url: str) -> bool:
        return True


def block_parser(nesting: int = MAX_NESTING) -> MarkdownIt:
    parser = _Parser("commonmark", {"maxNesting": nesting})
    return parser.enable(["table", "strikethrough"]).disable(["inline", "text_join"])


def language_of(fence: Token) -> str | None:
    named = _LANGUAGE.match(fence.info)
    return named[1] if named else None


_PARSER = block_parser()
_INLINE_PARSER = block_parser(nesting=4)  # each level of brackets is another pass over those never closed


class Block(Struct):
    kind: BlockKind
    line: int  # from 0
    end: int  # the first line after it; a closing fence is inside, trailing blank lines are not
    text: str = ""  # the code, the HTML, or the inline Markdown; a row's cells are joined by " | "
    language: str | None = None  # of code
    level: int = 0  # of a heading
    fenced: bool = False  # of code
    children: list["Block"] = []  # of a quote, list, item or table


class MarkdownHeading(Struct, frozen=True):
    line: int
    end: int
    level: int
    title: str  # plain text
    slug: str  # its `{#id}`, or else the one that GitHub gives it; a repeat ends in -1, -2…


class MarkdownLink(Struct, frozen=True):
    line: int
    url: str
    text: str  # plain text


class ParsedMarkdown:
    """One document. Lines count from 0, and end at LF, CRLF or CR."""

    def __init__(self, markdown: str) -> None:
        self.source = markdown.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
        self.lines = self.source.split("\n")
        self._env: dict[str, Any] = {}
        self.blocks = self._tree(_PARSER.parse(self.source, self._env))  # the top-level ones

    def walk(self, blocks: Iterable[Block] | None = None) -> Iterator[Block]:
        """These blocks, or else all, and those inside them, in reading order."""
        for block in self.blocks if blocks is None else blocks:
            yield block
            if block.children:
                yield from self.walk(block.children)

    def source_of(self, block: Block) -> str:
        return "\n".join(self.lines[block.line : block.end])

    @cached_property
    def code_blocks(self) -> list[Block]:
        """Fenced and indented, at any depth."""
        return [block for block in self.walk() if block.kind == "code"]

    @cached_property
    def headings(self) -> list[MarkdownHeading]:
        """Those outside lists and quotes."""
        found = []
        seen: Counter[str] = Counter()
        for block in self.blocks:
            if block.kind == "heading":
                explicit = _EXPLICIT_ID.search(block.text[-200:])
                title = self.inline_text(block.text.removesuffix(explicit[0] if explicit else ""))
                name = explicit[1] if explicit else slug(title)
                unique = f"{name}-{seen[name]}" if seen[name] else name
                found.append(MarkdownHeading(block.line, block.end, block.level, title, unique))
                seen[name] += 1
        return found

    @cached_property
    def links(self) -> list[MarkdownLink]:
        """Inline, reference and `<…>` links. Images are none."""
        may_link = re.compile(r"\]|<\w+:" if self._env.get("references") else r"\]\(|<\w+:")
        found = []
        for block in self.walk():
            if block.kind in ("code", "html") or not may_link.search(block.text):
                continue
            line, opened, tokens = block.line, (0, 0), _inline(block.text, self._env)
            for at, token in enumerate(tokens):
                if token.type == "link_open":
                    opened = line, at
                elif token.type == "link_close":
                    url = str(tokens[opened[1]].attrs["href"])
                    found.append(
                        MarkdownLink(opened[0], url, _text_of(tokens[opened[1] : at], keep_ticks=False))
                    )
                elif token.type in ("softbreak", "hardbreak"):
                    line += 1
        return found

    def text(self, blocks: Iterable[Block] | None = None, *, with_code: bool = True) -> str:
        """These blocks, or else all, as plain text: a line for each paragraph, heading and row."""
        texts = (
            block.text if block.kind == "code" else self.inline_text(block.text)
            for block in self.walk(blocks)
            if with_code or block.kind != "code"
        )
        return "\n".join(filter(None, texts))

    def inline_text(self, markdown: str, *, keep_ticks: bool = False) -> str:
        """Like the function, but it knows this document's `[label]: address` lines."""
        return _inline_text(markdown, self._env, keep_ticks)

    def _tree(self, tokens: list[Token]) -> list[Block]:
        opened = [Block("quote", 0, 0)]
        cells: list[str] = []
        for token in tokens:
            if token.type == "inline":
                cells.append(token.content)
            elif token.type in _CLOSERS:
                opened.pop().text = " | ".join(cells)
                cells = []
            elif token.type in _KINDS and token.map:
                block = self._block(token, *token.map)
                opened[-1].children.append(block)
                if token.nesting:
                    opened.append(block)
        return opened[0].children

    def _block(self, token: Token, line: int, end: int) -> Block:
        while end > line + 1 and not self.lines[end - 1].strip():
            end -= 1
        block = Block(_KINDS[token.type], line, end, token.content.removesuffix("\n"))
        if token.type == "fence":
            block.fenced, block.language = True, language_of(token)
        elif block.kind == "heading":
            block.level = int(token.tag[1])
        return block


def plain_text(markdown: str, *, with_code: bool = True) -> str:
    """A whole document as plain text: a line for each paragraph, heading and row, and code as it is."""
    return ParsedMarkdown(markdown).text(with_code=with_code)


def inline_text(markdown: str, *, keep_ticks: bool = False) -> str:
    """A title or a paragraph as one line of plain text. `keep_ticks` leaves code spans in backticks."""
    return _inline_text(markdown, {}, keep_ticks)


def slug(title: str) -> str:
    """The fragment that GitHub gives a heading with this plain text."""
    return re.sub(r"[^\w -]", "", title.lower()).strip().replace(" ", "-")


def _inline(markdown: str, env: dict[str, Any]) -> list[Token]:
    return _INLINE_PARSER.inline.parse(markdown, _INLINE_PARSER, env, [])


def _inline_text(markdown: str, env: dict[str, Any], keep_ticks: bool) -> str:
    if not _INLINE_MARKUP.search(markdown):
        return " ".join(markdown.split())
    return _text_of(_inline(markdown, env), keep_ticks)


def _text_of(tokens: list[Token], keep_ticks: bool) -> str:
    parts = []
    for token in tokens:
        if token.type == "code_inline" and keep_ticks and "`" not in token.content:
            parts.append(f"`{token.content.strip()}`")
        elif token.type == "html_inline":
            parts.append(_html_text(token.content))
        elif token.type.endswith("break"):
            parts.append(" ")
        elif token.type != "image":
            parts.append(token.content)
    return " ".join("".join(parts).split())


def _html_text(tag: str) -> str:
    """`Vec<T>` and `<your name>` are text, though a renderer would take them for tags."""
    found = _TAG_NAME.match(tag)
    name = found[1] if found else ""
    if name in SPACING_TAGS:
        return " "
    return "" if not name or name in HTML_TAGS or tag.startswith("</") or '="' in tag else tag
