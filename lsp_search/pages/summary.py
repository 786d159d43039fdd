"""Extractive summaries: every line is a source's own, and cites it."""

from collections.abc import Sequence

from msgspec import Struct

from lsp_search.common.failures import Failure
from lsp_search.common.messages import message
from lsp_search.common.page import Page
from lsp_search.common.worker import Worker

TIMEOUT_S = 60  # it includes loading scikit-learn from a cold disk


class Point(Struct, frozen=True):
    text: str  # plain, but for `code spans`
    url: str  # the page's
    link: str | None = None  # the post or section in it
    context: str | None = None  # of key data: its heading, or the columns of its table


class Example(Struct, frozen=True):
    text: str
    language: str | None
    url: str
    link: str | None = None


class Summary(Struct, frozen=True):
    key_points: tuple[Point, ...] = ()  # best first
    key_data: tuple[Point, ...] = ()
    code: tuple[Example, ...] = ()


async def summarize(worker: Worker, pages: Sequence[Page], query: str | None) -> Summary:
    """Pages come best first. The query, or the fragment of a page's URL, focuses the summary."""
    if not pages:
        return Summary()
    try:
        return await worker.run(summarize_here, list(pages), query, timeout=TIMEOUT_S)
    except TimeoutError:
        raise Failure(message("Summarising took too long. Try again, or read the page instead.")) from None


def summarize_here(pages: Sequence[Page], query: str | None) -> Summary:
    """The work itself, which loads scikit-learn into the calling process."""
    from lsp_search.pages.digest.examples import best_example
    from lsp_search.pages.digest.facts import key_data
    from lsp_search.pages.digest.points import key_points
    from lsp_search.pages.digest.study import Study

    study = Study(pages, query)
    return Summary(key_points(study), key_data(study), best_example(study))
