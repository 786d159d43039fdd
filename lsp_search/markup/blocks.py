"""What the converters share: finding blocks in lines of text, and writing Markdown ones."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from lsp_search.common.escape import code_block

_FENCE = re.compile(r"([ \t]*)(`{3,}(?=[^`]*$)|~{3,})[ \t]*(.*)")
_HEADING = re.compile(r"^(?=#{1,5} )", re.MULTILINE)


class Fence(NamedTuple):
    margin: str
    info: str
    lines: list[str]  # without the margin

    def written(self, language: str) -> str:
        return "\n".join(
            self.margin + line for line in code_block("\n".join(self.lines), language).split("\n")
        )


def split_lines(text: str) -> list[str]:
    """Only where an editor would, so that line numbers agree with it."""
    return text.replace("\r\n", "\n").replace("\r", "\n").split("\n")


def dedent(lines: Sequence[str]) -> list[str]:
    margin = min([len(line) - len(text) for line in lines if (text := line.lstrip())], default=0)
    return [line[margin:] for line in lines]


def indented_end(lines: Sequence[str], start: int, margin: int = 0) -> int:
    """The end of the lines at `start` that are blank or indented past `margin`, less trailing blank ones."""
    end = start
    for index in range(start, len(lines)):
        if lines[index].strip():
            if not lines[index][: margin + 1].isspace():
                break
            end = index + 1
    return end


def read_fence(lines: Sequence[str], start: int) -> tuple[Fence, int] | None:
    """The fenced block that opens on this line, and the line after it."""
    if not (opening := _FENCE.match(lines[start])):
        return None
    margin, mark, info = opening.groups()
    end = start + 1
    while end < len(lines) and not (mark in lines[end] and not lines[end].strip().strip(mark[0])):
        end += 1
    return Fence(
        margin, info.strip(), [line.removeprefix(margin) for line in lines[start + 1 : end]]
    ), end + 1


def prose_and_code(lines: Sequence[str]) -> Iterator[tuple[int, str | Fence]]:
    """Each line of prose and each fenced block, with the number of its first line."""
    index = 0
    while index < len(lines):
        block, end = read_fence(lines, index) or (lines[index], index + 1)
        yield index, block
        index = end


def runs(markdown: str) -> Iterator[str | Fence]:
    """Fenced blocks and the prose between them, its headings a level down to go under the page's title."""
    blocks = (block for _, block in prose_and_code(split_lines(markdown)))
    for is_prose, group in groupby(blocks, lambda block: isinstance(block, str)):
        run = list(group)
        yield from [_HEADING.sub("#", "\n".join(map(str, run)))] if is_prose else run


def hang(marker: str, body: str) -> str:
    """A list item, its later lines indented under its first."""
    first, *rest = body.split("\n")
    return "\n".join([marker + first, *(" " * len(marker) + line if line else "" for line in rest)])


def quote(body: str) -> str:
    return "\n".join(f"> {line}".rstrip() for line in body.split("\n"))


def labelled(label: str, body: str, joint: str = ": ") -> str:
    """A label and its text on one line, unless the text opens with a block of its own."""
    if not (label and body):
        return label or body
    return (
        f"{label}\n\n{body}"
        if body.startswith(("```", "- ", "> ", "| ", "1. ", "#"))
        else label + joint + body
    )


def pipe_table(rows: Sequence[Sequence[str]]) -> str:
    """The cells are Markdown, and the first row is the header."""
    width = max(map(len, rows))
    cells = [[re.sub(r"(?<!\\)\|", r"\\|", " ".join(cell.split())) for cell in row] for row in rows]
    cells.insert(1, ["---"] * width)
    return "\n".join("| " + " | ".join(row + [""] * (width - len(row))) + " |" for row in cells)
