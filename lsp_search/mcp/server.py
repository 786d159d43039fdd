"""Serves the tools with the official SDK, which speaks both eras of the protocol."""

import asyncio
import contextlib
import itertools
import logging
import os
from pathlib import Path
from typing import Any, NoReturn

import msgspec
from mcp import types
from mcp.server import Server, ServerRequestContext
from mcp.server.stdio import stdio_server

from lsp_search import __version__
from lsp_search.common.escape import one_line
from lsp_search.common.failures import Failure, internal_error
from lsp_search.common.logs import start_logging
from lsp_search.common.messages import Message
from lsp_search.common.priority import share_one_heap
from lsp_search.common.tasks import Tasks
from lsp_search.mcp.tool_arguments import TOOLS
from lsp_search.mcp.tools import Tools

log = logging.getLogger(__name__)

_INSTRUCTIONS = (
    "Documentation for the exact versions of the packages that this project has installed. Call search "
    "before you use an API that you are not sure of, or when you meet an error. Call check on code before "
    "you run it."
)


def serve(config_file: Path | None, *, offline: bool) -> NoReturn:
    share_one_heap()
    with contextlib.suppress(KeyboardInterrupt):
        asyncio.run(_serve(config_file, offline))
    os._exit(0)  # a thread may be waiting on a name look-up


async def _serve(config_file: Path | None, offline: bool) -> None:
    tools = Tools(config_file, offline=offline)
    start_logging(tools.secrets)

    async def list_tools(_context: ServerRequestContext[Any], _params: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[_described(name) for name in TOOLS])

    async def call_tool(
        context: ServerRequestContext[Any], params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        reports, steps, is_over = Tasks(), itertools.count(1), False

        def progress(what: Message, _done: float | None) -> None:
            if not is_over:  # a download may outlast its call
                reports.start(context.session.report_progress(next(steps), message=one_line(str(what))))

        try:
            text, is_error = await tools.call(params.name, params.arguments or {}, progress), False
        except Failure as failure:
            text, is_error = one_line(str(failure.reason)), True
        except Exception as error:
            log.exception("%s failed", params.name)
            text, is_error = str(internal_error(error)), True
        finally:
            reports.cancel()
            is_over = True
        # Text alone: some clients drop the text of a result that also has structured content.
        content = types.TextContent(type="text", text=text.encode(errors="replace").decode())
        return types.CallToolResult(content=[content], is_error=is_error)

    server = Server(
        "lsp-search",
        version=__version__,
        instructions=_INSTRUCTIONS,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )
    try:
        async with stdio_server() as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())
    finally:
        await tools.close()


def _described(name: str) -> types.Tool:
    shape = TOOLS[name]
    schema = msgspec.json.schema_components([shape])[1][shape.__name__]
    description = " ".join(schema.pop("description").split())
    del schema["title"]
    hints = types.ToolAnnotations(read_only_hint=True, open_world_hint=name in ("search", "read"))
    return types.Tool(name=name, description=description, input_schema=schema, annotations=hints)
