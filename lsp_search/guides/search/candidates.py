"""The most promising chunks of one manual, with their signals."""

import re
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from lsp_search.common.words import terms
from lsp_search.guides.store import Manual
from lsp_search.passages.postings import Array
from lsp_search.passages.signals import ChunkMatcher, Signals, best_of

CANDIDATES = 100
_CHANGELOG_HANDICAP = 0.15  # or a long changelog would fill the candidates
_ASKS_ABOUT_CHANGE = re.compile(
    r"deprecat|no longer|removed|renamed|moved to|upgrad|migrat\w+ (?:from|to)|breaking|change ?log|legacy"
    r"|release notes|what.?s new|\bv\d|version \d|\d\.\d|has no attribute|cannot import|unexpected keyword",
    re.IGNORECASE,
)
_TELLS_OF_CHANGE = terms("deprecated removed upgrade migration breaking renamed")
# What a page is for, by its path.
_ROLES = {
    "migration": re.compile(r"migrati(?:ng|on(?!s))|upgrad|deprecat|whats.?new"),
    "aside": re.compile(r"\b(?:contribut|internals|blog|community|develop(?:ers?|ment|ing)\b|about\b)"),
    "tutorial": re.compile(r"tutorial|\bintro|start|\blearn"),
}


class Candidates(NamedTuple):
    terms: list[str]
    chunks: Array
    signals: Signals


def measure(manual: Manual, question: str, cosines: Array | None) -> Candidates:
    index = manual.index
    matcher = ChunkMatcher(index, question)
    is_about_change = bool(_ASKS_ABOUT_CHANGE.search(question))
    in_changelog = manual.arrays["is_changelog"][index.page][index.section]
    rough = matcher.by_words + (0 if cosines is None else matcher.by_meaning(cosines))
    chunks = best_of(rough - _CHANGELOG_HANDICAP * (in_changelog & (not is_about_change)), CANDIDATES)
    chunks = chunks[(rough[chunks] > 0) & matcher.by_words.any()]  # everything is a little alike in meaning
    sections = index.section[chunks]
    roles = np.array([_roles_of(manual.paths[page]) for page in index.page[sections]], bool)
    migration, aside, tutorial = roles.reshape(-1, len(_ROLES)).T
    changes = index.body.counts(_TELLS_OF_CHANGE if is_about_change else [])[:, chunks]
    signals: Signals = matcher.signals(chunks, cosines)
    signals |= {
        "linked": np.log1p(manual.arrays["link_count"][sections]) / 3,
        "history_unasked": (in_changelog[chunks] | migration) & (not is_about_change),
        "migration_asked": migration & is_about_change,
        "change_asked": changes.sum(axis=0) > 0,
        "aside": aside,
        "tutorial": tutorial,
        "unknown": np.full(len(chunks), matcher.unknown_share),
    }
    return Candidates(matcher.terms, chunks, signals)


@lru_cache(maxsize=4096)
def _roles_of(path: str) -> tuple[bool, ...]:
    return tuple(bool(pattern.search(path.lower())) for pattern in _ROLES.values())
