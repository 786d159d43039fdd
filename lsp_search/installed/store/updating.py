"""Brings the index of one installed copy of a package up to date. It runs in a worker, under a lock."""

import importlib
import importlib.util
import os
import secrets
from collections.abc import Collection, Iterable, Iterator
from contextlib import closing
from pathlib import Path
from types import ModuleType

from lsp_search.context.stack import Package
from lsp_search.installed.entry import Entry
from lsp_search.installed.names import release_of, short_name, source_path
from lsp_search.installed.store import content
from lsp_search.installed.store.content import Stamp
from lsp_search.installed.store.eviction import remove
from lsp_search.installed.store.record import (
    CopyRecord,
    PackageChanged,
    UpdateMode,
    read_record,
    record_name,
    release_prefix,
    write_record,
)
from lsp_search.installed.store.shard import DamagedShard, Shard
from lsp_search.installed.store.writer import write_shard
from lsp_search.known.ecosystems import READABLE

MAX_PATCHED_FILES = 30  # when more have been saved, the package is read whole again
_WORKER_MEGABYTES = 40
_READERS = "lsp_search.installed.readers"


def update(package: Package, folder: Path, mode: UpdateMode, damaged: Collection[Path]) -> None:
    """Raises OSError only if the index cannot be written."""
    record_path = folder / record_name(package)
    old = read_record(record_path)
    roots = _roots(package)
    files, sample = content.stamps(package, roots), content.stamps(package, roots, content.SAMPLED_FILES)
    # Nobody shares an editable package, so its files' places and stamps identify it.
    identity = content.digest(files) if package.editable else content.content_digest(package, files)
    start = f"{release_prefix(release_of(package))}{identity}-"
    same_content = sorted(set(folder.glob(f"{start}*.db")).difference(damaged))
    # No name is used twice, so a file that another window has open is never replaced.
    name = f"{start}{secrets.token_hex(3)}"
    draft, base, may_patch = folder / f".{name}", None, package.editable and mode == "patch"
    try:
        if same_content and mode != "fresh":
            path = same_content[0]
        elif old and may_patch and _patch(package, folder / old.shard, files, draft):
            path, base = folder / f"{name}.patch", old.shard
        else:
            path = folder / f"{name}.db"
            write_shard(draft, package, _read(package), stamps=files if package.editable else {})
        is_there = os.access(package.location or "", os.F_OK)
        if not is_there or _roots(package) != roots or content.stamps(package, roots) != files:
            raise PackageChanged
        if path not in same_content:
            draft.rename(path)
    finally:
        draft.unlink(missing_ok=True)
    record = CopyRecord(
        shard=base or path.name,
        patch=path.name if base else None,
        roots=roots,
        sampled_stamps=content.digest(sample),
        all_stamps=content.digest(files),
    )
    write_record(record_path, record)
    outdated = {*(old.shards if old and package.editable else ()), *(other.name for other in same_content)}
    for name in outdated.difference(record.shards):
        remove(folder / name)


def memory_needed(package: Package) -> int:
    """In megabytes, roughly, for a worker that reads the package."""
    suffixes = READABLE[package.ecosystem].api_suffixes
    files = content.stamps(package, _roots(package))
    source_bytes = sum(size for path, (size, _, _) in files.items() if path.endswith(suffixes))
    return _WORKER_MEGABYTES + (3 * source_bytes >> 20)


def _changes(package: Package) -> ModuleType | None:
    name = f"{_READERS}.{package.ecosystem}.changes"
    return importlib.import_module(name) if importlib.util.find_spec(name) else None


def _roots(package: Package) -> list[str]:
    changes = _changes(package)
    return list(changes.roots(package)) if changes else [package.location or ""]


def _read(package: Package) -> Iterator[Entry]:
    try:
        yield from importlib.import_module(f"{_READERS}.{package.ecosystem}.reader").read(package)
    except OSError as error:
        raise ValueError(str(error)) from error


def _patch(package: Package, base_path: Path, files: dict[str, Stamp], draft: Path) -> bool:
    """Write a shard of the files that were saved since the base was built. False if that will not do."""
    if not (changes := _changes(package)):
        return False
    try:
        with closing(Shard(base_path)) as base:
            earlier = base.source_files()
            saved = {path for path, stamp in files.items() if earlier.stamps.get(path) != stamp}
            if len(saved) > MAX_PATCHED_FILES or not earlier.stamps.keys() <= files.keys():
                return False
            replaced = {n: base.entry(n) for path in saved for n in earlier.entry_ids.get(path, ())}
    except DamagedShard:
        return False
    names = {name for entry in replaced.values() for name in (entry.name, *entry.aliases)}
    if (read := changes.read_again(package, saved, names)) is None:
        return False
    entries = [entry for entry in read if source_path(package, entry) in saved]
    if not _carry_over(replaced.values(), entries):
        return False
    write_shard(draft, package, entries, replaces=list(replaced))
    return True


def _carry_over(old: Iterable[Entry], new: list[Entry]) -> bool:
    """Keep what only the whole package shows. False if a name that is still there lost its public path."""
    added = {entry.name: entry for entry in new if entry.kind != "error"}
    gone = set()
    for before in [entry for entry in old if entry.kind != "error"]:
        if after := added.pop(before.name, None):
            after.uses, after.internal, after.aliases = before.uses, before.internal, before.aliases
            if before.kind == "method":  # its docs may be those of a base class in a file that was not read
                after.doc = after.doc or before.doc
        else:
            gone.add(short_name(before.name))
    return gone.isdisjoint(map(short_name, added))
