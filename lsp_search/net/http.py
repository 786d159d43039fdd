"""The one way out to the network. httpx is imported on first use, off the event loop."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from lsp_search.common.lazy import lazy, load
from lsp_search.common.messages import message
from lsp_search.common.settings import Settings
from lsp_search.net.errors import NetError, too_large
from lsp_search.net.exchange import ExchangeLimits, Request, Response
from lsp_search.net.resolver import HostResolver, resolve

if TYPE_CHECKING:
    from httpcore import AsyncNetworkBackend

    from lsp_search.net import client, guard
else:
    client, guard = lazy("lsp_search.net.client"), lazy("lsp_search.net.guard")

__all__ = ["Http", "NetError", "Request", "Response"]


class Http:
    """`resolver` and `sockets` are the seams for tests."""

    def __init__(self, resolver: HostResolver = resolve, sockets: AsyncNetworkBackend | None = None) -> None:
        self._resolver = resolver
        self._sockets = sockets
        self._client: client.HttpClient | None = None
        self._building = asyncio.Lock()

    async def send(
        self,
        request: Request,
        settings: Settings,
        *,
        max_bytes: int,
        timeout: float,
        truncate: bool = False,
        guarded: bool = False,
        on_connect: Callable[[], None] = lambda: None,
    ) -> Response:
        """Return the reply, whatever its status, or raise NetError.

        `timeout` is in seconds, for the whole exchange. `max_bytes` counts after decompression; a longer
        body is cut with `truncate`, and an error without. `guarded` keeps to public addresses.
        `on_connect` is called, perhaps more than once, when the host has been reached.
        """
        limits = ExchangeLimits(max_bytes=max_bytes, timeout=timeout, guarded=guarded, on_connect=on_connect)
        response = await self._exchange(request, settings, limits)
        if response.truncated and not truncate:
            raise too_large(max_bytes)
        return response

    async def download(
        self,
        request: Request,
        settings: Settings,
        target: Path,
        *,
        max_bytes: int,
        timeout: float,
        guarded: bool = False,
        on_progress: Callable[[int, int | None], None] = lambda _received, _total: None,
    ) -> Response:
        """Like `send`, but the body of a 200 reply goes to `target`, byte for byte.

        A declared length over `max_bytes` is refused before the body is read. After a failure the file may
        be incomplete, so `target` should be a temporary one.
        """
        limits = ExchangeLimits(
            max_bytes=max_bytes, timeout=timeout, guarded=guarded, target=target, on_progress=on_progress
        )
        return await self._exchange(request, settings, limits)

    async def require_public(self, url: str, settings: Settings) -> None:
        """Refuse to hand a private address to a third party. `allowHosts` opens nothing here."""
        _require_online(settings)
        await load(guard)
        try:
            await guard.check_lookup(guard.check_url(url, ()), self._resolver)
        except NetError as error:
            if error.cause != "private":
                raise
            reason = message(
                "A private or local address is never sent to a fetch provider. To read it, set fetchProvider "
                "to direct and add its host to allowHosts."
            )
            raise NetError("private", reason) from None

    async def warm_up(self, settings: Settings) -> None:
        """Load the libraries and the trust store. Nothing is sent."""
        if not settings.offline:
            await self._client_for(settings)

    async def close(self) -> None:
        async with self._building:
            old, self._client = self._client, None
        if old:
            await old.retire()

    async def _exchange(self, request: Request, settings: Settings, limits: ExchangeLimits) -> Response:
        _require_online(settings)
        if limits.guarded:
            await load(guard)
            guard.check_url(request.url, settings.allow_hosts)
        return await (await self._client_for(settings)).send(request, settings, limits)

    async def _client_for(self, settings: Settings) -> client.HttpClient:
        async with self._building:
            old = self._client
            if old and old.serves(settings):
                return old
            self._client = await asyncio.to_thread(self._build, settings)
            if old:
                await old.retire()
            return self._client

    def _build(self, settings: Settings) -> client.HttpClient:
        return client.HttpClient(settings, self._resolver, self._sockets)


def _require_online(settings: Settings) -> None:
    if settings.offline:
        raise NetError("offline", message("Offline mode is on, so nothing was sent."))
