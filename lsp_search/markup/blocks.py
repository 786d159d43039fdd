"""What the converters share: finding blocks in lines of text, and writing Markdown ones."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from lsp_search.common.blocks import EmbeddedCode
from lsp_search.common.markdown_reader import ParsedMarkdown

_FENCE = re.compile(r"([ \t]*)(`{3,}(?=[^`]*$)|~{3,})[ \t]*(.*)")


class Fence(NamedTuple):
    margin: str
    info: str
    lines: list[str]  # without the margin

    def written(self, language: str) -> str:
        return EmbeddedCode("\n".join(self.lines), language, self.margin).fenced()


def split_lines(text: str) -> list[str]:
    """Only where an editor would, so that line numbers agree with it."""
    return text.replace("\r\n", "\n").replace("\r", "\n").split("\n")


def dedent(lines: Sequence[str]) -> list[str]:
    margin = min([len(line) - len(text) for line in lines if (text := line.lstrip())], default=0)
    return [line[margin:] for line in lines]


def run_end(lines: Sequence[str], start: int, belongs: Callable[[str], object]) -> int:
    """The first line from `start` on that does not belong."""
    while start < len(lines) and belongs(lines[start]):
        start += 1
    return start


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
    """The fenced block that opens on this line, and the line after it, in text that is not CommonMark."""
    if not (opening := _FENCE.match(lines[start])):
        return None
    margin, mark, info = opening.groups()
    end = run_end(lines, start + 1, lambda line: mark not in line or line.strip().strip(mark[0]))
    code = [line.removeprefix(margin) for line in lines[start + 1 : end]]
    return Fence(margin, info.strip(), code), end + 1


def runs(markdown: str) -> Iterator[str | Fence]:
    """Fenced blocks and the prose between them, its headings a level down to go under the page's title."""
    parsed, at = ParsedMarkdown(markdown), 0
    lines = list(parsed.lines)
    for block in parsed.walk():
        if block.kind == "heading" and block.level < 6:
            lines[block.line] = lines[block.line].replace("#", "##", 1 if block.end == block.line + 1 else 0)
        elif block.fenced and (opening := _FENCE.search(lines[block.line])):
            yield from ["\n".join(lines[at : block.line])] if block.line > at else []
            yield Fence(lines[block.line][: opening.start(2)], opening[3].strip(), block.text.split("\n"))
            at = block.end
    yield from ["\n".join(lines[at:])] if at < len(lines) else []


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
