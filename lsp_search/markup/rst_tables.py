"""The cells of reST's grid and simple tables."""

import re
from collections.abc import Sequence
from itertools import pairwise

from lsp_search.markup.blocks import run_end

GRID_BORDER = re.compile(r"\+(?:[-=]+\+)+")
SIMPLE_BORDER = re.compile(r"=+(?: +=+)+")


def table_end(lines: Sequence[str], start: int) -> int:
    if lines[start].startswith("+"):
        return run_end(lines, start, lambda line: line.startswith(("+", "|")))
    end, borders = start + 1, 1
    while end < len(lines):
        end += 1
        if SIMPLE_BORDER.fullmatch(lines[end - 1]):
            borders += 1
            if borders == 3 or end == len(lines) or not lines[end]:
                break
    return end


def table_rows(lines: Sequence[str]) -> list[list[str]] | None:
    """The header first, blank if it has none. None when cells span columns, which Markdown cannot show."""
    rows = _grid_rows(lines) if lines[0].startswith("+") else _simple_rows(lines)
    if not rows or len(rows[0]) < 2:  # a box is part of a drawing
        return None
    has_header = any(line.startswith(("+=", "==")) for line in lines[1:-1])
    return rows if has_header else [[""] * len(rows[0]), *rows]


def _grid_rows(lines: Sequence[str]) -> list[list[str]] | None:
    edges = [found.start() for found in re.finditer(r"\+", lines[0])]
    rows: list[list[str]] = []
    for previous, line in pairwise(lines):
        if len(line) != len(lines[0]) or any(line[edge] not in "+|" for edge in edges):
            return None
        if not GRID_BORDER.fullmatch(line):
            cells = [line[left + 1 : right] for left, right in pairwise(edges)]
            _add(rows, cells, continues=not GRID_BORDER.fullmatch(previous))
    return rows


def _simple_rows(lines: Sequence[str]) -> list[list[str]] | None:
    starts = [found.start() for found in re.finditer("=+", lines[0])]
    rows: list[list[str]] = []
    for line in lines:
        if line.strip("=- "):
            if len(starts) > 20 or any(line[start - 1 : start].strip() for start in starts[1:]):
                return None
            cells = [line[left:right] for left, right in pairwise([*starts, len(line)])]
            _add(rows, cells, continues=not cells[0].strip())
    return rows


def _add(rows: list[list[str]], cells: list[str], continues: bool) -> None:
    if continues and rows:
        rows[-1] = [f"{old} {new.strip()}".strip() for old, new in zip(rows[-1], cells, strict=True)]
    else:
        rows.append([cell.strip() for cell in cells])
