"""The folder of shards that all projects and windows share, and this process's open ones."""

import contextlib
import logging
import os
import threading
import time
from collections.abc import Callable, Collection, Sequence
from pathlib import Path
from typing import TypeVar

from lsp_search.context.stack import Package, Stack
from lsp_search.installed.names import Release, release_of
from lsp_search.installed.store.identity import release_prefix, shard_name
from lsp_search.installed.store.selection import PackageSelection, select
from lsp_search.installed.store.shard import DamagedShard, Shard

T = TypeVar("T")
log = logging.getLogger(__name__)

MAX_BYTES = 1024 * 1024 * 1024
MAX_OPEN_FILES = 96  # macOS allows a process 256
MAX_REMEMBERED = 2000
RECHECK_SECONDS = 10  # how long a working copy is taken to be unchanged
_DRAFT_SECONDS = 3600
_BASE_LEVELS = 3


class ShardStore:
    """Safe to use from several threads."""

    def __init__(self, folder: Path) -> None:
        self.folders = [folder]  # new shards go in the last
        self.unusable: set[Path] = set()  # damaged shards that could not be deleted
        self._lock = threading.RLock()
        self._names: dict[Package, tuple[str, float]] = {}
        self._shards: dict[tuple[str, str | None], Shard] = {}
        self._settled: tuple[object, PackageSelection] | None = None  # the last one that could grow no more

    def name_of(self, package: Package) -> str:
        name, checked = self._names.get(package, ("", 0.0))
        if not name or time.monotonic() - checked > RECHECK_SECONDS:
            if len(self._names) > MAX_REMEMBERED:
                self._names = {}
            name = shard_name(package)
            self._names[package] = name, time.monotonic()
        return name

    def selection(self, stack: Stack) -> PackageSelection:
        """It grows as packages are indexed and show what they are built on."""
        basis = stack.language, stack.items, stack.packages
        if (settled := self._settled) and settled[0] == basis:
            return settled[1]
        selection, base_modules = select(stack), set[str]()
        is_final = not self.missing(selection.first)
        for _ in range(_BASE_LEVELS):
            found = self.use(selection.first, _base_modules)
            if found <= base_modules:
                break
            base_modules |= found
            selection = select(stack, base_modules)
            is_final = is_final and not self.missing(selection.first)
        if is_final:
            self._settled = basis, selection
        return selection

    def missing(self, packages: Sequence[Package]) -> list[Package]:
        return self.use(packages, lambda shards: _absent(packages, shards))

    def use(self, packages: Sequence[Package], job: Callable[[list[Shard]], T]) -> T:
        """Run a job on those of the packages that are indexed. A damaged shard is dropped, to be rebuilt."""
        names = [self.name_of(package) for package in packages]
        with self._lock:
            if len(self._shards) > MAX_REMEMBERED:
                self.close()
            wanted = dict(zip(names, packages, strict=True))
            while True:
                try:
                    shards = [shard for pair in wanted.items() if (shard := self._open(*pair))]
                    self._share_files(shards)
                    return job(shards)
                except DamagedShard as damage:
                    self._discard(damage.path)
                    del wanted[damage.path.name]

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

    def close(self) -> None:
        with self._lock:
            for shard in self._shards.values():
                shard.close()
            self._shards.clear()

    def _open(self, name: str, package: Package) -> Shard | None:
        key = name, package.location
        if shard := self._shards.get(key):
            shard.package = package
            return shard
        for path in (folder / name for folder in self.folders):
            if os.access(path, os.F_OK) and path not in self.unusable:
                with contextlib.suppress(OSError):
                    os.utime(path)  # eviction spares what was used lately
                self._shards[key] = Shard(path, package, stays_open=len(self._shards) < MAX_OPEN_FILES)
                return self._shards[key]
        return None

    def _share_files(self, wanted: list[Shard]) -> None:
        """Give the open files to the packages that come first. The others are opened for each read."""
        favoured = {*wanted[:MAX_OPEN_FILES]}
        holding = [shard for shard in self._shards.values() if shard.stays_open and shard not in favoured]
        for shard in holding[MAX_OPEN_FILES - len(favoured) :]:
            shard.stays_open = False
            shard.close()
        for shard in favoured:
            shard.stays_open = True

    def _discard(self, path: Path) -> None:
        log.warning("The index at %s is damaged or gone, and will be rebuilt", path)
        with self._lock:
            for key in [key for key, shard in self._shards.items() if shard.path == path]:
                self._shards.pop(key).close()
        remove(path)
        if os.access(path, os.F_OK):
            self.unusable.add(path)


def _base_modules(shards: list[Shard]) -> set[str]:
    own = {module for shard in shards for module in shard.header.modules}
    return {module for shard in shards for module in shard.header.base_modules} - own


def _absent(packages: Sequence[Package], shards: list[Shard]) -> list[Package]:
    present = {release_of(shard.package) for shard in shards}
    return [package for package in packages if release_of(package) not in present]


def remove(path: Path) -> None:
    """Delete a shard with its embeddings. Windows refuses while another window has it open."""
    for file in path.parent.glob(f"{path.stem}.*"):
        with contextlib.suppress(OSError):
            file.unlink()


def evict(folder: Path, keep: Collection[str], budget: int = MAX_BYTES) -> None:
    """Delete what killed processes left, then the shards used longest ago until the folder fits."""
    sizes: dict[str, int] = {}
    used: dict[str, float] = {}
    for path in folder.glob("*"):
        with contextlib.suppress(OSError):
            status = path.stat()
            if not path.name.startswith("."):
                shard = path.name if path.suffix == ".db" else path.with_suffix("").with_suffix(".db").name
                sizes[shard] = sizes.get(shard, 0) + status.st_size
                used[shard] = max(used.get(shard, 0), status.st_mtime)
            elif time.time() - status.st_mtime > _DRAFT_SECONDS:
                path.unlink()
    excess = sum(sizes.values()) - budget
    for shard in sorted(used.keys() - set(keep), key=used.__getitem__):
        if excess <= 0:
            break
        remove(folder / shard)
        excess -= sizes[shard]
