"""A document as structure. Text in it is only ever text: the Markdown and terminal writers escape it."""

import unicodedata
from collections.abc import Iterable, Sequence
from typing import Literal

from msgspec import Struct

from lsp_search.common.messages import Message

Text = str | Message


class Code(Struct):
    text: str


class Link(Struct):
    text: Text
    url: str


class Strong(Struct):
    text: Text
    tone: Literal["good", "fair", "bad"] | None = None


Span = Text | Code | Link | Strong
Line = Sequence[Span]


class Heading(Struct):
    level: int
    line: Line


class Paragraph(Struct):
    line: Line


class Notice(Struct):
    line: Line


class Bullets(Struct):
    lines: Sequence[Line]


class CodeBlock(Struct):
    text: str
    language: str | None


class SafeMarkdown(Struct):
    """A page's content, which its reader has already made safe."""

    text: str
    remarks: dict[int, list[Message]] = {}  # by the line that closes the code block which they are about
    landing: int | None = None  # the line that the URL's fragment names


class Overview(Struct):
    """A table of the sections below it. Each row stands for the result at the same place in `urls`."""

    header: Sequence[Text]
    rows: Sequence[Sequence[Text]]
    urls: Sequence[str]


class ResultSection(Struct):
    url: str
    blocks: "Sequence[Block]"


Block = Heading | Paragraph | Notice | Bullets | CodeBlock | SafeMarkdown | Overview | ResultSection
Document = list[Block]


def dotted(*parts: Span | list[Span] | None) -> list[Span]:
    """The parts that are present, with a dot between them."""
    return joined((part for part in parts if part), " · ")


def joined(parts: Iterable[Span | list[Span]], separator: str) -> list[Span]:
    spans: list[Span] = []
    for part in parts:
        spans += [separator, *(part if isinstance(part, list) else [part])]
    return spans[1:]


def translated(text: Text, locale: str) -> str:
    return text if isinstance(text, str) else text.translate(locale)


def columns(text: str) -> int:
    """How wide the text is in a terminal or an editor, where a Chinese character takes two cells."""
    if text.isascii():
        return len(text)
    return sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in text)
