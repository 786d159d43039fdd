"""Writes blocks as Markdown that is safe, and escaped no more than it must be."""

import re
from collections.abc import Sequence

from lsp_search.common.escape import code_block, code_span, printable
from lsp_search.common.markdown import defuse
from lsp_search.pages.html.model import LINE_BREAK, MARK, BlockFrame, LayoutBlock

# A whole paragraph is in view here, so `a[0]`, `2 * 3` and `a | b` can stay as they are.
_INLINE_MARKUP = re.compile(
    r"[`*\\_<&~\]](?:(?<=`)|(?<=\*)(?:(?<! \*)|(?! ))|(?<=\\)(?![A-Za-z0-9 ])"
    r"|(?<=<)(?=[^\s=\d-])|(?<=&)(?=#?\w+;)|(?<=~)(?=~)|(?<=\])(?=\()|(?<=_)(?:(?<!\w_)|(?<=__)|(?![^\W_])))"
)
_BLOCK_MARKUP = re.compile(
    r"^(?:[0-9]{1,9}(?=[.)](?: |$))|(?=#{1,6}(?: |$)|>|[+-](?: |$)|[-=|: ]+$))", re.MULTILINE
)
_BLOCK_STARTS = frozenset("0123456789#>+-=|:")


def write(blocks: list[LayoutBlock], depth: int = 0) -> tuple[str, dict[str, int]]:
    """The Markdown, without the outer `depth` frames, and the line of each anchor."""
    lines: list[str] = []
    anchors: dict[str, int] = {}
    before: tuple[BlockFrame, ...] = ()
    for block in blocks:
        text = _markdown(block)
        if not text:
            continue
        frames = block.frames[depth:]
        shared = 0
        while shared < len(frames) and shared < len(before) and frames[shared] is before[shared]:
            shared += 1
        if lines and not _is_tight(before, frames, shared, block):
            lines.append(_indent(frames[:shared]).rstrip() if shared else "")
        for name in block.anchors:
            anchors.setdefault(name, len(lines))
        if frames:
            first, *others = text.split("\n")
            lines.append(
                _indent(frames[:shared]) + "".join(frame.marker for frame in frames[shared:]) + first
            )
            indent = _indent(frames)
            lines += [indent + line if line else indent.rstrip() for line in others]
        else:
            lines += text.split("\n")
        before = frames
    return "\n".join(lines), anchors


def _indent(frames: tuple[BlockFrame, ...]) -> str:
    return "".join([frame.marker if frame.marker == "> " else " " * len(frame.marker) for frame in frames])


def _is_tight(
    before: tuple[BlockFrame, ...], frames: tuple[BlockFrame, ...], shared: int, block: LayoutBlock
) -> bool:
    """Whether the block opens a list item that needs no blank line above it."""
    if shared == len(frames) or block.kind != "text" or not before or frames[shared].marker == "> ":
        return False
    if shared < len(before):
        return before[shared].siblings == frames[shared].siblings
    return frames[shared].marker in ("- ", "1. ") and before[-1].marker != "> "


def _markdown(block: LayoutBlock) -> str:
    if block.kind == "text":
        text = _inline(block, keeps_breaks=True)
        if text[:1] in _BLOCK_STARTS or "\n" in text:
            text = _BLOCK_MARKUP.sub(r"\g<0>\\", text)
        return "\n\n".join(map(defuse, text.split("\n\n")))
    if block.kind == "heading":
        text = _inline(block)
        return text and f"{'#' * block.level} {defuse(text)}"
    if block.kind == "code":
        return code_block(block.text, block.language)
    if block.kind == "table":
        return _table(block.rows)
    return "***" if block.frames else "---"


def _table(rows: Sequence[list[list[LayoutBlock]]]) -> str:
    width = max(map(len, rows))
    header = rows[0] + [[]] * (width - len(rows[0]))
    lines = ["| " + " | ".join(map(_cell, row)) + " |" for row in (header, *rows[1:])]
    return "\n".join([lines[0], "|" + " --- |" * width, *lines[1:]])


def _cell(blocks: list[LayoutBlock]) -> str:
    texts = [code_span(block.text) if block.kind == "code" else _inline(block) for block in blocks]
    return defuse(" ".join(texts)).replace("|", "\\|")


def _inline(block: LayoutBlock, *, keeps_breaks: bool = False) -> str:
    text = block.text
    if not text.replace(MARK, "").isprintable():
        text = MARK.join(map(printable, text.replace("\u200b", "").split(MARK))).strip()
    text = _INLINE_MARKUP.sub(_escaped, text)
    if not block.marks:
        return text
    pieces = text.split(MARK)
    parts = [pieces[0]]
    opened: list[int] = []
    in_link = False
    for mark, piece in zip(block.marks, pieces[1:], strict=True):
        kind = mark[0]
        if kind == "<":
            opened.append(len(parts))
            mark = mark[1:]
        elif kind == ">":
            mark = _close_emphasis(parts, opened.pop(), piece)
        elif kind in "[]":
            in_link = kind == "["
            if in_link and parts[-1].endswith("!"):
                parts[-1] = parts[-1][:-1] + "\\!"
        elif kind == LINE_BREAK and in_link:
            mark = " "
        elif kind == "`" and not parts[-1] and _joins_span(parts, mark):
            parts[-2], mark = parts[-2][:-1], mark[1:]
        parts += (mark, piece)
    text = "".join(parts)
    if LINE_BREAK not in text:
        return text
    return _break_lines(text) if keeps_breaks else " ".join(text.split())


def _escaped(found: re.Match[str]) -> str:
    return "\\" + found[0]


def _close_emphasis(parts: list[str], start: int, following: str) -> str:
    """Stars between punctuation and a letter would be shown as stars, so there the emphasis is dropped."""
    inner = "".join(parts[start + 1 :])
    before = parts[start - 1][-1:] or (parts[start - 2][-1:] if start > 1 else "")
    if (
        "\n" in inner
        or inner.strip() != inner
        or not inner
        or (before.isalnum() and not inner[0].isalnum())
        or (following[:1].isalnum() and not inner[-1].isalnum())
    ):
        parts[start] = ""
    elif before == "*" and start > 1 and parts[start - 2] == parts[start]:  # it continues the one before
        stars, parts[start - 2], parts[start] = parts[start], "", ""
        return stars
    return parts[start]


def _joins_span(parts: list[str], span: str) -> bool:
    return len(parts) > 1 and parts[-2].endswith("`") and "``" not in parts[-2] and "``" not in span


def _break_lines(text: str) -> str:
    """One break is a hard break, and more than one end the paragraph."""
    lines = [line.strip() for line in text.split("\n")]
    paragraphs = re.split(r"\n{2,}", "\n".join(lines).strip("\n"))
    return "\n\n".join(paragraph.replace("\n", "  \n") for paragraph in paragraphs)
