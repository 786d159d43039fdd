"""Cuts a section into statements that can be read on their own, and tells which of them state a figure."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from lsp_search.common.markdown_reader import Block
from lsp_search.pages.summaries.sections import PageSection

# Bytes, after which a paragraph is cut before the next sentence that stands on its own.
_ENOUGH_OF_ARTICLE, _ENOUGH_OF_POST = 300, 60
MAX_LENGTH = 900  # characters
MAX_FIGURE_LENGTH = 350
MAX_ROWS = 300  # of a table

_SENTENCE_END = re.compile(
    r"""`[^`]*`|\b(?:e\.g|i\.e|vs|cf)\.|(?P<end>[.!?]["'”’)]* (?![a-z])|[。！？][”’」）]*)"""
)
# A sentence that opens so needs the one before it.
_REFERS_BACK = re.compile(
    r"(?:Th(?:is|at|ese|ose|ey|eir|en|us|erefore)|Its?|Such|Both|Here|Otherwise|However|But|And|Or|Also|So"
    r"|Instead|If (?:so|not|it|this|True|False)|In (?:this|that|other|which)|For (?:example|instance)"
    r"|Defaults?|The default)\b|If `\w+`,"
    r"|[(这那但它其该此]|否则|因此|所以|默认"
)
_VALUE = r"(?:\d|`[^`]+`|\b(?:true|false|none|null|on|off)\b)"
_FIGURE = re.compile(
    r"\b(?:added|new|introduced|changed|removed|deprecated|fixed|since|requires?)\b[^.]{0,40}?\d\.\d"
    r"|\d\+? (?:or|and) (?:later|newer|higher|above)|\d\.\d+ ?版本|版本 ?v?\d"
    rf"|(?:\bdefault(?:s to|:|(?: \w+){{0,3}} (?:is|of))|默认值?[为是：])\s*{_VALUE}"
    r"|(?:\b(?:maximum|minimum|limit(?:ed)?|at (?:most|least)|up to)\b|最[大多小少]|[上下]限)"
    r"[^.`]{0,20}?(?<![a-z])\d"
    r"|\d ?(?:%|(?:[kmgt]i?b|bytes|bits|ms|(?:milli)?seconds|minutes|hours|days)\b|毫?秒|分钟|小时|字节)",
    re.IGNORECASE,
)
_MAY_BE_FIGURE = re.compile(r"[0-9默]|efault")
_FIGURE_COLUMN = re.compile(r"\b(?:default|version|since|limit|max|min)|默认|版本|限", re.IGNORECASE)
_CHECKBOX = re.compile(r"\[[ xX]\] ")
_CODE_SPAN = re.compile(r"`[^`]*`")


@dataclass(slots=True, eq=False)
class Statement:
    text: str  # plain, but for `code spans`
    section: PageSection
    line: int  # in its section's document
    place: int  # among the statements of its section
    is_figure: bool  # it states a version, a default, a limit or a measure
    columns: str | None = None  # of a table's row


def statements_of(section: PageSection) -> Iterator[Statement]:
    document, place, label = section.document, 0, ""
    for block in document.walk(section.blocks):
        if block.kind == "table":
            yield from _rows(section, block)
        if block.kind != "paragraph" or _CHECKBOX.match(block.text):
            label *= not block.text
            continue
        paragraph = document.inline_text(block.text[: 5 * MAX_LENGTH], keep_ticks=True)
        if paragraph.endswith((":", "：")) and _FIGURE.search(paragraph) and len(paragraph) < 40:
            label = paragraph + " "  # "Changed in version 3.1:" is the start of the next paragraph
            continue
        for text in _cut(label + paragraph, _ENOUGH_OF_POST if section.page.posts else _ENOUGH_OF_ARTICLE):
            is_figure = _is_figure(text)
            # A reply may be as short as "Use `sorted`".
            is_pointer = section.answers and section.page.posts and ("`" in text or "://" in text)
            if len(text) <= MAX_LENGTH and (is_figure or is_pointer or not _is_caption(text)):
                yield Statement(text, section, block.line, place, is_figure)
                place += 1
        label = ""


def _cut(paragraph: str, enough: int) -> Iterator[str]:
    """A short paragraph stays whole, unless a figure in it can stand on its own."""
    ends = [found.end() for found in _SENTENCE_END.finditer(paragraph) if found["end"]]
    text = ""
    for start, end in zip([0, *ends], [*ends, len(paragraph)], strict=True):
        sentence = paragraph[start:end]
        can_end = len(text.encode()) >= enough or _is_figure(text) or _is_figure(sentence)
        if text and ((can_end and not _REFERS_BACK.match(sentence)) or len(text + sentence) > MAX_LENGTH):
            yield text.strip()
            text = ""
        text += sentence
    if text.strip():
        yield text.strip()


def _is_figure(text: str) -> bool:
    if not _MAY_BE_FIGURE.search(text):  # far cheaper
        return False
    is_whole = len(text) <= MAX_FIGURE_LENGTH and not text.rstrip().endswith(tuple(":?：？"))
    return is_whole and not _CODE_SPAN.fullmatch(text) and _FIGURE.search(text) is not None


def _is_caption(text: str) -> bool:
    """A title, a signature or a bare address."""
    words = _CODE_SPAN.sub("", text).strip()
    if text.endswith((".", "。")):
        return len(words) < 3
    return words.count(" ") < 2 if words.isascii() else len(words) < 8


def _rows(section: PageSection, table: Block) -> Iterator[Statement]:
    """Only those that state a figure."""
    header, *rows = (
        section.document.inline_text(row.text[:2000], keep_ticks=True) for row in table.children[:MAX_ROWS]
    )
    columns = [at for at, name in enumerate(header.split("|")) if _FIGURE_COLUMN.search(name)]
    for place, row in enumerate(rows):
        cells = [cell for at, cell in enumerate(row.split("|")) if at in columns]
        if len(row) <= MAX_FIGURE_LENGTH and (
            re.search(_VALUE, " ".join(cells), re.IGNORECASE) or _is_figure(row)
        ):
            yield Statement(row, section, table.line + 2 + place, place, True, header)
