"""What the index tells the user about itself: packages that are missing, empty or cut short."""

import os
from collections.abc import Sequence

from lsp_search.common.messages import Message, message
from lsp_search.context.stack import Package
from lsp_search.installed.names import described_by
from lsp_search.installed.store.selection import MAX_PACKAGES, PackageSelection
from lsp_search.installed.store.shard import Shard
from lsp_search.installed.store.shard_store import ShardStore
from lsp_search.known.ecosystems import READABLE
from lsp_search.sources.base import Check, IndexReport

_MAX_NAMED = 3


def search_detail(
    selection: PackageSelection, missing: Sequence[Package], problems: list[Message]
) -> Message | None:
    if not selection.packages:
        return message("No installed packages were found for this file.")
    if not missing:
        return None
    names = _listed([package.name for package in missing])
    return (
        problems[-1] if problems else message("Not indexed yet: {names}. Run index to add them.", names=names)
    )


def index_report(store: ShardStore, selection: PackageSelection, problems: list[Message]) -> IndexReport:
    def report(shards: list[Shard]) -> IndexReport:
        return IndexReport(
            packages=len({shard.package for shard in shards}),
            entries=sum(shard.header.size for shard in shards),
            problems=(*problems, *_incomplete(store, selection), *_cuts(selection, shards)),
        )

    return store.use(selection.packages, report)


def checks(name: str, store: ShardStore, selection: PackageSelection, problems: list[Message]) -> list[Check]:
    indexed = store.records(selection.packages, thorough=True)
    counts = message(
        "packages on disk: {count}, indexed: {indexed}",
        count=len(selection.packages),
        indexed=len(indexed),
    )
    faults = [*problems, *_incomplete(store, selection)]
    remarks = store.use(
        selection.packages, lambda shards: _empty(selection, shards) + _cuts(selection, shards)
    )
    return [
        Check(name, True if selection.packages else None, counts),
        *(Check(name, False, fault) for fault in faults),
        *(Check(name, None, remark) for remark in remarks),
    ]


def _incomplete(store: ShardStore, selection: PackageSelection) -> list[Message]:
    """What an installation that was cut short leaves: a manifest without the files that it speaks of."""
    names = [
        package.name
        for package, record in store.records(selection.packages).items()
        if not all(map(os.path.exists, record.roots))
        or (record.roots == [package.location] and _is_bare(package))
    ]
    said = message(
        "These packages are empty or lack files: {names}. Install them again.", names=_listed(names)
    )
    return [said] if names else []


def _is_bare(package: Package) -> bool:
    _, folders, files = next(os.walk(package.location or ""), ("", [], []))
    suffixes = READABLE[package.ecosystem].api_suffixes
    return not folders and len(files) <= 1 and not any(file.endswith(suffixes) for file in files)


def _empty(selection: PackageSelection, shards: list[Shard]) -> list[Message]:
    """A command-line tool has nothing to index, so this need not be a fault."""
    documented = {
        name for s in shards if s.header.has_api for name in (s.package.name, described_by(s.package))
    }
    indexed = {shard.package for shard in shards}
    names = [p.name for p in selection.first if p in indexed and p.name not in documented]
    said = message("No functions, classes or types were found in: {names}.", names=_listed(names))
    return [said] if names else []


def _cuts(selection: PackageSelection, shards: list[Shard]) -> list[Message]:
    cuts = [
        message(
            "{package} is too large to index whole. Parts of these are left out: {names}.",
            package=shard.package.name,
            names=_listed(shard.header.cut_modules),
        )
        for shard in shards
        if shard.header.cut_modules
    ]
    if selection.left_out:
        cuts.append(
            message(
                "A project may have {limit} packages, imported ones first. These are left out: {names}.",
                limit=MAX_PACKAGES,
                names=_listed([package.name for package in selection.left_out]),
            )
        )
    return cuts


def _listed(names: Sequence[str]) -> Message | str:
    first = ", ".join(names[:_MAX_NAMED])
    more = len(names) - _MAX_NAMED
    return message("{names} and {count} more", names=first, count=more) if more > 0 else first
