"""What is measured of each chunk for a question. Signals are comparable across texts and questions."""

from collections.abc import Mapping
from itertools import pairwise

import numpy as np

from lsp_search.common.thesaurus import synonyms
from lsp_search.common.words import split_words, terms, word_terms
from lsp_search.passages.chunks import ChunkIndex
from lsp_search.passages.postings import Array, Postings

Signals = dict[str, Array]

MAX_TERMS = 24
VIEW_CHARACTERS = 2000  # what a reader sees on landing
# Words of asking. Docs seldom use some of them, which would make them look telling.
_ASKING = frozenset(
    terms(
        """use way get make work possible best properly correctly difference between need want try example
        issue problem question support feature instead without another some any exactly like not no help"""
    )
)
_ASKING_WEIGHT = 0.4
_UNKNOWN_WEIGHT = 0.5  # of a term that the text never has
_COMPOUND_WEIGHT = 0.6  # of each term of `bulk_create`, which would otherwise count as three words
_SYNONYM_COUNT = 0.5
_NEAR = 2  # terms
_MEANING_OF_WORDS = 0.8  # estimates the cosine of a chunk that has no vector from its words' score


class ChunkMatcher:
    """One question against one index."""

    def __init__(self, index: ChunkIndex, question: str) -> None:
        self._index, self._sequence = index, terms(question)
        self.terms = list(dict.fromkeys(self._sequence))[:MAX_TERMS]
        plain = {found[0] for found in map(word_terms, split_words(question)) if len(found) == 1}
        exact = index.body.counts(self.terms)
        holders = np.count_nonzero(exact, axis=1)
        weights = np.log1p((index.body.size - holders + 0.5) / (holders + 0.5))
        # A word for a subject comes in bursts, and an ordinary word once here and there.
        weights *= ((exact.sum(axis=1) + 1) / (holders + 1)) ** 0.7
        weights *= [_ASKING_WEIGHT if term in _ASKING else 1 for term in self.terms]
        weights *= [1 if term in plain else _COMPOUND_WEIGHT for term in self.terms]
        weights[holders == 0] *= _UNKNOWN_WEIGHT
        self._shares = (weights / max(weights.sum(), 1e-9)).astype(np.float32)
        self.unknown_share = float(self._shares[holders == 0].sum())
        self._body = self._with_synonyms(index.body, exact)
        self._heading = self._with_synonyms(index.heading, index.heading.counts(self.terms))
        self._headings = (2 * self._heading + index.trail.counts(self.terms)).take(index.section, axis=1)
        self.by_words = self._bm25(self._body + self._headings, index.body.lengths / 80)

    def by_meaning(self, cosines: Array) -> Array:
        """`cosines` say how close each chunk is to the question, and are NaN where it has no vector."""
        return np.where(np.isnan(cosines), _MEANING_OF_WORDS * self.by_words, cosines)

    def signals(self, chunks: Array, cosines: Array | None) -> Signals:
        index = self._index
        sections = index.section[chunks]
        page_start, page_end = (
            index.section.searchsorted(index.page.searchsorted(index.page[sections], side=side))
            for side in ("left", "right")
        )
        view_end = np.minimum(index.offset.searchsorted(index.offset[chunks] + VIEW_CHARACTERS), page_end)
        running = np.zeros((len(self.terms), index.body.size + 1), np.float32)
        self._body.cumsum(axis=1, out=running[:, 1:])
        in_view = running[:, view_end] - running[:, chunks] + self._headings[:, chunks]
        in_page = running[:, page_end] - running[:, page_start]
        bounds, heading = index.body.bounds, self._heading[:, sections]
        heading_said = (heading.sum(axis=0) / index.heading.lengths[sections].clip(1)).clip(max=1)
        found = {
            "view": self._bm25(in_view, (bounds[view_end] - bounds[chunks]) / 200, 3, 0.2),
            "best_in_view": _highest(self.by_words, chunks, view_end),
            "page": self._bm25(in_page, (bounds[page_end] - bounds[page_start]) / 1500, 4, 0.75),
            "before": self.by_words[chunks - 1] * (chunks > page_start),  # the answer may start there
            "heading": np.sqrt(self._shares @ heading.clip(max=1) * heading_said),
            "phrase": self._phrases()[chunks],
            "code": index.has_code[chunks],
            "opens_section": chunks == index.section.searchsorted(sections),
        }
        if cosines is not None:
            meaning = self.by_meaning(cosines)
            found |= {"meaning": meaning[chunks], "view_meaning": _highest(meaning, chunks, view_end)}
        return found

    def _bm25(self, counts: Array, lengths: Array, saturation: float = 1.2, norm: float = 0.5) -> Array:
        """From 0 to 1. `lengths` are in units of the usual one."""
        damping = (saturation * (1 - norm + norm * lengths)).astype(np.float32)
        return np.einsum("t,tc->c", self._shares, counts / (counts + damping))  # type: ignore[no-any-return]

    def _with_synonyms(self, postings: Postings, counts: Array) -> Array:
        for row, term in enumerate(self.terms):
            if others := [postings.positions_of(one) for one in synonyms(term) if one not in self.terms]:
                counts[row, postings.texts_at(np.concatenate(others))] += _SYNONYM_COUNT
        return counts

    def _phrases(self) -> Array:
        """The share of the question's neighbouring terms that follow each other closely in each chunk too."""
        body, found = self._index.body, np.zeros(self._index.body.size, np.float32)
        share_of = dict(zip(self.terms, self._shares, strict=True))
        for first, second in dict.fromkeys(pairwise(self._sequence[:MAX_TERMS])):
            found[body.texts_with_pair(first, second, _NEAR)] += (share_of[first] + share_of[second]) / 2
        return found


def weigh(weights: Mapping[str, float], signals: Signals) -> Array:
    """A signal that was not measured, as a single page lacks some of a manual's, counts for nothing."""
    return np.asarray(sum(weight * signals.get(name, 0) for name, weight in weights.items()))


def best_of(scores: Array, count: int) -> Array:
    """The places of the highest scores, in the order of the text."""
    return np.sort(np.argpartition(-scores, count)[:count]) if count < len(scores) else np.arange(len(scores))


def _highest(values: Array, starts: Array, ends: Array) -> Array:
    """In each range. One that is empty counts as its first place."""
    return np.maximum.reduceat(np.append(values, 0), np.stack([starts, ends], axis=1).ravel())[::2]
