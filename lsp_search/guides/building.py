"""Gets and indexes manuals: each once, however many searches and windows ask for it."""

import asyncio
import contextlib
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from lsp_search.common.cache import Cache
from lsp_search.common.failures import Failure
from lsp_search.common.folders import make_private
from lsp_search.common.lazy import lazy, load
from lsp_search.common.messages import Message, message
from lsp_search.common.tasks import Tasks
from lsp_search.common.worker import Worker
from lsp_search.context.stack import Package
from lsp_search.guides.downloads import (
    DAY,
    HOUR,
    INDEX_BYTES,
    SEARCH_BYTES,
    ArchiveTooLarge,
    Downloader,
    Unavailable,
    absent,
    tag_forms,
)
from lsp_search.guides.editions import Edition
from lsp_search.guides.model import Origin
from lsp_search.guides.selection import Wanted
from lsp_search.guides.storage import ManualStorage
from lsp_search.known.homes import package_home
from lsp_search.net.http import Http
from lsp_search.query.origin import github_repository
from lsp_search.query.outgoing import why_private
from lsp_search.sources.base import LocalContext

if TYPE_CHECKING:
    import filelock

    from lsp_search.guides import jobs
else:
    filelock, jobs = lazy("filelock"), lazy("lsp_search.guides.jobs")

log = logging.getLogger(__name__)

WORKERS = 2
PARALLEL_DOWNLOADS = 4
READING_SECONDS = 180
MAX_INTERRUPTIONS = 2
_SMALL_ARCHIVE_BYTES = 150_000  # one worker has read it before a second has started


class Problem(Struct, frozen=True):
    """Why a manual is missing."""

    reason: Message
    seconds: float  # until a search tries again
    is_absent: bool = False  # there is none to be had
    attempts: int = 0  # that were begun and never ended


class ManualBuilder:
    def __init__(self, http: Http, cache: Cache, storage: ManualStorage) -> None:
        self._http = http
        self._cache = cache
        self._storage = storage
        self._workers = [Worker(idle_seconds=5) for _ in range(WORKERS)]
        self._reading = asyncio.Lock()
        self._downloading = asyncio.Semaphore(PARALLEL_DOWNLOADS)
        self._tasks = Tasks()
        self._running: dict[Edition, asyncio.Task[None]] = {}

    async def problem(self, wanted: Wanted, context: LocalContext) -> Problem | None:
        """What still holds of the last attempt."""
        found = await self._cache.get("guide-problem", _key(wanted, context), Problem)
        return found.value if found and found.age < found.value.seconds else None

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
        remember = partial(self._cache.put, "guide-problem", _key(wanted, context))
        try:
            async with self._locked(wanted.path):
                # Another window may have got it, or failed to, while this one waited.
                earlier = None if is_index or context.fresh else await self.problem(wanted, context)
                is_there = not (is_index and context.fresh) and await asyncio.to_thread(wanted.path.exists)
                if is_there or (earlier and not may_resume(earlier)):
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
        await load(jobs)
        for worker in self._workers if wanted.is_downloadable else ():
            self._tasks.start(worker.run(jobs.warm_up))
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
        routes = _Routes(wanted, downloader, self._downloading)
        for route in routes.in_order():
            try:
                if origin := await route():
                    share = await self._read(origin, wanted, context)
                    routes.repository = routes.repository or github_repository(share.repository)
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

    async def _read(self, origin: Origin, wanted: Wanted, context: LocalContext) -> "jobs.Share":
        """Index what is there, as the manual or, if it is only a changelog, as that."""
        path, edition = Path(origin.path), wanted.edition
        is_small = await asyncio.to_thread(
            lambda: path.is_file() and path.stat().st_size < _SMALL_ARCHIVE_BYTES
        )
        workers = self._workers[:1] if is_small or (origin.parts and not origin.has_docs) else self._workers
        async with self._reading:
            context.progress(message("Reading the manual of {release}", release=edition.title), None)
            try:
                shares = await asyncio.gather(
                    *(
                        worker.run(
                            jobs.draft_share, origin, edition, number, len(workers), timeout=READING_SECONDS
                        )
                        for number, worker in enumerate(workers)
                    )
                )
                share = replace(shares[0], count=sum(share.count for share in shares))
                edition, path = (not share.layout.pages and wanted.fallback) or (edition, wanted.path)
                if share.count:
                    await workers[0].run(
                        jobs.write_manual, path, origin, edition, shares, timeout=READING_SECONDS
                    )
                    await asyncio.to_thread(self._storage.tidy, path)
            except TimeoutError:
                raise Failure(message("Reading it took over {count} s.", count=READING_SECONDS)) from None
            except (Failure, OSError):
                raise
            except Exception:
                log.exception("Cannot read the manual of %s", edition.title)
                raise Failure(message("It could not be read. The log has the details.")) from None
        return share


class _Routes:
    """The places where a manual may be. Each gives something to read, or nothing if it does not apply."""

    def __init__(self, wanted: Wanted, downloader: Downloader, turn: asyncio.Semaphore) -> None:
        self._wanted = wanted
        self._downloader = downloader
        self._turn = turn
        known = wanted.edition.repository
        self.repository = known.name if known else github_repository(wanted.package.repository_url)

    def in_order(self) -> list[Callable[[], Awaitable[Origin | None]]]:
        edition = self._wanted.edition
        if not self._wanted.is_downloadable:
            return [self._on_disk]
        if edition.kind == "language":
            return [self._python_docs]
        has_sdist = edition.ecosystem == "python" and not edition.repository
        return [self._on_disk, *([self._source_distribution] if has_sdist else []), self._repository]

    async def _on_disk(self) -> Origin | None:
        origin = self._wanted.on_disk
        return origin and self._completed(origin)

    async def _source_distribution(self) -> Origin:
        async with self._turn:
            await self._downloader.source_distribution()
        return self._completed(Origin(path=str(self._downloader.target)))

    async def _repository(self) -> Origin | None:
        edition, name = self._wanted.edition, self.repository
        if not name or why_private(name, self._downloader.settings):
            return None
        known = edition.repository
        async with self._turn:
            if known and edition.kind == "site":
                await self._downloader.branch(name, known.ref)
                ref = known.ref or "HEAD"
            else:
                ref = await self._downloader.release_tag(
                    name, [known.ref] if known else tag_forms(edition.name, name)
                )
        origin = Origin(
            path=str(self._downloader.target),
            folder=known.folder if known else None,
            files_url=f"https://github.com/{name}/blob/{ref}/",
        )
        return self._completed(origin)

    async def _python_docs(self) -> Origin:
        async with self._turn:
            await self._downloader.python_docs()
        return self._completed(Origin(path=str(self._downloader.target), folder=""))

    def _completed(self, origin: Origin) -> Origin:
        package, edition = self._wanted.package, self._wanted.edition
        home = package_home(edition.ecosystem, edition.name, package.api_version, package.docs_url)
        return replace(origin, home_url=home, modules=_module_folders(package))


def may_resume(problem: Problem) -> bool:
    """A command that ended before its download did is no reason to give up at once."""
    return 0 < problem.attempts < MAX_INTERRUPTIONS


def _module_folders(package: Package) -> dict[str, str]:
    if package.ecosystem != "python" or package.standard or not package.location:
        return {}
    return dict.fromkeys(package.modules, str(Path(package.location).parent))


def _download_path(manual: Path) -> Path:
    return manual.with_name(f".{manual.stem}.download")


def _key(wanted: Wanted, context: LocalContext) -> object:
    """A change of the settings that could mend a failure forgets it."""
    settings = context.settings
    network = settings.endpoints, settings.github_token, settings.proxy, settings.ca_file
    return str(wanted.path), wanted.on_disk, network if wanted.is_downloadable else None
