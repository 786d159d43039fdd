"""Connections. We resolve names ourselves, so that the guard sees the very addresses that are dialled."""

import asyncio
import ssl
from collections.abc import Iterable
from contextlib import suppress
from ipaddress import ip_address

import httpcore
import httpx

from lsp_search.net import guard
from lsp_search.net.resolver import HostResolver

KEEP_ALIVE_SECONDS = 60
MAX_IDLE_CONNECTIONS = 32
MAX_ADDRESSES = 6
NEXT_ADDRESS_SECONDS = 0.25  # RFC 8305


class UnknownHost(Exception):
    pass


class Dialler(httpcore.AsyncNetworkBackend):
    def __init__(
        self, resolver: HostResolver, sockets: httpcore.AsyncNetworkBackend, *, guarded: bool
    ) -> None:
        self._resolver = resolver
        self._sockets = sockets
        self._guarded = guarded

    async def connect_tcp(
        self,
        host: str,
        port: int,
        timeout: float | None = None,
        local_address: str | None = None,
        socket_options: Iterable[httpcore.SOCKET_OPTION] | None = None,
    ) -> httpcore.AsyncNetworkStream:
        addresses = await self._addresses(host)
        if self._guarded:
            guard.check_addresses(host, addresses)
        if len(addresses) == 1:
            return await self._sockets.connect_tcp(addresses[0], port)
        return await self._race(_other_family_second(addresses)[:MAX_ADDRESSES], port)

    async def _addresses(self, host: str) -> list[str]:
        with suppress(ValueError):
            return [str(ip_address(host))]
        try:
            return await self._resolver(host)
        except OSError:
            raise UnknownHost from None

    async def _race(self, addresses: list[str], port: int) -> httpcore.AsyncNetworkStream:
        """Try the next address when one fails or is slow, so that broken IPv6 costs only a moment."""
        attempts: set[asyncio.Task[httpcore.AsyncNetworkStream]] = set()
        try:
            while True:
                if addresses:
                    attempts.add(asyncio.create_task(self._sockets.connect_tcp(addresses.pop(0), port)))
                timeout_s = NEXT_ADDRESS_SECONDS if addresses else None
                done, _ = await asyncio.wait(attempts, timeout=timeout_s, return_when=asyncio.FIRST_COMPLETED)
                for attempt in done:
                    attempts.remove(attempt)
                    if not attempt.exception() or not (attempts or addresses):
                        return attempt.result()
        finally:
            for attempt in attempts:
                attempt.cancel()
            for loser in await asyncio.gather(*attempts, return_exceptions=True):
                if not isinstance(loser, BaseException):
                    await loser.aclose()


def _other_family_second(addresses: list[str]) -> list[str]:
    other = [address for address in addresses if (":" in address) != (":" in addresses[0])]
    return list(dict.fromkeys(addresses[:1] + other[:1] + addresses))


class Transport(httpx.AsyncHTTPTransport):
    """httpx's transport over our dialler, for which its constructor has no argument."""

    def __init__(self, trust: ssl.SSLContext, proxy: httpx.Proxy | None, dialler: Dialler) -> None:
        self._pool = httpcore.AsyncConnectionPool(
            ssl_context=trust,
            proxy=_core_proxy(proxy, trust) if proxy else None,
            max_connections=None,  # hung engines must never make a healthy one queue
            max_keepalive_connections=MAX_IDLE_CONNECTIONS,
            keepalive_expiry=KEEP_ALIVE_SECONDS,
            network_backend=dialler,
        )


def _core_proxy(proxy: httpx.Proxy, trust: ssl.SSLContext) -> httpcore.Proxy:
    url = proxy.url
    port = url.port or (1080 if url.scheme.startswith("socks") else None)
    origin = httpcore.URL(scheme=url.raw_scheme, host=url.raw_host, port=port, target=b"/")
    return httpcore.Proxy(origin, auth=proxy.raw_auth, ssl_context=trust if url.scheme == "https" else None)
