"""Where the indexed manuals are kept. They are shared by every project and window."""

import contextlib
import hashlib
import os
import time
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote

from msgspec import msgpack

from lsp_search.common.lazy import lazy
from lsp_search.guides.editions import Edition, normal_name
from lsp_search.guides.files import folder_stamp
from lsp_search.guides.model import FORMAT

if TYPE_CHECKING:
    from lsp_search.guides import store
else:
    store = lazy("lsp_search.guides.store")

MAX_BYTES = 2_000_000_000
_ABANDONED_SECONDS = 3600


class ManualStorage:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def path_of(self, edition: Edition) -> Path:
        """That of a folder's manual changes with the folder's files, which this looks at."""
        stamp = folder_stamp(Path(edition.path), whole=edition.kind == "setting") if edition.path else None
        return _path(self.folder, edition, _digest(stamp))

    def folder_names(self) -> set[str]:
        try:
            return set(os.listdir(self.folder))  # noqa: PTH208
        except OSError:
            return set()

    def paths_of(self, ecosystem: str, name: str, version: str, kinds: Sequence[str] = ("",)) -> list[Path]:
        """Whatever the settings that they were made under."""
        folder = self.folder / folder_name(ecosystem, name)
        return [path for kind in kinds for path in sorted(folder.glob(f"{_prefix(version)}{kind}*.manual"))]

    def tidy(self, new: Path) -> None:
        """Delete what a new manual replaces, what a killed process left, and the least used past a limit."""
        with contextlib.suppress(OSError):  # another window may be doing the same
            for old in new.parent.glob(new.stem.rpartition("-")[0] + "-*.manual"):
                if old != new:
                    old.unlink()
            files = sorted(
                ((path.stat(), path) for path in self.folder.glob("*/*")), key=lambda f: f[0].st_atime
            )
            excess = sum(stat.st_size for stat, _ in files) - MAX_BYTES
            for stat, path in files:
                is_abandoned = path.name.startswith(".") and time.time() - stat.st_mtime > _ABANDONED_SECONDS
                if is_abandoned or (excess > 0 and stat.st_size and path != new):
                    path.unlink()
                    excess -= stat.st_size


def open_manual(path: Path) -> "store.Manual | None":
    """A damaged file is deleted, so that the manual is got again."""
    try:
        return store.Manual(path)
    except ValueError:
        with contextlib.suppress(OSError):
            path.unlink()
    except OSError:
        pass
    return None


def is_whole(path: Path) -> bool:
    """Every search asks this of every manual, so a file is opened only when it has changed."""
    try:
        status = path.stat()
    except OSError:
        return False
    return _opens(path, status.st_ino, status.st_size, status.st_mtime_ns)


@lru_cache(maxsize=1024)
def _opens(path: Path, *_stamp: int) -> bool:
    return open_manual(path) is not None


@lru_cache(maxsize=1024)
def _path(folder: Path, edition: Edition, stamp: str) -> Path:
    key = _digest([FORMAT, edition.language, edition.path, edition.repository])
    name = f"{_prefix(edition.version)}{edition.kind}-{key}-{stamp}.manual"
    return folder / folder_name(edition.ecosystem, edition.name) / name


@cache
def folder_name(ecosystem: str, name: str) -> str:
    return f"{quote(ecosystem, safe='')}-{quote(normal_name(name), safe='')}"[:200]


def _prefix(version: str) -> str:
    return f"v{quote(version, safe='')[:100]}@"


def _digest(value: object) -> str:
    return hashlib.blake2b(msgpack.encode(value), digest_size=4).hexdigest()
