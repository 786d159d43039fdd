"""The code blocks and links of a document, so that editors need no parser."""

import re
from collections.abc import Iterator

from msgspec import Struct

from lsp_search.common.markdown_reader import ParsedMarkdown

# Parsing all of a 2 MB page would take seconds.
MAX_CHARACTERS = 300_000
MAX_LINES = 12_000
_DECLARED_NAME = re.compile(r"(?:@.*\n)*[^\n(<]{0,80}?(?:\b(?:class|interface|type) (\w+)|\b(\w+)[(<])")


class FencedCode(Struct, rename="camel"):
    line: int
    end_line: int  # of the closing fence
    text: str
    language: str | None
    is_signature: bool  # with an example below it, which is what a user wants to copy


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
    signatures = set(_signatures(document))
    return [
        FencedCode(it.line, it.end - 1, it.text, it.language, it.line in signatures)
        for it in document.code_blocks
    ]


def _signatures(document: ParsedMarkdown) -> Iterator[int]:
    """The line of each section's first code, if it declares what the heading names and other code follows."""
    names: list[str] = []
    waiting: list[int] = []
    follows_one = False
    for block in document.walk():
        if block.kind == "heading":
            names = re.findall(r"\w+", block.text.replace("\\", ""))
        elif block.kind == "code":
            declared = _DECLARED_NAME.match(block.text)
            if declared and follows_one:  # an overload, or an asynchronous twin
                waiting.append(block.line)
            elif declared and (declared[1] or declared[2]) in names:
                waiting = [block.line]
            else:
                yield from waiting
                waiting = []
            names = []
        follows_one = block.line in waiting
