"""Writes a Document, and progress, to a terminal."""

import os
import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, TextIO

from lsp_search.common.escape import link_target, one_line, printable
from lsp_search.common.lazy import lazy
from lsp_search.common.links import site_of
from lsp_search.common.messages import Message, message
from lsp_search.common.progress import Progress
from lsp_search.render import document as d
from lsp_search.render.markdown import with_remarks

if TYPE_CHECKING:
    from lsp_search.common import markdown_reader
else:
    markdown_reader = lazy("lsp_search.common.markdown_reader")

_WIDEST = 100
_FEWEST_RESULTS = 3
_BOLD, _FAINT, _CYAN, _YELLOW = "1", "2", "36", "33"
_TONES = {None: _BOLD, "good": "32", "fair": _YELLOW, "bad": "31"}
_ESCAPE = re.compile("\x1b\\[[\\d;]*m|\x1b]8;;[^\x1b]*\x1b\\\\")
_LIST_MARKER = re.compile(r"\d+[.)](?= )")
_HOW: dict[d.StepAction, d.Span] = {
    "index": d.Code("lsp-search index"),
    "ratings": d.Code("lsp-search ratings"),
    "online": message("leave out --offline, and turn off the setting offline"),
}


def _is_terminal(stream: TextIO) -> bool:
    return stream.isatty() and os.environ.get("TERM") != "dumb"


def _size(stream: TextIO) -> tuple[int, int]:
    """Columns and rows. A pipe has no rows."""
    columns, rows = os.get_terminal_size(stream.fileno()) if stream.isatty() else (0, 0)
    return columns or _WIDEST, rows


class Terminal:
    def __init__(self, stream: TextIO, locale: str, *, details: bool = False) -> None:
        self._locale, self._details = locale, details
        columns, self._rows = _size(stream)
        self._width = min(columns, _WIDEST)
        wanted = _is_terminal(stream) or bool(os.environ.get("FORCE_COLOR"))
        self._colour = wanted and not os.environ.get("NO_COLOR")

    def text(self, document: d.Document) -> str:
        text = self._blocks(document)
        is_too_tall = self._rows and text.count("\n") + 2 > self._rows and not self._details
        return self._fitted(document) if is_too_tall and d.ResultSection in map(type, document) else text

    def _blocks(self, document: d.Document) -> str:
        return "\n\n".join(filter(None, map(self._block, document)))

    def _fitted(self, document: d.Document) -> str:
        """A terminal shows the end of what is printed, so the list gives way to what stands above it."""
        places = [at for at, block in enumerate(document) if isinstance(block, d.ResultSection)]
        first = places[0] - isinstance(document[places[0] - 1], d.Heading)
        above, below = self._blocks(document[:first]), self._blocks(document[places[-1] + 1 :])
        room = self._rows - f"{above}\n\n{below}".strip().count("\n") - 5
        has_lead = d.Lead in map(type, document)
        rows: list[str] = []
        shown = 0
        for block in document[first : places[-1] + 1]:
            if isinstance(block, d.ResultSection):
                rows += self._brief(block, with_snippet=not has_lead or room >= 2 * len(places))
                shown += 1
                if shown >= _FEWEST_RESULTS and len(rows) >= room - 1:
                    break
            else:
                rows.append(self._block(block))
        hint = message("lsp-search fetch N opens a result. --details lists all {count}.", count=len(places))
        rows.append(self._styled(self._wrapped([hint], "", ""), _FAINT))
        return "\n\n".join(filter(None, [above, "\n".join(rows), below]))

    def _block(self, block: d.Block) -> str:
        match block:
            case d.Title(text, line, warnings):
                about = self._styled(self._wrapped(line, "", ""), _FAINT)
                trouble = (self._warning(warning, "") for warning in warnings)
                return "\n".join([self._block(d.Heading(1, [text])), about, *trouble])
            case d.Heading(_, line):
                return self._styled(self._wrapped(line, "", ""), _BOLD)
            case d.Paragraph(line):
                return self._wrapped(line, "", "")
            case d.Notice(line):
                return self._warning(line, "")
            case d.Bullets(lines):
                return "\n".join(self._wrapped(line, "- ", "  ") for line in lines)
            case d.Rows(lines):
                return "\n".join(" ".join(self._line(line).split()) for line in lines)
            case d.CodeBlock(text, _):
                return self._styled(printable(text), _CYAN)
            case d.SafeMarkdown():
                content = with_remarks(block, self._locale)[block.landing or 0 :]
                return printable("\n".join(content)).strip("\n")
            case d.ResultSection():
                title = self._styled(self._wrapped([f"{block.rank}. ", block.title], "", "   "), _BOLD)
                address = f"   {self._linked(printable(block.url), block.url)}"
                snippet = self._wrapped([block.snippet], "   ", "   ")
                return "\n".join(filter(None, [title, snippet, self._about(block, "   "), address]))
            case d.Lead(result, prose):
                title = self._block(d.Heading(2, [result.title]))
                return f"{title}\n{self._about(result, '')}\n\n{self._block(prose)}"
            case d.Prose(markdown):
                passage = markdown_reader.ParsedMarkdown(markdown)
                return self._laid_out(passage, passage.blocks, "", "")
            case d.Steps(steps):
                return "\n".join(self._wrapped(_with_means(step), "→ ", "  ") for step in steps)
            case d.Details(blocks):
                return self._blocks(blocks) if self._details else ""

    def _about(self, result: d.ResultSection, indent: str) -> str:
        facts = self._wrapped(d.dotted(result.origin, [result.trust, ": ", *result.facts]), indent, indent)
        return "\n".join([facts, *(self._warning([warning], indent) for warning in result.warnings)])

    def _brief(self, result: d.ResultSection, *, with_snippet: bool) -> list[str]:
        number, facts = f"{result.rank}. ", self._line([" · ", result.origin, " · ", result.trust])
        room = self._width - len(number) - d.columns(_ESCAPE.sub("", facts))
        title = _cut(result.title if site_of(result.url) else _telling_end(result.title, room), room)
        rows = [number + self._linked(title, result.url, _BOLD) + facts]
        if with_snippet and (snippet := self._plain(result.snippet)):
            rows.append(f"   {_cut(snippet, self._width - 3)}")
        return rows + [self._warning([warning], "   ") for warning in result.warnings]

    def _laid_out(
        self,
        text: "markdown_reader.ParsedMarkdown",
        blocks: "Sequence[markdown_reader.Block]",
        first: str,
        rest: str,
    ) -> str:
        """Markdown as text to read: wrapped, and without its marks and its links' addresses."""
        parts = []
        for block in blocks:
            if block.kind == "list":
                items = []
                for item in block.children:
                    number = _LIST_MARKER.search(text.lines[item.line][: len(rest) + 8])
                    marker = f"{number[0]} " if number else "- "
                    items.append(self._laid_out(text, item.children, rest + marker, rest + " " * len(marker)))
                parts.append("\n".join(items))
            elif block.kind == "quote":
                parts.append(self._laid_out(text, block.children, f"{rest}│ ", f"{rest}│ "))
            elif block.kind == "table":
                rows = (text.inline_text(row.text) for row in block.children)
                parts.append("\n".join(self._wrapped([row], rest, f"{rest}  ") for row in rows))
            elif block.kind == "code":
                lines = printable(block.text).split("\n")
                parts.append("\n".join(f"{rest}    {self._styled(line, _CYAN)}".rstrip() for line in lines))
            else:
                wrapped = self._wrapped(
                    d.with_code(text.inline_text(block.text, keep_ticks=True)), first, rest
                )
                parts.append(self._styled(wrapped, _BOLD) if block.kind == "heading" else wrapped)
            first = rest
        return f"\n{rest.rstrip()}\n".join(filter(None, parts))

    def _warning(self, line: d.Line, indent: str) -> str:
        return self._styled(self._wrapped(line, f"{indent}! ", f"{indent}  "), _YELLOW)

    def _wrapped(self, line: d.Line, first: str, rest: str) -> str:
        rows: list[str] = []
        used = self._width
        for word in self._line(line).split():
            size = d.columns(_ESCAPE.sub("", word))
            if used + 1 + size > self._width:
                indent = rest if rows else first
                rows.append(indent + word)
                used = len(indent) + size
            else:
                rows[-1] += f" {word}"
                used += 1 + size
        return "\n".join(rows)

    def _line(self, line: d.Line) -> str:
        return "".join(map(self._span, line))

    def _span(self, span: d.Span) -> str:
        match span:
            case d.Code(text):
                return self._styled(one_line(text), _CYAN) if self._colour else f"`{one_line(text)}`"
            case d.Link(text, url):
                shown = self._plain(text)
                return self._linked(shown, url) if self._colour else f"{shown} ({link_target(url)})"
            case d.Strong(text, tone):
                return self._styled(self._plain(text).strip(), _TONES[tone])
            case _:
                return self._plain(span)

    def _plain(self, text: d.Text) -> str:
        return printable(d.translated(text, self._locale))

    def _styled(self, text: str, style: str) -> str:
        """A style inside the text ends with a reset, after which this one is taken up again."""
        if not (self._colour and text):
            return text
        return f"\x1b[{style}m" + text.replace("\x1b[0m", f"\x1b[0;{style}m") + "\x1b[0m"

    def _linked(self, text: str, url: str, style: str = "4;34") -> str:
        styled = self._styled(text, style)
        if not (self._colour and site_of(url)):
            return styled
        return f"\x1b]8;;{link_target(url)}\x1b\\{styled}\x1b]8;;\x1b\\"


def _with_means(step: d.Step) -> d.Line:
    if step.url:  # written out, since not every terminal has links
        return [step.text, " (", link_target(step.url), ")"]
    return [step.text, " (", _HOW[step.action], ")"] if step.action in _HOW else [step.text]


def _telling_end(title: str, width: int) -> str:
    """A title in the docs is a trail of headings or a dotted name, whose first parts tell least."""
    separator = " › " if " " in title else "."
    while d.columns(title) > width and separator in title:
        title = f"…{title.partition(separator)[2]}"
    return title


def _cut(text: str, width: int) -> str:
    kept = width = max(width, 10)
    while d.columns(line := one_line(text, kept)) > width:
        kept -= 1
    return line


class StatusLine:
    """Progress on one line that is wiped at the end. Only a terminal is shown it."""

    def __init__(self, stream: TextIO, locale: str) -> None:
        self._stream, self._locale = stream, locale

    def __enter__(self) -> Progress:
        return self._report

    def __exit__(self, *_: object) -> None:
        self._show("")

    def _report(self, what: Message, done: float | None) -> None:
        share = "" if done is None else f"{done:4.0%} "
        self._show(one_line(share + what.translate(self._locale), _size(self._stream)[0] // 2 + 20))

    def _show(self, text: str) -> None:
        if _is_terminal(self._stream):
            self._stream.write(f"\r\x1b[K\x1b[{_FAINT}m{text}\x1b[0m")
            self._stream.flush()
