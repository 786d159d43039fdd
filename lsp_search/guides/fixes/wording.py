"""Finds the passages that quote an error's message, or speak of what it speaks of."""

import builtins
import re
from collections.abc import Iterable, Sequence

import numpy as np

from lsp_search.common.words import terms
from lsp_search.guides.fixes.mentions import ABOUT_UPGRADING, short_owner
from lsp_search.guides.store import Manual
from lsp_search.passages.postings import Array, Postings
from lsp_search.query.question import ParsedError

MAX_TERMS = 60
_LEAST_EVIDENCE = 6  # in rarity: a message of one common word matches much, and proves little
# Addresses, paths, the text of objects, and numbers.
_NOT_WORDING = re.compile(r"(?<!\S)\S*(?:://|[/\\][\w-]+\.\w)\S*|<[^<>]{20,}>|\b0x\w+|\b\d[\d:.-]*\b")
_TYPE = re.compile(r"(?:\w+\.)*([A-Z]\w+): ")
_QUOTED = re.compile(r"""(?<!\w)[`'"]([\w./ :=-]{2,40})[`'"]|\b(\w+_\w+|[a-z]+[A-Z]\w+)""")
_USED = re.compile(r"""(?<![\w'"])[A-Za-z_]\w+""")

WEIGHTS = {
    "text": 0.95,
    "quoted": 0.15,
    "heading_quoted": 0.4,
    "heading": 0.1,
    "page": 0.2,
    "names": 0.15,
    "type": 0.15,
    "used": 0.25,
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
        self.used = _whole_terms(_USED.findall(error.statement or ""))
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
        page_starts = np.flatnonzero(np.diff(pages, prepend=-1))
        in_page = np.add.reduceat(body, page_starts, axis=1)
        page_lengths = np.add.reduceat(index.body.lengths, page_starts)
        by_page = shares @ (in_page / (in_page + 1 + page_lengths / 500))
        is_upgrading = np.array([bool(ABOUT_UPGRADING.search(path)) for path in manual.paths])[pages]
        return {
            "text": shares @ (counts / (counts + 0.6 + 0.6 * index.body.lengths / 80)),
            "quoted": self._quoted(index.body, share_of),
            "heading_quoted": self._quoted(index.heading, share_of)[sections],
            "heading": shares @ heading.clip(max=1),
            "page": by_page.repeat(np.diff(page_starts, append=len(pages))),
            "names": _rare_share(index.body, self.names),
            "type": _rare_share(index.body, self.kind),
            "used": _rare_share(index.body, self.used),
            "code": np.bincount(index.body.texts_with_phrase(self.code), minlength=index.body.size),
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


def _whole_terms(names: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(term for name in names for term in terms(name)[:1]))[:MAX_TERMS]


def _rarity(counts: Array) -> Array:
    holders = np.count_nonzero(counts, axis=1)
    return np.asarray(np.log1p((counts.shape[1] - holders + 0.5) / (holders + 0.5)))


def _rare_share(postings: Postings, wanted: Sequence[str]) -> Array:
    counts = postings.counts(wanted)
    return np.asarray((_rarity(counts) / np.log(2 * postings.size + 2)) @ counts.clip(max=1)).clip(max=1)
