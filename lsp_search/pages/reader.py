"""Reads a URL: from the cache, an API, the chosen provider or the site itself."""

import asyncio
from collections.abc import Callable
from typing import TypeVar, TypeVarTuple
from urllib.parse import unquote

from msgspec import Struct
from msgspec.structs import replace

from lsp_search.common.cache import Cache, Cached
from lsp_search.common.failures import Failure
from lsp_search.common.messages import Message, duration, message
from lsp_search.common.page import Page
from lsp_search.common.settings import Settings
from lsp_search.common.worker import Worker
from lsp_search.net.guard import check_url, is_allowed
from lsp_search.net.http import Http, NetError, Request
from lsp_search.pages import convert, refusals
from lsp_search.pages.address import PageAddress, parse_address
from lsp_search.pages.anchors import line_of
from lsp_search.pages.threads import github, stackexchange
from lsp_search.query.outgoing import why_private
from lsp_search.sources.page_apis import PageApis

T = TypeVar("T")
Args = TypeVarTuple("Args")

MAX_BYTES = 2 * 1024 * 1024
MAX_FORWARDS = 3  # by <meta http-equiv="refresh">
DOWNLOAD_TIMEOUT_S = 20
CONVERT_TIMEOUT_S = 10  # a last resort: the parser's limits refuse a hard page long before
FRESH_S = 3600
_ACCEPT = "text/markdown, text/html;q=0.9, text/plain;q=0.8, */*;q=0.5"


class _Stored(Struct, frozen=True):
    page: Page
    route: list[str | None]
    opened: list[tuple[str, int]]  # the hosts and ports that it took `allowHosts` to reach


class Reader:
    def __init__(self, http: Http, cache: Cache, worker: Worker) -> None:
        self._http = http
        self._cache = cache
        self._worker = worker
        self._apis = PageApis(http, cache)

    async def read(self, url: str, settings: Settings, *, fresh: bool = False) -> Page:
        """Raises a Failure that names the cause. The page's `url` keeps the fragment but no credentials."""
        address = parse_address(url)
        if settings.fetch_provider == "off":
            raise Failure(message("Fetching pages is off. To turn it on, set fetchProvider to direct."))
        stored = await self._stored(address, settings)
        if settings.offline:
            if not stored:
                raise Failure(message("Offline mode is on, and this page is not in the cache."))
            return _from_cache(stored, address)
        if stored and not fresh and stored.age < FRESH_S and stored.value.route == _route(settings):
            return _at_fragment(stored.value.page, address)
        try:
            page = await self._fetch(address, settings)
        except NetError as error:
            if stored and (error.unreachable or error.cause == "timeout"):
                return _from_cache(stored, address, error.reason)
            raise
        hops = [(hop.host, hop.port) for hop in (address, parse_address(page.url))]
        opened = [hop for hop in hops if is_allowed(*hop, settings.allow_hosts)]
        await self._cache.put("page", address.private, _Stored(page, _route(settings), opened))
        return _at_fragment(page, address)

    async def cached(self, url: str, settings: Settings) -> Page | None:
        """The page if it was read before, however long ago. Nothing is sent."""
        try:
            address = parse_address(url)
        except Failure:
            return None
        stored = await self._stored(address, settings)
        return _at_fragment(stored.value.page, address) if stored else None

    async def _stored(self, address: PageAddress, settings: Settings) -> Cached[_Stored] | None:
        stored = await self._cache.get("page", address.private, _Stored)
        if stored and all(is_allowed(*hop, settings.allow_hosts) for hop in stored.value.opened):
            return stored
        return None

    async def _fetch(self, address: PageAddress, settings: Settings) -> Page:
        check_url(address.private, settings.allow_hosts)
        loading = asyncio.create_task(self._worker.run(convert.load_libraries))
        try:
            locale = settings.locale or "en"
            if question := stackexchange.question_at(address.public):
                replies = await stackexchange.download(self._apis, question, settings)
                return await self._convert(stackexchange.to_page, replies, question, address.public, locale)
            if issue := github.issue_at(address.public):
                replies = await github.download(self._apis, issue, settings)
                return await self._convert(github.to_page, replies, address.public, locale)
            # A host in `allowHosts` is the user's own, which no provider may hear of.
            if settings.fetch_provider == "direct" or is_allowed(
                address.host, address.port, settings.allow_hosts
            ):
                return await self._from_site(address, settings)
            return await self._from_provider(address.public, settings)
        finally:
            loading.cancel()
            await asyncio.gather(loading, return_exceptions=True)

    async def _from_site(self, address: PageAddress, settings: Settings) -> Page:
        for _ in range(MAX_FORWARDS + 1):
            reply = await self._http.send(
                Request("GET", address.download, {"Accept": _ACCEPT}),
                settings,
                max_bytes=MAX_BYTES,
                timeout=DOWNLOAD_TIMEOUT_S,
                truncate=True,
                guarded=True,
            )
            if reply.status not in (200, 203, 206):
                raise refusals.for_status(reply.status, reply.headers, reply.body)
            url = parse_address(reply.url).public if address.download == address.private else address.public
            page = await self._convert(
                convert.from_reply, reply.body, reply.headers.get("content-type", ""), url
            )
            if isinstance(page, Page):
                return replace(page, truncated=page.truncated or reply.truncated)
            address = parse_address(page)
        raise Failure(message("The page only forwards to other pages. Open it in a browser."))

    async def _from_provider(self, url: str, settings: Settings) -> Page:
        if why := why_private(url, settings):
            raise Failure(
                message("No provider may see this address: {why}. Set fetchProvider to direct.", why=why)
            )
        fetch = self._apis.kimi_fetch if settings.fetch_provider == "kimi" else self._apis.exa_fetch
        fetched = await fetch(url, settings, max_bytes=MAX_BYTES)
        page = await self._convert(convert.from_markdown, fetched.markdown, fetched.title, url)
        return replace(page, truncated=page.truncated or fetched.truncated, may_have_moved=True)

    async def _convert(self, function: Callable[[*Args], T], *args: *Args) -> T:
        try:
            return await self._worker.run(function, *args, timeout=CONVERT_TIMEOUT_S)
        except TimeoutError:
            raise refusals.too_complex() from None


def _route(settings: Settings) -> list[str | None]:
    """The settings that change what reading a page gives."""
    apis = (settings.endpoints.get("stackexchange"), settings.endpoints.get("github"))
    return [settings.fetch_provider, settings.locale or "en", *apis]


def _at_fragment(page: Page, address: PageAddress) -> Page:
    if not address.fragment:
        return page
    line = line_of(address.fragment, page.anchors)
    anchors = page.anchors if line is None else page.anchors | {unquote(address.fragment): line}
    return replace(page, url=f"{page.url}#{address.fragment}", anchors=anchors)


def _from_cache(stored: Cached[_Stored], address: PageAddress, *causes: Message) -> Page:
    note = message("This is the copy that was cached {age} ago.", age=duration(stored.age))
    return replace(_at_fragment(stored.value.page, address), notes=(*causes, note))
