"""The small file that ties one installed copy of a package to the shard of its content."""

import hashlib
import re
from functools import cache
from pathlib import Path
from typing import Literal

import msgspec

import lsp_search
from lsp_search.context.stack import Package
from lsp_search.installed.names import Release, release_of
from lsp_search.installed.store.content import SAMPLED_FILES, digest, stamps

# The code that decides what a shard holds. Changing any other code keeps the index.
INDEXING_CODE = (
    "common/words.py",
    "context/disk.py",
    "context/ecosystems/python/distributions.py",
    "context/formats.py",
    "installed/checks/deprecation.py",
    "installed/entry.py",
    "installed/names.py",
    "installed/readers/*.*",
    "installed/readers/{ecosystem}/*.*",
    "installed/signatures.py",
    "installed/store/layout.py",
    "installed/store/writer.py",
    "markup/blocks.py",
    "markup/rst_inline.py",
    "markup/sections.py",
    "markup/summary.py",
)
# `patch` reads only the saved files of an editable package. `fresh` reads even what has a shard.
UpdateMode = Literal["patch", "whole", "fresh"]


class PackageChanged(Exception):
    """Its files changed or vanished while they were read, so nothing was saved."""


class CopyRecord(msgspec.Struct, frozen=True, kw_only=True):
    shard: str  # a file name
    patch: str | None = None  # a second shard, with the files of an editable package that were saved since
    roots: list[str]  # the folders and files that hold the package
    sampled_stamps: str  # a digest, like the next
    all_stamps: str

    @property
    def shards(self) -> list[str]:
        return [self.shard, self.patch] if self.patch else [self.shard]

    def matches(self, package: Package, *, thorough: bool) -> bool:
        """Whether the files are as they were. Unless `thorough`, a sample stands for an installed release."""
        if thorough or package.editable:
            return digest(stamps(package, self.roots)) == self.all_stamps
        return digest(stamps(package, self.roots, SAMPLED_FILES)) == self.sampled_stamps


def release_prefix(release: Release) -> str:
    """How the names of all files of this version begin."""
    readable = re.sub(r"[^\w.]+", "_", f"{release.name}_{release.version}", flags=re.ASCII)[-60:]
    return f"{readable}-{digest((_code_version(release.ecosystem), *release))}-"


def record_name(package: Package) -> str:
    return f"{release_prefix(release_of(package))}{digest(package.location)}.copy"


def read_record(path: Path) -> CopyRecord | None:
    """None if it is missing, damaged or half written."""
    try:
        return msgspec.msgpack.decode(path.read_bytes(), type=CopyRecord)
    except (OSError, ValueError, msgspec.DecodeError):
        return None


def write_record(path: Path, record: CopyRecord) -> None:
    """In place, because Windows cannot replace a file that another process has open."""
    path.write_bytes(msgspec.msgpack.encode(record))


@cache
def _code_version(ecosystem: str) -> str:
    root, total = Path(lsp_search.__file__).parent, hashlib.sha256()
    for pattern in INDEXING_CODE:
        for path in sorted(root.glob(pattern.format(ecosystem=ecosystem))):
            total.update(path.read_bytes())
    return total.hexdigest()
