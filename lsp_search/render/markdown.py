"""Writes a Document as Markdown that also reads well unrendered."""

import re
from collections.abc import Iterable
from typing import Any

from msgspec import Struct, to_builtins

from lsp_search.common.escape import (
    code_block,
    code_span,
    escape,
    escape_inline,
    escape_line_start,
    link,
    printable,
)
from lsp_search.render import document as d

_LINE_BREAK = "  \n"  # the only hard break that cannot be seen in the unrendered text


class ResultLines(Struct, rename="camel"):
    line: int
    end_line: int
    url: str


class StepLine(Struct, rename="camel"):
    line: int
    end_line: int
    action: d.StepAction
    text: str


class Markdown:
    """`text`, the lines in it of each result and next step, and the line to open it at."""

    def __init__(self, document: d.Document, locale: str) -> None:
        self._locale = locale
        self._parts: list[str] = []
        self._next_line = 0
        self.results: list[ResultLines] = []
        self.steps: list[StepLine] = []
        self.landing: int | None = None
        self.details: str | None = None
        for block in document:
            self._write(block)
        self.text = "\n\n".join(self._parts) + "\n"

    def reply(self, fields: dict[str, Any], uri: str) -> dict[str, Any]:
        """A command's reply: its own fields, and those of its document."""
        own = {"markdown": self.text, "uri": uri, "line": self.landing}
        return fields | own | {"details": self.details, "steps": to_builtins(self.steps)}

    def _write(self, block: d.Block) -> None:
        start = self._next_line
        match block:
            case d.Heading(level, line):
                self._add(f"{'#' * level} {self._line(line)}")
            case d.Paragraph(line):
                self._add(self._starting_line(line))
            case d.Notice(line):
                self._add(f"> {self._starting_line(line)}")
            case d.Bullets(lines) | d.Rows(lines):
                self._add("\n".join(f"- {self._starting_line(line)}" for line in lines))
            case d.CodeBlock(text, language):
                self._add(code_block(text, language))
            case d.SafeMarkdown():
                lines = with_remarks(block, self._locale)
                if block.landing is not None:
                    self.landing = start + sum(line.count("\n") + 1 for line in lines[: block.landing])
                self._add("\n".join(lines).rstrip("\n"))
            case d.Prose(markdown):
                self._add(markdown.strip("\n"))
            case d.Title(text, line, warnings):
                self._add(self._headed(1, [text], [line, *map(_warning, warnings)]))
            case d.ResultSection():
                self._add(
                    self._headed(2, [f"{block.rank}. ", block.title], [[block.snippet], *_about(block)])
                )
                self.results.append(ResultLines(start, self._next_line - 2, block.url))
            case d.Lead(result, prose):
                self._add(self._headed(2, [result.title], _about(result)))
                self._write(prose)
                self.results.append(ResultLines(start, self._next_line - 2, result.url))
            case d.Steps(steps):
                self._write(d.Bullets([["→ ", d.Link(s.text, s.url) if s.url else s.text] for s in steps]))
                for row, step in enumerate(steps, start):
                    self.steps.append(StepLine(row, row, step.action, self._plain(step.text)))
            case d.Details(blocks):
                self.details = Markdown(blocks, self._locale).text

    def _headed(self, level: int, heading: d.Line, lines: Iterable[d.Line]) -> str:
        """With no blank lines, so that more fits on a screen that shows the Markdown as it is."""
        below = _LINE_BREAK.join(filter(None, map(self._starting_line, lines)))
        return f"{'#' * level} {self._line(heading)}\n{below}".rstrip()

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


def _about(result: d.ResultSection) -> list[d.Line]:
    facts = d.dotted(d.Link(result.origin, result.url), [result.trust, ": ", *result.facts])
    return [facts, *(_warning([d.Strong(warning)]) for warning in result.warnings)]


def _warning(line: d.Line) -> d.Line:
    return [d.Strong("⚠", "fair"), " ", *line]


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
