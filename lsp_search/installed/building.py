"""Starts and follows the work that brings a project's index up to date."""

import asyncio
import logging
import os
import shutil
import tempfile
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager
from enum import IntEnum
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from lsp_search.common.escape import one_line
from lsp_search.common.failures import Failure
from lsp_search.common.folders import make_private
from lsp_search.common.lazy import lazy, load
from lsp_search.common.messages import Message, message
from lsp_search.common.progress import Progress
from lsp_search.common.worker import Worker
from lsp_search.context.stack import Package
from lsp_search.installed import jobs
from lsp_search.installed.job_queue import JobQueue, MemoryBudget
from lsp_search.installed.names import release_of
from lsp_search.installed.search.vectors import vectors_path
from lsp_search.installed.store.eviction import evict
from lsp_search.installed.store.record import PackageChanged, UpdateMode, release_prefix
from lsp_search.installed.store.shard_store import ShardStore
from lsp_search.semantic.model import Model

if TYPE_CHECKING:
    import filelock
else:
    filelock = lazy("filelock")

log = logging.getLogger(__name__)

PACKAGE_SECONDS = 180
EMBEDDING_SECONDS = 3600
RETRY_SECONDS = 300
WORKERS_MEGABYTES = 195
_LOCK_POLL_SECONDS = 0.25

# Each running job, with what to tell the user about it.
Pending = dict[asyncio.Future[None], Message]


class Priority(IntEnum):
    WAITED_FOR = 0
    BACKGROUND = 1  # one package at a time
    EMBEDDING = 2


class IndexBuilder:
    def __init__(self, store: ShardStore) -> None:
        self._store = store
        self._queue = JobQueue()
        self._memory = MemoryBudget(WORKERS_MEGABYTES)
        self._problems: dict[object, tuple[float, Message]] = {}  # each with the time to try again
        self._spare_folder: Path | None = None
        self._unsaved: Message | None = None

    def start(self, packages: Sequence[Package], priority: Priority, mode: UpdateMode = "patch") -> Pending:
        """Index these packages, except those that failed a moment ago."""
        return {
            self._queue.submit(
                (package, mode),
                partial(self._index, package, mode),
                priority,
                alone=priority > Priority.WAITED_FOR,
            ): message("Indexing {package}", package=package.name)
            for package in packages
            if mode == "fresh" or not self._failed_lately(package)
        }

    async def start_embedding(self, packages: Sequence[Package], model: Model) -> Pending:
        def survey() -> dict[Path, Package]:
            shards = self._store.use(packages, lambda shards: {s.path: s.package for s in shards})
            return {
                path: shards[path] for path in shards if not os.access(vectors_path(path, model), os.F_OK)
            }

        # Alone, because the model uses several threads, and a second copy of it would double the memory.
        return {
            self._queue.submit(
                (path, model), partial(self._embed, package, path, model), Priority.EMBEDDING, alone=True
            ): message("Embedding {package}", package=package.name)
            for path, package in (await asyncio.to_thread(survey)).items()
            if not self._failed_lately((package, model))
        }

    def problems(self, packages: Sequence[Package], model: Model | None = None) -> list[Message]:
        keys = [*packages, *((package, model) for package in packages)]
        return [*filter(None, [self._unsaved]), *(self._problems[k][1] for k in keys if k in self._problems)]

    async def trim(self, packages: Sequence[Package]) -> None:
        """Keep the index within its budget, sparing these packages."""
        records = await asyncio.to_thread(self._store.records, packages)
        keep = [name for record in records.values() for name in record.shards]
        await asyncio.to_thread(evict, self._store.folders[-1], keep)

    async def close(self) -> None:
        await self._queue.close()
        await asyncio.to_thread(self._store.close)
        if self._spare_folder:
            await asyncio.to_thread(shutil.rmtree, self._spare_folder, ignore_errors=True)

    async def _index(self, package: Package, mode: UpdateMode, worker: Worker) -> None:
        async def attempt(folder: Path) -> None:
            async with _locked(folder / f"{release_prefix(release_of(package))}.lock"):
                # Another window may have done it meanwhile.
                if mode != "patch" or not await asyncio.to_thread(self._store.records, [package]):
                    await self._run_reader(package, folder, mode, worker)
                    await asyncio.to_thread(self._store.forget, package)

        self._problems.pop(package, None)
        try:
            await self._in_writable_folder(attempt)
        except Exception as error:
            said = message(
                "{package} could not be indexed: {cause}", package=package.name, cause=_cause(error)
            )
            self._fail(package, said, 0 if isinstance(error, PackageChanged) else RETRY_SECONDS)

    async def _run_reader(self, package: Package, folder: Path, mode: UpdateMode, worker: Worker) -> None:
        """A process keeps the memory that it once needed, so it ends before a wait and after a large job."""
        megabytes = await worker.run(jobs.memory_needed, package, timeout=PACKAGE_SECONDS)
        if not self._memory.fits(megabytes):
            await worker.close()
        async with self._memory.reserve(megabytes):
            damaged = set(self._store.damaged)
            await worker.run(jobs.index_package, package, folder, mode, damaged, timeout=PACKAGE_SECONDS)
            if megabytes > WORKERS_MEGABYTES / 2:
                await worker.close()

    async def _embed(self, package: Package, path: Path, model: Model, worker: Worker) -> None:
        self._problems.pop((package, model), None)
        try:
            async with _locked(path.with_name("embedding.lock")):
                if not os.access(vectors_path(path, model), os.F_OK):
                    await worker.run(jobs.embed_package, path, model, timeout=EMBEDDING_SECONDS)
        except Exception as error:
            said = message(
                "{package} is ranked without the model: {cause}", package=package.name, cause=_cause(error)
            )
            self._fail((package, model), said, RETRY_SECONDS)

    async def _in_writable_folder(self, attempt: Callable[[Path], Awaitable[None]]) -> None:
        """When the cache is full or read-only, use a folder that lasts as long as this process."""
        folder = self._store.folders[-1]
        try:
            await attempt(folder)
        except OSError as error:
            if isinstance(error, TimeoutError) or folder == self._spare_folder:
                raise
            if self._spare_folder is None:
                self._spare_folder = Path(tempfile.mkdtemp(prefix="lsp-search-"))
                self._store.folders.append(self._spare_folder)
                self._unsaved = message(
                    "The index cannot be saved in {folder} ({cause}), so it is built again at each start.",
                    folder=str(folder),
                    cause=_cause(error),
                )
            await attempt(self._spare_folder)

    def _fail(self, key: object, reason: Message, retry_seconds: float) -> None:
        log.warning("%s", reason, exc_info=True)
        self._problems[key] = asyncio.get_running_loop().time() + retry_seconds, reason

    def _failed_lately(self, key: object) -> bool:
        return key in self._problems and asyncio.get_running_loop().time() < self._problems[key][0]


async def as_finished(pending: Pending, progress: Progress) -> AsyncIterator[bool]:
    """Whenever jobs finish, tell whether more are running. Cancelling this leaves them running for others."""
    while running := [job for job in pending if not job.done()]:
        progress(pending[running[0]], 1 - len(running) / len(pending))
        await asyncio.wait(running, return_when=asyncio.FIRST_COMPLETED)
        yield not all(job.done() for job in running)


async def finish(pending: Pending, progress: Progress) -> None:
    async for _ in as_finished(pending, progress):
        pass


@asynccontextmanager
async def _locked(path: Path) -> AsyncIterator[None]:
    """Windows that want the same package take turns, so that only the first reads it."""
    await load(filelock)
    await asyncio.to_thread(make_private, path.parent)
    async with filelock.AsyncFileLock(path, poll_interval=_LOCK_POLL_SECONDS, run_in_executor=False):
        yield


def _cause(error: Exception) -> Message | str:
    if isinstance(error, TimeoutError):
        return message("it took too long")
    if isinstance(error, PackageChanged):
        return message("its files changed while they were read")
    if isinstance(error, Failure):
        return error.reason
    return one_line(getattr(error, "strerror", None) or str(error) or type(error).__name__, 200)
