"""Tells the code in Markdown from its prose, as its author meant it.

That is CommonMark with two changes: Markdown goes on inside HTML, and what is indented under an admonition,
a tab or an MDX component is its body, not code.
"""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from markdown_it.rules_block import StateBlock, html_block
from markdown_it.token import Token

from lsp_search.common.escape import code_block, unescape
from lsp_search.common.markdown_reader import block_parser, language_of

MAX_WRAPPERS = 8  # inside one another
# What quotes and list items put before the content of a line.
MARGIN = r"(?:[ \t]*+(?:>|(?:[-*+]|[0-9]{1,9}[.)])(?=[ \t])))*+[ \t]*+"
_MARGIN = re.compile(MARGIN)
_RAW_HTML = re.compile(r"<(?:!--|(pre|script|style)(?=[\s>]|$))", re.IGNORECASE)
_LANGUAGE_CLASS = re.compile(r"""(?:lang(?:uage)?-|lang=["'])([\w+#-]+)""")
_ADMONITION = re.compile(r'(?:!!!|\?\?\?\+?) *+(?P<kind>\w++)[\w -]*+(?:"(?P<title>[^"]*+)")? *')
_WRAPPERS = ("<", "!!!", "???", '=== "', ":::")


class EmbeddedCode(NamedTuple):
    text: str
    language: str | None = None
    margin: str = ""

    def fenced(self) -> str:
        """Every renderer takes all of this for code, whichever lists and quotes it believes to be open."""
        margin = re.sub(r">(?! )", "> ", self.margin)
        return margin + code_block(self.text, self.language).replace("\n", "\n" + _continued(margin))


def split_blocks(markdown: str, definitions: dict[str, str]) -> list[str | EmbeddedCode]:
    """Code blocks and the lines between them, without HTML comments, scripts and styles.

    The `[label]: address` lines are moved to `definitions`.
    """
    blocks: list[str | EmbeddedCode] = []
    for kind, run in groupby(_parts(markdown, definitions, 0), type):
        parts = list(run)
        blocks += parts if kind is EmbeddedCode else ["\n".join(map(str, parts))]
    return blocks


def _parts(markdown: str, definitions: dict[str, str], depth: int) -> Iterator[str | EmbeddedCode]:
    lines, at = markdown.split("\n"), 0
    for token in _PARSER.parse(markdown, {"depth": depth}):
        if token.map is None or token.type not in ("fence", "code_block", "html_block", "body", "definition"):
            continue
        if token.type == "definition" and token.meta["id"].startswith("^"):  # a footnote
            continue
        start, end = token.map
        margin = _margin_of(lines[start - 1]) if token.type == "body" else ""
        if note := token.type == "body" and _ADMONITION.fullmatch(lines[start - 1].lstrip(" ")):
            margin += "> "
            title = note["title"] or note["kind"].capitalize()
            lines[start - 1] = f"{margin}**{title}**" + ("  " if lines[start].strip() else "")
        if at < start:
            yield "\n".join(lines[at:start])
        at = end
        if token.type == "definition":
            definitions.setdefault(token.meta["id"], token.meta["url"])
        elif token.type == "body":
            margin = _continued(margin)
            for part in _parts(token.content.rstrip("\n"), definitions, depth + 1):
                if isinstance(part, EmbeddedCode):
                    yield part._replace(margin=margin + part.margin)
                else:
                    yield "\n".join(margin + line if line else margin.rstrip() for line in part.split("\n"))
            if token.content.endswith("\n") or note:
                yield ""
        else:
            yield from _code_in(token, lines[start])
    if at < len(lines):
        yield "\n".join(lines[at:])


def _margin_of(line: str) -> str:
    found = _MARGIN.match(line)
    return found[0].expandtabs(4) if found else ""


def _continued(margin: str) -> str:
    return re.sub(r"[^>]", " ", margin)


def _code_in(token: Token, first_line: str) -> Iterator[str | EmbeddedCode]:
    margin = _margin_of(first_line)
    if token.type == "fence":
        yield EmbeddedCode(token.content.removesuffix("\n"), language_of(token), margin)
    elif token.type == "code_block":
        own = token.content.partition("\n")[0]
        lead = first_line.removesuffix(own.lstrip(" \t")).expandtabs(4)
        indent = len(own.removesuffix(own.lstrip(" \t")).expandtabs(4))
        yield EmbeddedCode(token.content, None, _margin_of(lead[: -4 - indent]))
    elif raw := _RAW_HTML.match(token.content.lstrip()):
        inside, *rest = re.split(f"(?i)</{raw[1]}>" if raw[1] else "-->", token.content, maxsplit=1)
        if (raw[1] or "").lower() == "pre":
            language = _LANGUAGE_CLASS.search(inside, 0, 200)
            text = unescape(re.sub(r"<[^<>]*>", "", inside)).lstrip(" ")
            yield EmbeddedCode(text, language[1] if language else None, margin)
        if rest and rest[0].strip():
            yield f"{_continued(margin)}<br>{rest[0].rstrip()}"


def _text_at(state: StateBlock, line: int) -> str:
    return state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]]


def _raw_html_or_wrapper(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """In place of the parser's rule for HTML. Any line wraps a fence that is indented right under it."""
    text, indent = _text_at(state, start), state.sCount[start]
    if _RAW_HTML.match(text):
        return html_block(state, start, end, silent)
    is_wrapper = text.startswith(_WRAPPERS)
    first = state.skipEmptyLines(start + 1) if is_wrapper else start + 1
    if first >= end or state.sCount[first] < indent + 4 or state.env["depth"] >= MAX_WRAPPERS:
        return False
    if not is_wrapper and not _text_at(state, first).startswith(("```", "~~~")):
        return False
    if not silent:
        body = range(first, end)
        last = next((n for n in body if state.sCount[n] <= indent and not state.isEmpty(n)), end)
        token = state.push("body", "", 0)
        token.content = state.getLines(start + 1, last, state.sCount[first], False)
        token.map, state.line = [start + 1, last], last
    return True


_PARSER = block_parser().disable(["table", "lheading"])
_PARSER.options["inline_definitions"] = True
_PARSER.block.ruler.at("html_block", _raw_html_or_wrapper, {"alt": ["paragraph", "reference", "blockquote"]})
