"""What an indexing worker does."""

import gc
from collections.abc import Collection
from pathlib import Path
from typing import TYPE_CHECKING

from lsp_search.common.lazy import lazy
from lsp_search.common.priority import give_way
from lsp_search.context.stack import Package
from lsp_search.installed.search import vectors
from lsp_search.installed.store.record import PackageChanged, UpdateMode
from lsp_search.semantic.model import Model

if TYPE_CHECKING:
    from lsp_search.installed.store import updating
else:
    updating = lazy("lsp_search.installed.store.updating")


def memory_needed(package: Package) -> int:
    give_way()
    return updating.memory_needed(package)


def index_package(package: Package, folder: Path, mode: UpdateMode, damaged: Collection[Path]) -> None:
    give_way()
    _free_last_job()
    gc.disable()  # millions of objects are made, and nearly all live until the end
    try:
        updating.update(package, folder, mode, damaged)
    except PackageChanged:
        # The installer may have finished by now. Or it only linked the same files into another project.
        gc.collect()
        updating.update(package, folder, mode, damaged)
    finally:
        gc.freeze()  # freeing them takes a twentieth of the time, and the process often ends here
        gc.enable()


def embed_package(path: Path, model: Model) -> None:
    give_way()
    _free_last_job()
    vectors.embed_shard(path, model)


def _free_last_job() -> None:
    gc.unfreeze()
    gc.collect()
