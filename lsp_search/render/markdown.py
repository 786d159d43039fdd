"""Writes a Document as Markdown that also reads well unrendered."""

import re
from typing import Any

from msgspec import Struct

from lsp_search.common.escape import (
    code_block,
    code_span,
    escape,
    escape_inline,
    escape_line_start,
    link,
    one_line,
    printable,
)
from lsp_search.render import document as d

WIDTH = 80
_NARROWEST_COLUMN = 22


class ResultLines(Struct, rename="camel"):
    line: int
    end_line: int
    url: str


class Markdown:
    """`text`, the lines in it of each result, and the line to open it at."""

    def __init__(self, document: d.Document, locale: str) -> None:
        self._locale = locale
        self._parts: list[str] = []
        self._next_line = 0
        self.results: list[ResultLines] = []
        self.landing: int | None = None
        for block in document:
            self._write(block)
        self.text = "\n\n".join(self._parts) + "\n"

    def reply(self, fields: dict[str, Any], uri: str) -> dict[str, Any]:
        """A command's reply: its own fields, and those of its document."""
        return fields | {"markdown": self.text, "uri": uri, "line": self.landing}

    def _write(self, block: d.Block) -> None:
        start = self._next_line
        match block:
            case d.Heading(level, line):
                self._add(f"{'#' * level} {self._line(line)}")
            case d.Paragraph(line):
                self._add(self._starting_line(line))
            case d.Notice(line):
                self._add(f"> {self._starting_line(line)}")
            case d.Bullets(lines):
                self._add("\n".join(f"- {self._starting_line(line)}" for line in lines))
            case d.CodeBlock(text, language):
                self._add(code_block(text, language))
            case d.SafeMarkdown():
                lines = with_remarks(block, self._locale)
                if block.landing is not None:
                    self.landing = start + sum(line.count("\n") + 1 for line in lines[: block.landing])
                self._add("\n".join(lines).rstrip("\n"))
            case d.Overview():
                self._add(self._table(block))
                self.results += [ResultLines(row, row, url) for row, url in enumerate(block.urls, start + 2)]
            case d.ResultSection(url, blocks):
                for inner in blocks:
                    self._write(inner)
                self.results.append(ResultLines(start, self._next_line - 1, url))

    def _add(self, text: str) -> None:
        if text:
            self._parts.append(text)
            self._next_line += text.count("\n") + 2

    def _starting_line(self, line: d.Line) -> str:
        return escape_line_start(self._line(line))

    def _line(self, line: d.Line) -> str:
        written = ""
        for span in line:
            if isinstance(span, d.Link) and written.endswith("!"):
                written += " "  # or the link would be an image
            written += self._span(span)
        return written.strip()

    def _span(self, span: d.Span) -> str:
        match span:
            case d.Code(text):
                return code_span(text)
            case d.Link(text, url):
                return link(self._plain(text), url)
            case d.Strong(text):
                return f"**{escape_inline(self._plain(text).strip())}**"
            case _:
                return escape_inline(self._plain(span))

    def _plain(self, text: d.Text) -> str:
        return printable(re.sub(r"\s+", " ", d.translated(text, self._locale)))

    def _table(self, table: d.Overview) -> str:
        rows = [[one_line(self._plain(cell), WIDTH) for cell in row] for row in (table.header, *table.rows)]
        widths = [
            max(d.columns(escape_inline(cell)) for cell in column) for column in zip(*rows, strict=True)
        ]
        # The second column, the title, takes the room that the others leave.
        others = [min(width, _NARROWEST_COLUMN) for width in (widths[0], *widths[2:])]
        widths = [others[0], min(widths[1], WIDTH - sum(others) - 3 * len(widths) - 1), *others[1:]]
        cells = [[_cell(text, width) for text, width in zip(row, widths, strict=True)] for row in rows]
        cells.insert(1, ["-" * width for width in widths])
        return "\n".join(f"| {' | '.join(row)} |" for row in cells)


def with_remarks(content: d.SafeMarkdown, locale: str) -> list[str]:
    """The content's lines, each code block's last one followed by what is to be said about it."""
    lines = content.text.split("\n")
    for number, remarks in content.remarks.items():
        indent = lines[number].rstrip().rstrip("`~")
        quoted = (
            f"\n{indent}> ⚠ {escape(remark.translate(locale))}\n{indent.rstrip()}" for remark in remarks
        )
        lines[number] += f"\n{indent.rstrip()}{''.join(quoted)}"
    return lines


def _cell(text: str, width: int) -> str:
    cell, kept = escape_inline(text), min(len(text), width)
    while d.columns(cell) > width:
        kept -= 1
        cell = escape_inline(text[:kept].rstrip() + "…")
    return cell + " " * (width - d.columns(cell))
