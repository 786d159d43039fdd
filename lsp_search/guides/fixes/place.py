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
    """Each page is decoded once."""
    page_at = cache(manual.page_at)
    for page, number in map(manual.place_of, numbers):
        yield page_at(page), page_at(page).sections[number]
