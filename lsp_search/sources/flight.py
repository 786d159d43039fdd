"""One source being asked one query. Identical searches share it."""

import asyncio
import logging
import time
from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import Literal

from msgspec import Struct, structs

from lsp_search.common.cache import Cache
from lsp_search.common.hits import Outcome, Status
from lsp_search.common.messages import Message, message
from lsp_search.net.errors import NetError
from lsp_search.sources.caller import Caller
from lsp_search.sources.contract import Ask, Batch, Engine, Refusal, Step, engine
from lsp_search.sources.patience import Timing

log = logging.getLogger(__name__)

FRESH_SECONDS = 86400
DOUBTFUL_FRESH_SECONDS = 900  # for no matches, off-topic hits, and hits whose second call failed
PUBLIC_SERVICE_SECONDS = 1  # what a service across the internet is assumed to take until it has been timed


CacheUse = Literal["first", "never", "only"]


class Stored(Struct):
    outcome: Outcome
    count: int  # how many hits were asked for
    fresh_for: float


def cache_key(ask: Ask) -> object:
    source = ask.access.source
    options = [getattr(ask.settings, name) for name in source.options]
    return ask.access.identity, ask.query.text if source.general else ask.query, options


class Flight:
    def __init__(
        self, ask: Ask, caller: Caller, cache: Cache, *, deadline: float, cache_use: CacheUse
    ) -> None:
        self.ask = ask
        self.source = ask.access.source
        self.outcome = self._outcome("pending")
        self.timing = Timing()
        self.watchers: set[Callable[[], None]] = set()
        self._caller = caller
        self._cache = cache
        self._deadline = deadline
        self.cache_use = cache_use
        self.task = asyncio.create_task(self._run())

    def can_serve(self, ask: Ask, cache_use: CacheUse) -> bool:
        """Whether another round with the same search can wait for this flight instead of starting its own."""
        if self.timing.done or self.task.cancelling() or "only" in (cache_use, self.cache_use):
            return False
        # Searching afresh is the way to retry a source that hangs, but nobody wants to pay twice.
        will_send = self.cache_use == "never" or self.timing.sent is not None
        return self.ask.count >= ask.count and (cache_use == "first" or (ask.access.paid and will_send))

    async def _run(self) -> None:
        try:
            self.outcome = await self._answer()
        except Exception as error:  # a bug in one source must not lose the others' results
            log.exception("%s failed", self.source.name)
            reason = message(
                "It failed unexpectedly ({kind}). Please report this.", kind=type(error).__name__
            )
            self.outcome = self._outcome("error", reason)
        self.timing.done = True
        self._notify()

    async def _answer(self) -> Outcome:
        cached = await self._cache.get("hits", cache_key(self.ask), Stored)
        old = None
        if cached and self.cache_use != "never":
            stored = cached.value
            old = structs.replace(stored.outcome, age=max(0, cached.age), ms=0)
            has_all = stored.count >= self.ask.count or len(old.hits) < stored.count // 2
            if self.cache_use == "only" or (has_all and cached.age < stored.fresh_for):
                self.timing.took = (stored.outcome.ms or 0) / 1000
                return old
        if self.ask.settings.offline:
            return self._outcome("skipped", message("Offline, and this search is not in the cache."))
        if self.cache_use == "only":
            return self._outcome("skipped", message("It was too slow last time. Search afresh to ask it."))
        try:
            return await self._search()
        except Refusal as refusal:
            outcome = self._outcome(refusal.status, refusal.reason)
            if refusal.status != "resting":
                return outcome
        except NetError as error:
            status: Status = "timeout" if error.cause == "timeout" else "error"
            outcome = structs.replace(self._outcome(status, error.reason), unreachable=error.unreachable)
        if not (old and old.hits and outcome.detail):
            return outcome
        detail = message("These results are from the cache. {reason}", reason=outcome.detail)
        return structs.replace(old, detail=detail, unreachable=outcome.unreachable, ms=outcome.ms)

    async def _search(self) -> Outcome:
        access, settings, ledger = self.ask.access, self.ask.settings, self._caller.ledger
        await ledger.require_rested(access, "search", settings)  # before anything heavy is imported
        usual = await ledger.usual_seconds(access)
        self.timing.usual = usual or (0 if access.chosen else PUBLIC_SERVICE_SECONDS)
        await self._caller.http.warm_up(settings)
        step = await asyncio.to_thread(first_step, self.ask)
        if access.paid:
            self._deadline = time.monotonic() + (self.source.paid_seconds or 0)
        self.timing.sent = time.monotonic()
        self._notify()
        batch = await self._call(step)
        if batch.then and not batch.hits:
            batch = await self._call(batch.then)
        outcome = await self._keep(batch)
        took = time.monotonic() - self.timing.sent
        if not usual or not 0.8 < took / usual < 1.2:
            await ledger.note_seconds(access, took)
        self.timing.took = took
        return await self._refine(outcome, batch.then) if batch.then else outcome

    async def _refine(self, outcome: Outcome, step: Step[Batch]) -> Outcome:
        """Show the hits that there are while a second call improves them."""
        self.outcome = outcome
        self._notify()
        try:
            return await self._keep(await self._call(step))
        except (Refusal, NetError) as failure:
            detail = message("The answers could not be read. {reason}", reason=failure.reason)
            return structs.replace(outcome, detail=detail)

    async def _call(self, step: Step[Batch]) -> Batch:
        access = self.ask.access
        return await self._caller.call(
            step,
            access,
            self.ask.settings,
            deadline=self._deadline,
            metered=access.paid,
            on_connect=self._connected,
        )

    async def _keep(self, batch: Batch) -> Outcome:
        outcome = structs.replace(
            self._outcome("ok" if batch.hits else "empty", batch.detail), hits=batch.hits
        )
        if self.source.general and await asyncio.to_thread(is_astray, batch, self.ask):
            outcome = structs.replace(
                outcome, status="off-topic", detail=message("Its results are about something else.")
            )
        trusted = self.ask.access.paid or (outcome.status == "ok" and not batch.then)
        stored = Stored(outcome, self.ask.count, FRESH_SECONDS if trusted else DOUBTFUL_FRESH_SECONDS)
        await self._cache.put("hits", cache_key(self.ask), stored)
        return outcome

    def _outcome(self, status: Status, detail: Message | None = None) -> Outcome:
        sent = None if status == "pending" else self.timing.sent
        ms = round((time.monotonic() - sent) * 1000) if sent else None
        return Outcome(source=self.source.name, status=status, detail=detail, ms=ms, index=self.source.index)

    def _connected(self) -> None:
        self.timing.connected = True

    def _notify(self) -> None:
        for watcher in list(self.watchers):
            watcher()


def load(name: str) -> Engine:
    """Import the source's module and what will judge its reply. Like the next two, it belongs in a thread."""
    import_module("lsp_search.sources.topic")
    return engine(name)


def first_step(ask: Ask) -> Step[Batch]:
    module = load(ask.access.source.name)
    return Step(module.request(ask), partial(module.parse, ask=ask))


def is_astray(batch: Batch, ask: Ask) -> bool:
    from lsp_search.sources.topic import is_off_topic

    return is_off_topic(batch.hits, ask.query, literal=ask.access.source.literal)
