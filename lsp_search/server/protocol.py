"""pygls's protocol, with its gaps closed."""

from collections.abc import Generator
from typing import TYPE_CHECKING, Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams
from pygls.protocol import LanguageServerProtocol, lsp_method

from lsp_search.research.commands import COMMANDS, SCHEME

if TYPE_CHECKING:
    from lsp_search.server.server import SearchServer

COMMAND_PREFIX = "lspSearch."


class Protocol(LanguageServerProtocol):
    _server: "SearchServer"

    @lsp_method(types.INITIALIZE)
    def lsp_initialize(self, params: types.InitializeParams) -> Generator[Any, Any, types.InitializeResult]:
        result = yield from super().lsp_initialize(params)
        self._workspace = self._server.begin(params, self.workspace)
        capabilities = result.capabilities
        commands = [COMMAND_PREFIX + name for name in (*COMMANDS, "cancel")]
        capabilities.execute_command_provider = types.ExecuteCommandOptions(commands=commands)
        assert capabilities.workspace
        # pygls serves this request but never advertises it.
        capabilities.workspace.text_document_content = types.TextDocumentContentOptions(schemes=[SCHEME])
        return result

    @lsp_method(types.WORKSPACE_EXECUTE_COMMAND)
    async def lsp_workspace__execute_command(self, params: types.ExecuteCommandParams) -> Any:  # type: ignore[override]
        """A cancellation reaches a coroutine, but not the generator that pygls runs commands from."""
        from lsp_search.server.commands import execute

        return await execute(self._server, params)

    def structure_message(self, data: dict[str, Any]) -> Any:
        """pygls leaves a request that it cannot decode without any reply."""
        try:
            return super().structure_message(data)
        except JsonRpcException as error:
            if "id" in data and "method" in data:
                refusal = JsonRpcInvalidParams(message=f"Invalid parameters for {data['method']}")
                self._send_response(data["id"], error=refusal.to_response_error())
            raise JsonRpcInvalidParams(message=f"Could not decode {data.get('method', 'a reply')}") from error
