"""Chooses the blocks that are the main content, by how the text and the links are spread."""

from itertools import accumulate

from lsp_search.pages.html.model import Block, Box

_SENTENCE = 60  # bytes; shorter blocks are as likely to be labels
_DOMINANT = 0.8
_LINK_COST = 0.5


def main_box(blocks: list[Block], boxes: list[Box]) -> Box:
    """The smallest box that holds nearly all of the prose of the box that has the most prose and fewest links."""
    prose = [0.0, *accumulate(map(_prose, blocks))]
    links = [0, *accumulate(block.linked for block in blocks if True)]
    code = [0, *accumulate(block.kind == "code" for block in blocks)]

    def prose_in(box: Box) -> float:
        return prose[box.end] - prose[box.start]

    noise = [0.0, *accumulate(block.linked if block.linked > block.size * 0.6 else 0 for block in blocks)]
    best = max(boxes, key=lambda box: prose_in(box) - _LINK_COST * (noise[box.end] - noise[box.start]))
    if prose_in(best) < 0.25 * prose[-1] or prose_in(best) < 200:
        best = boxes[-1]
    for box in reversed(boxes):
        inside = best.start <= box.start and box.end <= best.end
        if inside and box.tag not in _PARTS and prose_in(box) >= _DOMINANT * prose_in(best) > 0:
            if box.end - box.start < 2 and best.end - best.start < 8:
                break
            if code[box.end] - code[box.start] < code[best.end] - code[best.start]:
                break
            best = box
    return best


_PARTS = frozenset({"ul", "ol", "dl", "dd"})


def _prose(block: Block) -> float:
    unlinked = block.size - block.linked
    if block.kind == "code":
        return block.size
    return unlinked if unlinked >= _SENTENCE else unlinked * 0.3


def without_link_lists(blocks: list[Block], boxes: list[Box], main: Box) -> list[Block]:
    """Drop the lists of links before and after the text. Those in the midst of it are the author's."""
    inside = range(main.start, main.end)
    texts = [
        at for at in inside if _prose(blocks[at]) >= _SENTENCE and blocks[at].linked < blocks[at].size / 2
    ]
    size = sum(blocks[at].size for at in inside)
    if not texts or sum(blocks[at].linked for at in inside) > size * 0.5:
        return blocks[main.start : main.end]
    first, last = texts[0], texts[-1]
    kept = [
        blocks[at]
        for at in inside
        if first <= at <= last or blocks[at].linked <= blocks[at].size * 0.6 or blocks[at].level == 1
    ]
    while kept and kept[-1].kind in ("heading", "rule"):
        kept.pop()
    return kept
