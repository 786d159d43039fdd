"""Go's doc comments (go.dev/doc/comment): plain text with headings, lists, indented code and links."""

import re

from lsp_search.common.escape import code_block, code_span, escape_inline, escape_line_start, link
from lsp_search.markup.blocks import dedent, indented_end, quote, run_end, split_lines

_DEFINITION = re.compile(r"^\[([^\[\]\n]+)\]: +(\w+://\S+)$", re.MULTILINE)
_BULLET = re.compile(r"\s*(?:[-*+•]|(\d{1,3})[.)])[ \t]+")
_INLINE = re.compile(
    r"(?<![\w\]])\[(?P<label>[^\[\]]{1,200})\](?!\w)|`(?P<code>[^`]{1,200})`(?!`)"
    r"|(?P<url>https?://[^\s<>]{0,500}[\w/=#])"
)
_SYMBOL = re.compile(r"\*?(?:(?:[\w.-]+/)*[A-Za-z]\w+(?:\.[A-Z]\w*){0,2}|[A-Z](?:\.[A-Z]\w*)?)")


def godoc_to_markdown(doc: str) -> str:
    doc = "\n".join(split_lines(doc))
    targets = dict(_DEFINITION.findall(doc))
    lines = [line.rstrip() for line in _DEFINITION.sub("", doc).split("\n")]
    blocks, at = [], 0
    while at < len(lines):
        end = at + 1
        if lines[at][:1].isspace():
            end = indented_end(lines, at)
            blocks.append(_indented(dedent(lines[at:end]), targets))
        elif lines[at]:
            end = run_end(lines, at, lambda line: line[:1].strip())
            blocks.append(_paragraph(lines[at:end], targets))
        at = end
    return "\n\n".join(blocks)


def _paragraph(lines: list[str], targets: dict[str, str]) -> str:
    text = " ".join(lines)
    if len(lines) == 1 and text.startswith("# "):
        return "## " + _inline(text[2:], targets)
    if text.startswith("Deprecated:"):
        return quote("**Deprecated**" + _inline(text.removeprefix("Deprecated"), targets))
    return escape_line_start(_inline(text, targets))


def _indented(lines: list[str], targets: dict[str, str]) -> str:
    if not _BULLET.match(lines[0]):
        code = "\n".join(lines)
        return code_block(code, "go" if re.search(r":=|\w\(|[{}]$|^import ", code, re.MULTILINE) else "text")
    items: list[list[str]] = []
    for line in filter(None, lines):
        if bullet := _BULLET.match(line):
            items.append([f"{bullet[1]}." if bullet[1] else "-", line[bullet.end() :]])
        else:
            items[-1].append(line.strip())
    return "\n".join(f"{marker} {_inline(' '.join(text), targets)}" for marker, *text in items)


def _inline(text: str, targets: dict[str, str]) -> str:
    parts, position = [], 0
    for found in _INLINE.finditer(text):
        parts.append(escape_inline(text[position : found.start()]))
        position, label = found.end(), found["label"]
        if found["url"]:
            parts.append(f"<{found['url']}>")
        elif label in targets:
            parts.append(link(label, targets[label]))
        elif found["code"] or _SYMBOL.fullmatch(label):
            parts.append(code_span(found["code"] or label))
        else:
            parts.append(escape_inline(found[0]))
    return "".join([*parts, escape_inline(text[position:])])
