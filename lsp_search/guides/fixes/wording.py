"""Finds the passages that quote an error's message, or speak of what it speaks of."""

import builtins
import re
from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np

from lsp_search.common.words import terms
from lsp_search.guides.fixes.mentions import ABOUT_UPGRADING, short_owner
from lsp_search.guides.store import Manual
from lsp_search.passages.postings import Array, Postings
from lsp_search.query.question import ParsedError

MAX_TERMS = 60
_LEAST_EVIDENCE = 6  # in rarity: a message of one common word matches much, and proves little
_NEAR = 8  # terms
# Addresses, paths, the text of objects, and numbers.
_NOT_WORDING = re.compile(r"(?<!\S)\S*(?:://|[/\\][\w-]+\.\w)\S*|<[^<>]{20,}>|\b0x\w+|\b\d[\d:.-]*\b")
_TYPE = re.compile(r"(?:\w+\.)*([A-Z]\w+): ")
_QUOTED = re.compile(r"""(?<!\w)[`'"]([\w./ :=-]{2,40})[`'"]|\b(\w+_\w+|[a-z]+[A-Z]\w+)""")
_CALLED = re.compile(r"[A-Za-z_]\w*(?=\()")

WEIGHTS = {
    "text": 0.65,
    "covered": 0.25,
    "near": 0.2,
    "quoted": 0.3,
    "heading_quoted": 0.4,
    "heading": 0.1,
    "trail": 0.1,
    "page": 0.1,
    "names": 0.15,
    "type": 0.15,
    "type_heading": 0.2,
    "called": 0.15,
    "code": 0.5,
    "upgrading": 0.12,
    "changelog": -0.15,
}


class ErrorTerms:
    def __init__(self, error: ParsedError) -> None:
        text = _NOT_WORDING.sub(" ", error.headline)
        kind = _TYPE.match(text)
        text, fixed = text[kind.end() :] if kind else text, " ".join(error.fixed_wording)
        if error.missing and error.owner:  # the wording is the interpreter's, and fits any name
            text = fixed = f"{short_owner(error.owner)} {error.missing}"
            kind = None
        self.kind = terms(kind[1])[:1] if kind and kind[1] not in dir(builtins) else []
        own_name = terms(error.package or "")[:1]  # it stands all over its manual
        self.sequence = [term for term in terms(text) if term not in own_name][:MAX_TERMS]
        self.terms = list(dict.fromkeys(self.sequence))
        self.fixed = set(terms(fixed))
        self.names = _whole_terms(map("".join, _QUOTED.findall(text)))
        self.called = _whole_terms(_CALLED.findall(error.statement or ""))
        self.code = terms(error.code or "")

    def signals(self, manual: Manual) -> dict[str, Array]:
        """Of every chunk, each from 0 to 1."""
        index, sections = manual.index, manual.index.section
        pages = index.page[sections]
        body, heading = index.body.counts(self.terms), index.heading.counts(self.terms)[:, sections]
        # What was filled in and is unknown to the manual is the user's own. Unknown wording is a miss.
        is_fixed = np.array([term in self.fixed for term in self.terms], bool)
        weights = _rarity(body) * np.where(body.any(axis=1), np.where(is_fixed, 1, 0.7), 0.5 * is_fixed)
        weights *= 1 / (1 + np.arange(len(weights)) / 20)  # the message comes before its hints
        shares = weights / max(weights.sum(), _LEAST_EVIDENCE)
        share_of = dict(zip(self.terms, shares, strict=True))
        counts = body + 2 * heading
        in_page = np.array([np.bincount(pages, row) for row in body]).reshape(len(body), pages[-1] + 1)
        page_lengths = np.bincount(pages, index.body.lengths)
        is_upgrading = np.array([bool(ABOUT_UPGRADING.search(path)) for path in manual.paths])[pages]
        return {
            "text": shares @ (counts / (counts + 0.6 + 0.6 * index.body.lengths / 80)),
            "covered": shares @ counts.clip(max=1),
            "near": self._near(index.body, share_of),
            "quoted": self._quoted(index.body, share_of),
            "heading_quoted": self._quoted(index.heading, share_of)[sections],
            "heading": shares @ heading.clip(max=1),
            "trail": (shares @ index.trail.counts(self.terms).clip(max=1))[sections],
            "page": (shares @ (in_page / (in_page + 1 + page_lengths / 500)))[pages],
            "names": _rare_share(index.body, self.names),
            "type": _rare_share(index.body, self.kind),
            "type_heading": _rare_share(index.heading, self.kind)[sections],
            "called": _rare_share(index.body, self.called),
            "code": np.bincount(index.body.texts_with_phrase(self.code), minlength=index.body.size),
            "upgrading": is_upgrading,
            "changelog": manual.arrays["is_changelog"][pages] & ~is_upgrading,
        }

    def _near(self, postings: Postings, share_of: dict[str, float]) -> Array:
        """The share of the message's neighbouring terms that follow each other closely in each text too."""
        found = np.zeros(postings.size)
        for first, second in pairwise(self.terms):
            firsts, seconds = postings.positions_of(first), postings.positions_of(second)
            is_near = seconds.searchsorted(firsts + _NEAR, side="right") > seconds.searchsorted(firsts)
            found[postings.texts_at(firsts[is_near])] += (share_of[first] + share_of[second]) / 2
        return found

    def _quoted(self, postings: Postings, share_of: dict[str, float]) -> Array:
        """The share of the message that stands in each text in runs of three terms or more."""
        quoted = np.zeros((len(self.terms), postings.size), bool)
        for run in zip(self.sequence, self.sequence[1:], self.sequence[2:], strict=False):
            if not all(term in run[0] for term in run):  # one identifier and its parts
                holders = postings.texts_with_phrase(run)
                for term in run:
                    quoted[self.terms.index(term), holders] = True
        return np.asarray(np.array(list(share_of.values())) @ quoted)


def _whole_terms(names: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(term for name in names for term in terms(name)[:1]))[:MAX_TERMS]


def _rarity(counts: Array) -> Array:
    holders = np.count_nonzero(counts, axis=1)
    return np.asarray(np.log1p((counts.shape[1] - holders + 0.5) / (holders + 0.5)))


def _rare_share(postings: Postings, wanted: Sequence[str]) -> Array:
    counts = postings.counts(wanted)
    return np.asarray((_rarity(counts) / np.log(2 * postings.size + 2)) @ counts.clip(max=1)).clip(max=1)
