"""How alike a query and the results' texts are. It runs in the Worker, where the libraries are loaded."""

from __future__ import annotations

import logging
from typing import TYPE_CHECKING

from msgspec import Struct

from lsp_search.common.lazy import lazy
from lsp_search.common.words import terms
from lsp_search.semantic.embedding import embed

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray
    from sklearn.feature_extraction import text as sklearn_text
else:
    sklearn_text = lazy("sklearn.feature_extraction.text")

log = logging.getLogger(__name__)

_KEPT_VECTORS = 1024
_loaded: set[str | None] = set()
_vectors: dict[tuple[str, str], NDArray[np.float32]] = {}  # a search is ranked again as each source arrives


class Similarity(Struct, frozen=True, array_like=True):
    """Cosines, from 0 to 1."""

    to_query: float = 0
    to_context: float = 0
    in_meaning: float | None = None  # by the model


def load(model: str | None) -> None:
    """Pay for the imports before the results arrive."""
    if model not in _loaded:
        compare("warm", "", ["up"], model)
        _loaded.add(model)


def compare(query: str, context: str, texts: list[str], model: str | None) -> list[Similarity]:
    meanings = _by_meaning(query, texts, model) if model else None
    return [
        Similarity(to_query, to_context, meanings[at] if meanings else None)
        for at, (to_query, to_context) in enumerate(_by_words(query, context, texts))
    ]


def _by_words(query: str, context: str, texts: list[str]) -> list[list[float]]:
    documents = [terms(text) for text in (query, context, *texts)]
    if not any(documents):
        return [[0, 0] for _ in texts]
    matrix = sklearn_text.TfidfVectorizer(analyzer=iter, sublinear_tf=True).fit_transform(documents)
    cosines: list[list[float]] = (matrix @ matrix[:2].toarray().T)[2:].tolist()
    return cosines


def _by_meaning(query: str, texts: list[str], model: str) -> list[float] | None:
    if len(_vectors) > _KEPT_VECTORS:
        _vectors.clear()
    if new := [text for text in (query, *texts) if (model, text) not in _vectors]:
        try:
            _vectors.update(zip(((model, text) for text in new), embed(model, new), strict=True))
        except Exception:  # the runtime's errors share no base class
            log.warning("The model failed, so the results are ranked without it", exc_info=True)
            return None
    return [max(0.0, float(_vectors[model, text] @ _vectors[model, query])) for text in texts]
