"""Builds indexes and Python environments for tests."""

import textwrap

from lsp_search.context.stack import Package
from lsp_search.installed.lookup import Lookup
from lsp_search.installed.store.shard import Shard
from lsp_search.installed.store.writer import write_shard


def shards_of(entries_by_package, folder):
    shards = []
    for number, (package, entries) in enumerate(entries_by_package.items()):
        path = folder / f"{number}.db"
        path.unlink(missing_ok=True)
        write_shard(path, package, entries)
        shards.append(Shard(path, package))
    return shards


def lookup_of(entries_by_package, folder):
    return Lookup(shards_of(entries_by_package, folder))


def install(site, name, files, *, version="1.0", readme="", **fields):
    """Lay out a distribution as pip does. Text is dedented, and bytes are written as they are."""
    for path, content in files.items():
        (site / path).parent.mkdir(parents=True, exist_ok=True)
        (site / path).write_bytes(
            content if isinstance(content, bytes) else textwrap.dedent(content).encode()
        )
    dist_info = site / f"{name}-{version}.dist-info"
    dist_info.mkdir(parents=True, exist_ok=True)
    (dist_info / "RECORD").write_text("".join(f"{path},,\n" for path in files), encoding="utf-8")
    metadata = f"Name: {name}\nVersion: {version}\nDescription-Content-Type: text/markdown\n\n{readme}"
    (dist_info / "METADATA").write_text(metadata, encoding="utf-8")
    fields = {"modules": (name,), "direct": True} | fields
    return Package(ecosystem="python", name=name, version=version, location=str(dist_info), **fields)
