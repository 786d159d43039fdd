"""What this editor can do, and the ways of showing it things."""

import asyncio
import contextlib
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

from lsp_search.common.escape import one_line
from lsp_search.common.messages import locale_for
from lsp_search.server.buffers import CODECS

_PATIENCE_S = 5


class Client:
    def __init__(self, server: LanguageServer, initialize: dict[str, Any]) -> None:
        def capability(path: str) -> Any:
            found = initialize.get("capabilities")
            for name in path.split("."):
                found = found.get(name) if isinstance(found, dict) else None
            return found

        def has(path: str) -> bool:
            return capability(path) not in (None, False)

        self._server = server
        self.is_plugin = has("experimental.lspSearch")
        self.reads_virtual_documents = self.is_plugin or has("workspace.textDocumentContent")
        self.shows_progress = has("window.workDoneProgress")
        self.answers_configuration = has("workspace.configuration")
        self.takes_action_literals = has("textDocument.codeAction.codeActionLiteralSupport")
        encodings = capability("general.positionEncodings") or ()
        self.position_encoding: str = next((name for name in encodings if name in CODECS), "utf-16")
        self.locale = locale_for(initialize.get("locale"))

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
            async with asyncio.timeout(_PATIENCE_S):
                await asked
