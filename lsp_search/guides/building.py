"""Gets and indexes manuals: each once, however many searches and windows ask for it."""

import asyncio
import contextlib
import logging
import pkgutil
from collections.abc import AsyncIterator, Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar, TypeVarTuple

from msgspec.structs import replace

from lsp_search.common.cache import Cache
from lsp_search.common.failures import Failure
from lsp_search.common.folders import make_private
from lsp_search.common.lazy import lazy, load
from lsp_search.common.messages import message
from lsp_search.common.tasks import Tasks
from lsp_search.common.worker import Worker
from lsp_search.guides.downloads import (
    DAY,
    HOUR,
    INDEX_BYTES,
    SEARCH_BYTES,
    ArchiveTooLarge,
    Downloader,
    Unavailable,
    absent,
)
from lsp_search.guides.editions import Edition
from lsp_search.guides.model import Origin
from lsp_search.guides.problems import Problem, ProblemLog
from lsp_search.guides.routes import Routes
from lsp_search.guides.selection import Wanted
from lsp_search.guides.storage import ManualStorage
from lsp_search.net.http import Http
from lsp_search.sources.base import LocalContext

if TYPE_CHECKING:
    import filelock

    from lsp_search.guides import jobs
else:
    filelock, jobs = lazy("filelock"), lazy("lsp_search.guides.jobs")

log = logging.getLogger(__name__)

T = TypeVar("T")
Args = TypeVarTuple("Args")

WORKERS = 2
PARALLEL_DOWNLOADS = 4
READING_SECONDS = 180
_SMALL_FILE_BYTES = 150_000


class ManualBuilder:
    def __init__(self, http: Http, cache: Cache, storage: ManualStorage) -> None:
        self._http = http
        self._cache = cache
        self._problems = ProblemLog(cache)
        self._storage = storage
        self._workers = [Worker(idle_seconds=5) for _ in range(WORKERS)]
        self._idle = asyncio.LifoQueue[Worker]()  # the one used last is likeliest to be running still
        for worker in self._workers:
            self._idle.put_nowait(worker)
        # While one worker writes a manual, the others start on the next.
        self._reading = asyncio.Semaphore(2)
        self._downloading = asyncio.Semaphore(PARALLEL_DOWNLOADS)
        self._tasks = Tasks()
        self._running: dict[Edition, asyncio.Task[None]] = {}

    def running(self, wanted: Wanted) -> asyncio.Task[None] | None:
        task = self._running.get(wanted.edition)
        return task if task and not task.done() else None

    def start(self, wanted: Wanted, context: LocalContext, *, is_index: bool = False) -> asyncio.Task[None]:
        """The task outlives the search that started it."""
        self._running[wanted.edition] = self._tasks.start(self._build_once(wanted, context, is_index))
        return self._running[wanted.edition]

    async def close(self) -> None:
        await self._tasks.close()
        await asyncio.gather(*(worker.close() for worker in self._workers))

    async def _build_once(self, wanted: Wanted, context: LocalContext, is_index: bool) -> None:
        remember = partial(self._problems.remember, wanted, context.settings)
        try:
            async with self._locked(wanted.path):
                # Another window may have got it, or failed to, while this one waited.
                earlier = (
                    None if is_index or context.fresh else await self._problems.last(wanted, context.settings)
                )
                is_there = not wanted.is_outdated and await asyncio.to_thread(wanted.path.exists)
                if is_there or (earlier and earlier.stops_a_search):
                    return
                interrupted = message("Getting it was interrupted. Run index to finish.")
                await remember(Problem(interrupted, DAY, attempts=earlier.attempts + 1 if earlier else 1))
                await remember(await self._build(wanted, context, INDEX_BYTES if is_index else SEARCH_BYTES))
        except OSError as error:
            await remember(Problem(message("It cannot be saved: {cause}.", cause=error.strerror or ""), HOUR))

    @contextlib.asynccontextmanager
    async def _locked(self, path: Path) -> AsyncIterator[None]:
        await load(filelock)
        await asyncio.to_thread(make_private, path.parent)
        async with filelock.AsyncFileLock(path.with_suffix(".lock"), run_in_executor=False):
            try:
                yield
            finally:
                _download_path(path).unlink(missing_ok=True)

    async def _build(self, wanted: Wanted, context: LocalContext, max_bytes: int) -> Problem | None:
        """Tries each way in turn until one gives a manual."""
        if wanted.is_downloadable:
            self._warm_up()
        downloader = Downloader(
            http=self._http,
            cache=self._cache,
            settings=context.settings,
            progress=context.progress,
            edition=wanted.edition,
            target=_download_path(wanted.path),
            max_bytes=max_bytes,
        )
        failures: list[Unavailable] = []
        routes = Routes(wanted, downloader, self._downloading)
        for route in routes.in_order():
            try:
                if origin := await route():
                    share = await self._read(origin, wanted, context)
                    routes.learn_repository(share.repository)
                    if share.layout.pages and share.count:
                        return None
            except Unavailable as failure:
                failures.append(failure)
                if isinstance(failure, ArchiveTooLarge):
                    break
            except Failure as failure:
                failures.append(Unavailable(failure.reason, DAY))
        telling = [failure for failure in failures if not failure.is_absent] or failures[-1:]
        first, *_ = telling or [absent(message("Its files hold no manual."))]
        seconds = min(failure.seconds for failure in [first, *telling])
        return Problem(first.reason, seconds, first.is_absent)

    def _warm_up(self) -> None:
        """The workers import their jobs while this process does, and while the archive is on its way."""
        for worker in self._workers:
            self._tasks.start(worker.run(pkgutil.resolve_name, f"{jobs.__name__}:__name__"))

    async def _run(self, job: Callable[[*Args], T], *args: *Args) -> T:
        worker = await self._idle.get()
        try:
            return await worker.run(job, *args, timeout=READING_SECONDS)
        finally:
            self._idle.put_nowait(worker)

    async def _read(self, origin: Origin, wanted: Wanted, context: LocalContext) -> "jobs.Share":
        """Index what is there, as the manual or, if it has no docs folder, as its stand-in."""
        edition = wanted.edition
        count = 1 if await asyncio.to_thread(_is_small, origin) else WORKERS
        if count > 1:
            self._warm_up()
        await load(jobs)
        others = [task for other, task in self._running.items() if other.kind != "language"]
        if edition.kind == "language" and others:  # it is long, and a library's manual is likelier to answer
            await asyncio.wait(others)
        async with self._reading:
            context.progress(message("Reading the manual of {release}", release=edition.title), None)
            try:
                shares = await asyncio.gather(
                    *(self._run(jobs.draft_share, origin, edition, number, count) for number in range(count))
                )
                share = replace(shares[0], count=sum(share.count for share in shares))
                edition, path = (not share.layout.pages and wanted.fallback) or (edition, wanted.path)
                if share.count:
                    await self._run(jobs.write_manual, path, origin, edition, shares)
                    await asyncio.to_thread(self._storage.tidy, path)
            except TimeoutError:
                raise Failure(message("Reading it took over {count} s.", count=READING_SECONDS)) from None
            except (Failure, OSError):
                raise
            except Exception:
                log.exception("Cannot read the manual of %s", edition.title)
                raise Failure(message("It could not be read. The log has the details.")) from None
        return share


def _is_small(origin: Origin) -> bool:
    """A few files, or a small archive: one worker has read that before a second has started."""
    paths = [Path(origin.path, part) for part in origin.parts or [""]]
    return all(path.is_file() and path.stat().st_size < _SMALL_FILE_BYTES for path in paths)


def _download_path(manual: Path) -> Path:
    return manual.with_name(f".{manual.stem}.download")
