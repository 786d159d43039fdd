"""Runs the sources of one search: starts the fallbacks, ends what is too slow, and says when to reply."""

import asyncio
import contextlib
import logging
import math
from collections.abc import AsyncIterator, Callable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from lsp_search.common.hits import Outcome, Timing
from lsp_search.common.messages import Message, message
from lsp_search.sources import reply_timing
from lsp_search.sources.reply_timing import Role, SourceState, WaitPolicy

log = logging.getLogger(__name__)


class Job(Struct, frozen=True):
    """A source with its request."""

    name: str
    role: Role
    outcomes: Callable[[], AsyncIterator[Outcome]]
    is_fallback: bool = False
    paid: bool = False  # it has a time limit of its own


class Scheduler:
    def __init__(self, jobs: Sequence[Job], policy: WaitPolicy, *, deadline: float, limit: int) -> None:
        """`jobs` come in order of priority, and start at once. `deadline` is on the event loop's clock."""
        self._now = asyncio.get_running_loop().time
        self._jobs, self._policy, self._deadline, self._limit = jobs, policy, deadline, limit
        self._timeout = deadline - self._now()
        self._fallbacks = [job for job in jobs if job.is_fallback]
        self._states: dict[str, SourceState] = {}
        self._tasks: dict[str, asyncio.Task[None]] = {}
        self._timer: asyncio.TimerHandle | None = None
        self._changed = asyncio.Event()
        self.is_reply_due = False
        for job in jobs:
            if not job.is_fallback:
                self._start(job)
        self._update()

    @property
    def outcomes(self) -> list[Outcome]:
        return [
            replace(state.outcome, timing=Timing())
            if (state := self._states.get(job.name))
            else Outcome(source=job.name, status="skipped", detail=message("Not needed."))
            for job in self._jobs
        ]

    @property
    def time_left(self) -> float:
        return self._deadline - self._now()

    @property
    def busy(self) -> set[str]:
        """The sources that may still have more to say."""
        return {name for name, state in self._states.items() if not state.done}

    async def wait(self, until: Callable[[], bool], timeout: float | None = None) -> None:
        """`until` is tested whenever a source reports, and at each time that the rules name."""
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(timeout):
                while not until():
                    await self._changed.wait()

    def cancel(self) -> None:
        self._fallbacks.clear()
        for name in self.busy:
            self._end(name, Outcome(source=name, status="skipped", detail=message("Cancelled.")))
        self._update()

    def _start(self, job: Job) -> None:
        pending = Outcome(source=job.name, status="pending", local=job.role == "local")
        state = self._states[job.name] = SourceState(pending, job.role, job.paid)
        self._tasks[job.name] = asyncio.create_task(self._follow(job, state))

    async def _follow(self, job: Job, state: SourceState) -> None:
        try:
            async for outcome in job.outcomes():
                state.outcome, state.heard = outcome, True
                # Not at once: if the stream ends here, the rules see that too.
                asyncio.get_running_loop().call_soon(self._update)
        except Exception as error:  # a bug in one source must not lose the others' results
            log.exception("%s failed", job.name)
            state.outcome = replace(state.outcome, status="error", hits=(), detail=_unexpected(error))
        state.done = True
        self._update()

    def _end(self, name: str, unanswered: Outcome) -> None:
        state = self._states[name]
        self._tasks[name].cancel()
        state.done = True
        if state.outcome.status == "pending":
            state.outcome = replace(unanswered, local=state.outcome.local)

    def _update(self) -> None:
        """Apply the rules, and set the timer for the next moment at which one of them changes."""
        now = self._now()
        if now >= self._deadline:
            self._time_out()
        if self._fallback_time() <= now:
            self._start(self._fallbacks.pop(0))
        if not self.is_reply_due and self._reply_time() <= now:
            self.is_reply_due = True
            if self._no_network_time() <= now:
                for state in self._web():
                    state.outcome = replace(
                        state.outcome, unreachable=state.outcome.unreachable or not state.done
                    )
        if self._timer:
            self._timer.cancel()
        moments = (self._deadline, self._fallback_time(), self._reply_time()) if self.busy else ()
        if (moment := min((m for m in moments if m > now), default=math.inf)) < math.inf:
            self._timer = asyncio.get_running_loop().call_at(moment, self._update)
        self._changed.set()
        self._changed = asyncio.Event()

    def _time_out(self) -> None:
        self._fallbacks.clear()
        ms = round(self._timeout * 1000)
        detail = message("It did not answer within timeoutMs.")
        for state in self._web():
            if not state.done and not state.paid:
                name = state.outcome.source
                self._end(name, Outcome(source=name, status="timeout", detail=detail, ms=ms))

    def _reply_time(self) -> float:
        web = self._web()
        if self._policy.exits and any(state.paid and not state.done for state in web):
            return math.inf
        from_web = min(reply_timing.web_reply_time(web, self._limit), self._no_network_time())
        from_local = reply_timing.local_reply_time(list(self._states.values()), self._policy)
        return min(max(from_web, from_local), self._deadline)

    def _no_network_time(self) -> float:
        """A dead network is waited for only when there is nothing else to show."""
        has_local_hits = any(state.role == "local" and state.outcome.hits for state in self._states.values())
        return reply_timing.no_network_time(self._web()) if has_local_hits else math.inf

    def _fallback_time(self) -> float:
        return reply_timing.fallback_time(self._web(), self._timeout) if self._fallbacks else math.inf

    def _web(self) -> list[SourceState]:
        return [state for state in self._states.values() if state.role != "local"]


def _unexpected(error: Exception) -> Message:
    return message("It failed unexpectedly ({kind}). Please report this.", kind=type(error).__name__)
