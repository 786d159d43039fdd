"""One exchange: its redirects, deadline and size cap, over kept connections.

It drives httpx's transport and not its client, which would keep cookies, log every URL, and carry a key
in a custom header to another host.
"""

import asyncio
import base64
import logging
from contextlib import aclosing

import anyio
import httpcore
import httpx
import socksio
from msgspec.structs import replace

from lsp_search.common.messages import message
from lsp_search.common.settings import Settings
from lsp_search.net import guard
from lsp_search.net.body import read_body, save_body
from lsp_search.net.connection_trace import ConnectionTrace, unsendable
from lsp_search.net.errors import NetError
from lsp_search.net.exchange import ExchangeLimits, Request, Response
from lsp_search.net.hosts import DEFAULT_PORTS
from lsp_search.net.proxy import proxy_for
from lsp_search.net.resolver import HostResolver
from lsp_search.net.transport import Dialler, Transport, UnknownHost
from lsp_search.net.trust import trust_context

MAX_REDIRECTS = 10
_FAULTS = (httpx.TransportError, UnknownHost, OSError, socksio.SOCKSError)

# At debug level httpcore prints reply headers and proxy passwords.
logging.getLogger("httpcore").setLevel(logging.INFO)
# anyio would load its backend during the first connection, on the event loop.
anyio.get_available_backends()


class HttpClient:
    def __init__(
        self, settings: Settings, resolver: HostResolver, sockets: httpcore.AsyncNetworkBackend | None
    ) -> None:
        self._built_for = (settings.proxy, settings.ca_file)
        self._trust = trust_context(settings.ca_file)
        self._resolver = resolver
        self._sockets = sockets or httpcore.AnyIOBackend()
        self._transports: dict[object, Transport] = {}
        self._exchanges = 0
        self._retired = False

    def serves(self, settings: Settings) -> bool:
        return self._built_for == (settings.proxy, settings.ca_file)

    async def retire(self) -> None:
        """Close the connections once the exchanges under way have ended."""
        self._retired = True
        while self._transports and not self._exchanges:
            await self._transports.popitem()[1].aclose()

    async def send(self, request: Request, settings: Settings, limits: ExchangeLimits) -> Response:
        self._exchanges += 1
        try:
            return await self._follow(request, settings, limits)
        finally:
            self._exchanges -= 1
            if self._retired:
                await self.retire()

    async def _follow(self, request: Request, settings: Settings, limits: ExchangeLimits) -> Response:
        deadline = asyncio.get_running_loop().time() + limits.timeout
        url = first = _web_url(request.url, request.params)
        for _ in range(MAX_REDIRECTS + 1):
            # A public service may not send us on into the user's own network.
            strayed = url.host != first.host and not guard.looks_private(first.host)
            port = url.port or DEFAULT_PORTS[url.scheme]
            checked = (limits.guarded or strayed) and not guard.is_allowed(
                url.host, port, settings.allow_hosts
            )
            proxy = proxy_for(url, settings.proxy)
            trace = ConnectionTrace(url, proxy, limits.on_connect)
            outgoing = _outgoing(request, url, settings.user_agent, trace, limits)
            try:
                async with asyncio.timeout_at(deadline):
                    transport = await self._transport(url, proxy, checked)
                    async with aclosing(await transport.handle_async_request(outgoing)) as reply:
                        if proxy and reply.status_code == 407:
                            raise trace.refused_by_proxy("407")
                        if not reply.has_redirect_location:
                            return await _read(reply, url, request, limits)
            except TimeoutError:
                raise trace.timed_out(limits.timeout) from None
            except _FAULTS as error:
                raise trace.failed(error) from None
            finally:
                await trace.abandon()
            request, url = _redirected(request, url, reply)
        raise NetError("redirect", message("{host} redirects too many times.", host=first.host))

    async def _transport(self, url: httpx.URL, proxy: httpx.Proxy | None, checked: bool) -> Transport:
        if checked:
            guard.check_name(url.host)
            if proxy:
                await guard.check_lookup(url.host, self._resolver)
        # Guarded requests have connections of their own, so that none reuses an unchecked one.
        checks_dialled = checked and not proxy
        key = (proxy and (proxy.url, proxy.auth), checks_dialled)
        if key not in self._transports:
            dialler = Dialler(self._resolver, self._sockets, guarded=checks_dialled)
            self._transports[key] = Transport(self._trust, proxy, dialler)
        return self._transports[key]


def _web_url(
    text: str, params: dict[str, str | int] | None = None, base: httpx.URL | None = None
) -> httpx.URL:
    try:
        url = base.join(text) if base else httpx.URL(text)
        if url.scheme in DEFAULT_PORTS and url.host and 0 <= (url.port or 0) < 65536:
            return url.copy_merge_params(params) if params else url
    except (httpx.InvalidURL, ValueError):
        pass
    raise guard.not_a_url()


def _outgoing(
    request: Request, url: httpx.URL, user_agent: str, trace: ConnectionTrace, limits: ExchangeLimits
) -> httpx.Request:
    encoding = "identity" if limits.target else "gzip"
    headers = {"User-Agent": user_agent, "Accept": "*/*", "Accept-Encoding": encoding}
    if url.userinfo:
        headers["Authorization"] = (
            "Basic " + base64.b64encode(f"{url.username}:{url.password}".encode()).decode()
        )
    try:
        return httpx.Request(
            request.method,
            url.copy_merge_params(request.key_params) if request.key_params else url,
            headers=headers | request.headers | request.key_headers,
            data=request.form,
            json=request.json,
            extensions={"trace": trace.record},
        )
    except (UnicodeError, httpx.InvalidURL):
        raise unsendable() from None


def _redirected(request: Request, url: httpx.URL, reply: httpx.Response) -> tuple[Request, httpx.URL]:
    try:
        target = _web_url(reply.headers["location"], base=url)
    except NetError:
        reason = message("{host} redirects to something that is not an http or https URL.", host=url.host)
        raise NetError("invalid", reason) from None
    if url.fragment and not target.fragment:
        target = target.copy_with(fragment=url.fragment)
    upgraded = target.scheme == "https" and not url.port
    if target.netloc != url.netloc or (target.scheme != url.scheme and not upgraded):
        if not request.may_leave_origin:
            reason = message(
                "{host} redirects to {target}, which was not followed. Check the endpoint, or whether "
                "your network wants you to sign in.",
                host=url.netloc.decode(),
                target=f"{target.scheme}://{target.netloc.decode()}",
            )
            raise NetError("redirect", reason)
        accepts = {k: v for k, v in request.headers.items() if k.lower().startswith("accept")}
        return Request("GET", request.url, accepts), target
    if reply.status_code in (307, 308):
        return request, target
    stays = not request.may_leave_origin
    return replace(request, method="GET", params={}, form=None, json=None, same_origin=stays), target


async def _read(reply: httpx.Response, url: httpx.URL, request: Request, limits: ExchangeLimits) -> Response:
    body, max_bytes = b"", limits.max_bytes
    if limits.target and reply.status_code == 200:
        await save_body(reply, limits.target, max_bytes, limits.on_progress)
    else:
        body = await read_body(reply, max_bytes)
    for name in request.key_params:
        url = url.copy_remove_param(name)
    shown = str(url.copy_with(userinfo=b""))
    return Response(reply.status_code, dict(reply.headers), body[:max_bytes], shown, len(body) > max_bytes)
