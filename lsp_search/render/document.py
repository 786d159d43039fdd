"""A document as structure. Text in it is only ever text: the Markdown and terminal writers escape it."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Literal

from msgspec import Struct

from lsp_search.common.messages import Message

Text = str | Message
StepAction = Literal["index", "online", "browser", "edit", "ratings"]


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


class Rows(Struct):
    """Lines that a program may read, so a terminal neither wraps nor marks them."""

    lines: Sequence[Line]


class CodeBlock(Struct):
    text: str
    language: str | None


class SafeMarkdown(Struct):
    """A page's content, which its reader has already made safe."""

    text: str
    remarks: dict[int, list[Message]] = {}  # by the line that closes the code block which they are about
    landing: int | None = None  # the line that the URL's fragment names


class Prose(Struct):
    """A passage of a page, as Markdown that is safe to show. A terminal lays it out for reading."""

    markdown: str


class Title(Struct):
    """What was asked, what was sent for it, and what went wrong."""

    text: Text
    line: Line
    warnings: Sequence[Line]


class ResultSection(Struct, kw_only=True):
    rank: int  # from 1
    url: str
    title: str
    origin: Text  # the package and its version, or the site
    trust: Strong
    facts: Line  # the reason for the label, the date and the like
    warnings: Sequence[Message]
    snippet: Text


class Lead(Struct):
    """The passage that a search leads with, and the result that it is from."""

    result: ResultSection
    prose: Prose


class Step(Struct):
    """What the user can do next. Each edge offers the action in its own way."""

    action: StepAction
    text: Message
    url: str | None = None


class Steps(Struct):
    steps: Sequence[Step]


class Details(Struct):
    """Shown only to whoever asks for it."""

    blocks: "Document"


Block = (
    Heading | Paragraph | Notice | Bullets | Rows | CodeBlock | SafeMarkdown
    | Prose | Title | ResultSection | Lead | Steps | Details
)  # fmt: skip
Document = list[Block]


def prose(markdown: str, title: str) -> Prose:
    """For a passage that stands under this title, so without a first heading that repeats it."""
    first, _, rest = markdown.partition("\n")
    is_repeat = first.startswith("#") and title.endswith(first.lstrip("# ").replace("`", ""))
    return Prose(rest if is_repeat else markdown)


def dotted(*parts: Span | list[Span] | None) -> list[Span]:
    """The parts that are present, with a dot between them."""
    return joined((part for part in parts if part), " · ")


def joined(parts: Iterable[Span | list[Span]], separator: str) -> list[Span]:
    spans: list[Span] = []
    for part in parts:
        spans += [separator, *(part if isinstance(part, list) else [part])]
    return spans[1:]


def with_code(text: str) -> list[Span]:
    """Plain text in which backticks mark the code."""
    return [Code(piece) if index % 2 else piece for index, piece in enumerate(re.split("`([^`]+)`", text))]


def translated(text: Text, locale: str) -> str:
    return text if isinstance(text, str) else text.translate(locale)


def columns(text: str) -> int:
    """How wide the text is in a terminal or an editor, where a Chinese character takes two cells."""
    if text.isascii():
        return len(text)
    return sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in text)
