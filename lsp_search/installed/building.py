"""Brings the index of a project up to date."""

import asyncio
import errno
import logging
import os
import shutil
from collections.abc import Awaitable, Sequence
from functools import partial
from pathlib import Path

from lsp_search.common.escape import one_line
from lsp_search.common.failures import Failure
from lsp_search.common.messages import Message, message
from lsp_search.common.progress import Progress
from lsp_search.common.worker import Worker
from lsp_search.context.stack import Package
from lsp_search.installed import jobs
from lsp_search.installed.job_queue import JobQueue
from lsp_search.installed.search.vectors import vectors_path
from lsp_search.installed.store.shard_store import ShardStore, evict

log = logging.getLogger(__name__)

PACKAGE_SECONDS = 180
EMBEDDING_SECONDS = 3600
RETRY_SECONDS = 300
_FIRST, _REST, _EMBEDDINGS = range(3)


class IndexBuilder:
    def __init__(self, store: ShardStore) -> None:
        self._store = store
        self._queue = JobQueue()
        self._failures: dict[str, tuple[float, Message]] = {}  # by file name, with the time to try again
        self._spare_folder: Path | None = None
        self._unsaved: Message | None = None

    async def index(
        self, first: Sequence[Package], rest: Sequence[Package], progress: Progress
    ) -> list[Message]:
        """Index those of the packages that lack a shard, and return what went wrong."""
        packages = [*first, *rest]
        missing, names = await asyncio.to_thread(self._survey, packages)
        waiting = {
            self._queue.submit(
                names[package],
                partial(self._index, package, names[package]),
                _FIRST if package in first else _REST,
            ): message("Indexing {package}", package=package.name)
            for package in missing
            if not self._failure(names[package])
        }
        if waiting:
            await _follow(waiting, progress)
            await asyncio.to_thread(evict, self._store.folders[-1], names.values())
        return list(filter(None, [self._unsaved, *(self._failure(names[package]) for package in missing)]))

    async def embed(
        self, packages: Sequence[Package], model: str, fingerprint: str, progress: Progress
    ) -> list[Message]:
        def survey() -> dict[Path, Package]:
            shards = self._store.use(packages, lambda shards: {s.path: s.package for s in shards})
            return {p: shards[p] for p in shards if not os.access(vectors_path(p, fingerprint), os.F_OK)}

        missing = await asyncio.to_thread(survey)
        waiting = {
            # The model uses several threads, and a second copy of it would double the memory.
            self._queue.submit(
                (path, fingerprint),
                partial(self._embed, package, path, model, fingerprint),
                _EMBEDDINGS,
                alone=True,
            ): message("Embedding {package}", package=package.name)
            for path, package in missing.items()
            if not self._failure(path.name + fingerprint)
        }
        await _follow(waiting, progress)
        return list(filter(None, (self._failure(path.name + fingerprint) for path in missing)))

    async def close(self) -> None:
        await self._queue.close()
        await asyncio.to_thread(self._store.close)
        if self._spare_folder:
            await asyncio.to_thread(shutil.rmtree, self._spare_folder, ignore_errors=True)

    def _survey(self, packages: list[Package]) -> tuple[list[Package], dict[Package, str]]:
        return self._store.missing(packages), {package: self._store.name_of(package) for package in packages}

    async def _index(self, package: Package, name: str, worker: Worker) -> None:
        def attempt(folder: Path) -> Awaitable[None]:
            if folder / name in self._store.unusable:
                raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
            return worker.run(jobs.index_package, package, folder / name, timeout=PACKAGE_SECONDS)

        folder = self._store.folders[-1]
        try:
            try:
                await attempt(folder)
            except OSError as error:
                if isinstance(error, TimeoutError) or folder == self._spare_folder:
                    raise
                await attempt(self._spare(folder, error))
        except Exception as error:
            said = message(
                "{package} could not be indexed: {cause}", package=package.name, cause=_cause(error)
            )
            self._fail(name, said)

    async def _embed(
        self, package: Package, path: Path, model: str, fingerprint: str, worker: Worker
    ) -> None:
        try:
            await worker.run(jobs.embed_package, path, model, fingerprint, timeout=EMBEDDING_SECONDS)
        except Exception as error:
            said = message(
                "{package} is ranked without the model: {cause}", package=package.name, cause=_cause(error)
            )
            self._fail(path.name + fingerprint, said)

    def _spare(self, unwritable: Path, error: OSError) -> Path:
        """A folder that lasts as long as this process, for when the cache is full or read-only."""
        import tempfile

        if self._spare_folder is None:
            self._spare_folder = Path(tempfile.mkdtemp(prefix="lsp-search-"))
            self._store.folders.append(self._spare_folder)
            self._unsaved = message(
                "The index cannot be saved in {folder} ({cause}), so it is built again at each start.",
                folder=str(unwritable),
                cause=_cause(error),
            )
        return self._spare_folder

    def _fail(self, key: str, reason: Message) -> None:
        log.warning("%s", reason, exc_info=True)
        self._failures[key] = asyncio.get_running_loop().time() + RETRY_SECONDS, reason

    def _failure(self, key: str) -> Message | None:
        until, reason = self._failures.get(key, (0, None))
        return reason if asyncio.get_running_loop().time() < until else None


async def _follow(waiting: dict[asyncio.Future[None], Message], progress: Progress) -> None:
    """Unlike awaiting them, `wait` leaves the jobs running for other callers if this one is cancelled."""
    while pending := [job for job in waiting if not job.done()]:
        progress(waiting[pending[0]], 1 - len(pending) / len(waiting))
        await asyncio.wait(pending, return_when=asyncio.FIRST_COMPLETED)


def _cause(error: Exception) -> Message | str:
    if isinstance(error, TimeoutError):
        return message("it took too long")
    if isinstance(error, Failure):
        return error.reason
    return one_line(getattr(error, "strerror", None) or str(error) or type(error).__name__, 200)
