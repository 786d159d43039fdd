"""What this editor can do, and the ways of showing it things."""

import asyncio
import contextlib

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

from lsp_search.common.escape import one_line
from lsp_search.common.messages import locale_for

_PATIENCE_S = 5


class Client:
    def __init__(self, server: LanguageServer, params: types.InitializeParams) -> None:
        self._server = server
        experimental, window = params.capabilities.experimental, params.capabilities.window
        workspace = params.capabilities.workspace or types.WorkspaceClientCapabilities()
        self.is_plugin = isinstance(experimental, dict) and experimental.get("lspSearch") not in (None, False)
        self.reads_virtual_documents = self.is_plugin or workspace.text_document_content is not None
        self.shows_progress = bool(window and window.work_done_progress)
        self.answers_configuration = bool(workspace.configuration)
        self.locale = locale_for(params.locale)

    def tell(self, text: str, kind: types.MessageType) -> None:
        # VS Code turns `[text](command:…)` in a notification into a live link.
        plain = one_line(text, 1000).replace("](", "] (")
        self._server.window_show_message(types.ShowMessageParams(type=kind, message=plain))

    async def show(self, uri: str, line: int | None) -> None:
        """Helix obeys this without advertising it, so every client is asked."""
        at = types.Position(line=line or 0, character=0)
        selection = None if line is None else types.Range(start=at, end=at)
        params = types.ShowDocumentParams(uri=uri, take_focus=True, selection=selection)
        asked = self._server.window_show_document_async(params)
        with contextlib.suppress(JsonRpcException, TimeoutError):
            await asyncio.wait_for(asked, _PATIENCE_S)
