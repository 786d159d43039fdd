"""One web source being asked one query, through the cache. Identical searches share it."""

import asyncio
import time
from collections.abc import AsyncIterator
from functools import partial
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from lsp_search.common.cache import Cache
from lsp_search.common.hits import Outcome, Status, Timing
from lsp_search.common.lazy import load
from lsp_search.common.messages import Message, message
from lsp_search.net.errors import NetError
from lsp_search.sources.caller import Caller
from lsp_search.sources.contract import ApiCall, Batch, Refusal, SourceQuery, engine
from lsp_search.sources.topic import is_off_topic

FRESH_SECONDS = 86400
DOUBTFUL_FRESH_SECONDS = 900  # for no matches, off-topic hits, and hits whose second call failed
PUBLIC_SERVICE_SECONDS = 1  # what a service across the internet is assumed to take until it has been timed

CacheUse = Literal["first", "never", "only"]


class WebRequest(Struct, frozen=True):
    ask: SourceQuery
    deadline: float
    cache_use: CacheUse


class CachedOutcome(Struct):
    outcome: Outcome
    count: int  # how many hits were asked for
    fresh_for: float


def cache_key(ask: SourceQuery) -> object:
    service = ask.endpoint.service
    options = [getattr(ask.settings, name) for name in service.options]
    return ask.endpoint.identity, ask.query if service.site else ask.query.text, options


async def load_engine(name: str) -> None:
    await load(engine(name))


async def first_call(ask: SourceQuery) -> ApiCall[Batch]:
    await load_engine(name := ask.endpoint.service.name)
    return ApiCall(engine(name).request(ask), partial(engine(name).parse, ask=ask))


async def strays_from_query(batch: Batch, ask: SourceQuery) -> bool:
    service = ask.endpoint.service
    return not service.site and await asyncio.to_thread(
        is_off_topic, batch.hits, ask.query, literal=service.literal
    )


class SourceCall:
    def __init__(self, request: WebRequest, caller: Caller, cache: Cache) -> None:
        self._ask, self._deadline, self._cache_use = request.ask, request.deadline, request.cache_use
        self._caller, self._cache = caller, cache
        self._timing = Timing()
        self._latest = self._outcome("pending")
        self._changed = asyncio.Event()
        self._followers = 0
        self.task = asyncio.create_task(self._answer())
        self.task.add_done_callback(lambda _: self._report())

    def can_serve(self, request: WebRequest) -> bool:
        """Whether another search can wait for this call instead of making its own."""
        if self.task.done() or self.task.cancelling() or "only" in (request.cache_use, self._cache_use):
            return False
        # A fresh search is the way to retry a source that hangs, but nobody wants to pay twice.
        will_send = self._cache_use == "never" or self._timing.sent is not None
        may_share = request.cache_use == "first" or (request.ask.endpoint.paid and will_send)
        return may_share and self._ask.count >= request.ask.count

    async def outcomes(self) -> AsyncIterator[Outcome]:
        """A call ends with its last follower, unless it has been paid for: then its reply is cached."""
        self._followers += 1
        try:
            while not self.task.done():
                changed = self._changed
                yield replace(self._latest, timing=self._timing)
                await changed.wait()
            yield replace(self.task.result(), timing=self._timing)
        finally:
            self._followers -= 1
            if not self._followers and not (self._ask.endpoint.paid and self._timing.sent):
                self.task.cancel()

    async def _answer(self) -> Outcome:
        ask, old = self._ask, None
        cached = await self._cache.get("hits", cache_key(ask), CachedOutcome)
        if cached and self._cache_use != "never":
            stored = cached.value
            old = replace(stored.outcome, age=max(0, cached.age), ms=0)
            has_all = stored.count >= ask.count or len(old.hits) < stored.count // 2
            if self._cache_use == "only" or (has_all and cached.age < stored.fresh_for):
                self._timing = Timing(took=(stored.outcome.ms or 0) / 1000)
                return old
        if ask.settings.offline:
            return self._outcome("skipped", message("Offline, and this search is not in the cache."))
        if self._cache_use == "only":
            reason = message("It was too slow the last time. Search with fresh to ask it again.")
            return self._outcome("skipped", reason)
        try:
            return await self._search()
        except Refusal as refusal:
            outcome = self._outcome(refusal.status, refusal.reason)
            if refusal.status != "resting":
                return outcome
        except NetError as error:
            status: Status = "timeout" if error.cause == "timeout" else "error"
            outcome = replace(self._outcome(status, error.reason), unreachable=error.unreachable)
        if not (old and old.hits and outcome.detail):
            return outcome
        detail = message("These results are from the cache. {reason}", reason=outcome.detail)
        return replace(old, detail=detail, unreachable=outcome.unreachable, ms=outcome.ms)

    async def _search(self) -> Outcome:
        endpoint, settings, quotas = self._ask.endpoint, self._ask.settings, self._caller.quotas
        await quotas.require_no_cooldown(endpoint, "search", settings)  # before anything heavy is imported
        usual = await quotas.usual_seconds(endpoint)
        await self._caller.http.warm_up(settings)
        call, sent = await first_call(self._ask), time.monotonic()
        if endpoint.paid:
            self._deadline = sent + (endpoint.service.paid_seconds or 0)
        self._report(sent=sent, usual=usual or (0 if endpoint.chosen else PUBLIC_SERVICE_SECONDS))
        batch = await self._call(call)
        if batch.then and not batch.hits:
            batch = await self._call(batch.then)
        outcome = await self._keep(batch)
        took = time.monotonic() - sent
        if not usual or not 0.8 < took / usual < 1.2:
            await quotas.note_seconds(endpoint, took)
        self._timing = replace(self._timing, took=took)
        return await self._refine(outcome, batch.then) if batch.then else outcome

    async def _refine(self, outcome: Outcome, call: ApiCall[Batch]) -> Outcome:
        """Show the hits that there are while a second call improves them."""
        self._latest = outcome
        self._report()
        try:
            return await self._keep(await self._call(call))
        except (Refusal, NetError) as failure:
            detail = message("The answers could not be read. {reason}", reason=failure.reason)
            return replace(outcome, detail=detail)

    async def _call(self, call: ApiCall[Batch]) -> Batch:
        return await self._caller.call(
            call,
            self._ask.endpoint,
            self._ask.settings,
            deadline=self._deadline,
            on_connect=partial(self._report, connected=True),
        )

    async def _keep(self, batch: Batch) -> Outcome:
        outcome = replace(self._outcome("ok" if batch.hits else "empty", batch.detail), hits=batch.hits)
        if await strays_from_query(batch, self._ask):
            detail = message("Its results are about something else.")
            outcome = replace(outcome, status="off-topic", detail=detail)
        trusted = self._ask.endpoint.paid or (outcome.status == "ok" and not batch.then)
        stored = CachedOutcome(outcome, self._ask.count, FRESH_SECONDS if trusted else DOUBTFUL_FRESH_SECONDS)
        await self._cache.put("hits", cache_key(self._ask), stored)
        return outcome

    def _outcome(self, status: Status, detail: Message | None = None) -> Outcome:
        service, sent = self._ask.endpoint.service, self._timing.sent
        ms = round((time.monotonic() - sent) * 1000) if sent else None
        return Outcome(source=service.name, status=status, detail=detail, ms=ms, index=service.index)

    def _report(self, **timing: float | bool) -> None:
        self._timing = replace(self._timing, **timing)
        self._changed.set()
        self._changed = asyncio.Event()
