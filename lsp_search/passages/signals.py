"""What is measured of each chunk for a question. Signals are comparable across texts and questions."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from lsp_search.common.thesaurus import synonyms
from lsp_search.passages.chunks import ChunkIndex
from lsp_search.passages.postings import Array, Postings

Signals = dict[str, Array]

MAX_TERMS = 24
_SYNONYM = 0.3  # what another word for a term counts
_NEAR = 4  # terms


class Cosines(NamedTuple):
    """How close in meaning the question is."""

    chunk: Array
    title: Array  # of each section


class Matcher:
    """One question against one index."""

    def __init__(self, index: ChunkIndex, terms: Sequence[str], cosines: Cosines | None) -> None:
        self.index, self.cosines = index, cosines
        self.terms = list(dict.fromkeys(terms))[:MAX_TERMS]
        exact = index.body.counts(self.terms)
        holders = np.count_nonzero(exact, axis=1)
        rarity = np.log1p((index.body.size - holders + 0.5) / (holders + 0.5))
        self.unknown = float(rarity[holders == 0].sum() / max(rarity.sum(), 1e-9))
        rarity[holders == 0] *= 0.5
        self.shares = (rarity / max(rarity.sum(), 1e-9)).astype(np.float32)
        self.body = exact + self._synonym_counts(index.body)
        self.heading = self.counts(index.heading)
        self.trail = self.counts(index.trail)

    def counts(self, postings: Postings) -> Array:
        return postings.counts(self.terms) + self._synonym_counts(postings)

    def bm25(self, counts: Array, lengths: Array, usual: float, k: float = 1.2, b: float = 0.5) -> Array:
        """From 0 to 1."""
        return np.asarray(
            self.shares @ (counts / (counts + (k * (1 - b + b * lengths / usual)).astype(np.float32)))
        )

    def rough(self) -> Array:
        """A cheap score of every chunk, to choose those that are looked at closely."""
        section = self.index.section
        headings = (2 * self.heading + self.trail)[:, section]
        score = self.bm25(self.body + headings, self.index.body.lengths, 80)
        return score + self.cosines.chunk if self.cosines else score

    def signals(self, chunks: Array) -> Signals:
        index = self.index
        sections = index.section[chunks]
        pages = index.page[sections]
        page_of = index.page[index.section]
        lengths = index.body.lengths
        body, heading, trail = self.body[:, chunks], self.heading[:, sections], self.trail[:, sections]
        running = np.pad(self.body.cumsum(axis=1), ((0, 0), (1, 0)))

        def over(first: Array, end: Array) -> tuple[Array, Array]:
            return running[:, end] - running[:, first], index.body.bounds[end] - index.body.bounds[first]

        section_start = index.section.searchsorted(sections)
        section_end = index.section.searchsorted(sections, side="right")
        page_start, page_end = page_of.searchsorted(pages), page_of.searchsorted(pages, side="right")
        view_end = np.minimum(index.offset.searchsorted(index.offset[chunks] + 2000), page_end)
        page_counts, page_lengths = over(page_start, page_end)
        found = {
            "text": self.bm25(body + 2 * heading + trail, lengths[chunks], 80),
            "body": self.bm25(body, lengths[chunks], 80),
            "covered": self.shares @ (body + heading + trail).clip(max=1),
            "heading": self.shares @ heading.clip(max=1),
            "heading_share": (heading.clip(max=1).sum(axis=0) / index.heading.lengths[sections].clip(1)).clip(
                max=1
            ),
            "trail": self.shares @ trail.clip(max=1),
            "headings": self.shares @ (trail + heading).clip(max=1),
            "section": self.bm25(*over(section_start, section_end), 160),
            "view": self.bm25(*over(chunks, view_end), 200, b=0.2),
            "page": self.bm25(page_counts, page_lengths, 1500, k=4, b=0.75),
            "near": self._nearness(chunks, _NEAR),
            "near1": self._nearness(chunks, 1),
            "near12": self._nearness(chunks, 12),
            "length": np.log1p(lengths[chunks].clip(max=60)) / 4,
            "section_length": np.log1p(over(section_start, section_end)[1]) / 6,
            "page_length": np.log1p(page_lengths) / 8,
            "opens_section": chunks == section_start,
            "opens_page": chunks == page_start,
            "place": np.log1p(chunks - page_start) / 4,
            "depth": np.log1p(index.trail.lengths[sections]) / 3,
        }
        rough = self.rough()
        found["page_best"] = np.array(
            [np.sort(rough[a:b])[-3:].sum() / 3 for a, b in zip(page_start, page_end, strict=True)]
        )
        found["next_best"] = np.array([rough[a:b].max() for a, b in zip(chunks, view_end, strict=True)])
        if self.cosines:
            cos = self.cosines.chunk
            found["meaning"] = cos[chunks]
            found["title_meaning"] = self.cosines.title[sections]
            found["page_title_meaning"] = self.cosines.title[index.section[page_start]]
            found["view_meaning"] = np.array([cos[a:b].max() for a, b in zip(chunks, view_end, strict=True)])
            found["page_meaning"] = np.array(
                [cos[a:b].max() for a, b in zip(page_start, page_end, strict=True)]
            )
            found["page_mean_meaning"] = np.array(
                [cos[a:b].mean() for a, b in zip(page_start, page_end, strict=True)]
            )
        return found

    def _synonym_counts(self, postings: Postings) -> Array:
        found = np.zeros((len(self.terms), postings.size), np.float32)
        for row, term in enumerate(self.terms):
            if others := [
                postings.positions_of(other) for other in synonyms(term) if other not in self.terms
            ]:
                found[row, postings.texts_at(np.concatenate(others))] = _SYNONYM
        return found

    def _nearness(self, chunks: Array, distance: int) -> Array:
        """The share of the question's neighbouring terms that are near each other in the chunk too."""
        body, found = self.index.body, np.zeros(self.index.body.size, np.float32)
        places = [body.positions_of(term) for term in self.terms]
        for at, (first, second) in enumerate(pairwise(places)):
            is_near = second.searchsorted(first + distance, side="right") > second.searchsorted(
                first - distance
            )
            found[body.texts_at(first[is_near])] += (self.shares[at] + self.shares[at + 1]) / 2
        return found[chunks]


def weigh(weights: dict[str, float], signals: Signals) -> Array:
    return np.asarray(sum(weight * signals[name] for name, weight in weights.items()))
