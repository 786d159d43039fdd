"""What the server does unasked: loading libraries and indexing. Neither touches the network."""

import asyncio
import gc
from typing import TYPE_CHECKING

from lsp_search.research.commands import use_case
from lsp_search.server.buffers import key_of
from lsp_search.server.progress import EditorProgress

if TYPE_CHECKING:
    from lsp_search.server.server import SearchServer

# Long enough for the first hover to be served, and for an editor to reopen its other files.
_IDLE_S = 0.3


async def warm_up(server: "SearchServer") -> None:
    await asyncio.sleep(_IDLE_S)
    # Collection was off for start-up. What survives it is here to stay, so later ones need not look at it.
    gc.collect()
    gc.freeze()
    gc.enable()
    settings = (await server.configuration.settled()).settings
    services = await server.services()
    await server.load(use_case, "search")
    if not settings.offline and set(settings.sources) - {"installed"}:
        await asyncio.gather(services.ranker.warm_up(settings), services.fanout.warm_up(settings))


class Indexer:
    """Indexes the projects of the documents that are opened, one at a time, the latest first."""

    def __init__(self, server: "SearchServer") -> None:
        self._server = server
        self._waiting: dict[str, None] = {}
        self._running: asyncio.Task[None] | None = None

    def opened(self, uri: str) -> None:
        self._waiting[uri] = None
        if not self._running or self._running.done():
            self._running = self._server.tasks.start(self._run())

    async def _run(self) -> None:
        server = self._server
        await asyncio.sleep(_IDLE_S)
        with EditorProgress(server) as progress:
            while self._waiting:
                uri, _ = self._waiting.popitem()
                settings = (await server.configuration.settled()).settings
                if "installed" in settings.sources and server.buffers.get(uri):
                    stack = await asyncio.to_thread(server.session.stack, key_of(uri), None, None, settings)
                    installed = (await server.services()).installed
                    await installed.index(stack, settings, everything=True, progress=progress)
