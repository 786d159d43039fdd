"""Names a package's shard, so that projects share it and a change of the package is noticed."""

import hashlib
import os
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from lsp_search import __version__
from lsp_search.context.stack import Package
from lsp_search.installed.names import Release, release_of
from lsp_search.installed.readers.python.distribution import is_from_index, source_roots
from lsp_search.installed.store.layout import VERSION

MAX_STAMPED_FILES = 20_000
# Package managers keep published releases, which never change, under these folders.
_REGISTRY_FOLDERS = {"node_modules", "registry", "mod", ".yarn"}
_NOT_SOURCES = {"node_modules", "target", "__pycache__"}


def release_prefix(release: Release) -> str:
    """How the file names of all shards of this version begin."""
    readable = re.sub(r"[^\w.]+", "_", f"{release.name}_{release.version}", flags=re.ASCII)[-60:]
    return f"{readable}-{_digest((__version__, VERSION, *release))}-"


def shard_name(package: Package) -> str:
    """A release is known by its version. A working copy is known by its place and the state of its files."""
    prefix = release_prefix(release_of(package))
    roots = _changeable_roots(package)
    if roots is None:
        return f"{prefix}release.db"
    stamps = islice((stamp for root in roots for stamp in _stamps(root)), MAX_STAMPED_FILES)
    return f"{prefix}{_digest([package.location])}-{_digest(sorted(stamps))}.db"


def earlier_states(path: Path) -> list[Path]:
    """The other shards of the same working copy."""
    if path.name.endswith("release.db"):
        return []
    return [old for old in path.parent.glob(path.name.rpartition("-")[0] + "-*.db") if old != path]


def _changeable_roots(package: Package) -> list[Path] | None:
    location = Path(package.location or "")
    if package.standard:
        return None if package.version else []
    if package.ecosystem == "python" and not is_from_index(location):
        return [location, *source_roots(package).values()]
    in_place = package.ecosystem == "python" or _REGISTRY_FOLDERS.intersection(location.resolve().parts)
    return None if in_place and package.version and package.origin in ("registry", "unknown") else [location]


def _stamps(root: Path) -> Iterator[tuple[str, int, int]]:
    for folder, folders, files in os.walk(root) if root.is_dir() else [(str(root.parent), [], [root.name])]:
        folders[:] = [name for name in folders if name not in _NOT_SOURCES and not name.startswith(".")]
        for name in files:
            path = Path(folder, name)
            try:
                status = path.stat()
            except OSError:
                continue
            yield str(path), status.st_size, status.st_mtime_ns


def _digest(values: Iterable[object]) -> str:
    return hashlib.blake2b(ascii(values).encode(), digest_size=6).hexdigest()
