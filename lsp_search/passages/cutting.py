"""Cuts a passage out of Markdown: whole blocks, with the code that they introduce.

The Markdown must be safe to show, which puts all code in fences and indents what is nested. Its blocks can
then be told by how lines start. Parsing them instead was three quarters of the time of a search.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from lsp_search.common.escape import code_block, escape, one_line
from lsp_search.common.markdown_reader import ParsedMarkdown, inline_text

PASSAGE_CHARACTERS = 2500
SNIPPET_CHARACTERS = 240
_CODE_ALLOWANCE = 1.4  # how far a passage may run over, so as not to end before its example
_LINK_TARGET = re.compile(r"\]\([^()\s]*\)")
_SENTENCE_END = re.compile(r"(?<=[.?!。])\s+(?=[^a-z])")
_BLOCK_START = re.compile(
    r"(?P<code>`{3,}(?=[^`]*$)|~{3,})|(?P<heading>#{1,6} |[-*_ ]{3,}$)|(?P<item>[-*+] |\d{1,9}[.)] )"
    r"|(?P<row>\|)|(?P<quote>>)"
)
_NESTED_CODE = re.compile(r"(`{3,}+)[\s\S]*?(?:\1|\Z)")
_MARGIN = re.compile(r"^[ >]+", re.MULTILINE)
_PARAGRAPH_START = re.compile(r"\n\n|^(?:[-*+] |\d{1,9}[.)] |#{1,6} |\|)", re.MULTILINE)


class Excerpt(NamedTuple):
    line: int
    end: int
    markdown: str
    snippet: str  # plain text: the sentences that have most of the question's terms


class _LineBlock(NamedTuple):
    kind: str  # `paragraph`, or a group of `_BLOCK_START`. A rule counts as a heading
    line: int
    end: int
    text: str
    before: int  # how many characters a reader sees before it
    after: int  # and up to its end


def without_link_targets(markdown: str) -> str:
    return _LINK_TARGET.sub("]", markdown)


def cut_passage(markdown: str, limit: int = PASSAGE_CHARACTERS) -> str:
    """The beginning of a text, in about `limit` characters that a reader sees."""
    if len(markdown) <= limit:
        return markdown.strip()
    lines = markdown.split("\n")
    return excerpt(lines, range(len(lines)), range(0), (), limit).markdown


def excerpt(
    lines: Sequence[str],
    within: range,
    focus: range,
    wanted: Collection[str],
    limit: int = PASSAGE_CHARACTERS,
) -> Excerpt:
    """From the start of `within` if the lines of `focus` then fit, or else from the block they start in."""
    blocks: list[_LineBlock] = []
    start = 0
    for block in _blocks(lines, within):
        start += block.end <= focus.start
        blocks.append(block)
        if start < len(blocks) and block.after - blocks[start].before > limit * _CODE_ALLOWANCE:
            break
    if not (blocks := list(_with_short_lists_whole(lines, blocks, limit))):
        return Excerpt(within.start, within.start, "", "")
    start = 0
    if any(block.after > limit for block in blocks if block.line < focus.stop):
        start = next((at for at, block in enumerate(blocks) if block.end > focus.start), len(blocks) - 1)
        start -= start > 0 and blocks[start].kind == "code" and blocks[start - 1].kind == "paragraph"
    kept = _fitting(blocks[start:], limit)
    first, last = kept[0], kept[-1]
    is_cut = last.after - first.before > limit * _CODE_ALLOWANCE
    shown = [*_table_head(lines, first), *lines[first.line : last.line]]
    markdown = "\n".join([*shown, _shortened(last, limit) if is_cut else last.text])
    about = [block for block in kept if block.end > focus.start]
    return Excerpt(first.line, last.end, markdown, _snippet(about, wanted) or _snippet(kept, wanted))


def _blocks(lines: Sequence[str], within: range) -> Iterator[_LineBlock]:
    """The outermost ones, but each item of a list and each row of a table by itself."""
    before, stop = 0, min(within.stop, len(lines))
    at = next((at for at in range(within.start, stop) if lines[at].strip()), stop)
    while at < stop:
        opening, line = _BLOCK_START.match(lines[at]), at
        kind, at = (opening and opening.lastgroup) or "paragraph", at + 1
        if opening and kind == "code":
            while at < stop and not _closes(lines[at], opening[0]):
                at += 1
            at = min(at + 1, stop)
        while at < stop and not _starts_block(lines[at], kind, is_apart=not lines[at - 1]):
            at += 1
        text = "\n".join(lines[line:at]).rstrip("\n")
        after = before + len(without_link_targets(text))
        yield _LineBlock(kind, line, line + text.count("\n") + 1, text, before, after)
        before = after + 2


def _closes(line: str, fence: str) -> bool:
    return line.startswith(fence) and not line.rstrip().strip(fence[0])


def _starts_block(line: str, previous: str, *, is_apart: bool) -> bool:
    if not line or line[0].isspace():
        return False
    if is_apart or previous in ("code", "heading"):
        return True
    return bool(_BLOCK_START.match(line)) and not (previous == "quote" and line[0] == ">")


def _with_short_lists_whole(
    lines: Sequence[str], blocks: list[_LineBlock], limit: int
) -> Iterator[_LineBlock]:
    """Only a long list or table is cut between its items."""
    for kind, group in groupby(blocks, key=lambda block: block.kind):
        first, *_ = run = list(group)
        last = run[-1]
        if kind in ("item", "row") and last.after - first.before <= limit / 3:
            yield first._replace(end=last.end, text="\n".join(lines[first.line : last.end]), after=last.after)
        else:
            yield from run


def _fitting(blocks: list[_LineBlock], limit: int) -> list[_LineBlock]:
    kept: list[_LineBlock] = []
    for block in blocks:
        is_example = block.kind == "code" and bool(kept) and kept[-1].kind != "code"
        has_little = block.before - blocks[0].before < limit / 5 or all(map(_only_introduces, kept))
        if block.after - blocks[0].before > limit * (_CODE_ALLOWANCE if is_example else 1) and not has_little:
            break
        kept.append(block)
    while len(kept) > 1 and _only_introduces(kept[-1]):
        kept.pop()
    return kept


def _only_introduces(block: _LineBlock) -> bool:
    return block.kind == "heading" or block.text.endswith(":")


def _table_head(lines: Sequence[str], block: _LineBlock) -> Sequence[str]:
    """The first two lines of the table that the block is a later row of."""
    top = block.line
    while block.kind == "row" and top and lines[top - 1].startswith("|"):
        top -= 1
    return lines[top : min(top + 2, block.line)]


def _shortened(block: _LineBlock, limit: int) -> str:
    """The start of a block that is too long to show whole."""
    document = ParsedMarkdown(block.text[: 4 * limit])
    if block.kind == "code":
        code = document.blocks[0]
        return code_block(code.text[:limit].rsplit("\n", 1)[0] + "\n…", code.language)
    return escape(one_line(document.text(), limit))


def _snippet(blocks: list[_LineBlock], wanted: Collection[str]) -> str:
    # A stem is how its words start, but for the "i" that stands for a "y".
    stems = re.compile(f"(?<![a-z])(?:{'|'.join(re.escape(term.removesuffix('i')) for term in wanted)})")

    def matches(text: str) -> int:
        return len(set(stems.findall(without_link_targets(text).lower())))

    if not (texts := [text for block in blocks for text in _paragraphs(block)]):
        return ""
    sentences = _SENTENCE_END.split(inline_text(max(texts, key=matches)))
    best = sentences.index(max(sentences, key=matches))
    fits = len(" ".join(sentences[: best + 1])) <= SNIPPET_CHARACTERS
    return one_line(" ".join(sentences[0 if fits else best :]), SNIPPET_CHARACTERS)


def _paragraphs(block: _LineBlock) -> list[str]:
    """Those inside it too, and rows."""
    if block.kind in ("code", "heading"):
        return []
    prose = _NESTED_CODE.sub("\n", block.text[: 4 * PASSAGE_CHARACTERS])
    found = _PARAGRAPH_START.split(_MARGIN.sub("", prose))
    return [text.strip("| \n") for text in found if text.strip("|-: \n")]
