"""A bounded cache on disk, shared by every window and the command line.

A damaged file is replaced. While the file is locked or cannot be written, the cache lives in memory.
"""

import asyncio
import hashlib
import logging
import sqlite3
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Generic, TypeVar

import msgspec

from lsp_search.common.failures import Failure
from lsp_search.common.folders import make_private
from lsp_search.common.messages import message

T = TypeVar("T")
log = logging.getLogger(__name__)

RETRY_SECONDS = 30
MAX_BYTES = 64 * 1024 * 1024
_SCHEMA = """
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
PRAGMA cache_size = -256;
CREATE TABLE IF NOT EXISTS entries (
    kind TEXT, key BLOB, stored REAL, pinned INTEGER, value BLOB, PRIMARY KEY (kind, key));
CREATE INDEX IF NOT EXISTS by_age ON entries (pinned, stored);
"""
_BYTES_USED = """SELECT (page_count - freelist_count) * page_size
    FROM pragma_page_count, pragma_freelist_count, pragma_page_size"""
_EVICT = """DELETE FROM entries
    WHERE rowid IN (SELECT rowid FROM entries WHERE NOT pinned ORDER BY stored LIMIT 8)"""
_DAMAGED = {sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR}  # the last: a changed schema


class Cached(msgspec.Struct, Generic[T]):
    value: T
    age: float  # seconds


class Cache:
    """Keys and values are anything that msgspec encodes. Only a digest of the key is stored."""

    def __init__(self, folder: Path, max_bytes: int = MAX_BYTES) -> None:
        self._path = folder / "cache.sqlite"
        self._max_bytes = max_bytes
        self._lock = threading.Lock()
        self._db: sqlite3.Connection | None = None
        self._memory: sqlite3.Connection | None = None
        self._retry_at = 0.0  # until then the file is left alone

    async def get(self, kind: str, key: object, shape: type[T]) -> Cached[T] | None:
        return await self._run(lambda db: _read(db, kind, _digest(key), shape))

    async def put(self, kind: str, key: object, value: object) -> None:
        """Store an entry that makes way for newer ones when the cache is full."""

        def write(db: sqlite3.Connection) -> None:
            _write(db, kind, _digest(key), value, pinned=False)
            self._shrink(db)

        await self._run(write)

    async def update(self, kind: str, key: object, shape: type[T], change: Callable[[T | None], T]) -> T:
        """Change a small entry, such as a counter, atomically across processes. It is never evicted."""

        def write(db: sqlite3.Connection) -> T:
            with db:
                db.execute("BEGIN IMMEDIATE")
                old = _read(db, kind, _digest(key), shape)
                value = change(old.value if old else None)
                _write(db, kind, _digest(key), value, pinned=True)
            return value

        return await self._run(write)

    async def clear(self) -> None:
        """Forget everything that was `put`, leaving no trace of it in the file."""
        self._memory, self._retry_at = None, 0
        await self._run(
            lambda db: db.executescript(
                "DELETE FROM entries WHERE NOT pinned; VACUUM; PRAGMA wal_checkpoint(TRUNCATE);"
            )
        )
        if self._memory:  # a file on a full disk cannot be changed, but it can be deleted
            try:
                await asyncio.to_thread(self._delete_files)
            except OSError as error:
                cause = error.strerror or ""
                raise Failure(
                    message("{file} cannot be cleared: {cause}.", file=str(self._path), cause=cause)
                ) from None

    def close(self) -> None:
        with self._lock:
            self._disconnect()

    async def _run(self, operation: Callable[[sqlite3.Connection], T]) -> T:
        return await asyncio.to_thread(self._run_surviving, operation)

    def _run_surviving(self, operation: Callable[[sqlite3.Connection], T]) -> T:
        with self._lock:
            if self._memory and time.monotonic() < self._retry_at:
                return operation(self._memory)
            try:
                try:
                    return operation(self._connection())
                except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
                    # Text that is not UTF-8 fails in Python, so with no code. A code's high bits are detail.
                    if getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF not in _DAMAGED:
                        raise
                    self._disconnect()
                    self._delete_files()
                    return operation(self._connection())
            except (OSError, sqlite3.Error) as error:
                log.warning("The cache at %s is unusable (%s); keeping it in memory", self._path, error)
                self._disconnect()
                self._memory = self._memory or _connect(":memory:")
                self._retry_at = time.monotonic() + RETRY_SECONDS
                return operation(self._memory)

    def _connection(self) -> sqlite3.Connection:
        if self._db is None:
            make_private(self._path.parent)
            if not self._path.exists():
                self._path.touch(mode=0o600)
            self._db = _connect(self._path)
        return self._db

    def _disconnect(self) -> None:
        if self._db:
            self._db.close()
        self._db = None

    def _delete_files(self) -> None:
        for path in self._path.parent.glob(f"{self._path.name}*"):
            path.unlink(missing_ok=True)

    def _shrink(self, db: sqlite3.Connection) -> None:
        while db.execute(_BYTES_USED).fetchone()[0] > self._max_bytes and db.execute(_EVICT).rowcount:
            pass


def _connect(path: Path | str) -> sqlite3.Connection:
    db = sqlite3.connect(path, timeout=5, isolation_level=None, check_same_thread=False)
    # Changing the journal mode does not wait for a window that is creating the same file.
    for attempts_left in reversed(range(50)):
        try:
            db.executescript(_SCHEMA)
            break
        except sqlite3.Error as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or not attempts_left:
                db.close()
                raise
            time.sleep(0.01)
    return db


def _digest(key: object) -> bytes:
    return hashlib.blake2b(msgspec.msgpack.encode(key, order="deterministic"), digest_size=16).digest()


def _read(db: sqlite3.Connection, kind: str, key: bytes, shape: type[T]) -> Cached[T] | None:
    row = db.execute("SELECT value, stored FROM entries WHERE kind = ? AND key = ?", (kind, key)).fetchone()
    try:
        return Cached(msgspec.msgpack.decode(row[0], type=shape), time.time() - row[1]) if row else None
    except (msgspec.DecodeError, TypeError):  # damaged, or written by a release with another shape
        return None


def _write(db: sqlite3.Connection, kind: str, key: bytes, value: object, *, pinned: bool) -> None:
    row = (kind, key, time.time(), pinned, msgspec.msgpack.encode(value))
    db.execute("REPLACE INTO entries VALUES (?, ?, ?, ?, ?)", row)
