"""Chooses what a summary says: statements by their TF-IDF vectors, then passages and an example."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

from lsp_search.common.markdown_reader import Block
from lsp_search.common.page import Page
from lsp_search.common.words import terms
from lsp_search.pages.summaries.sections import PageSection, sections_of
from lsp_search.pages.summaries.statements import Statement, statements_of
from lsp_search.passages.cutting import cut_passage
from lsp_search.passages.repeats import SeenText
from lsp_search.semantic.model import Model

MAX_POINTS = 7
MAX_FIGURES = 8
MAX_PASSAGES = 3
MAX_STATEMENTS = 500  # of a section
MAX_EXAMPLE_LINES = 120
_LONGEST_PASSAGE = 3500  # characters; what the ranking has cut already fits
_LEADING_POINTS = 2  # these stay key points even if they state a figure
_LEAST_MATCH = 0.5  # of the best page's, for another page's passage to be shown
_DUPLICATE = 0.7  # cosine
_PAGE_COST = 0.05  # for each page that ranks higher
_FULL_LENGTH = 120  # bytes: some twenty words, or forty Chinese characters
_NOT_A_STATEMENT = re.compile(r"[:?：？]\W{0,3}$|https?://")
_PERSONAL = re.compile(r"\bI\b|我(?!们)")
_NOT_AN_EXAMPLE = re.compile(r"^(?:Traceback \(|\s+at \S+.*:\d|\w*(?:Error|error|ERROR)[:\[])", re.MULTILINE)


class Selection(NamedTuple):
    """Each best first."""

    passages: list[tuple[PageSection, str]]
    points: list[Statement]
    figures: list[Statement]
    examples: list[tuple[PageSection, Block]]


def select(pages: Sequence[Page], question: str | None, model: Model | None) -> Selection:
    merit = {
        section: (0.3 if page.posts else 0.8) * section.weight - _PAGE_COST * rank
        for rank, page in enumerate(pages)
        for section in sections_of(page, question, model)
    }
    topic = terms(question or " ".join(page.title for page in pages))
    passages = _passages([section for section in merit if question and section.answers], topic)
    return Selection(
        [*islice(passages, MAX_PASSAGES)], *_points_and_figures(merit, topic), _example(merit, topic)
    )


def _points_and_figures(
    merit: dict[PageSection, float], topic: list[str]
) -> tuple[list[Statement], list[Statement]]:
    """Best first, and none that repeats one before it."""
    statements = [it for section in merit for it in islice(statements_of(section), MAX_STATEMENTS)]
    # The constant term keeps the vocabulary from being empty.
    texts = [*(terms(statement.text) for statement in statements), topic, [""]]
    matrix = TfidfVectorizer(analyzer=list, sublinear_tf=True).fit_transform(texts)
    vectors = matrix[:-2]
    centre = vectors.T @ np.ones(len(statements))
    scores = np.array([merit[statement.section] + _form(statement) for statement in statements])
    scores += vectors @ centre / (np.linalg.norm(centre) or 1)
    # All of a reply is about the question, but only a part of an article's passage may be.
    is_passage = np.array([it.section.answers and not it.section.page.posts for it in statements])
    scores += np.where(is_passage, 1.5, 0.3) * (vectors @ matrix[-2].toarray()[0])

    points: list[Statement] = []
    figures: list[Statement] = []
    likeness = np.zeros(len(statements))
    for at in np.argsort(-scores, kind="stable"):
        best = statements[at]
        is_data = best.columns or (best.is_figure and len(points) >= _LEADING_POINTS)
        chosen, most = (figures, MAX_FIGURES) if is_data else (points, MAX_POINTS)
        if len(chosen) < most and likeness[at] < _DUPLICATE:
            chosen.append(best)
            likeness = np.maximum(likeness, vectors @ vectors[at].toarray()[0])
    return points, figures


def _form(statement: Statement) -> float:
    """Early in its section, of some length, and neither a lead-in nor a question nor a personal remark."""
    return (
        0.5 * 0.8**statement.place
        + 0.3 * min(len(statement.text.encode()) / _FULL_LENGTH, 1)
        - 0.3 * bool(_NOT_A_STATEMENT.search(statement.text))
        - 0.15 * bool(_PERSONAL.search(statement.text))
    )


def _passages(sections: list[PageSection], topic: list[str]) -> Iterator[tuple[PageSection, str]]:
    """The best of each page, in the pages' order, and then the articles' others."""
    seen = SeenText()
    firsts = {section.page.url: section for section in reversed(sections)}
    seconds = [it for it in sections if not it.page.posts]
    matches = {it: _match(f"{it.title} {it.markdown}", topic) for it in firsts.values()}
    leading = [it for it in sections if it in matches and matches[it] >= _LEAST_MATCH * max(matches.values())]
    for section in leading + [it for it in seconds if it not in matches and firsts[it.page.url] in leading]:
        markdown = cut_passage(section.markdown, _LONGEST_PASSAGE)
        if markdown and not seen.has(markdown):
            seen.add(markdown)
            yield section, markdown


def _match(text: str, topic: list[str]) -> float:
    """The share of the topic's terms that the text has."""
    return len(set(topic).intersection(terms(text[:4000]))) / (len(set(topic)) or 1)


def _example(merit: dict[PageSection, float], topic: list[str]) -> list[tuple[PageSection, Block]]:
    def score(candidate: tuple[PageSection, Block]) -> float:
        section, code = candidate
        lines = code.text.count("\n") + 1
        return (
            2 * merit[section]
            + 0.3 * _match(code.text, topic)
            + 0.1 * min(lines, 4)
            - max(lines - 30, 0) / 60
        )

    candidates = [
        (section, code)
        for section in merit
        for code in section.document.walk(section.blocks)
        if code.kind == "code"
        and code.text.strip()
        and code.text.count("\n") < MAX_EXAMPLE_LINES
        and not _NOT_AN_EXAMPLE.match(code.text)
    ]
    return [max(candidates, key=score)] if candidates else []
