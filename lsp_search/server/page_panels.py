"""The summaries that hover over URLs which were read before, here or in another window."""

import asyncio
from typing import TYPE_CHECKING

from lsp_search.render.document import Document
from lsp_search.research.commands import use_case

if TYPE_CHECKING:
    from lsp_search.server.server import SearchServer

MAX_PANELS = 200
_PATIENCE_S = 0.2  # after which a hover makes do with the page's title


class PagePanels:
    def __init__(self, server: "SearchServer") -> None:
        self._server = server
        self._panels: dict[str, Document] = {}
        self._preparing: dict[str, asyncio.Task[None]] = {}

    async def get(self, url: str) -> Document | None:
        if url not in self._panels or url in self._preparing:
            await asyncio.wait([self.prepare(url)], timeout=_PATIENCE_S)
        return self._panels.get(url)

    def put(self, url: str, panel: Document) -> None:
        self._panels[url] = panel
        if len(self._panels) > MAX_PANELS:
            del self._panels[next(iter(self._panels))]

    def prepare(self, url: str) -> asyncio.Task[None]:
        """Summarise the page if it is in the cache."""
        if url not in self._preparing:
            self._preparing[url] = self._server.tasks.start(self._summarise(url))
            self._preparing[url].add_done_callback(lambda _: self._preparing.pop(url))
        return self._preparing[url]

    def clear(self) -> None:
        self._panels.clear()

    async def _summarise(self, url: str) -> None:
        services = await self._server.services()
        await self._server.load(use_case, "summarize")
        from lsp_search.research.reading import page_panels

        async for panel in page_panels(services, url, self._server.settings):
            self.put(url, panel)
