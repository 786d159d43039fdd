"""What is measured of each chunk for a question. Signals are comparable across texts and questions."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from lsp_search.common.thesaurus import synonyms
from lsp_search.common.words import terms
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
_SYNONYM_COUNT = 0.5
_MEANING_OF_WORDS = 0.8  # estimates the cosine of a chunk that has no vector from its words' score


class Cosines(NamedTuple):
    """How close in meaning the question is. NaN where there is no vector."""

    chunk: Array
    title: Array  # of each section


class ChunkMatcher:
    """One question against one index."""

    def __init__(self, index: ChunkIndex, wanted: Sequence[str]) -> None:
        self._index = index
        self.terms = list(dict.fromkeys(wanted))[:MAX_TERMS]
        exact = index.body.counts(self.terms)
        holders = np.count_nonzero(exact, axis=1)
        weights = np.log1p((index.body.size - holders + 0.5) / (holders + 0.5))
        # A word for a subject comes in bursts, and an ordinary word once here and there.
        weights *= ((exact.sum(axis=1) + 1) / (holders + 1)) ** 0.7
        weights *= [_ASKING_WEIGHT if term in _ASKING else 1 for term in self.terms]
        weights[holders == 0] *= _UNKNOWN_WEIGHT
        self._shares = (weights / max(weights.sum(), 1e-9)).astype(np.float32)
        self.unknown_share = float(self._shares[holders == 0].sum())
        self._body = self._with_synonyms(index.body, exact)
        self._heading = self._with_synonyms(index.heading, index.heading.counts(self.terms))
        self._headings = (2 * self._heading + index.trail.counts(self.terms)).take(index.section, axis=1)
        self.by_words = self._bm25(self._body + self._headings, index.body.lengths / 80)

    def by_meaning(self, cosines: Cosines) -> Array:
        return np.where(np.isnan(cosines.chunk), _MEANING_OF_WORDS * self.by_words, cosines.chunk)

    def signals(self, chunks: Array, cosines: Cosines | None) -> Signals:
        index = self._index
        sections = index.section[chunks]
        page_start, page_end = (
            index.section.searchsorted(index.page.searchsorted(index.page[sections], side=side))
            for side in ("left", "right")
        )
        view_end = np.minimum(index.offset.searchsorted(index.offset[chunks] + VIEW_CHARACTERS), page_end)
        running = np.zeros((len(self.terms), index.body.size + 1), np.float32)
        self._body.cumsum(axis=1, out=running[:, 1:])

        def words_in(start: Array, end: Array, usual_length: int, saturation: float, norm: float) -> Array:
            lengths = (index.body.bounds[end] - index.body.bounds[start]) / usual_length
            return self._bm25(running[:, end] - running[:, start], lengths, saturation, norm)

        heading = self._heading[:, sections]
        heading_said = (heading.sum(axis=0) / index.heading.lengths[sections].clip(1)).clip(max=1)
        found = {
            "view": words_in(chunks, view_end, 200, 2, 0.2),
            "best_in_view": _highest(self.by_words, chunks, view_end),
            "page": words_in(page_start, page_end, 1500, 4, 0.75),
            "covered": self._shares @ (self._body[:, chunks] + self._headings[:, chunks]).clip(max=1),
            "heading": np.sqrt(self._shares @ heading.clip(max=1) * heading_said),
            "phrase": self._phrases()[chunks],
            "code": index.has_code[chunks],
            "opens_section": chunks == index.section.searchsorted(sections),
        }
        if cosines:
            meaning, title = self.by_meaning(cosines), cosines.title[sections]
            found["meaning"] = meaning[chunks]
            found["title_meaning"] = np.where(np.isnan(title), meaning[chunks], title)
            found["view_meaning"] = _highest(meaning, chunks, view_end)
            found["page_meaning"] = _highest(meaning, page_start, page_end)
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
        """The share of the question's neighbouring terms that are neighbours in each chunk too."""
        body, found = self._index.body, np.zeros(self._index.body.size, np.float32)
        for at, (first, second) in enumerate(pairwise(map(body.positions_of, self.terms))):
            is_beside = second.searchsorted(first + 2) > second.searchsorted(first - 1)
            found[body.texts_at(first[is_beside])] += self._shares[at : at + 2].mean()
        return found


def weigh(weights: Mapping[str, float], signals: Signals) -> Array:
    return np.asarray(sum(weight * signals[name] for name, weight in weights.items()))


def best_of(scores: Array, count: int) -> Array:
    """The places of the highest scores, in the order of the text."""
    return np.sort(np.argpartition(-scores, count)[:count]) if count < len(scores) else np.arange(len(scores))


def _highest(values: Array, starts: Array, ends: Array) -> Array:
    """In each range. One that is empty counts as its first place."""
    return np.maximum.reduceat(np.append(values, 0), np.stack([starts, ends], axis=1).ravel())[::2]
