"""Keeps text from users, buffers and the web as text in Markdown and terminals."""

import html
import re
from urllib.parse import quote

# Control characters, lone surrogates, and the bidirectional overrides that reorder what is shown.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
# Only what could start markup is escaped, because documents are also read unrendered.
_INLINE_MARKUP = re.compile(
    r"[`*\[\]|]|\\(?![A-Za-z0-9])|<(?=[^\s=\d-]|\S*@)|&(?=#?\w+;)|~(?=~)|(?<![^\W_])_|_(?![^\W_])"
)
_BLOCK_MARKUP = re.compile(r"^(\d*)((?<=\d)[.)](?= |$)|(?<!\d)[#>+=-])")
_ENTITY = re.compile(r"&#?\w{1,32};")


def printable(text: str) -> str:
    """Keep line feeds and tabs, and drop whatever a terminal would obey."""
    return text if text.isprintable() else _UNPRINTABLE.sub("", text)


def one_line(text: str, limit: int | None = None) -> str:
    line = printable(" ".join(text.split()))
    return line if limit is None or len(line) <= limit else line[: limit - 1].rstrip() + "…"


def unescape(text: str) -> str:
    """Only whole entities: in an address `&copy=1` is a parameter, and a huge number would raise."""
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)


def escape_inline(text: str) -> str:
    """For text in the middle of a line of Markdown. White space is left alone."""
    return _INLINE_MARKUP.sub(lambda found: "\\" + found[0], text)


def escape_line_start(markdown: str) -> str:
    """Keep a line from becoming a heading, quote, list item or rule."""
    found = _BLOCK_MARKUP.match(markdown)
    return f"{found[1]}\\{markdown[found.start(2) :]}" if found else markdown


def escape(text: str) -> str:
    """One line of Markdown that shows as this text, wherever it is put."""
    return escape_line_start(escape_inline(one_line(text)))


def code_span(text: str) -> str:
    line = one_line(text)
    if "`" not in line:
        return f"`{line or ' '}`"
    ticks = "`" * (_longest_ticks(line) + 1)
    return f"{ticks} {line} {ticks}"


def code_block(code: str, language: str | None = None) -> str:
    code = printable(code).strip("\n")
    fence = "`" * max(3, _longest_ticks(code) + 1)
    name = language if language and re.fullmatch(r"[\w+#.-]+", language) else ""
    return f"{fence}{name}\n{code}\n{fence}"


def link_target(url: str) -> str:
    """The URL as it can stand between a link's brackets. The caller has checked its scheme."""
    return quote(url, safe="%/:?#@!$&'+,;=*~", errors="ignore")


def link(text: str, url: str) -> str:
    return f"[{escape_inline(one_line(text))}]({link_target(url)})"


def _longest_ticks(text: str) -> int:
    return max(map(len, re.findall("`+", text))) if "`" in text else 0
