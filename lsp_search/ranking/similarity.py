"""How alike a query and the texts of web results are: by words, as a manual's are, and by the model."""

from __future__ import annotations

import logging
from typing import TYPE_CHECKING

from msgspec import Struct

from lsp_search.common.lazy import lazy
from lsp_search.passages.span import SectionSpan
from lsp_search.semantic.embedding import embed

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from lsp_search.passages import chunks, signals
else:
    chunks, signals = lazy("lsp_search.passages.chunks"), lazy("lsp_search.passages.signals")

log = logging.getLogger(__name__)

_KEPT_VECTORS = 1024
_vectors: dict[tuple[str, str], NDArray[np.float32]] = {}  # a search is ranked again as each source arrives


class Similarity(Struct, frozen=True, array_like=True):
    """Each is from 0 to 1."""

    to_query: float = 0
    to_context: float = 0
    in_meaning: float | None = None  # by the model


def by_words(texts: list[str], *queries: str) -> list[list[float]]:
    """For each query, the BM25 score of each text."""
    untitled = SectionSpan(trail=(), line=0, end=1)  # counting a title for more ranked no better
    index = chunks.build_index(([text], [untitled]) for text in texts)
    return [signals.ChunkMatcher(index, query).by_words.tolist() for query in queries]


def by_meaning(texts: list[str], query: str, model: str) -> list[float]:
    """Cosines, or none if the model fails. It runs in a Worker."""
    if len(_vectors) > _KEPT_VECTORS:
        _vectors.clear()
    if new := [text for text in (query, *texts) if (model, text) not in _vectors]:
        try:
            _vectors.update(zip(((model, text) for text in new), embed(model, new), strict=True))
        except Exception:  # the runtime's errors share no base class, and may not pickle
            log.warning("The model failed, so the results are ranked without it", exc_info=True)
            return []
    return [max(0.0, float(_vectors[model, text] @ _vectors[model, query])) for text in texts]
