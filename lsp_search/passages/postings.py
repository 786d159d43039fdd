"""An inverted index with positions, in plain arrays, so that it can be used straight from a mapped file."""

import re
import zlib
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lsp_search.common.words import split_words, word_terms

Array = NDArray[Any]

_SEPARATORS = b'"$%&()*,-/:;?@[\\]^`{|}~'
_DOTTED_WORD = re.compile(rb"\.(?i:net)")
_SPACED = bytes.maketrans(_SEPARATORS, b" " * len(_SEPARATORS))
_SPACED_WITH_DOTS = _SPACED.replace(b".", b" ")


class Postings(NamedTuple):
    """The texts are numbered, and their terms are counted through as one run."""

    keys: Array  # the terms' hashes, in order
    starts: Array  # where each term's positions start, and then their total
    positions: Array
    bounds: Array  # the position at which each text starts, and then the total

    @property
    def size(self) -> int:
        return len(self.bounds) - 1

    @property
    def lengths(self) -> Array:
        return np.diff(self.bounds)

    def positions_of(self, term: str) -> Array:
        key = np.uint32(_hash(term))
        at = int(self.keys.searchsorted(key))
        is_known = at < len(self.keys) and self.keys[at] == key
        return self.positions[self.starts[at] : self.starts[at + 1]] if is_known else self.positions[:0]

    def texts_at(self, positions: Array) -> Array:
        return self.bounds.searchsorted(positions, side="right") - 1

    def counts(self, wanted: Sequence[str]) -> Array:
        """How often each text (a column) has each term (a row)."""
        found = np.zeros((len(wanted), self.size), np.float32)
        for row, term in enumerate(wanted):
            if len(positions := self.positions_of(term)):
                found[row] = np.bincount(self.texts_at(positions), minlength=self.size)
        return found

    def texts_with_pair(self, first: str, second: str, reach: int) -> Array:
        """The text of each place where `second` is at most `reach` terms after `first`."""
        firsts, seconds = self.positions_of(first), self.positions_of(second)
        is_near = seconds.searchsorted(firsts + reach + 1) > seconds.searchsorted(firsts + 1)
        return self.texts_at(firsts[is_near])

    def texts_with_phrase(self, phrase: Sequence[str]) -> Array:
        """The numbers of the texts in which these terms follow each other."""
        starts = self.positions_of(phrase[0]) if phrase else self.positions[:0]
        for offset, term in enumerate(phrase[1:], 1):
            own, wanted = self.positions_of(term), starts + offset
            starts = starts[own.searchsorted(wanted, "right") > own.searchsorted(wanted)]
        return np.unique(self.texts_at(starts))


class _Hashes(dict[bytes, bytes]):
    """The hashed terms of each run of text between spaces. Most runs repeat, so few are ever split."""

    def __missing__(self, run: bytes) -> bytes:
        self[run] = hashes = b"".join(map(_word_hashes, split_words(run.decode())))
        return hashes


def build_postings(texts: Iterable[str]) -> Postings:
    hashes_of = _Hashes().__getitem__
    hashed = [b"".join(map(hashes_of, _runs(text))) for text in texts]
    stream = np.frombuffer(b"".join(hashed), "<u4").astype(np.uint64)
    # One sort of hash and position together is several times faster than a stable argsort.
    ordered = np.sort(stream << np.uint64(32) | np.arange(len(stream), dtype=np.uint64))
    keys, starts = np.unique((ordered >> np.uint64(32)).astype(np.uint32), return_index=True)
    return Postings(
        keys,
        np.append(starts, len(stream)).astype(np.int32),
        ordered.astype(np.int32),
        np.cumsum([0, *(len(text) // 4 for text in hashed)]).astype(np.int32),
    )


def _runs(text: str) -> list[bytes]:
    """Punctuation that is part of no word splits runs too, so that more of them repeat."""
    encoded = text.encode(errors="replace")
    return encoded.translate(_SPACED if _DOTTED_WORD.search(encoded) else _SPACED_WITH_DOTS).split()


@lru_cache(maxsize=1 << 16)
def _word_hashes(word: str) -> bytes:
    return b"".join([_hash(term).to_bytes(4, "little") for term in word_terms(word)])


def _hash(term: str) -> int:
    return zlib.crc32(term.encode(errors="replace"))
