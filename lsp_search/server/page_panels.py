"""The summaries that hover over URLs which were read before, here or in another window."""

import asyncio
from typing import TYPE_CHECKING

from lsp_search.common.lazy import lazy, load
from lsp_search.render.document import Document
from lsp_search.server.backend import Backend
from lsp_search.server.configuration import LiveConfiguration

if TYPE_CHECKING:
    from lsp_search.research import page_commands
else:
    page_commands = lazy("lsp_search.research.page_commands")

MAX_PANELS = 200
_IDLE_S = 1
_SUMMARY_TIMEOUT_S = 0.2  # after which a hover makes do with the page's title


class PagePanels:
    def __init__(self, backend: Backend, configuration: LiveConfiguration) -> None:
        self._backend, self._configuration = backend, configuration
        self._panels: dict[str, Document] = {}
        self._preparing: dict[str, asyncio.Task[None]] = {}
        self._idle_timer: asyncio.TimerHandle | None = None

    async def get(self, url: str) -> Document | None:
        if url not in self._panels or url in self._preparing:
            await asyncio.wait([self._prepare(url)], timeout=_SUMMARY_TIMEOUT_S)
        return self._panels.get(url)

    def put(self, url: str, panel: Document) -> None:
        self._panels[url] = panel
        if len(self._panels) > MAX_PANELS:
            del self._panels[next(iter(self._panels))]

    def _prepare(self, url: str) -> asyncio.Task[None]:
        """Summarise the page if it is in the cache."""
        if url not in self._preparing:
            self._preparing[url] = self._backend.tasks.start(self._summarise(url))
            self._preparing[url].add_done_callback(lambda _: self._preparing.pop(url))
        return self._preparing[url]

    def prepare_when_idle(self, url: str) -> None:
        """A user who goes from page to page should not wait for summaries that nobody has asked for."""
        if self._idle_timer:
            self._idle_timer.cancel()
        self._panels.pop(url, None)
        self._idle_timer = asyncio.get_running_loop().call_later(_IDLE_S, self._prepare, url)

    def clear(self) -> None:
        self._panels.clear()

    async def _summarise(self, url: str) -> None:
        services = await self._backend.started()
        await load(page_commands)
        async for panel in page_commands.page_panels(services, url, self._configuration.current().settings):
            self.put(url, panel)
