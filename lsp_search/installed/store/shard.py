"""Reads the index of one version of one package."""

import sqlite3
from array import array
from collections.abc import Collection, Sequence
from itertools import compress
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import msgspec

from lsp_search.context.stack import Package
from lsp_search.installed.entry import Entry
from lsp_search.installed.store.layout import EntryFeatures, ShardHeader, SourceFiles

T = TypeVar("T")
_CACHE_KIB = 16  # for each of some hundred files, whose pages the system caches anyway


class ShardPostings(NamedTuple):
    ids: Sequence[int]  # ascending
    codes: bytes


class DamagedShard(Exception):
    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self.path = path


class Shard:
    """Every method may raise DamagedShard."""

    def __init__(self, path: Path, package: Package | None = None, *, stays_open: bool = True) -> None:
        """`package` is this project's copy, which may be elsewhere than the one that was indexed."""
        self.path = path
        self.stays_open = stays_open  # else the file is opened for each read
        self.hidden: frozenset[int] = frozenset()  # the entries that a patch replaces
        self._db: sqlite3.Connection | None = None
        self.header = self._one(ShardHeader, "SELECT value FROM header")
        self.package = package or self.header.package
        if len(self.header.priors) != len(self.header.module_of) or any(
            place >= len(self.header.modules) for place in set(self.header.module_of)
        ):
            raise DamagedShard(path)

    def postings(self, terms: Collection[str]) -> dict[str, ShardPostings]:
        found = {}
        for term, ids, codes in self._rows_among("SELECT term, ids, codes FROM postings WHERE term", terms):
            if not (isinstance(ids, bytes) and isinstance(codes, bytes) and len(ids) == 4 * len(codes) > 0):
                raise DamagedShard(self.path)
            numbers = array("I", ids)
            if self.hidden:
                is_shown = [number not in self.hidden for number in numbers]
                numbers, codes = array("I", compress(numbers, is_shown)), bytes(compress(codes, is_shown))
            if codes:
                found[term] = ShardPostings(numbers, codes)
        return found

    def features_by_id(self, ids: Collection[int]) -> dict[int, EntryFeatures]:
        rows = self._rows_among("SELECT id, value FROM features WHERE id", ids)
        return {
            number: self._decode(EntryFeatures, value) for number, value in rows if number not in self.hidden
        }

    def borrowed(self) -> list[str]:
        """What this package uses of others."""
        return self._one(list[str], "SELECT value FROM borrowed")

    def source_files(self) -> SourceFiles:
        return self._one(SourceFiles, "SELECT value FROM source_files")

    def entry(self, number: int) -> Entry:
        return self._one(Entry, "SELECT value FROM entries WHERE id = ?", number)

    def named(self, name: str) -> list[int]:
        """The entries with this name or alias, errors last."""
        parent, _, short = name.rpartition(".")
        rows = self._rows("SELECT id FROM names WHERE parent = ? AND name = ?", parent, short)
        return [number for (number,) in rows if number not in self.hidden]

    def children(self, name: str) -> list[tuple[str, int]]:
        """The short names and ids of the entries that stand directly under a name, errors aside."""
        rows = self._rows(
            "SELECT name, id FROM names WHERE parent = ? AND id < ?", name, len(self.header.priors)
        )
        return [row for row in rows if row[1] not in self.hidden]

    def close(self) -> None:
        if self._db:
            self._db.close()
        self._db = None

    def _one(self, shape: type[T], query: str, *values: object) -> T:
        rows = self._rows(query, *values)
        return self._decode(shape, rows[0][0] if rows else b"")

    def _decode(self, shape: type[T], value: bytes) -> T:
        try:
            return msgspec.msgpack.decode(value, type=shape)
        except (msgspec.DecodeError, UnicodeDecodeError, TypeError) as error:
            raise DamagedShard(self.path) from error

    def _rows_among(self, query: str, values: Collection[object]) -> list[Any]:
        padded = [*values, *[None] * (-len(values) % 32)]  # so that the prepared statement is used again
        return self._rows(f"{query} IN ({','.join('?' * len(padded))})", *padded)

    def _rows(self, query: str, *values: object) -> list[Any]:
        try:
            if self._db is None:
                uri = f"{self.path.as_uri()}?mode=ro&immutable=1"
                self._db = sqlite3.connect(uri, uri=True, check_same_thread=False, cached_statements=8)
                self._db.execute(f"PRAGMA cache_size = -{_CACHE_KIB}")
            return self._db.execute(query, values).fetchall()
        except (sqlite3.Error, UnicodeDecodeError) as error:
            raise DamagedShard(self.path) from error
        finally:
            if not self.stays_open:
                self.close()
