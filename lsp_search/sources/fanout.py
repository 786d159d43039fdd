"""Asks every web source at once."""

import asyncio
import contextlib
from collections.abc import Callable

import msgspec

from lsp_search.common.cache import Cache
from lsp_search.common.settings import Settings
from lsp_search.net.http import Http, NetError
from lsp_search.query.question import SafeQuery
from lsp_search.sources.caller import Caller
from lsp_search.sources.catalogue import SOURCES
from lsp_search.sources.contract import Ask
from lsp_search.sources.flight import CacheUse, Flight, cache_key, load
from lsp_search.sources.round import Round

__all__ = ["Fanout", "Round"]


class Fanout:
    def __init__(self, http: Http, cache: Cache) -> None:
        self._caller = Caller(http, cache)
        self._cache = cache
        self._rounds: set[Round] = set()
        self._flights: dict[Flight, bytes] = {}

    def start(
        self,
        query: SafeQuery,
        settings: Settings,
        *,
        limit: int,
        fresh: bool = False,
        on_change: Callable[[], None] = lambda: None,
    ) -> Round:
        """`on_change` is called whenever the round's `outcomes` or `done` have changed."""
        started = Round(query, settings, limit, fresh, on_change, self._flight, self._cache)
        self._rounds.add(started)
        started.task.add_done_callback(lambda _: self._rounds.discard(started))
        return started

    async def warm_up(self, settings: Settings) -> None:
        """Load what a first search would have to. Nothing is sent."""
        if names := [name for name in settings.sources if name in SOURCES and not settings.offline]:
            with contextlib.suppress(NetError):  # the search will report it
                await self._caller.http.warm_up(settings)
            for name in names:
                await asyncio.to_thread(load, name)

    async def close(self) -> None:
        """Stop everything, paid calls too."""
        for each in self._rounds:
            each.cancel()
        for flight in self._flights:
            flight.task.cancel()
        tasks = [each.task for each in self._rounds] + [flight.task for flight in self._flights]
        await asyncio.gather(*tasks, return_exceptions=True)

    def _flight(self, ask: Ask, deadline: float, cache_use: CacheUse) -> Flight:
        """The flight under way for the same search, or a new one."""
        settings = ask.settings
        route = None if ask.access.paid else (settings.proxy, settings.ca_file, settings.timeout_ms)
        key = msgspec.msgpack.encode((cache_key(ask), route))
        for flight, its_key in self._flights.items():
            if its_key == key and flight.can_serve(ask, cache_use):
                return flight
        flight = Flight(ask, self._caller, self._cache, deadline=deadline, cache_use=cache_use)
        self._flights[flight] = key
        flight.task.add_done_callback(lambda _: self._flights.pop(flight))
        return flight
