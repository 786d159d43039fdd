"""A page laid out as a flat list of blocks, which is cheap to score, cut and write."""

from dataclasses import dataclass, field
from typing import Literal

# Stands in a block's text for its next piece of markup. The HTML parser never lets a page's own through.
MARK = "\x00"
LINE_BREAK = "\n"


@dataclass(slots=True, eq=False)
class Frame:
    """A quote or a list item."""

    marker: str
    siblings: int = 0  # the same for the items of one list


@dataclass(slots=True, eq=False)
class Block:
    kind: Literal["text", "heading", "code", "table", "rule"]
    text: str
    frames: tuple[Frame, ...]
    marks: list[str] = field(default_factory=list)
    size: int = 0  # in UTF-8 bytes, which weighs Chinese fairly against English
    linked: int = 0  # how much of `size` is in links
    anchors: list[str] = field(default_factory=list)
    level: int = 0
    language: str | None = None
    rows: list[list[list["Block"]]] = field(default_factory=list)


@dataclass(slots=True)
class Box:
    """An element, as the range of blocks that it holds."""

    start: int
    end: int
    depth: int  # how many frames are around it
    tag: str
    attributes: dict[str, str | None] | None = None  # of a table cell


def size_of(text: str) -> int:
    return len(text.encode(errors="ignore"))
