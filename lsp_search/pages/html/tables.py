"""Tells tables of data from tables that only arrange a page."""

from lsp_search.pages.html.model import BlockFrame, Box, LayoutBlock

MAX_SPAN = 50
_MAX_CELL_SIZE = 600  # with no header, a longer cell is a column of the page or a post


def as_data_table(
    rows: list[list[Box]], blocks: list[LayoutBlock], frames: tuple[BlockFrame, ...]
) -> tuple[int, LayoutBlock] | None:
    """The block that replaces all from the first cell's on, if Markdown can hold it as a table."""
    rows = [row for row in rows if row and row[-1].end > row[0].start]
    if len(rows) < 2 or max(map(len, rows)) < 2:
        return None
    start = rows[0][0].start
    inside = blocks[start:]
    has_header = all(cell.tag == "th" or cell.start == cell.end for cell in rows[0])
    for block in inside:
        if block.kind == "table" or (block.kind == "code" and "\n" in block.text.strip()):
            return None
    if not has_header and any(block.kind == "heading" for block in inside):
        return None
    if not has_header and any(_size(blocks[c.start : c.end]) > _MAX_CELL_SIZE for row in rows for c in row):
        return None
    if sum(cell.end - cell.start for row in rows for cell in row) != len(inside):
        return None
    return start, LayoutBlock(
        "table",
        "",
        frames,
        size=_size(inside),
        linked=sum(block.linked for block in inside),
        anchors=[name for block in inside for name in block.anchors],
        rows=_grid(rows, blocks),
    )


def _size(blocks: list[LayoutBlock]) -> int:
    return sum(block.size for block in blocks)


def _grid(rows: list[list[Box]], blocks: list[LayoutBlock]) -> list[list[list[LayoutBlock]]]:
    """Markdown has no spans, so empty cells keep the others in their columns."""
    grid = []
    taken_until: dict[int, int] = {}  # column to the first row in which it is free again
    for number, row in enumerate(rows):
        cells: list[list[LayoutBlock]] = []
        for cell in row:
            while taken_until and taken_until.get(len(cells), 0) > number and len(cells) < MAX_SPAN:
                cells.append([])
            column = len(cells)
            cells.append(blocks[cell.start : cell.end])
            if cell.attributes:
                cells += [[]] * min(_span(cell.attributes.get("colspan")) - 1, MAX_SPAN - len(cells))
                if (height := _span(cell.attributes.get("rowspan"))) > 1:
                    taken_until |= dict.fromkeys(range(column, len(cells)), number + height)
        grid.append(cells)
    return grid


def _span(value: str | None) -> int:
    return int(value) if value and value.isdecimal() and len(value) < 5 else 1
