"""Tells the code in Markdown from its prose, in one pass over the lines."""

import html
import re
from collections.abc import Iterator
from textwrap import dedent
from typing import NamedTuple

from lsp_search.common.escape import code_block

LIST_MARKER = r"(?:[-*+]|[0-9]{1,9}[.)])"
# What quotes and list items put before the content of a line.
MARGIN = rf"(?:[ \t]*+(?:>|{LIST_MARKER}(?=[ \t])))*+[ \t]*+"
_MARGIN = re.compile(MARGIN)
_FENCE = re.compile(r"(`{3,}+(?=[^`]*$)|~{3,}+)[ \t{.]*([\w+#-]*)")
_RAW_HTML = re.compile(r"<(?:!--|(pre|script|style)(?=[\s>]|$))", re.IGNORECASE)
_ENTITY = re.compile(r"&#?\w{1,32};")
_LANGUAGE_CLASS = re.compile(r"""(?:lang(?:uage)?-|lang=["'])([\w+#-]+)""")
# Admonitions, tabs and MDX components indent their prose, which would otherwise read as code.
_WRAPPERS = ("<", "!!!", "???", '=== "', ":::")


class Code(NamedTuple):
    text: str
    language: str | None = None
    margin: str = ""

    def fenced(self) -> str:
        """Every renderer takes all of this for code, whichever lists and quotes it believes to be open."""
        block = code_block(self.text, self.language)
        if not self.margin:
            return block
        margin = re.sub(r">(?! )", "> ", self.margin.expandtabs(4))
        return margin + block.replace("\n", "\n" + re.sub(r"[^>]", " ", margin))


def split_blocks(markdown: str) -> Iterator[str | Code]:
    """Code blocks of every kind, and the lines between them, without HTML comments, scripts and styles."""
    lines = markdown.split("\n")
    prose: list[str] = []
    indents = [0]  # where the content of each open list item starts
    after_blank, wrapped, at = True, False, 0
    while at < len(lines):
        line = lines[at]
        at += 1
        if not line or line.isspace():
            prose.append("")
            after_blank = True
            continue
        margin = _margin_of(line)
        content = line[len(margin) :]
        indent = _indent_of(line) if margin else 0
        while indent < indents[-1] and (after_blank or margin.strip()):
            indents.pop()
        if too_deep := indent >= indents[-1] + 4:
            kept_margin = " " * indents[-1] + margin.lstrip()
        else:
            kept_margin, wrapped = margin, content.startswith(_WRAPPERS)
        code = None
        if fence := _FENCE.match(content):
            text, at = _fenced_code(lines, at, margin, fence[1])
            code = Code(text, fence[2] or None, kept_margin)
        elif too_deep and after_blank and not wrapped:
            text, at = _indented_code(lines, at - 1, indents[-1] + 4)
            code = Code(text, None, " " * indents[-1])
        elif raw := _RAW_HTML.match(content):
            code, at = _raw_html(lines, at - 1, raw[1])
        else:
            prose.append(kept_margin + content if wrapped else line)
        if margin.strip(" \t>") and not too_deep:
            indents.append(len(margin.expandtabs(4)))
        after_blank = code is not None or content.startswith("#")
        if code:
            if prose:
                yield "\n".join(prose)
            prose = []
            yield code
    if prose:
        yield "\n".join(prose)


def unescape(text: str) -> str:
    """Only whole entities: in an address `&copy=1` is a parameter, and a huge number would raise."""
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)


def _margin_of(line: str) -> str:
    found = _MARGIN.match(line)
    return found[0] if found else ""


def _indent_of(line: str) -> int:
    return len(line[: len(line) - len(line.lstrip(" \t"))].expandtabs(4))


def _fenced_code(lines: list[str], start: int, margin: str, fence: str) -> tuple[str, int]:
    quotes, _, last = margin.rpartition(">")
    depth = quotes.count(">") + (">" in margin)
    lead = re.compile(rf"(?:[ \t]*>){{{depth}}}[ \t]{{0,{len(last)}}}")
    code: list[str] = []
    for at in range(start, len(lines)):
        line = lines[at]
        if margin:
            found = lead.match(line)
            if not found:  # the quote has ended
                return "\n".join(code), at
            line = line[found.end() :]
        if fence in line and not line.strip().strip(fence[0]) and _indent_of(line) < 4:
            return "\n".join(code), at + 1
        code.append(line)
    return "\n".join(code), len(lines)


def _indented_code(lines: list[str], start: int, indent: int) -> tuple[str, int]:
    end = start
    for at in range(start, len(lines)):
        if lines[at].strip():
            if _indent_of(lines[at]) < indent:
                break
            end = at + 1
    return dedent("\n".join(lines[start:end])), end


def _raw_html(lines: list[str], start: int, tag: str | None) -> tuple[Code | None, int]:
    """Consume an element or comment. What follows it on its last line is left in `lines` to be read next."""
    closer = re.compile(f"</{tag}>" if tag else "-->", re.IGNORECASE)
    source, end = [], start
    while end < len(lines):
        inside, *rest = closer.split(lines[end], maxsplit=1)
        source.append(inside)
        if rest and rest[0].strip():
            lines[end] = "<br>" + rest[0]  # not read as a block again, which would make a long line quadratic
            break
        end += 1
        if rest:
            break
    if not tag or tag.lower() != "pre":
        return None, end
    markup = "\n".join(source)
    language = _LANGUAGE_CLASS.search(markup, 0, 200)
    return Code(unescape(re.sub(r"<[^<>]*>", "", markup)), language[1] if language else None), end
