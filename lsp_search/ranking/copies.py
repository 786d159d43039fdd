"""Recognises pages that republish Stack Overflow or GitHub, and folds them under their originals."""

import re
from collections.abc import Callable, Sequence
from typing import Literal

from lsp_search.known.sites import SiteAddress, site_kind
from lsp_search.ranking.canonical import thread_key
from lsp_search.ranking.merging import Candidate, headline

Original = Literal["Stack Overflow", "GitHub"]

_MIN_TITLE_WORDS = 6  # independent pages often share a shorter title
_LISTED: dict[str | None, Original] = {"stackoverflow-copy": "Stack Overflow", "github-copy": "GitHub"}
_GENUINE_HOST = re.compile(
    r"(?:^|\.)(?:stackoverflow(?:\.blog|\.co|\.help|teams\.com)|"
    r"github(?:\.(?:io|blog|dev|community)|(?:usercontent|status|next|assets|universe|copilot)\.com))$"
)
# Host names that borrow the original's, and paths that keep its numbering.
_STACK_OVERFLOW_SHAPE = re.compile(
    r"[^/]*stack-?o(?:ver|om)[^/]*/|[^/]*/(?:[a-z]{2}/)?(?:questions?|q)/\d{7,8}/[^/-]+-[^/-]+-"
)
_GITHUB_SHAPE = re.compile(
    r"(?:[^/]*\.)?[^./]*github[^./]*\.[a-z]+/|[^/]*/(?:issue/[^/]+/[^/]+|repo/[^/]+/[^/]+/issues)/\d+$"
)
_LONGEST_SHAPE = 400
_NUMBER = re.compile(r"\d{6,}")


def listed_copy_of(page: SiteAddress) -> Original | None:
    return _LISTED.get(site_kind(page))


def shaped_like_copy_of(page: SiteAddress) -> Original | None:
    if site_kind(page) or _GENUINE_HOST.search(page.host):
        return None
    place = f"{page.host}{page.path}"[:_LONGEST_SHAPE]
    if _STACK_OVERFLOW_SHAPE.match(place):
        return "Stack Overflow"
    return "GitHub" if _GITHUB_SHAPE.match(place) else None


def fold(candidates: Sequence[Candidate], may_be_copy: Callable[[Candidate], bool]) -> list[Candidate]:
    """Move each copy into the `copies` of its original. It adds no vote: scrapers are not witnesses."""
    originals = [c for c in reversed(candidates) if thread_key(c.page) and site_kind(c.page) != "forum"]
    if not originals:
        return list(candidates)
    by_title = {headline(original.hit.title): original for original in originals}
    by_number = {original.key.rpartition("/")[2]: original for original in originals}

    def original_of(candidate: Candidate) -> Candidate | None:
        title = headline(candidate.hit.title)
        if not (listed_copy_of(candidate.page) or shaped_like_copy_of(candidate.page)):
            return by_title.get(title) if len(title.split()) >= _MIN_TITLE_WORDS else None
        numbered = (by_number[n] for n in _NUMBER.findall(candidate.page.path) if n in by_number)
        return next(numbered, by_title.get(title) if title else None)  # a translation keeps only the number

    kept = []
    for candidate in candidates:
        original = original_of(candidate) if may_be_copy(candidate) else None
        if original and original is not candidate and original.off_topic <= candidate.off_topic:
            original.copies += (candidate.hit.url,)
        else:
            kept.append(candidate)
    return kept
