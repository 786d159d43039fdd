"""Embeddings of a shard's entries, kept in a file beside it. Only a worker makes or compares them."""

import contextlib
import io
import os
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from lsp_search.common.folders import write_atomically
from lsp_search.common.lazy import lazy
from lsp_search.installed.names import BUILTINS
from lsp_search.installed.store.layout import EntryFeatures
from lsp_search.installed.store.shard import Shard
from lsp_search.semantic.model import Model

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from lsp_search.semantic import embedding
else:
    np = lazy("numpy")
    embedding = lazy("lsp_search.semantic.embedding")

NEAREST = 300
_MAX_TOKENS = 40
_CHUNK = 2000


class Similarities(NamedTuple):
    """How close the question is to the entries of one shard."""

    scores: bytes  # the cosine of each entry, from 0 to 255
    nearest: list[int]

    def to(self, number: int) -> float:
        return self.scores[number] / 255 if number < len(self.scores) else 0


def vectors_path(shard: Path, model: Model) -> Path:
    return shard.with_suffix(f".{model.fingerprint}.npz")


def embedded(model: Model, shards: list[Shard]) -> list[Path]:
    return [shard.path for shard in shards if os.access(vectors_path(shard.path, model), os.F_OK)]


def describe(features: EntryFeatures) -> str:
    """What is embedded for an entry. Its time is proportional to its length."""
    if features.kind == "section":
        return f"{features.name}: {features.summary}"
    package, *path = features.name.removeprefix(f"{BUILTINS}.").rpartition("/")[2].split(".")
    return f"{' '.join([package, *path[-2:]]).replace('_', ' ')}: {features.summary}"


def embed_shard(path: Path, model: Model) -> None:
    with contextlib.closing(Shard(path)) as shard:
        size = len(shard.header.priors)
        chunks = (range(start, min(size, start + _CHUNK)) for start in range(0, size, _CHUNK))
        features_by_id = {
            n: features for chunk in chunks for n, features in shard.features_by_id(chunk).items()
        }
    ids = [number for number, features in features_by_id.items() if features.summary or not features.internal]
    texts = [describe(features_by_id[number]) for number in ids]
    batches = (texts[start : start + _CHUNK] for start in range(0, len(ids) or 1, _CHUNK))
    parts = (embedding.quantised(embedding.embed(model.folder, batch, _MAX_TOKENS)) for batch in batches)
    vectors, scales = zip(*parts, strict=True)
    file = io.BytesIO()
    np.savez(file, np.array(ids, dtype=np.uint32), np.concatenate(vectors), np.concatenate(scales))
    write_atomically(vectors_path(path, model), file.getvalue())


def compare(question: str, model: Model, shards: list[Path]) -> dict[Path, Similarities]:
    """A damaged file is deleted, and its shard is left out."""
    query = embedding.vector_of(model.folder, question) * 255
    found = {}
    for shard in shards:
        path = vectors_path(shard, model)
        try:
            ids, vectors, scales = _load(path, path.stat().st_ino)
        except Exception:  # zipfile and numpy raise many kinds
            with contextlib.suppress(OSError):
                path.unlink()
            continue
        scores = np.zeros(int(ids.max(initial=0)) + 1, dtype=np.uint8)
        for start in range(0, len(ids), _CHUNK):  # in pieces, since the product makes a copy in floats
            piece = slice(start, start + _CHUNK)
            scores[ids[piece]] = (vectors[piece] @ query * scales[piece]).clip(0, 255)
        found[shard] = Similarities(
            scores.tobytes(), np.argsort(scores, kind="stable")[::-1][: min(NEAREST, len(ids))].tolist()
        )
    return found


@lru_cache(maxsize=500)
def _load(path: Path, _identity: int) -> "list[NDArray[Any]]":
    with np.load(path) as file:  # the archive's checksums reveal damage
        return [file[f"arr_{place}"] for place in range(3)]
