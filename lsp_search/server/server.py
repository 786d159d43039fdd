"""The server's state. It changes only on the event loop; slow work gets a snapshot of it."""

import asyncio
import logging
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from lsprotocol import converters, types
from pygls.lsp.server import LanguageServer

from lsp_search import __version__
from lsp_search.common.config import Configuration
from lsp_search.common.messages import Locale, Message
from lsp_search.common.settings import Settings
from lsp_search.common.tasks import Tasks
from lsp_search.context.session import Session
from lsp_search.context.stack import Stack, Subject
from lsp_search.server.buffers import Buffers, Place, is_our_document, key_of, path_of
from lsp_search.server.client import Client
from lsp_search.server.configuration import LiveConfiguration
from lsp_search.server.documents import Documents
from lsp_search.server.page_panels import PagePanels
from lsp_search.server.protocol import Protocol

if TYPE_CHECKING:
    from lsp_search.research.services import Services

T = TypeVar("T")
log = logging.getLogger(__name__)

# Editors hold back the language's own hover until ours is in, so a cold project's first one is given up on.
_SUBJECT_PATIENCE_S = 0.5
_ENDING_S = 2


class SearchServer(LanguageServer):
    client: Client
    buffers: Buffers

    def __init__(self, config_file: Path | None, *, offline: bool) -> None:
        # Unlike pygls's own converter, this one leaves untyped parameters as dicts.
        super().__init__(
            "lsp-search", __version__, protocol_cls=Protocol, converter_factory=converters.get_converter
        )
        self.configuration = LiveConfiguration(config_file, offline=offline, on_change=self._report_problems)
        self.session = Session()
        self.documents = Documents()
        self.page_panels = PagePanels(self)
        self.tasks = Tasks()
        self._services: Services | None = None
        self._loaded: dict[object, Any] = {}
        self._reported: tuple[Message, ...] = ()

    def begin(self, initialize: dict[str, Any]) -> Buffers:
        self.client = Client(self, initialize)
        self.buffers = Buffers(initialize, self.client.position_encoding, self.session)
        self.configuration.initialize(initialize.get("initializationOptions"))
        self._lifetime = asyncio.create_task(self._end_with_the_loop())
        return self.buffers

    async def end(self) -> None:
        await self.tasks.close()
        if self._services:
            await self._services.close()

    @property
    def settings(self) -> Settings:
        return self.configuration.current().settings

    @property
    def locale(self) -> Locale:
        return self.settings.locale or self.client.locale

    async def load(self, importer: Callable[[str], T], name: str) -> T:
        """Import in a thread the first time, since that takes long enough to hold up a hover."""
        if name not in self._loaded:
            self._loaded[name] = await asyncio.to_thread(importer, name)
        loaded: T = self._loaded[name]
        return loaded

    async def services(self) -> "Services":
        module = await self.load(import_module, "lsp_search.research.services")
        self._services = self._services or module.Services()
        return self._services

    async def stack_at(self, uri: str | None, place: Place | None, settings: Settings) -> Stack:
        key, path = None, None
        if not uri or is_our_document(uri):
            place = None
        elif self.buffers.get(uri):
            self.session.touch(key := key_of(uri))
        else:
            path = path_of(uri)
        stack = await asyncio.to_thread(self.session.stack, key, path, place, settings)
        if not (key or path or stack.items) and (root := self._root()):
            return await asyncio.to_thread(self.session.stack, None, root, None, settings)
        return stack

    async def subject_at(self, uri: str, place: Place) -> Subject | None:
        self.session.touch(key_of(uri))
        try:
            async with asyncio.timeout(_SUBJECT_PATIENCE_S):
                return await asyncio.to_thread(self.session.subject_at, key_of(uri), place, self.settings)
        except TimeoutError:
            return None

    def report_server_error(self, error: Exception, source: object) -> None:
        """Commands tell the user themselves. Nothing else is worth interrupting them for."""
        if getattr(error, "code", None) == types.ErrorCodes.InternalError:
            log.error("%s", getattr(error, "data", None) or error)

    async def _end_with_the_loop(self) -> None:
        """An editor that dies sends no `shutdown`. The loop then ends, and cancels this."""
        try:
            await asyncio.Event().wait()
        finally:
            async with asyncio.timeout(_ENDING_S):
                await self.end()

    def _root(self) -> Path | None:
        uris = [*(folder.uri for folder in self.buffers.folders.values()), self.buffers.root_uri]
        return path_of(uris[0]) if uris[0] else None

    def _report_problems(self, configuration: Configuration) -> None:
        if configuration.problems and configuration.problems != self._reported:
            locale = configuration.settings.locale or self.client.locale
            text = " ".join(problem.translate(locale) for problem in configuration.problems)
            self.client.tell(text, types.MessageType.Warning)
        self._reported = configuration.problems
