"""Deletes the index's files."""

import contextlib
import time
from collections.abc import Collection
from pathlib import Path

MAX_BYTES = 1024 * 1024 * 1024
_DRAFT_SECONDS = 3600
_BOOKKEEPING_SECONDS = 90 * 24 * 3600


def remove(path: Path) -> None:
    """Delete a shard with its embeddings. Windows refuses while another window has it open."""
    for file in path.parent.glob(f"{path.stem}.*"):
        with contextlib.suppress(OSError):
            file.unlink()


def evict(folder: Path, keep: Collection[str], budget: int = MAX_BYTES) -> None:
    """Delete what killed processes left, then the shards used longest ago until the folder fits."""
    sizes: dict[str, int] = {}
    used: dict[str, float] = {}
    for path in folder.glob("*"):
        with contextlib.suppress(OSError):
            status = path.stat()
            is_draft = path.name.startswith(".")
            if not is_draft and path.suffix not in (".copy", ".lock"):
                shard = path.with_suffix("").with_suffix(".db").name if path.suffix == ".npz" else path.name
                sizes[shard] = sizes.get(shard, 0) + status.st_size
                used[shard] = max(used.get(shard, 0), status.st_mtime)
            elif time.time() - status.st_mtime > (_DRAFT_SECONDS if is_draft else _BOOKKEEPING_SECONDS):
                path.unlink()
    excess = sum(sizes.values()) - budget
    for shard in sorted(used.keys() - set(keep), key=used.__getitem__):
        if excess <= 0:
            break
        remove(folder / shard)
        excess -= sizes[shard]
