"""What the server does unasked: loading libraries and indexing. Neither touches the network."""

import asyncio

from msgspec.structs import replace

from lsp_search.common.lazy import load
from lsp_search.research.commands import COMMANDS
from lsp_search.server.backend import Backend
from lsp_search.server.configuration import LiveConfiguration
from lsp_search.server.editor import Editor
from lsp_search.server.progress import EditorProgress
from lsp_search.server.workspace import EditorWorkspace
from lsp_search.sources.base import LocalContext

# Long enough for the first hover to be served, and for an editor to reopen its other files.
_IDLE_S = 0.3


class BackgroundWork:
    def __init__(
        self, editor: Editor, workspace: EditorWorkspace, configuration: LiveConfiguration, backend: Backend
    ) -> None:
        self._editor, self._workspace = editor, workspace
        self._configuration, self._backend = configuration, backend
        self._waiting: dict[str, None] = {}
        self._preparing: asyncio.Task[None] | None = None

    async def warm_up(self) -> None:
        await asyncio.sleep(_IDLE_S)
        settings = (await self._configuration.settled()).settings
        services = await self._backend.started()
        await load(COMMANDS["search"].module)
        if not settings.offline and set(settings.sources) - services.local.keys():
            await asyncio.gather(services.ranker.warm_up(settings), services.web.warm_up(settings))

    def opened(self, uri: str) -> None:
        """The local sources get ready for each opened document, one at a time, the latest first."""
        self._waiting[uri] = None
        if not self._preparing or self._preparing.done():
            self._preparing = self._backend.tasks.start(self._prepare())

    async def _prepare(self) -> None:
        await asyncio.sleep(_IDLE_S)
        services = await self._backend.started()
        with EditorProgress(self._editor, self._backend.tasks) as progress:
            while self._waiting:
                uri, _ = self._waiting.popitem()
                settings = replace((await self._configuration.settled()).settings, locale=self._editor.locale)
                if (sources := services.local_sources(settings)) and self._workspace.buffers.get(uri):
                    stack = await self._workspace.stack_of_buffer(uri, settings)
                    for source in sources:
                        await source.prepare(LocalContext(stack=stack, settings=settings, progress=progress))
