"""The code blocks and links of a document, so that editors need no parser."""

from msgspec import Struct

from lsp_search.common.markdown_reader import ParsedMarkdown

# Parsing all of a 2 MB page would take seconds.
MAX_CHARACTERS = 300_000
MAX_LINES = 12_000


class FencedCode(Struct, rename="camel"):
    line: int
    end_line: int  # of the closing fence
    text: str
    language: str | None


class InlineLink(Struct, rename="camel"):
    line: int
    end_line: int
    url: str
    text: str


def outline(markdown: str) -> tuple[list[FencedCode], list[InlineLink]]:
    """Of Markdown that is safe to show, so every link is one that may be followed."""
    document = _start_of(markdown)
    return _code(document), [InlineLink(it.line, it.line, it.url, it.text) for it in document.links]


def code_blocks(markdown: str) -> list[FencedCode]:
    return _code(_start_of(markdown)) if "```" in markdown else []


def _start_of(markdown: str) -> ParsedMarkdown:
    document = ParsedMarkdown("\n".join(markdown[:MAX_CHARACTERS].split("\n", MAX_LINES)[:MAX_LINES]))
    if len(markdown) > MAX_CHARACTERS or markdown.count("\n") >= MAX_LINES:
        del document.blocks[-1:]  # half of an example must not be offered for insertion
    return document


def _code(document: ParsedMarkdown) -> list[FencedCode]:
    return [FencedCode(it.line, it.end - 1, it.text, it.language) for it in document.code_blocks]
