"""What an indexing worker does."""

import gc
import importlib
import os
from itertools import islice
from pathlib import Path

from lsp_search.common.folders import write_atomically
from lsp_search.common.priority import give_way
from lsp_search.context.stack import Package
from lsp_search.installed.entry import Entry
from lsp_search.installed.store.identity import earlier_states
from lsp_search.installed.store.shard_store import remove

MAX_ENTRIES = 100_000  # of one package


def index_package(package: Package, path: Path) -> None:
    """Raises OSError only if the shard cannot be written."""
    from lsp_search.installed.store.writer import build

    if os.access(path, os.F_OK):  # another window was quicker
        return
    give_way()
    gc.disable()  # millions of objects are made, and they all live until the end
    try:
        write_atomically(path, build(package, _read(package)))
    finally:
        gc.enable()
        gc.collect()
    for old in earlier_states(path):
        remove(old)


def embed_package(path: Path, model: str, fingerprint: str) -> None:
    from lsp_search.installed.search.vectors import embed_shard

    give_way()
    embed_shard(path, model, fingerprint)


def _read(package: Package) -> list[Entry]:
    reader = importlib.import_module(f"lsp_search.installed.readers.{package.ecosystem}.reader")
    try:
        entries = list(islice(reader.read(package), MAX_ENTRIES))
    except OSError as error:
        raise ValueError(str(error)) from error
    gc.collect()  # the reader's own structures make room for the index
    return entries
