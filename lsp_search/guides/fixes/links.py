"""Finds the page of a manual that an error's link or code stands for."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from lsp_search.guides.store import Manual

_ABOUT_ERRORS = re.compile(r"error|message|troubleshoot|faq", re.IGNORECASE)
_ENDING = re.compile(r"(?:/(?:index|readme))?(?:\.\w{2,5})?/*$")
_ORDER = re.compile(r"(?<![^/])\d+[-_.]")  # `01-app`


def linked(manual: Manual, url: str) -> Iterator[tuple[int, int | None]]:
    """The page's number and, if the link names a part of it, the line. Docs move, so only its end counts."""
    address, _, fragment = unquote(url).partition("#")
    wanted = _segments(address.partition("?")[0].partition("://")[2].partition("/")[2])
    shared = [_shared(wanted, _segments(path)) for path in manual.paths]
    if best := max(shared, default=0):
        for number in [number for number, count in enumerate(shared) if count == best][:1]:
            yield number, manual.page_at(number).anchors.get(fragment)
        return
    # A short link, such as `/e/21/bhk3`, ends in the name of a section of the page on errors.
    name = (fragment or wanted[-1]).lower()
    for number, path in enumerate(manual.paths):
        if len(name) > 3 and _ABOUT_ERRORS.search(path.rpartition("/")[2]):
            anchors = manual.page_at(number).anchors
            yield from ((number, anchors[each]) for each in (name, f"error-{name}") if each in anchors)


def _segments(path: str) -> list[str]:
    return _ORDER.sub("", _ENDING.sub("", path.lower())).split("/")


def _shared(wanted: list[str], own: list[str]) -> int:
    """How many parts they end in alike."""
    pairs = zip(reversed(wanted), reversed(own), strict=False)
    return next((count for count, (a, b) in enumerate(pairs) if a != b or not a), min(len(wanted), len(own)))
