"""One search across the web sources: who is asked, when the fallbacks start, and when to reply."""

import asyncio
import contextlib
import math
import time
from collections.abc import Callable

from msgspec import structs

from lsp_search.common.cache import Cache
from lsp_search.common.hits import Outcome, Status
from lsp_search.common.messages import Message, message
from lsp_search.common.settings import Settings
from lsp_search.query.question import SafeQuery
from lsp_search.sources import patience
from lsp_search.sources.access import Unconfigured, access_to
from lsp_search.sources.catalogue import SOURCES
from lsp_search.sources.contract import Ask
from lsp_search.sources.flight import DOUBTFUL_FRESH_SECONDS, CacheUse, Flight, cache_key
from lsp_search.sources.usefulness import can_help

_REPORTING_SECONDS = 0.02  # sources stop this much early, so that each can say how far it got


class Round:
    def __init__(
        self,
        query: SafeQuery,
        settings: Settings,
        limit: int,
        fresh: bool,
        on_change: Callable[[], None],
        launch: Callable[[Ask, float, CacheUse], Flight],
        cache: Cache,
    ) -> None:
        self._query, self._settings, self._limit, self._fresh = query, settings, limit, fresh
        self._on_change, self._launch, self._cache = on_change, launch, cache
        self._deadline = time.monotonic() + settings.timeout_ms / 1000
        self._first: list[str] = [name for name in dict.fromkeys(settings.sources) if name in SOURCES]
        spares = [name for name in dict.fromkeys(settings.fallbacks) if name in SOURCES]
        # Fallbacks stand in for general engines, so a search that names none has no use for them.
        wants_web = any(SOURCES[name].general for name in self._first)
        self._spares: list[str] = [name for name in spares if wants_web and name not in self._first]
        self._fixed = {name: _outcome(name, "pending") for name in self._first}
        self._fixed |= {name: _outcome(name, "skipped", message("Not needed.")) for name in self._spares}
        self._asks: dict[str, Ask | Outcome] = {}
        self._flights: dict[str, Flight] = {}
        self._left_behind: list[str] = []
        self._launched = self._replied = self._over = False
        self._changed = asyncio.Event()
        self._shown = (self.outcomes, False)
        self.task = asyncio.create_task(self._run())

    @property
    def outcomes(self) -> list[Outcome]:
        """In priority order."""
        return [self._flights[n].outcome if n in self._flights else fixed for n, fixed in self._fixed.items()]

    @property
    def done(self) -> bool:
        """Nothing will change any more. Until then a fallback may start, or a source improve its hits."""
        return self._over or (self._launched and not self._is_out() and self._fallback_time() == math.inf)

    async def settled(self, *, answered_locally: bool = False) -> None:
        """Wait until it is time to reply: enough good results, all sources done, or `timeoutMs`.

        With `answered_locally` there is something to show already, so a dead network is not waited for.
        """

        def reply_time() -> float:
            if not self._launched:
                return math.inf
            runners = self._runners()
            if self._fallback_time() <= time.monotonic():
                return math.inf
            dead = patience.no_network_time(runners) if answered_locally else math.inf
            return min(patience.reply_time(runners, self._limit), dead)

        await self._until(lambda: min(reply_time(), self._deadline))
        if time.monotonic() >= self._deadline:
            self._time_out()
        elif answered_locally and patience.no_network_time(self._runners()) <= time.monotonic():
            for flight in self._flights.values():
                if flight.outcome.status == "pending":
                    flight.outcome = structs.replace(flight.outcome, unreachable=True)
        self._replied = True

    async def paid_finished(self) -> None:
        """Wait for the paid sources alone, each up to its own limit."""

        def done() -> bool:
            return self._launched and all(f.timing.done for f in self._flights.values() if f.ask.access.paid)

        await self._until(lambda: -math.inf if done() else math.inf)

    async def finished(self) -> None:
        await self._until(lambda: math.inf)

    def cancel(self) -> None:
        """Stop the free sources. A paid call goes on, and its reply is cached."""
        if not self._over:
            self._over = True
            self._wake()

    async def _run(self) -> None:
        left_behind = []
        try:
            if self._first:
                await self._launch_first()
            self._launched = True
            self._wake()
            while not self.done:
                await self._until(lambda: min(self._fallback_time(), self._expiry_time(), self._idle_time()))
                if time.monotonic() >= self._deadline:
                    self._time_out()
                elif not self._over and self._fallback_time() <= time.monotonic():
                    self._ask(self._spares.pop(0))
            if self._replied and any(outcome.status == "ok" for outcome in self.outcomes):
                left_behind = [n for n, f in self._free_flights() if f.outcome.status == "pending"]
        finally:
            self._over = True
            for name in self._fixed:
                self._let_go(
                    name, _outcome(name, "skipped", message("It had not answered when the search ended."))
                )
            self._wake()
        if left_behind:
            await self._cache.put("left-behind", self._search_key(), left_behind)

    async def _launch_first(self) -> None:
        self._asks = await asyncio.to_thread(lambda: {name: self._plan(name) for name in self._fixed})
        # A search that ended without its stragglers is repeated without them, so that it sends nothing.
        known = await self._cache.get("left-behind", self._search_key(), list[str])
        if known and known.age < DOUBTFUL_FRESH_SECONDS and not self._fresh:
            self._left_behind = known.value
        for name in () if self._over else self._first:
            self._ask(name)

    def _plan(self, name: str) -> Ask | Outcome:
        source, query, settings = SOURCES[name], self._query, self._settings
        try:
            access = access_to(name, settings)
        except Unconfigured as failure:
            return _outcome(name, "unconfigured", failure.reason)
        if not query.text.strip():
            return _outcome(name, "skipped", message("There was nothing to send."))
        chosen = settings.sources_listed or name in self._spares
        if not (source.general or chosen or can_help(name, query)):
            return _outcome(
                name, "skipped", message("Unlikely to help here. List it in sources to always ask it.")
            )
        return Ask(query, min(self._limit, source.most_results or 0), access, settings)

    def _search_key(self) -> object:
        return self._limit, [cache_key(ask) for ask in self._asks.values() if isinstance(ask, Ask)]

    def _ask(self, name: str) -> None:
        ask = self._asks[name]
        if isinstance(ask, Outcome):
            self._fixed[name] = ask
        else:
            cache_use: CacheUse = "never" if self._fresh else "first"
            if self._settings.offline or name in self._left_behind:
                cache_use = "only"
            self._flights[name] = self._launch(ask, self._deadline - _REPORTING_SECONDS, cache_use)
            self._flights[name].watchers.add(self._wake)
        self._wake()

    def _let_go(self, name: str, unanswered: Outcome) -> None:
        if flight := self._flights.pop(name, None):
            self._fixed[name] = flight.outcome
            flight.watchers.discard(self._wake)
            if not flight.watchers and not flight.ask.access.paid:
                flight.task.cancel()
        if self._fixed[name].status == "pending":
            self._fixed[name] = unanswered

    def _time_out(self) -> None:
        self._spares.clear()
        for name, _ in self._free_flights():
            detail = message("No answer within timeoutMs ({ms} ms).", ms=self._settings.timeout_ms)
            self._let_go(
                name, structs.replace(_outcome(name, "timeout", detail), ms=self._settings.timeout_ms)
            )
        self._wake()

    def _free_flights(self) -> list[tuple[str, Flight]]:
        return [(n, f) for n, f in self._flights.items() if not f.timing.done and not f.ask.access.paid]

    def _runners(self) -> list[patience.Runner]:
        flights = self._flights.items()
        return [
            patience.Runner(f.outcome, f.timing, f.source.general or n not in self._first) for n, f in flights
        ]

    def _is_out(self) -> bool:
        return not all(flight.timing.done for flight in self._flights.values())

    def _fallback_time(self) -> float:
        if not self._spares:
            return math.inf
        return patience.fallback_time(self._runners(), self._settings.timeout_ms / 1000)

    def _expiry_time(self) -> float:
        return self._deadline if self._free_flights() else math.inf

    def _idle_time(self) -> float:
        return math.inf if self._is_out() else -math.inf

    async def _until(self, moment: Callable[[], float]) -> None:
        """Wait for a moment that moves as sources answer, or for the end of the round."""
        while not self._over and (left := moment() - time.monotonic()) > 0:
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(None if left == math.inf else left):
                    await self._changed.wait()

    def _wake(self) -> None:
        self._changed.set()
        self._changed = asyncio.Event()
        if self._shown != (state := (self.outcomes, self.done)):
            self._shown = state
            asyncio.get_running_loop().call_soon(self._on_change)


def _outcome(name: str, status: Status, detail: Message | None = None) -> Outcome:
    return Outcome(source=name, status=status, detail=detail)
