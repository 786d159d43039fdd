"""Finds the passages that quote an error's message, or speak of what it speaks of."""

import re
from collections.abc import Sequence

import numpy as np

from lsp_search.common.words import terms
from lsp_search.guides.store import Manual
from lsp_search.passages.postings import Array, Postings
from lsp_search.query.question import ParsedError

MAX_TERMS = 60
# Addresses, paths, the text of objects, and numbers.
_NOT_WORDING = re.compile(r"(?<!\S)\S*(?:://|[/\\][\w-]+\.\w)\S*|<[^<>]{20,}>|\b0x\w+|\b\d[\d:.-]*\b")
_TYPE = re.compile(r"(?:\w+\.)*(\w*(?:Error|Exception|Warning)|(?<=\.)[A-Z]\w+): ")
_CALLED = re.compile(r"[A-Za-z_]\w*(?=\()")
_ABOUT_ERRORS = re.compile(r"error|message|troubleshoot|faq|pitfall|checks", re.IGNORECASE)
_ABOUT_UPGRADING = re.compile(r"migrati(?:ng|on(?!s))|upgrad|deprecat", re.IGNORECASE)

WEIGHTS = {
    "text": 0.6,
    "covered": 0.2,
    "quoted": 0.5,
    "heading_quoted": 0.5,
    "heading": 0.1,
    "type": 0.1,
    "called": 0.1,
    "code": 0.5,
    "errors_page": 0.03,
    "upgrading": 0.02,
    "changelog": -0.12,
}


class ErrorTerms:
    """The terms of one error."""

    def __init__(self, error: ParsedError) -> None:
        text = _NOT_WORDING.sub(" ", error.headline)
        kind = _TYPE.match(text)
        self.kind = terms(kind[1])[:1] if kind else []
        self.sequence = terms(text[kind.end() :] if kind else text)[:MAX_TERMS]
        self.terms = list(dict.fromkeys(self.sequence))
        self.fixed = set(terms(" ".join(error.fixed_wording)))
        self.called = [term for name in _CALLED.findall(error.statement or "") for term in terms(name)[:1]]
        self.code = terms(error.code or "")

    def signals(self, manual: Manual) -> dict[str, Array]:
        """Of every chunk, each from 0 to 1."""
        index = manual.index
        body, heading = index.body.counts(self.terms), index.heading.counts(self.terms)[:, index.section]
        rarity = _rarity(body)
        # What was filled in and is unknown to the manual is the user's own. Unknown wording is a miss.
        is_fixed = np.array([term in self.fixed for term in self.terms], bool)
        weights = rarity * np.where(body.any(axis=1), np.where(is_fixed, 1, 0.7), 0.5 * is_fixed)
        weights *= 1 / (1 + np.arange(len(weights)) / 20)  # the message comes before its hints
        shares = weights / max(weights.sum(), 1e-9)
        counts = body + 2 * heading
        damping = 0.6 + 0.6 * index.body.lengths / 80
        share_of = dict(zip(self.terms, shares, strict=True))
        pages = index.page[index.section]
        is_upgrading = _matching(manual, _ABOUT_UPGRADING)[pages]
        return {
            "text": shares @ (counts / (counts + damping)),
            "covered": shares @ counts.clip(max=1),
            "quoted": self._quoted(index.body, share_of),
            "heading_quoted": self._quoted(index.heading, share_of)[index.section],
            "heading": shares @ heading.clip(max=1),
            "type": _rare_share(index.body, self.kind),
            "called": _rare_share(index.body, self.called),
            "code": np.isin(np.arange(index.body.size), index.body.texts_with_phrase(self.code)),
            "errors_page": _matching(manual, _ABOUT_ERRORS)[pages],
            "upgrading": is_upgrading,
            "changelog": manual.arrays["is_changelog"][pages] & ~is_upgrading,
        }

    def _quoted(self, postings: Postings, share_of: dict[str, float]) -> Array:
        """The share of the message that stands in each text in runs of three terms or more."""
        quoted = np.zeros((len(self.terms), postings.size), bool)
        for run in zip(self.sequence, self.sequence[1:], self.sequence[2:], strict=False):
            if not all(term in run[0] for term in run):  # one identifier and its parts
                holders = postings.texts_with_phrase(run)
                for term in run:
                    quoted[self.terms.index(term), holders] = True
        return np.asarray(np.array(list(share_of.values())) @ quoted)


def _rarity(counts: Array) -> Array:
    holders = np.count_nonzero(counts, axis=1)
    return np.asarray(np.log1p((counts.shape[1] - holders + 0.5) / (holders + 0.5)))


def _rare_share(postings: Postings, wanted: Sequence[str]) -> Array:
    counts = postings.counts(wanted)
    return np.asarray((_rarity(counts) / np.log(2 * postings.size + 2)) @ counts.clip(max=1)).clip(max=1)


def _matching(manual: Manual, pattern: re.Pattern[str]) -> Array:
    return np.array([bool(pattern.search(path)) for path in manual.paths])
