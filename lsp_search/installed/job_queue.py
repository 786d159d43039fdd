"""Runs indexing jobs in workers of its own, the most urgent first, and ends them when nothing is left."""

import asyncio
import itertools
import os
from collections.abc import AsyncIterator, Awaitable, Callable, Hashable
from contextlib import asynccontextmanager
from dataclasses import dataclass

from lsp_search.common.tasks import Tasks
from lsp_search.common.worker import Worker

MAX_WORKERS = 2

Work = Callable[[Worker], Awaitable[None]]


@dataclass
class _QueuedJob:
    work: Work
    place: tuple[int, int]
    done: asyncio.Future[None]
    is_alone: bool
    is_started: bool = False


class JobQueue:
    def __init__(self) -> None:
        self._jobs: dict[Hashable, _QueuedJob] = {}
        self._order = itertools.count()
        self._tasks = Tasks()
        self._busy = 0
        self._ending: set[asyncio.Task[None]] = set()

    def submit(self, key: Hashable, work: Work, urgency: int, *, alone: bool = False) -> asyncio.Future[None]:
        """Jobs with one key are one job. Lower `urgency` goes first. Jobs marked `alone` never overlap."""
        place = urgency, next(self._order)
        job = self._jobs.setdefault(
            key, _QueuedJob(work, place, asyncio.get_running_loop().create_future(), alone)
        )
        job.place, job.is_alone = min(job.place, place), job.is_alone and alone
        if self._busy < min(MAX_WORKERS, os.cpu_count() or 1) and self._next():
            self._busy += 1
            self._tasks.start(self._work())
        return job.done

    async def close(self) -> None:
        await self._tasks.close()
        for job in self._jobs.values():
            job.done.cancel()
        self._jobs.clear()
        self._busy = 0
        await asyncio.gather(*self._ending)

    def _next(self) -> Hashable | None:
        is_taken = any(job.is_started and job.is_alone for job in self._jobs.values())
        waiting = [
            k for k, job in self._jobs.items() if not job.is_started and not (job.is_alone and is_taken)
        ]
        return min(waiting, key=lambda key: self._jobs[key].place, default=None)

    async def _work(self) -> None:
        worker = Worker()
        try:
            while (key := self._next()) is not None:
                job = self._jobs[key]
                job.is_started = True
                try:
                    await job.work(worker)
                finally:
                    del self._jobs[key]
                    job.done.set_result(None)
        finally:
            self._busy -= 1
            # In a task of its own, so that cancelling this one never leaves the process unreaped.
            ending = asyncio.create_task(worker.close())
            self._ending.add(ending)
            ending.add_done_callback(self._ending.discard)


class MemoryBudget:
    """Lets jobs run side by side only while they fit. One that is larger than the budget runs alone."""

    def __init__(self, megabytes: int) -> None:
        self._total, self._used = megabytes, 0
        self._turn = asyncio.Lock()  # so that small jobs do not overtake a large one for ever
        self._freed = asyncio.Event()

    def fits(self, megabytes: int) -> bool:
        return not self._used or self._used + megabytes <= self._total

    @asynccontextmanager
    async def reserve(self, megabytes: int) -> AsyncIterator[None]:
        async with self._turn:
            while not self.fits(megabytes):
                self._freed.clear()
                await self._freed.wait()
            self._used += megabytes
        try:
            yield
        finally:
            self._used -= megabytes
            self._freed.set()
