"""Cuts a passage out of Markdown: whole blocks, with the code that they introduce."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from lsp_search.common.escape import code_block, escape, one_line
from lsp_search.common.markdown_reader import Block, ParsedMarkdown
from lsp_search.common.words import terms

PASSAGE_CHARACTERS = 2500
SNIPPET_CHARACTERS = 240
_CODE_ALLOWANCE = 1.4  # how far a passage may run over, so as not to end before its example
_NEAR_LINES = 120  # a passage never starts further above its focus, so what is there need not be parsed
_LINK_TARGET = re.compile(r"\]\([^()\s]*\)")
_SENTENCE_END = re.compile(r"(?<=[.?!。])\s+(?=[^a-z])")


class Excerpt(NamedTuple):
    line: int
    end: int
    markdown: str
    snippet: str  # plain text: the sentences that have most of the question's terms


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
    if is_far := focus.start - within.start > _NEAR_LINES:
        within = range(_earlier_block(lines, range(within.start, focus.start)), within.stop)
    first = max(0, focus.start - within.start)
    offsets = [0]  # of each line, as far as the passage could reach: parsing is most of the cost
    for at in range(within.start, min(within.stop, len(lines))):
        offsets.append(offsets[-1] + len(without_link_targets(lines[at])) + 1)
        if at >= focus.start and offsets[-1] - offsets[first] > limit * _CODE_ALLOWANCE:
            break
    document = ParsedMarkdown("\n".join(lines[within.start : within.start + len(offsets) - 1]))
    offsets += offsets[-1:] * (len(document.lines) + 1 - len(offsets))  # a lone CR ends a line too
    blocks = list(_pieces(document.blocks, offsets, limit))
    if not blocks:
        return Excerpt(within.start, within.start, "", "")
    start = 0
    if is_far or offsets[max(0, min(focus.stop - within.start, len(document.lines)))] > limit:
        start = next((at for at, block in enumerate(blocks) if block.end > first), 0)
        start -= start > 0 and blocks[start].kind == "code" and blocks[start - 1].kind == "paragraph"
    kept = _fitting(blocks[start:], offsets, limit)
    shown = document.lines[kept[0].line : kept[-1].end]
    if kept[0].kind == "row":
        table = next(block for block in document.blocks if block.end > kept[0].line)
        shown = document.lines[table.line : min(table.line + 2, kept[0].line)] + shown
    markdown = "\n".join(shown)
    if offsets[kept[-1].end] - offsets[kept[0].line] > limit * _CODE_ALLOWANCE:
        markdown = "\n\n".join([*map(document.source_of, kept[:-1]), _shortened(document, kept[-1], limit)])
    about = [block for block in kept if block.end > first] or kept
    snippet = _snippet(document, about, wanted) or _snippet(document, kept, wanted)
    return Excerpt(within.start + kept[0].line, within.start + kept[-1].end, markdown, snippet)


def _earlier_block(lines: Sequence[str], before: range) -> int:
    """A line near the end of the range from which parsing gives the same blocks as from its start."""
    starts, is_code = [before.start], False
    for at in before:
        line = lines[at]
        if not is_code and (line.startswith("- ") or (line[:1].strip() and not lines[at - 1])):
            starts.append(at)
        is_code ^= line.startswith("```")
    return starts[-3:][0]


def _pieces(blocks: list[Block], offsets: list[int], limit: int) -> Iterator[Block]:
    """A long list or table can be cut between its items."""
    for block in blocks:
        is_long = offsets[block.end] - offsets[block.line] > limit / 3
        yield from block.children if is_long and block.kind in ("list", "table") else [block]


def _fitting(blocks: list[Block], offsets: list[int], limit: int) -> list[Block]:
    kept: list[Block] = []
    for block in blocks:
        size = offsets[block.end] - offsets[blocks[0].line]
        is_example = block.kind == "code" and bool(kept) and kept[-1].kind != "code"
        has_little = offsets[block.line] - offsets[blocks[0].line] < limit / 5
        if size > limit * (_CODE_ALLOWANCE if is_example else 1) and not has_little:
            break
        kept.append(block)
    while len(kept) > 1 and (kept[-1].kind in ("heading", "rule") or kept[-1].text.endswith(":")):
        if kept[-1].kind == "code":
            break
        kept.pop()
    return kept


def _shortened(document: ParsedMarkdown, block: Block, limit: int) -> str:
    """The start of a block that is too long to show whole."""
    if block.kind == "code":
        return code_block(block.text[:limit].rsplit("\n", 1)[0] + "\n…", block.language)
    return escape(one_line(document.text([block]), limit))


def _snippet(document: ParsedMarkdown, blocks: list[Block], wanted: Collection[str]) -> str:
    texts = [block.text for block in document.walk(blocks) if block.kind in ("paragraph", "row")]

    def matches(text: str) -> int:
        return len(set(terms(text)).intersection(wanted))

    if not texts:
        return ""
    sentences = _SENTENCE_END.split(document.inline_text(max(texts, key=matches)))
    best = sentences.index(max(sentences, key=matches))
    fits = len(" ".join(sentences[: best + 1])) <= SNIPPET_CHARACTERS
    return one_line(" ".join(sentences[0 if fits else best :]), SNIPPET_CHARACTERS)
