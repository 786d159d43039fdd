"""What this editor can do, and the ways of showing it things."""

import asyncio
import contextlib
from collections.abc import Callable
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

from lsp_search.common.escape import one_line
from lsp_search.common.messages import Locale, Message, locale_for
from lsp_search.server.buffers import CODECS

ANSWER_SECONDS = 5  # for the editor to answer a request of ours


class Editor:
    def __init__(
        self,
        connection: LanguageServer,
        initialize: dict[str, Any],
        chosen_locale: Callable[[], Locale | None],
    ) -> None:
        def capability(path: str) -> Any:
            found = initialize.get("capabilities")
            for name in path.split("."):
                found = found.get(name) if isinstance(found, dict) else None
            return found

        def has(path: str) -> bool:
            return capability(path) not in (None, False)

        self.connection = connection
        self.is_plugin = has("experimental.lspSearch")
        self.reads_virtual_documents = self.is_plugin or has("workspace.textDocumentContent")
        self.shows_progress = has("window.workDoneProgress")
        self.answers_configuration = has("workspace.configuration")
        self.takes_action_literals = has("textDocument.codeAction.codeActionLiteralSupport")
        encodings = capability("general.positionEncodings") or ()
        self.position_encoding: str = next((name for name in encodings if name in CODECS), "utf-16")
        self._own_locale, self._chosen_locale = locale_for(initialize.get("locale")), chosen_locale

    @property
    def locale(self) -> Locale:
        return self._chosen_locale() or self._own_locale

    def tell(self, kind: types.MessageType, *said: Message) -> None:
        text = " ".join(each.translate(self.locale) for each in said)
        # VS Code turns `[text](command:…)` in a notification into a live link.
        plain = one_line(text, 1000).replace("](", "] (")
        self.connection.window_show_message(types.ShowMessageParams(type=kind, message=plain))

    async def show(self, uri: str, line: int | None) -> None:
        """Helix obeys this without advertising it, so every client is asked."""
        at = types.Position(line=line or 0, character=0)
        selection = None if line is None else types.Range(start=at, end=at)
        params = types.ShowDocumentParams(uri=uri, take_focus=True, selection=selection)
        asked = self.connection.window_show_document_async(params)
        with contextlib.suppress(JsonRpcException, TimeoutError):
            async with asyncio.timeout(ANSWER_SECONDS):
                await asked
