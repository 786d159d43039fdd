"""The folder of shards that all projects and windows share, and this process's open ones."""

import contextlib
import logging
import os
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from lsp_search.context.stack import Package
from lsp_search.installed.names import Release
from lsp_search.installed.store.eviction import remove
from lsp_search.installed.store.record import CopyRecord, read_record, record_name, release_prefix
from lsp_search.installed.store.shard import DamagedShard, Shard

T = TypeVar("T")
log = logging.getLogger(__name__)

MAX_OPEN_FILES = 96  # macOS allows a process 256
MAX_REMEMBERED = 2000
# How long a package is taken to be unchanged.
RECHECK_SECONDS = 10
EDITABLE_RECHECK_SECONDS = 0.5


@dataclass(slots=True)
class _OpenCopy:
    record: CopyRecord
    shards: list[Shard]
    checked_at: float

    @property
    def is_due(self) -> bool:
        interval = EDITABLE_RECHECK_SECONDS if self.shards[0].package.editable else RECHECK_SECONDS
        return time.monotonic() - self.checked_at > interval


class ShardStore:
    """Safe to use from several threads."""

    def __init__(self, folder: Path) -> None:
        self.folders = [folder]  # new shards go in the last
        self.damaged: set[Path] = set()  # shards that are not opened again, even if they cannot be deleted
        self._lock = threading.RLock()
        self._copies: dict[Package, _OpenCopy] = {}
        self._outdated: dict[Package, CopyRecord] = {}  # what only a thorough check showed to be so

    def records(self, packages: Sequence[Package], *, thorough: bool = False) -> dict[Package, CopyRecord]:
        """Of the packages that are indexed as they are now. `thorough` looks at every file of each."""
        with self._lock:
            found = {package: copy.record for package in packages if (copy := self._current(package))}
        for package in [p for p in found if thorough and not found[p].matches(p, thorough=True)]:
            with self._lock:
                self._outdated[package] = found.pop(package)
                self.forget(package)
        return found

    def use(self, packages: Sequence[Package], job: Callable[[list[Shard]], T]) -> T:
        """Run a job on those of the packages that are indexed. A damaged shard is dropped, to be rebuilt."""
        with self._lock:
            if len(self._copies) > MAX_REMEMBERED:
                self.close()
            while True:
                copies = filter(None, map(self._current, dict.fromkeys(packages)))
                shards = [shard for copy in copies for shard in copy.shards]
                self._share_files(shards)
                try:
                    return job(shards)
                except DamagedShard as damage:
                    self._discard(damage.path)

    def use_release(self, release: Release, job: Callable[[list[Shard]], T]) -> T | None:
        """Run a job on a shard of this release, whichever project it was built for."""
        for folder in self.folders:
            for path in folder.glob(release_prefix(release) + "*.db"):
                try:
                    with contextlib.closing(Shard(path)) as shard:
                        return job([shard])
                except DamagedShard:
                    self._discard(path)
        return None

    def forget(self, package: Package) -> None:
        with self._lock:
            if copy := self._copies.pop(package, None):
                for shard in copy.shards:
                    shard.close()

    def close(self) -> None:
        with self._lock:
            for package in list(self._copies):
                self.forget(package)

    def _current(self, package: Package) -> _OpenCopy | None:
        copy = self._copies.get(package)
        if copy and not copy.is_due:
            return copy
        for folder in reversed(self.folders):
            record = read_record(folder / record_name(package))
            if record and record != self._outdated.get(package) and record.matches(package, thorough=False):
                if copy and copy.record == record:
                    copy.checked_at = time.monotonic()
                    return copy
                self.forget(package)
                return self._open(package, record, folder)
        self.forget(package)
        return None

    def _open(self, package: Package, record: CopyRecord, folder: Path) -> _OpenCopy | None:
        paths = [folder / name for name in record.shards]
        if not all(os.access(path, os.F_OK) and path not in self.damaged for path in paths):
            return None
        with contextlib.suppress(OSError):
            os.utime(paths[0])  # eviction spares what was used lately
        try:
            shards = [Shard(path, package, stays_open=len(self._copies) < MAX_OPEN_FILES) for path in paths]
        except DamagedShard as damage:
            self._discard(damage.path)
            return None
        shards[0].hidden = frozenset(shards[-1].header.replaces)
        self._copies[package] = _OpenCopy(record, shards, time.monotonic())
        return self._copies[package]

    def _share_files(self, wanted: list[Shard]) -> None:
        """Give the open files to the packages that come first. The others are opened for each read."""
        favoured = {*wanted[:MAX_OPEN_FILES]}
        known = (shard for copy in self._copies.values() for shard in copy.shards)
        holding = [shard for shard in known if shard.stays_open and shard not in favoured]
        for shard in holding[MAX_OPEN_FILES - len(favoured) :]:
            shard.stays_open = False
            shard.close()
        for shard in favoured:
            shard.stays_open = True

    def _discard(self, path: Path) -> None:
        log.warning("The index at %s is damaged or gone, and will be rebuilt", path)
        with self._lock:
            self.damaged.add(path)
            for package, copy in list(self._copies.items()):
                if path.name in copy.record.shards:
                    self.forget(package)
        remove(path)
