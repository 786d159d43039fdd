"""Ranks the chunks of the project's manuals for a question."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lsp_search.common.words import terms
from lsp_search.guides.search import vectors
from lsp_search.guides.search.model import Match, Target
from lsp_search.guides.store import Manual, span_of
from lsp_search.passages import weights
from lsp_search.passages.chunks import with_subsections
from lsp_search.passages.cutting import excerpt
from lsp_search.passages.postings import Array
from lsp_search.passages.signals import Matcher, Signals, weigh
from lsp_search.semantic.model import Model


class Candidates(NamedTuple):
    target: Target
    manual: Manual
    chunks: Array
    signals: Signals


def find(
    targets: Sequence[Target], question: str, model: Model | None, asked: bytes | None, limit: int
) -> list[Match]:
    found = []
    for target in targets:
        manual = Manual(target.path)
        if not target.is_imported or not manual.size:
            continue
        cosines = None
        if model and asked and vectors.is_embedded(manual, model):
            cosines = vectors.cosines(manual, model, np.frombuffer(asked, np.float32))
        matcher = Matcher(manual.index, terms(question), cosines)
        chunks = np.argsort(-matcher.rough())[:limit]
        scores = weigh(weights.GUIDES_WITH_MODEL if cosines else weights.GUIDES, matcher.signals(chunks))
        found += [
            _match(target, manual, chunk, matcher.terms, min(1, float(score) / 12))
            for chunk, score in zip(chunks, scores, strict=True)
            if score > 0
        ]
    return sorted(found, key=lambda match: -match.strength)[:limit]


def _match(target: Target, manual: Manual, chunk: int, wanted: Sequence[str], strength: float) -> Match:
    page, section = manual.section_at(manual.index.section[chunk])
    within = with_subsections(list(map(span_of, page.sections)), page.sections.index(section))
    cut = excerpt(page.markdown.split("\n"), within, manual.index.lines_of(chunk, span_of(section)), wanted)
    return Match(
        target=target,
        path=page.path,
        section=section,
        line=cut.line,
        passage=cut.markdown,
        snippet=cut.snippet,
        strength=strength,
        online_url=page.online_url,
    )
