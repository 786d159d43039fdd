"""Which files a package's index is built from, and whether they have changed."""

import hashlib
import os
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from lsp_search.context.stack import Package
from lsp_search.known.ecosystems import READABLE

MAX_STAMPED_FILES = 100_000
# Every search looks at this many files of each installed package. Any installer rewrites them.
SAMPLED_FILES = 24
_HASHED_BYTES = 4 << 20  # of one file, besides its size
_GUIDE_SUFFIXES = (".md", ".rst")
_TEST_FOLDERS = ("tests", "testdata")

# A file's size, with the times at which its content and its inode last changed. Installers forge the first.
Stamp = tuple[int, int, int]


def stamps(package: Package, roots: Sequence[str], limit: int = MAX_STAMPED_FILES) -> dict[str, Stamp]:
    """By path, the shallowest files first."""
    found = {}
    for path in islice(_source_files(package, roots), limit):
        try:
            status = os.stat(path)  # noqa: PTH116 (pathlib would double the time)
        except (OSError, ValueError):
            continue
        found[path] = status.st_size, status.st_mtime_ns, status.st_ctime_ns
    return found


def content_digest(package: Package, files: dict[str, Stamp]) -> str:
    """The same for the same files, wherever they are installed."""
    total = hashlib.sha256()
    home = str(Path(package.location or "").parent)
    for path in sorted(files):
        total.update(
            ascii((path.removeprefix(package.location or "").removeprefix(home), files[path][0])).encode()
        )
        try:
            if files[path][0]:  # a named pipe has no size, and reading it would never end
                with Path(path).open("rb") as file:
                    total.update(file.read(_HASHED_BYTES))
        except OSError:
            total.update(b"unreadable")
    return total.hexdigest()[:16]


def digest(value: object) -> str:
    return hashlib.blake2b(ascii(value).encode(), digest_size=6).hexdigest()


def _source_files(package: Package, roots: Sequence[str]) -> Iterator[str]:
    ecosystem = READABLE[package.ecosystem]
    suffixes = (*ecosystem.api_suffixes, *ecosystem.other_suffixes, *_GUIDE_SUFFIXES)
    skipped = {*ecosystem.build_folders, *_TEST_FOLDERS}
    folders = list(roots)
    for folder in folders:
        try:
            with os.scandir(folder) as children:
                for child in children:
                    if not child.is_dir(follow_symlinks=False):
                        if child.name.endswith(suffixes):
                            yield child.path
                    elif child.name not in skipped and child.name[0] != ".":
                        folders.append(child.path)
        except NotADirectoryError:
            yield folder
        except (OSError, ValueError):
            continue
