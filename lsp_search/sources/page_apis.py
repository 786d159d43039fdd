"""Calls to our sources that read a page, with the endpoints, keys and rests of their searches."""

import asyncio
import time
from collections.abc import Callable
from typing import TypeVar

from lsp_search.common.cache import Cache
from lsp_search.common.failures import Failure
from lsp_search.common.messages import message
from lsp_search.common.settings import Settings
from lsp_search.net.http import Http
from lsp_search.sources.caller import Caller
from lsp_search.sources.catalogue import SERVICES
from lsp_search.sources.contract import ApiCall, Fetched, Refusal
from lsp_search.sources.endpoint import Endpoint, Unconfigured, endpoint_for
from lsp_search.sources.engines import exa, github, kimi, stackexchange

T = TypeVar("T")

API_SECONDS = 15
PROVIDER_SECONDS = 60  # they render the page first


class PageApis:
    """Every method raises Failure."""

    def __init__(self, http: Http, cache: Cache) -> None:
        self._caller = Caller(http, cache)

    async def stackexchange(self, path: str, params: dict[str, str | int], settings: Settings) -> bytes:
        return await self._call("stackexchange", lambda a: stackexchange.read(path, params, a), settings)

    async def github(self, path: str, params: dict[str, str | int], settings: Settings) -> bytes:
        return await self._call("github", lambda endpoint: github.read(path, params, endpoint), settings)

    async def kimi_fetch(self, url: str, settings: Settings, *, max_bytes: int) -> Fetched:
        await self._caller.http.require_public(url, settings)
        return await self._call("kimi", lambda a: kimi.fetch(url, a), settings, PROVIDER_SECONDS, max_bytes)

    async def exa_fetch(self, url: str, settings: Settings, *, max_bytes: int) -> Fetched:
        await self._caller.http.require_public(url, settings)
        # Exa counts characters, and its reply must arrive whole. One takes up to four bytes.
        return await self._call(
            "exa", lambda a: exa.fetch(url, a, max_bytes // 4), settings, PROVIDER_SECONDS
        )

    async def _call(
        self,
        name: str,
        build: Callable[[Endpoint], ApiCall[T]],
        settings: Settings,
        seconds: float = API_SECONDS,
        cut_at: int | None = None,
    ) -> T:
        try:
            endpoint = await asyncio.to_thread(endpoint_for, name, settings, "fetch")
            deadline = time.monotonic() + seconds
            return await self._caller.call(
                build(endpoint), endpoint, settings, deadline=deadline, cut_at=cut_at
            )
        except (Refusal, Unconfigured) as failure:
            reason = message("{source}: {reason}", source=SERVICES[name].title, reason=failure.reason)
            raise Failure(reason) from None
