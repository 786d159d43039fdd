"""Cuts sections into chunks of a few paragraphs, which are what is scored, and indexes them."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from lsp_search.common.markdown_reader import ParsedMarkdown
from lsp_search.passages.cutting import without_link_targets
from lsp_search.passages.postings import Array, Postings, build_postings
from lsp_search.passages.span import SectionSpan

_USUAL, _LONGEST, _SHORTEST = 800, 1500, 300  # characters
_DESCRIBED_CHARACTERS = 700


class ChunkIndex(NamedTuple):
    body: Postings  # of chunks
    heading: Postings  # of sections
    trail: Postings  # of sections: the headings above
    line: Array  # of each chunk, in its page
    section: Array  # of each chunk
    offset: Array  # of each chunk: the characters before it in all the pages, and then their total
    has_code: Array  # of each chunk
    page: Array  # of each section

    def lines_of(self, chunk: int, span: SectionSpan) -> range:
        is_last = chunk + 1 == len(self.line) or self.section[chunk + 1] != self.section[chunk]
        return range(self.line[chunk], span.end if is_last else self.line[chunk + 1])


def build_index(pages: Iterable[tuple[Sequence[str], Sequence[SectionSpan]]]) -> ChunkIndex:
    """Of each page's lines and sections."""
    spans: list[SectionSpan] = []
    texts, starts, sections, page_numbers = [], [], [], []
    for number, (lines, own) in enumerate(pages):
        for span in own:
            for line, end in _cut(lines, span):
                texts.append(without_link_targets("\n".join(lines[line:end])))
                starts.append(line)
                sections.append(len(spans))
            spans.append(span)
            page_numbers.append(number)
    return ChunkIndex(
        build_postings(texts),
        build_postings(map(_heading_of, spans)),
        build_postings(" ".join(span.trail[:-1] or span.trail) for span in spans),
        np.array(starts, np.int32),
        np.array(sections, np.int32),
        np.cumsum([0, *map(len, texts)]),
        np.array(["```" in text for text in texts], bool),
        np.array(page_numbers, np.int32),
    )


def with_subsections(spans: Sequence[SectionSpan], number: int) -> range:
    """The lines of a section and of those under it."""
    own, end = spans[number], spans[number].end
    for span in spans[number + 1 :]:
        if span.trail[: len(own.trail)] != own.trail:
            break
        end = span.end
    return range(own.line, end)


def describe_chunks(document: ParsedMarkdown, span: SectionSpan) -> list[str]:
    """What the model reads of each chunk: the headings, the prose and, if there is room, the code."""
    title, described = ": ".join(dict.fromkeys(span.trail[:1] + span.trail[-2:])), []
    first = bisect_right(document.blocks, span.line, key=lambda block: block.end)
    stop = bisect_left(document.blocks, span.end, key=lambda block: block.line)
    blocks = [
        block
        for block in document.walk(document.blocks[first:stop])
        if block.text and block.kind != "heading"
    ]
    for line, end in _cut(document.lines, span):
        own = [block for block in blocks if block.line < end and block.end > line]
        prose = [document.inline_text(block.text) for block in own if block.kind != "code"]
        code = [
            " ".join(
                document.lines[max(line, block.line + block.fenced) : min(end, block.end - block.fenced)]
            )
            for block in own
            if block.kind == "code"
        ]
        text = " ".join(" ".join(prose + code).split())[:_DESCRIBED_CHARACTERS]
        described.append(f"{title}. {text}" if text else title)
    return described


def _heading_of(span: SectionSpan) -> str:
    own = span.trail[-1] if span.trail else ""
    return " ".join([own, *(name for name in span.names if name not in own)])


def _cut(lines: Sequence[str], span: SectionSpan) -> Iterator[tuple[int, int]]:
    """At blank lines where there are any. A section always has a chunk."""
    start, size = span.line, 0
    left = sum(map(len, lines[span.line : span.end]))
    for at in range(span.line, min(span.end, len(lines))) if left > _USUAL + _SHORTEST else ():
        if size > _USUAL and left > _SHORTEST and lines[at] and (size > _LONGEST or not lines[at - 1]):
            yield start, at
            start, size = at, 0
        size += len(lines[at])
        left -= len(lines[at])
    yield start, span.end
