"""What an indexing worker does."""

import gc
import importlib
import os
import sys
from itertools import islice
from pathlib import Path

from lsp_search.common.folders import write_atomically
from lsp_search.context.stack import Package
from lsp_search.installed.entry import Entry
from lsp_search.installed.store.identity import earlier_states
from lsp_search.installed.store.shard_store import remove

MAX_ENTRIES = 100_000  # of one package
_NICENESS = 10
_BELOW_NORMAL_PRIORITY_CLASS = 0x4000


def _give_way() -> None:
    """Lower this process's priority, so that the editor stays responsive."""
    if sys.platform == "win32":
        import ctypes

        ctypes.windll.kernel32.SetPriorityClass(ctypes.c_void_p(-1), _BELOW_NORMAL_PRIORITY_CLASS)
    else:
        os.nice(max(0, _NICENESS - os.nice(0)))


def index_package(package: Package, path: Path) -> None:
    """Raises OSError only if the shard cannot be written."""
    from lsp_search.installed.store.writer import build

    if os.access(path, os.F_OK):  # another window was quicker
        return
    _give_way()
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

    _give_way()
    embed_shard(path, model, fingerprint)


def _read(package: Package) -> list[Entry]:
    reader = importlib.import_module(f"lsp_search.installed.readers.{package.ecosystem}.reader")
    try:
        entries = list(islice(reader.read(package), MAX_ENTRIES))
    except OSError as error:
        raise ValueError(str(error)) from error
    gc.collect()  # the reader's own structures make room for the index
    return entries
