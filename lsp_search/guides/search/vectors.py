"""The model's vectors for a manual, in a file beside it. They are made in a worker, a slice at a time."""

import contextlib
import hashlib
import time
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from lsp_search.common.lazy import lazy
from lsp_search.common.markdown_reader import ParsedMarkdown
from lsp_search.common.priority import give_way
from lsp_search.guides.storage import open_manual
from lsp_search.guides.store import Manual, read_arrays, write_arrays
from lsp_search.passages.chunks import describe_chunks
from lsp_search.passages.postings import Array
from lsp_search.semantic.embedding import embed, quantised, vector_of
from lsp_search.semantic.model import Model

if TYPE_CHECKING:
    import filelock
else:
    filelock = lazy("filelock")

SLICE_SECONDS = 10  # the most work that is lost when the process ends
_BATCH = 256
_Vector = tuple[Array, float]  # a byte for each number, and their scale


def cosines(manual: Manual, model: Model, question: str) -> Array | None:
    """Of each chunk, or NaN if it has no vector. None until all the manual's vectors are made."""
    if not (arrays := _complete(manual, model)):
        return None
    asked = vector_of(model.folder, question)
    vectors = arrays["vectors"].reshape(-1, len(asked))
    # einsum converts the bytes as it goes, where a matrix product would first copy them all as floats.
    found = np.append(np.einsum("ij,j->i", vectors, asked, dtype=np.float32) * arrays["scales"], np.nan)
    return found.take(arrays["chunk_rows"])


def is_embedded(path: Path, model: Model) -> bool:
    """True as well for a manual that is gone, since nothing is left to do."""
    return not (manual := open_manual(path)) or bool(_complete(manual, model))


def embed_some(path: Path, model: Model) -> float:
    """Returns the share that is done. A text that another version of the manual has is not embedded again."""
    give_way()
    with filelock.FileLock(path.with_name(".vectors.lock")):
        if is_embedded(path, model):
            return 1
        manual = Manual(path)
        texts, rows = _texts(path, manual.arrays["digest"].tobytes())
        known = _known(path.parent, model)
        missing = sorted((key for key in texts if key not in known), key=lambda key: len(texts[key]))
        deadline = time.monotonic() + SLICE_SECONDS
        while missing:
            batch, missing = missing[:_BATCH], missing[_BATCH:]
            vectors, scales = quantised(embed(model.folder, [texts[key] for key in batch]))
            known.update(zip(batch, zip(vectors, scales, strict=True), strict=True))
            if time.monotonic() > deadline:
                break
        keys = [key for key in texts if key in known]
        arrays: dict[str, Array] = {
            "keys": np.array(keys, np.uint64),
            "vectors": np.array([known[key][0] for key in keys], np.int8),
            "scales": np.array([known[key][1] for key in keys], np.float32),
        }
        del known  # Windows cannot replace a file that is mapped
        if not missing:
            arrays |= {"chunk_rows": rows, "digest": manual.arrays["digest"]}
        write_arrays(_path(path, model), arrays)
        if not missing:
            _delete_orphans(path)
    return 1 - sum(len(texts[key]) for key in missing) / max(1, sum(map(len, texts.values())))


def _delete_orphans(manual: Path) -> None:
    """The vectors of manuals that were replaced, once the new one has taken what it can use."""
    for path in manual.parent.glob("*.vectors"):
        if not path.with_suffix("").with_suffix(manual.suffix).exists():
            with contextlib.suppress(OSError):
                path.unlink()


def _complete(manual: Manual, model: Model) -> dict[str, Array] | None:
    try:
        arrays = read_arrays(_path(manual.path, model))
        return arrays if np.array_equal(arrays["digest"], manual.arrays["digest"]) else None
    except (OSError, ValueError, KeyError):
        return None


def _path(manual: Path, model: Model) -> Path:
    return manual.with_suffix(f".{model.fingerprint}.vectors")


@lru_cache(maxsize=1)
def _texts(path: Path, _digest: bytes) -> tuple[dict[int, str], Array]:
    """The distinct texts by their hash, and the row of each chunk among them, or -1 for none."""
    manual = Manual(path)
    counts = iter(np.bincount(manual.index.section).tolist())
    chunks: list[str] = []
    for page in map(manual.page_at, range(len(manual.paths))):
        document = ParsedMarkdown(page.markdown)
        for section, count in zip(page.sections, counts, strict=False):
            # A changelog's items can outnumber the rest of a manual, and are found by the names in them.
            chunks += [""] * count if section.kind == "change" else describe_chunks(document, section)
    rows = {text: row for row, text in enumerate(dict.fromkeys(filter(None, chunks)))}
    keys = (hashlib.blake2b(text.encode(errors="replace"), digest_size=8).digest() for text in rows)
    by_key = dict(zip(map(int.from_bytes, keys), rows, strict=True))
    return by_key, np.array([rows.get(text, -1) for text in chunks], np.int32)


def _known(folder: Path, model: Model) -> dict[int, _Vector]:
    known: dict[int, _Vector] = {}
    for path in folder.glob(f"*.{model.fingerprint}.vectors"):
        with contextlib.suppress(OSError, ValueError):
            arrays = read_arrays(path)
            vectors = arrays["vectors"].reshape(len(arrays["keys"]), -1)
            known.update(
                zip(arrays["keys"].tolist(), zip(vectors, arrays["scales"], strict=True), strict=True)
            )
    return known
