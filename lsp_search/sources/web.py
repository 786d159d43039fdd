"""The sources on the web, and which of them a search asks."""

import asyncio
import contextlib
import re
from collections.abc import AsyncIterator
from functools import partial

import msgspec

from lsp_search.common.cache import Cache
from lsp_search.common.hits import Outcome
from lsp_search.common.messages import Message, message
from lsp_search.common.settings import Settings
from lsp_search.net.http import NetError
from lsp_search.query.question import SafeQuery
from lsp_search.sources.caller import Caller
from lsp_search.sources.catalogue import SERVICES, Service, services_in_use
from lsp_search.sources.contract import SourceQuery
from lsp_search.sources.endpoint import Unconfigured, endpoint_for
from lsp_search.sources.scheduler import Job
from lsp_search.sources.source_call import (
    DOUBTFUL_FRESH_SECONDS,
    CacheUse,
    SourceCall,
    WebRequest,
    cache_key,
    load_engine,
)

_REPORTING_SECONDS = 0.02  # calls stop this much early, so that each can say how far it got
_STRAGGLERS = "stragglers"


class WebSource:
    """A `Source` that sees only the scrubbed query. Identical searches share one call."""

    def __init__(self, name: str, caller: Caller, cache: Cache) -> None:
        self.name = name
        self._caller, self._cache = caller, cache
        self._calls: dict[SourceCall, bytes] = {}

    def search(self, request: WebRequest) -> AsyncIterator[Outcome]:
        ask, settings = request.ask, request.ask.settings
        route = None if ask.endpoint.paid else (settings.proxy, settings.ca_file, settings.timeout_ms)
        key = msgspec.msgpack.encode((cache_key(ask), route))
        for call, its_key in self._calls.items():
            if its_key == key and call.can_serve(request):
                return call.outcomes()
        call = SourceCall(request, self._caller, self._cache)
        self._calls[call] = key
        call.task.add_done_callback(lambda _: self._calls.pop(call))
        return call.outcomes()

    async def close(self) -> None:
        """Stop every call, paid ones too."""
        tasks = [call.task for call in self._calls]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)


class WebSources:
    def __init__(self, caller: Caller, cache: Cache) -> None:
        self._caller, self._cache = caller, cache
        self._sources = {name: WebSource(name, caller, cache) for name in SERVICES}

    async def jobs(self, query: SafeQuery, settings: Settings, *, fresh: bool, deadline: float) -> list[Job]:
        """One for each web source in `sources`, then one for each fallback."""
        first, names = settings.sources, services_in_use(settings)
        if not names:
            return []
        plans = await asyncio.to_thread(
            lambda: [_plan(name, query, settings, name in first) for name in names]
        )
        known = await self._cache.get(_STRAGGLERS, _search_key(query, settings), list[str])
        stragglers = known.value if known and known.age < DOUBTFUL_FRESH_SECONDS and not fresh else ()

        def job(name: str, plan: SourceQuery | Outcome) -> Job:
            is_fallback = name not in first
            is_engine = is_fallback or SERVICES[name].site is None
            if isinstance(plan, Outcome):
                return Job(name, "engine" if is_engine else "site", partial(_only, plan), is_fallback)
            is_cache_only = settings.offline or name in stragglers
            cache_use: CacheUse = "only" if is_cache_only else "never" if fresh else "first"
            search = partial(
                self._sources[name].search, WebRequest(plan, deadline - _REPORTING_SECONDS, cache_use)
            )
            return Job(name, "engine" if is_engine else "site", search, is_fallback, plan.endpoint.paid)

        return list(map(job, names, plans))

    async def note_stragglers(self, query: SafeQuery, settings: Settings, outcomes: list[Outcome]) -> None:
        """A search that ended with results in hand is repeated without its stragglers, sending nothing."""
        web = [outcome for outcome in outcomes if not outcome.local]
        stragglers = [outcome.source for outcome in web if outcome.status == "pending"]
        if stragglers and any(outcome.status == "ok" for outcome in web):
            await self._cache.put(_STRAGGLERS, _search_key(query, settings), stragglers)

    async def warm_up(self, settings: Settings) -> None:
        """Load what a first search would have to. Nothing is sent."""
        if names := [name for name in settings.sources if name in SERVICES and not settings.offline]:
            with contextlib.suppress(NetError):  # the search will report it
                await self._caller.http.warm_up(settings)
            for name in names:
                await load_engine(name)

    async def close(self) -> None:
        await asyncio.gather(*(source.close() for source in self._sources.values()))


def _plan(name: str, query: SafeQuery, settings: Settings, is_first: bool) -> SourceQuery | Outcome:
    """What the source is asked, or why it is not."""
    service = SERVICES[name]
    try:
        endpoint = endpoint_for(name, settings)
    except Unconfigured as failure:
        return Outcome(source=name, status="unconfigured", detail=failure.reason)
    reason: Message | None = None
    if not query.text.strip():
        reason = message("There was nothing to send.")
    elif is_first and not settings.sources_listed and not _can_help(service, query):
        reason = message("Unlikely to help here. List it in sources to always ask it.")
    if reason:
        return Outcome(source=name, status="skipped", detail=reason)
    return SourceQuery(query, min(settings.max_results, service.most_results or 0), endpoint, settings)


def _can_help(service: Service, query: SafeQuery) -> bool:
    sites = re.findall(r"(?<!\S)site:(\S+)", query.text)
    return any(service.site in site for site in sites) if sites and service.site else service.can_help(query)


async def _only(outcome: Outcome) -> AsyncIterator[Outcome]:
    yield outcome


def _search_key(query: SafeQuery, settings: Settings) -> object:
    return query, settings.max_results, settings.sources, settings.endpoints, settings.secrets()
