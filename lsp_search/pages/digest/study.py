"""What the parts of a summary share: the sentences, their TF-IDF vectors, and what is in focus."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lsp_search.common.page import Page
from lsp_search.common.tfidf import TfidfVectorizer
from lsp_search.common.words import terms
from lsp_search.pages.digest.focus import focus_on, standing_of
from lsp_search.pages.digest.sections import Passage, Section, sections_of
from lsp_search.pages.digest.sentences import is_label, plain, sentences

MAX_CHARACTERS = 40_000  # of prose, taken from the sections that are most in focus
MAX_SENTENCE = 700
_IN_VIEW = 0.2

Vector = NDArray[np.float64]


@dataclass(slots=True)
class Sentence:
    text: str
    terms: list[str]
    section: Section
    passage: Passage
    place: int  # in its section


class Study:
    def __init__(self, pages: Sequence[Page], query: str | None) -> None:
        self.sections = [section for rank, page in enumerate(pages) for section in sections_of(page, rank)]
        self.asked = terms(query or "")
        self.focus = focus_on(self.sections, self.asked)
        self._sharpest = max(self.focus.values(), default=1)
        if not self.asked:
            self.asked = terms(next((s.subject or "" for s in self.sections if s.targeted), ""))
        self.standing = standing_of(self.sections)
        self.sentences = self._sentences()
        topic = self.asked or terms(" ".join(page.title for page in pages))
        self.centrality = self.relevance = np.zeros(len(self.sentences))
        # The constant term keeps the vocabulary from being empty.
        matrix = TfidfVectorizer(analyzer=list, sublinear_tf=True).fit_transform(
            [*(sentence.terms for sentence in self.sentences), topic, [""]]
        )
        self._matrix = matrix[:-2]
        if self.sentences:
            weights = np.array([self.focus[sentence.section] for sentence in self.sentences])
            centre = self._matrix.T @ weights
            self.centrality = self._matrix @ centre / (np.linalg.norm(centre) or 1)
            self.relevance = self._matrix @ matrix[-2].toarray()[0]

    def is_in_view(self, section: Section) -> bool:
        return self.focus[section] >= _IN_VIEW * self._sharpest

    def likeness(self, index: int) -> Vector:
        """The cosine of every sentence to this one."""
        start, end = self._matrix.indptr[index : index + 2]
        vector = np.zeros(self._matrix.shape[1])
        vector[self._matrix.indices[start:end]] = self._matrix.data[start:end]
        return np.asarray(self._matrix @ vector)

    def _sentences(self) -> list[Sentence]:
        found: list[Sentence] = []
        room = MAX_CHARACTERS
        for section in sorted(self.sections, key=lambda section: (-self.focus[section], section.place)):
            place = 10 if section.continues else 0
            for passage in section.passages:
                if passage.kind in ("code", "row") or room <= 0:
                    continue
                markdown = passage.text[:room]
                room -= len(markdown) + 20
                for text in sentences(plain(markdown)):
                    if len(text) <= MAX_SENTENCE and any(map(str.isalpha, text)):
                        found.append(Sentence(text, terms(text), section, passage, place))
                        place += not is_label(text)
        return found
