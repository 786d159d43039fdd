"""Writes a Document, and progress, to a terminal."""

import os
import re
from typing import TextIO

from lsp_search.common.escape import link_target, one_line, printable
from lsp_search.common.messages import Message
from lsp_search.common.progress import Progress
from lsp_search.render import document as d
from lsp_search.render.markdown import with_remarks

_WIDEST = 100
_BOLD, _FAINT, _CYAN, _YELLOW = "1", "2", "36", "33"
_TONES = {None: _BOLD, "good": "32", "fair": _YELLOW, "bad": "31"}
_ESCAPE = re.compile("\x1b\\[[\\d;]*m|\x1b]8;;[^\x1b]*\x1b\\\\")


def _is_terminal(stream: TextIO) -> bool:
    return stream.isatty() and os.environ.get("TERM") != "dumb"


def _width(stream: TextIO) -> int:
    return (os.get_terminal_size(stream.fileno()).columns if stream.isatty() else 0) or _WIDEST


class Terminal:
    def __init__(self, stream: TextIO, locale: str) -> None:
        self._locale = locale
        self._width = min(_width(stream), _WIDEST)
        wanted = _is_terminal(stream) or bool(os.environ.get("FORCE_COLOR"))
        self._colour = wanted and not os.environ.get("NO_COLOR")

    def text(self, document: d.Document) -> str:
        return "\n\n".join(filter(None, map(self._block, document)))

    def _block(self, block: d.Block, indent: str = "") -> str:
        match block:
            case d.Heading(_, line):
                return self._styled(self._wrapped(line, "", indent), _BOLD)
            case d.Paragraph([d.Link(_, url)]) if indent:  # a result's address, to click or to copy
                return indent + self._linked(printable(url), url)
            case d.Paragraph(line):
                return self._wrapped(line, indent, indent)
            case d.Notice(line):
                return self._styled(self._wrapped(line, f"{indent}! ", f"{indent}  "), _YELLOW)
            case d.Bullets(lines):
                return "\n".join(self._wrapped(line, "- ", "  ") for line in lines)
            case d.CodeBlock(text, _):
                return self._styled(printable(text), _CYAN)
            case d.SafeMarkdown():
                return printable("\n".join(with_remarks(block, self._locale)[block.landing or 0 :])).strip(
                    "\n"
                )
            case d.ResultSection(_, blocks):
                return "\n".join(filter(None, (self._block(inner, "   ") for inner in blocks)))
            case d.Overview():  # the results themselves follow, and here nobody can jump to one
                return ""

    def _wrapped(self, line: d.Line, first: str, rest: str) -> str:
        rows: list[str] = []
        used = self._width
        for word in "".join(map(self._span, line)).split():
            size = d.columns(_ESCAPE.sub("", word))
            if used + 1 + size > self._width:
                indent = rest if rows else first
                rows.append(indent + word)
                used = len(indent) + size
            else:
                rows[-1] += f" {word}"
                used += 1 + size
        return "\n".join(rows)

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
        return f"\x1b[{style}m{text}\x1b[0m" if self._colour and text else text

    def _linked(self, text: str, url: str) -> str:
        if not self._colour:
            return text
        return f"\x1b]8;;{link_target(url)}\x1b\\{self._styled(text, '4;34')}\x1b]8;;\x1b\\"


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
        self._show(one_line(share + what.translate(self._locale), _width(self._stream) // 2 + 20))

    def _show(self, text: str) -> None:
        if _is_terminal(self._stream):
            self._stream.write(f"\r\x1b[K\x1b[{_FAINT}m{text}\x1b[0m")
            self._stream.flush()
