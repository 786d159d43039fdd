"""pygls's protocol, with its gaps closed."""

from collections.abc import Awaitable, Callable
from typing import Any, NamedTuple

from lsprotocol import types
from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams
from pygls.protocol import LanguageServerProtocol, lsp_method
from pygls.workspace import Workspace

from lsp_search import __version__
from lsp_search.research.commands import SCHEME


class Initialized(NamedTuple):
    workspace: Workspace
    position_encoding: str
    commands: list[str]
    execute: Callable[[types.ExecuteCommandParams], Awaitable[object]]


class SearchProtocol(LanguageServerProtocol):
    on_initialize: Callable[[dict[str, Any]], Initialized]

    def get_message_type(self, method: str) -> type[Any] | None:
        """`initialize` stays plain JSON: building codecs for its 200 types would add a tenth to start-up."""
        return None if method == types.INITIALIZE else super().get_message_type(method)

    def get_result_type(self, method: str) -> type[Any] | None:
        """Some clients with no settings answer `null`, which pygls would drop as if they had not answered."""
        return None if method == types.WORKSPACE_CONFIGURATION else super().get_result_type(method)

    @lsp_method(types.INITIALIZE)
    def lsp_initialize(self, params: dict[str, Any]) -> dict[str, Any]:  # type: ignore[override]
        self._workspace, encoding, commands, self._execute = self.on_initialize(params)
        capabilities = {
            "positionEncoding": encoding,
            "textDocumentSync": {"openClose": True, "change": types.TextDocumentSyncKind.Incremental},
            "notebookDocumentSync": {"notebookSelector": [{"notebook": "*"}]},
            "hoverProvider": True,
            "codeActionProvider": True,
            "executeCommandProvider": {"commands": commands},
            "workspace": {
                "workspaceFolders": {"supported": True, "changeNotifications": True},
                "textDocumentContent": {"schemes": [SCHEME]},
            },
        }
        return {
            "capabilities": capabilities,
            "serverInfo": {"name": self._server.name, "version": __version__},
        }

    @lsp_method(types.WORKSPACE_EXECUTE_COMMAND)
    async def lsp_workspace__execute_command(self, params: types.ExecuteCommandParams) -> Any:  # type: ignore[override]
        """A cancellation reaches a coroutine, but not the generator that pygls runs commands from."""
        return await self._execute(params)

    def structure_message(self, data: dict[str, Any]) -> Any:
        """pygls leaves a request that it cannot decode without any reply."""
        try:
            return super().structure_message(data)
        except JsonRpcException as error:
            if "id" in data and "method" in data:
                refusal = JsonRpcInvalidParams(message=f"Invalid parameters for {data['method']}")
                self._send_response(data["id"], error=refusal.to_response_error())
            raise JsonRpcInvalidParams(message=f"Could not decode {data.get('method', 'a reply')}") from error
