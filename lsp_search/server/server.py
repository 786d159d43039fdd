"""Puts the server's parts together, and gives each method its handler."""

import asyncio
import logging
from typing import Any

from lsprotocol import converters, types
from pygls.exceptions import JsonRpcInvalidParams
from pygls.lsp.server import LanguageServer

from lsp_search import __version__
from lsp_search.common.config import holds_settings
from lsp_search.common.failures import UsageError
from lsp_search.server.actions import Action, CodeActions
from lsp_search.server.backend import Backend
from lsp_search.server.background import BackgroundWork
from lsp_search.server.commands import COMMAND_NAMES, CommandRunner
from lsp_search.server.configuration import LiveConfiguration
from lsp_search.server.documents import Documents, StoredDocument
from lsp_search.server.editor import Editor
from lsp_search.server.hover import Hovers
from lsp_search.server.page_panels import PagePanels
from lsp_search.server.protocol import Initialized, SearchProtocol
from lsp_search.server.workspace import EditorWorkspace

log = logging.getLogger(__name__)

OUTLINE = "lspSearch/outline"
_ENDING_S = 2


class SearchServer(LanguageServer):
    def __init__(self, configuration: LiveConfiguration) -> None:
        # Unlike pygls's own converter, this one leaves untyped parameters as dicts.
        super().__init__(
            "lsp-search", __version__, protocol_cls=SearchProtocol, converter_factory=converters.get_converter
        )
        assert isinstance(self.protocol, SearchProtocol)
        self.protocol.on_initialize = self._begin
        self._configuration = configuration
        self._backend = Backend()

    def report_server_error(self, error: Exception, source: object) -> None:
        """Commands tell the user themselves. Nothing else is worth interrupting them for."""
        if getattr(error, "code", None) == types.ErrorCodes.InternalError:
            log.error("%s", getattr(error, "data", None) or error)

    def _begin(self, initialize: dict[str, Any]) -> Initialized:
        configuration, backend = self._configuration, self._backend
        editor = Editor(self, initialize, lambda: configuration.current().settings.locale)
        configuration.connect(editor, initialize.get("initializationOptions"))
        workspace = EditorWorkspace(initialize, editor.position_encoding)
        documents, panels = Documents(), PagePanels(backend, configuration)
        self._follow_the_editor(BackgroundWork(editor, workspace, configuration, backend))
        self._answer_requests(
            editor,
            documents,
            Hovers(editor, workspace, configuration, panels),
            CodeActions(editor, workspace, configuration, documents),
        )
        self._lifetime = asyncio.create_task(self._end_with_the_loop())
        runner = CommandRunner(editor, workspace, configuration, backend, documents, panels)
        return Initialized(workspace.buffers, editor.position_encoding, COMMAND_NAMES, runner.execute)

    def _follow_the_editor(self, background: BackgroundWork) -> None:
        @self.feature(types.INITIALIZED)
        def initialized(_params: types.InitializedParams) -> None:
            self._configuration.ask()
            self._backend.tasks.start(background.warm_up())

        @self.feature(types.SHUTDOWN)
        async def shutdown(_params: None) -> None:
            await self._backend.close()

        @self.feature(types.WORKSPACE_DID_CHANGE_CONFIGURATION)
        def configuration_changed(params: types.DidChangeConfigurationParams) -> None:
            if holds_settings(params.settings):
                self._configuration.replace(params.settings)
            else:
                self._configuration.ask()

        @self.feature(types.TEXT_DOCUMENT_DID_OPEN)
        def opened(params: types.DidOpenTextDocumentParams) -> None:
            background.opened(params.text_document.uri)

        @self.feature(types.NOTEBOOK_DOCUMENT_DID_OPEN)
        def notebook_opened(params: types.DidOpenNotebookDocumentParams) -> None:
            for cell in params.cell_text_documents:
                background.opened(cell.uri)

    def _answer_requests(
        self, editor: Editor, documents: Documents, hovers: Hovers, actions: CodeActions
    ) -> None:
        @self.feature(types.TEXT_DOCUMENT_HOVER)
        async def hover(params: types.HoverParams) -> types.Hover | None:
            return await hovers.at(params)

        @self.feature(types.TEXT_DOCUMENT_CODE_ACTION)
        async def code_actions(params: types.CodeActionParams) -> list[Action]:
            return await actions.at(params)

        @self.feature(types.WORKSPACE_TEXT_DOCUMENT_CONTENT)
        def content(params: types.TextDocumentContentParams) -> types.TextDocumentContentResult:
            return types.TextDocumentContentResult(text=stored(params.uri).markdown.text)

        @self.feature(OUTLINE)
        async def outline(params: Any) -> dict[str, Any]:
            return await asyncio.to_thread(
                stored(params.get("uri") if isinstance(params, dict) else None).outline
            )

        def stored(uri: object) -> StoredDocument:
            try:
                return documents.require(str(uri))
            except UsageError as error:
                raise JsonRpcInvalidParams(message=error.reason.translate(editor.locale)) from None

    async def _end_with_the_loop(self) -> None:
        """An editor that dies sends no `shutdown`. The loop then ends, and cancels this."""
        try:
            await asyncio.Event().wait()
        finally:
            async with asyncio.timeout(_ENDING_S):
                await self._backend.close()
