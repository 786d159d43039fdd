"""Starts the language server, with a handler for each method."""

import os
import sys
from pathlib import Path
from typing import Any, NoReturn

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams

from lsp_search.common.config import holds_settings
from lsp_search.common.logs import start_logging
from lsp_search.common.messages import message
from lsp_search.server import actions, background, hover, stdio
from lsp_search.server.documents import Made
from lsp_search.server.server import SearchServer

OUTLINE = "lspSearch/outline"
# While a thread parses or imports, the loop gets its turn this often. By default it waits 5 ms each time.
_SWITCH_INTERVAL_S = 0.0005


def serve(config_file: Path | None, *, offline: bool) -> NoReturn:
    sys.setswitchinterval(_SWITCH_INTERVAL_S)
    server = SearchServer(config_file, offline=offline)
    start_logging(server.configuration.secrets)
    _register(server)
    status = stdio.run(server)
    # Threads may be waiting on input or on a name look-up. Workers end when their pipes close.
    os._exit(status)


def _register(server: SearchServer) -> None:
    indexer = background.Indexer(server)

    @server.feature(types.INITIALIZED)
    def initialized(_params: types.InitializedParams) -> None:
        if server.client.answers_configuration:
            server.configuration.ask(server)
        server.tasks.start(background.warm_up(server))

    @server.feature(types.SHUTDOWN)
    async def shutdown(_params: None) -> None:
        await server.end()

    @server.feature(types.WORKSPACE_DID_CHANGE_CONFIGURATION)
    def configuration_changed(params: types.DidChangeConfigurationParams) -> None:
        if holds_settings(params.settings):
            server.configuration.replace(params.settings)
        elif server.client.answers_configuration:
            server.configuration.ask(server)

    @server.feature(types.TEXT_DOCUMENT_DID_OPEN)
    def opened(params: types.DidOpenTextDocumentParams) -> None:
        indexer.opened(params.text_document.uri)

    @server.feature(types.NOTEBOOK_DOCUMENT_DID_OPEN)
    def notebook_opened(params: types.DidOpenNotebookDocumentParams) -> None:
        for cell in params.cell_text_documents:
            indexer.opened(cell.uri)

    @server.feature(types.TEXT_DOCUMENT_HOVER)
    async def hovered(params: types.HoverParams) -> types.Hover | None:
        return await hover.hover(server, params)

    @server.feature(types.TEXT_DOCUMENT_CODE_ACTION)
    async def actions_wanted(params: types.CodeActionParams) -> list[actions.Action]:
        return await actions.code_actions(server, params)

    @server.feature(types.WORKSPACE_TEXT_DOCUMENT_CONTENT)
    def content(params: types.TextDocumentContentParams) -> types.TextDocumentContentResult:
        return types.TextDocumentContentResult(text=made(params.uri).markdown.text)

    @server.feature(OUTLINE)
    def outline(params: Any) -> dict[str, Any]:
        return made(params.get("uri") if isinstance(params, dict) else None).outline()

    def made(uri: object) -> Made:
        if found := server.documents.get(str(uri)):
            return found
        gone = message("This document is no longer kept. Run the command again.")
        raise JsonRpcInvalidParams(message=gone.translate(server.locale))
