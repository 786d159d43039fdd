"""Turns texts into vectors with an ONNX sentence model. Call it only inside a Worker."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from lsp_search.common.lazy import lazy
from lsp_search.semantic.model import TOKENIZER, weights_in

if TYPE_CHECKING:
    import numpy as np
    import onnxruntime
    import tokenizers
    from numpy.typing import NDArray
else:
    np, onnxruntime, tokenizers = lazy("numpy"), lazy("onnxruntime"), lazy("tokenizers")

MAX_TOKENS = 128
_MAX_CHARACTERS = MAX_TOKENS * 16  # spares tokenising what would be cut
_BATCH_TOKENS = 256  # larger batches cost memory and gain no speed
_MAX_THREADS = 4


def embed(folder: str, texts: Sequence[str], max_tokens: int = MAX_TOKENS) -> NDArray[np.float32]:
    """One row of unit length for each text. The time taken is proportional to the number of tokens."""
    model = _load(folder)
    distinct = {text: row for row, text in enumerate(dict.fromkeys(texts or [""]))}
    tokens = model.tokenize([text[:_MAX_CHARACTERS] for text in distinct], max_tokens)
    batches = list(_batches(tokens))
    # Whole batches side by side scale better than the runtime's own threads, which split each small product.
    with ThreadPoolExecutor(min(_MAX_THREADS, os.cpu_count() or 1)) as pool:
        pooled = np.concatenate(list(pool.map(lambda rows: model.run([tokens[r] for r in rows]), batches)))
    pooled /= np.linalg.norm(pooled, axis=1, keepdims=True).clip(min=1e-12)
    place = np.argsort(np.concatenate(batches))
    return pooled[place[[distinct[text] for text in texts]]]


@lru_cache(maxsize=8)
def vector_of(folder: str, question: str) -> NDArray[np.float32]:
    """Each source of a search asks for it."""
    return np.asarray(embed(folder, [question])[0])


def quantised(vectors: NDArray[np.float32]) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    """A byte for each number, and a scale for each row."""
    scales = np.abs(vectors).max(axis=1).clip(min=1e-9) / 127
    return (vectors / scales[:, None]).round().astype(np.int8), scales


def try_model(folder: str) -> str | None:
    """Why the model does not work, if it does not. The runtime's own exceptions cannot leave the worker."""
    try:
        embed(folder, ["test"])
    except Exception as error:
        return str(error)
    return None


def _batches(tokens: Sequence[Sequence[int]]) -> Iterator[list[int]]:
    """Row numbers of texts of one length, so that no time goes to padding."""
    by_length = defaultdict(list)
    for row, ids in enumerate(tokens):
        by_length[len(ids)].append(row)
    for length, rows in by_length.items():
        size = max(1, _BATCH_TOKENS // max(1, length))
        yield from (rows[start : start + size] for start in range(0, len(rows), size))


class _Encoder:
    def __init__(self, folder: Path) -> None:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read on import
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 4  # failures are raised
        self._session = onnxruntime.InferenceSession(
            str(weights_in(folder)), options, providers=["CPUExecutionProvider"]
        )
        self._inputs = [entry.name for entry in self._session.get_inputs()]
        self._tokenizer = tokenizers.Tokenizer.from_file(str(folder / TOKENIZER)).compile()

    def tokenize(self, texts: list[str], max_tokens: int) -> list[list[int]]:
        encodings = self._tokenizer.encode_batch(
            texts, padding=None, truncation=tokenizers.Truncation(max_tokens)
        )
        return [encoding.ids for encoding in encodings]

    def run(self, tokens: list[list[int]]) -> NDArray[np.float32]:
        ids = np.array(tokens, dtype=np.int64)
        feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        states = self._session.run(None, {name: feed[name] for name in self._inputs})[0]
        if states.shape[-1] == 1:
            raise ValueError("it gives scores, not embeddings")
        return np.asarray(states.mean(axis=1) if states.ndim == 3 else states, dtype=np.float32)


@lru_cache(maxsize=1)
def _load(folder: str) -> _Encoder:
    return _Encoder(Path(folder))
