"""A place in a manual that may fix an error."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from lsp_search.guides.model import GuidePage, Section
from lsp_search.guides.store import Manual


class FixLocation(NamedTuple):
    page: GuidePage
    section: Section
    start: int  # the line from which it is shown, if `focus` then fits
    focus: range  # the lines that matter
    strength: float


def sections_at(manual: Manual, numbers: Iterable[int]) -> Iterator[tuple[GuidePage, Section]]:
    """As `Manual.section_at`, but each page is decoded once."""
    pages, page_at = manual.index.page, cache(manual.page_at)
    for number in numbers:
        page = page_at(pages[number])
        yield page, page.sections[number - int(pages.searchsorted(pages[number]))]
