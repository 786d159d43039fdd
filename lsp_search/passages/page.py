"""The parts of one Markdown page that best answer a question. With a model, call it only inside a Worker."""

import logging
from collections.abc import Collection, Iterable
from typing import NamedTuple

import numpy as np

from lsp_search.common.markdown_reader import ParsedMarkdown
from lsp_search.common.words import terms
from lsp_search.passages import weights
from lsp_search.passages.chunks import ChunkIndex, build_index, describe_chunks, with_subsections
from lsp_search.passages.cutting import Excerpt, excerpt
from lsp_search.passages.postings import Array
from lsp_search.passages.signals import ChunkMatcher, Signals, best_of, weigh
from lsp_search.passages.span import SectionSpan
from lsp_search.semantic.embedding import embed
from lsp_search.semantic.model import Model

log = logging.getLogger(__name__)

_CANDIDATES = 60
_EMBEDDED = 12  # each takes about 20 ms
_LONGEST_TERM = 200  # characters
_TERM_LEVEL = 7  # below every heading


class PagePassage(NamedTuple):
    trail: tuple[str, ...]  # the headings above it, and last its own
    excerpt: Excerpt
    share: float  # from 0 to 1: the chance that it is the best of the page


def best_passages(
    markdown: str, question: str, model: Model | None = None, *, starts: Iterable[int] = (), limit: int = 1
) -> list[PagePassage]:
    """Best first, without overlap. `starts` are lines where a section starts though they are no heading.

    It is empty if nothing on the page has to do with the question.
    """
    document = ParsedMarkdown(markdown)
    spans = page_spans(document, set(starts))
    index, chunks, signals = page_signals(document, spans, question, model)
    if not len(chunks):
        return []
    scores = weigh(weights.ORDER_WITH_MODEL if "meaning" in signals else weights.ORDER, signals)
    shares = np.exp(scores - scores.max())
    found: list[PagePassage] = []
    for at in np.argsort(-scores, kind="stable"):
        number = index.section[chunks[at]]
        focus, within = index.lines_of(chunks[at], spans[number]), with_subsections(spans, number)
        if any(each.excerpt.line <= focus.start < each.excerpt.end for each in found):
            continue
        # What is shown already bounds this passage on both sides.
        start = max([within.start, *(each.excerpt.end for each in found if each.excerpt.end <= focus.start)])
        stop = min([within.stop, *(each.excerpt.line for each in found if each.excerpt.line > focus.start)])
        cut = excerpt(document.lines, range(start, stop), focus, terms(question))
        found.append(PagePassage(spans[number].trail, cut, float(shares[at] / shares.sum())))
        if len(found) == limit:
            break
    return found


def page_signals(
    document: ParsedMarkdown, spans: list[SectionSpan], question: str, model: Model | None
) -> tuple[ChunkIndex, Array, Signals]:
    """The chunks that may answer, and their signals."""
    index = build_index([(document.lines, spans)])
    matcher = ChunkMatcher(index, question)
    chunks = best_of(matcher.by_words, _CANDIDATES if matcher.by_words.any() else 0)
    if model and len(chunks) > 1:
        best = chunks[best_of(weigh(weights.ORDER, matcher.signals(chunks, None)), _EMBEDDED)]
        try:
            return index, best, matcher.signals(best, _cosines(document, spans, index, best, question, model))
        except Exception:  # the runtime's errors share no base class
            log.warning("The model failed, so the page is ranked without it", exc_info=True)
    chunks = chunks[matcher.by_words[chunks] > 0]
    return index, chunks, matcher.signals(chunks, None)


def _cosines(
    document: ParsedMarkdown,
    spans: list[SectionSpan],
    index: ChunkIndex,
    chunks: Array,
    question: str,
    model: Model,
) -> Array:
    sections = index.section[chunks]
    places = chunks - index.section.searchsorted(sections)
    described = {number: describe_chunks(document, spans[number]) for number in set(sections)}
    texts = [described[number][place] for number, place in zip(sections, places, strict=True)]
    vectors = embed(model.folder, [question, *texts])
    found = np.full(index.body.size, np.nan)
    found[chunks] = vectors[1:] @ vectors[0]
    return found


def page_spans(document: ParsedMarkdown, starts: Collection[int]) -> list[SectionSpan]:
    """Its sections. `starts` are lines that start one without being a heading, such as a term's."""
    headings = {heading.line: (heading.level, heading.title) for heading in document.headings}
    openers, after_opener = {}, False
    for block in document.blocks:
        is_term = block.line in starts and (block.kind == "code" or 0 < len(block.text) <= _LONGEST_TERM)
        if block.line in headings:
            openers[block.line] = headings[block.line]
        elif is_term and not after_opener:  # a signature under its heading, or a second name, opens nothing
            openers[block.line] = _TERM_LEVEL, document.text([block]).partition("\n")[0][:_LONGEST_TERM]
        after_opener = is_term or block.line in headings
    lines = sorted({0, *openers})
    spans: list[SectionSpan] = []
    above: list[tuple[int, str]] = []
    for line, end in zip(lines, [*lines[1:], len(document.lines)], strict=True):
        if opener := openers.get(line):
            above = [*(each for each in above if each[0] < opener[0]), opener]
        spans.append(SectionSpan(trail=tuple(title for _, title in above), line=line, end=end))
    return spans
