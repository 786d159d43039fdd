"""Chooses the blocks that are the main content, by how the text and the links are spread."""

from itertools import accumulate

from lsp_search.pages.html.model import LINE_BREAK, Box, LayoutBlock
from lsp_search.pages.html.notices import is_notice

_SENTENCE = 60  # bytes; shorter blocks are as likely to be labels
_DOMINANT = 0.8
_LINK_COST = 0.5
_NEARBY = 10  # blocks
_PARTS = frozenset({"ul", "ol", "dl", "dd"})


def main_blocks(blocks: list[LayoutBlock], boxes: list[Box]) -> tuple[list[LayoutBlock], int]:
    """The content, and how many of its frames belong to the page's own arrangement."""
    if not blocks:
        return [], 0
    box = _main_box(blocks, boxes)
    return _trimmed(_introduction(blocks, box) + blocks[box.start : box.end]), box.depth


def _trimmed(blocks: list[LayoutBlock]) -> list[LayoutBlock]:
    """Without the links above the title, and the notices that follow the last of the text."""
    title = next((at for at, block in enumerate(blocks[:_NEARBY]) if block.level == 1), 0)
    start = title if all(_is_link(block) or is_notice(block) for block in blocks[:title]) else 0
    end = len(blocks)
    for at in range(end - 1, max(start, end - 4 * _NEARBY), -1):
        if is_notice(blocks[at]):
            end = end if blocks[at - 1].level else at  # under a heading such as "Licence", it is the text
        elif (
            blocks[at].kind in ("code", "table")
            or _prose_unless_teaser(*blocks[at - 1 : at + 1]) >= _SENTENCE
        ):
            break
    return blocks[start:end]


def _main_box(blocks: list[LayoutBlock], boxes: list[Box]) -> Box:
    """From the box with the most prose and the fewest links, narrow while one box holds nearly all of it."""
    # Where a site marks its content, the links in it are likely to be the author's.
    is_marked = boxes[-1].tag != "body"
    weights = [
        *(map(_prose, blocks) if is_marked else map(_prose_unless_teaser, [blocks[0], *blocks], blocks))
    ]
    for at in range(max(0, len(blocks) - _NEARBY), len(blocks)):  # a long footer can outweigh a short text
        weights[at] *= not is_notice(blocks[at])
    prose = [0.0, *accumulate(weights)]
    noise = [0, *accumulate(block.linked if _is_link(block) else 0 for block in blocks)]
    code = [0, *accumulate(block.kind == "code" for block in blocks)]

    def prose_in(box: Box) -> float:
        return prose[box.end] - prose[box.start]

    best = boxes[-1]
    if not is_marked:
        best = max(boxes, key=lambda box: prose_in(box) - _LINK_COST * (noise[box.end] - noise[box.start]))
        best = best if prose_in(best) >= _SENTENCE else boxes[-1]
    elif noise[-1] > 2 * prose[-1]:  # a page of links
        return best
    for box in reversed(boxes):
        if box.start < best.start or box.end > best.end or box.tag in _PARTS:
            continue
        has_all_code = code[box.end] - code[box.start] == code[best.end] - code[best.start]
        is_one_paragraph = box.end - box.start < 2 and best.end - best.start < 8
        if prose_in(box) >= _DOMINANT * (prose_in(best) or 1) and has_all_code and not is_one_paragraph:
            best = box
    return best


def _introduction(blocks: list[LayoutBlock], main: Box) -> list[LayoutBlock]:
    """The title and the paragraphs under it, which often stand just outside the box of the text."""
    if any(block.level == 1 for block in blocks[main.start : main.start + _NEARBY]):
        return []
    for at in reversed(range(max(0, main.start - _NEARBY), main.start)):
        if blocks[at].level == 1:
            lead = [block for block in blocks[at + 1 : main.start] if _prose(block) >= 2 * _SENTENCE]
            return [blocks[at], *lead] if lead else []
    return []


def _prose(block: LayoutBlock) -> float:
    unlinked = block.size - block.linked
    is_whole = unlinked >= _SENTENCE or block.kind == "code" or block.text.endswith("。")
    return unlinked if is_whole else unlinked * 0.3


def _prose_unless_teaser(before: LayoutBlock, block: LayoutBlock) -> float:
    """A short paragraph under a link is more often another page's first lines."""
    is_teaser = _is_link(before) and block.kind == "text" and block.size < 8 * _SENTENCE
    return 0 if is_teaser and block.marks.count(LINE_BREAK) < 2 else _prose(block)


def _is_link(block: LayoutBlock) -> bool:
    return block.linked > block.size * 0.6
