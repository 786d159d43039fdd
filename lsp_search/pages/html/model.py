"""A page laid out as a flat list of blocks, which is cheap to score, cut and write."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

# Stands in a block's text for its next piece of markup. The HTML parser never lets a page's own through.
MARK = "\x00"
LINE_BREAK = "\n"

Attributes = dict[str, str | None]


@dataclass(slots=True, eq=False)
class BlockFrame:
    """A quote or a list item."""

    marker: str
    siblings: int = 0  # the same for the items of one list


@dataclass(slots=True, eq=False)
class LayoutBlock:
    kind: Literal["text", "heading", "code", "table", "rule"]
    text: str
    frames: tuple[BlockFrame, ...]
    size: int  # in UTF-8 bytes, which weighs Chinese fairly against English
    linked: int = 0  # how much of `size` is in links
    marks: Sequence[str] = ()  # `<` and `>` before stars tell the opening of emphasis from its end
    anchors: Sequence[str] = ()
    level: int = 0
    language: str | None = None
    rows: Sequence[list[list["LayoutBlock"]]] = ()


@dataclass(slots=True)
class Box:
    """An element, as the range of blocks that it holds."""

    start: int
    end: int
    depth: int  # how many frames are around it
    tag: str
    attributes: Attributes


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


def size_of(text: str) -> int:
    return len(text) if text.isascii() else len(text.encode(errors="ignore"))
