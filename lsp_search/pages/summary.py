"""Extractive summaries: every line is a source's own, and cites it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from msgspec import Struct

from lsp_search.common.failures import Failure
from lsp_search.common.lazy import lazy
from lsp_search.common.messages import message
from lsp_search.common.page import Page
from lsp_search.common.worker import Worker
from lsp_search.semantic.model import Model

if TYPE_CHECKING:
    from lsp_search.pages.summaries import selection
    from lsp_search.pages.summaries.statements import Statement
else:
    selection = lazy("lsp_search.pages.summaries.selection")

TIMEOUT_S = 60  # it includes loading scikit-learn from a cold disk


class CitedPassage(Struct, frozen=True):
    title: str  # plain text
    markdown: str  # safe to show
    url: str  # the page's
    link: str  # the post or section in it


class Point(Struct, frozen=True):
    text: str  # plain, but for `code spans`
    url: str
    link: str | None = None
    context: str | None = None  # its heading, or the columns of its table
    quoted: bool = False  # it also stands in one of the passages


class Example(Struct, frozen=True):
    text: str
    language: str | None
    url: str
    link: str | None = None
    quoted: bool = False


class Summary(Struct, frozen=True):
    """Each part is best first."""

    key_points: tuple[Point, ...] = ()
    key_data: tuple[Point, ...] = ()
    code: tuple[Example, ...] = ()
    passages: tuple[CitedPassage, ...] = ()  # those that answer the question, if there is one


async def summarize(
    worker: Worker, pages: Sequence[Page], query: str | None, model: Model | None = None
) -> Summary:
    """Pages come best first. The query, or the fragment of a page's URL, focuses the summary."""
    if not pages:
        return Summary()
    try:
        return await worker.run(summarize_here, list(pages), query, model, timeout=TIMEOUT_S)
    except TimeoutError:
        raise Failure(message("Summarising took too long. Try again, or read the page instead.")) from None


def summarize_here(pages: Sequence[Page], query: str | None, model: Model | None = None) -> Summary:
    """The work itself, which loads scikit-learn into the calling process."""
    chosen = selection.select(pages, query, model)
    shown = {section: section.blocks[0].line + markdown.count("\n") for section, markdown in chosen.passages}

    def point(statement: "Statement") -> Point:
        section = statement.section
        context = statement.columns or section.heading
        return Point(
            statement.text, section.page.url, section.link, context, statement.line <= shown.get(section, -1)
        )

    return Summary(
        tuple(map(point, chosen.points)),
        tuple(map(point, chosen.figures)),
        tuple(
            Example(
                code.text, code.language, section.page.url, section.link, code.line <= shown.get(section, -1)
            )
            for section, code in chosen.examples
        ),
        tuple(
            CitedPassage(section.title, markdown, section.page.url, section.link)
            for section, markdown in chosen.passages
        ),
    )
