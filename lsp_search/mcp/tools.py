"""Runs a tool's call as a command. An agent can choose no source, setting or file's text."""

import asyncio
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from lsp_search.common import config
from lsp_search.common.failures import UsageError
from lsp_search.common.folders import absolute, config_file
from lsp_search.common.messages import message
from lsp_search.common.progress import Progress
from lsp_search.common.settings import Settings
from lsp_search.context.session import Session
from lsp_search.context.stack import Stack
from lsp_search.mcp import text
from lsp_search.mcp.tool_arguments import TOOLS, CheckTool, ReadTool, SearchTool, ToolArguments
from lsp_search.research.arguments import converted
from lsp_search.research.commands import answers, arguments_of, new_id
from lsp_search.research.file_stack import stack_of_files
from lsp_search.research.services import Services
from lsp_search.research.use_case import Answer, Edge, first
from lsp_search.sources.reply_timing import WaitPolicy

_POLICY = WaitPolicy(waits_for_local=True)
_RESULTS = 12  # to fill the tokens from
_KEPT_PLACES = 16


class Tools:
    def __init__(self, chosen_file: Path | None, *, offline: bool) -> None:
        self._layers = (chosen_file and absolute(chosen_file), {"offline": offline or None})
        self._services = Services()
        self._settings = Settings()
        # One for each path, so that one call's file does not colour another's stack.
        self._session = lru_cache(_KEPT_PLACES)(lambda _path: Session())

    def secrets(self) -> list[str]:
        return self._settings.secrets()

    async def call(self, name: str, given: dict[str, Any], progress: Progress) -> str:
        """Raises a Failure that says what to do next."""
        tool = _arguments(name, given)
        configuration = await asyncio.to_thread(config.load, config_file(), *self._layers)
        self._settings = configuration.settings
        edge = Edge(
            id=new_id(),
            configuration=configuration,
            locale="en",
            policy=_POLICY,
            progress=progress,
            is_agent=True,
        )
        run = partial(self._run, tool, edge)
        match tool:
            case SearchTool(query=query, error=error):
                if bool(query.strip()) == bool(error.strip()):
                    raise UsageError(message("Give either query or error."))
                asked = {"query": query} if query.strip() else {"error": error}
                findings = (await run("search", **asked, maxResults=_RESULTS)).findings
                assert findings
                return await asyncio.to_thread(
                    text.passages, findings, configuration.problems, tool.max_tokens
                )
            case ReadTool():
                if "/" not in tool.url:  # `json.load` would be looked up as a host
                    raise UsageError(message("url must be a whole address. For a name, call search."))
                opened = (await run("fetch", url=tool.url, query=tool.query or None)).page
                assert opened
                return await asyncio.to_thread(text.page, opened, tool.offset, tool.max_tokens)
            case CheckTool():
                return text.problems(
                    (await run("check", code=tool.code, language=tool.language or None)).reply
                )
            case _:
                return text.stack(await self._stack(tool.path, configuration.settings, ""))

    async def close(self) -> None:
        await self._services.close()

    async def _run(self, tool: ToolArguments, edge: Edge, name: str, **given: object) -> Answer:
        find_stack = partial(self._stack, tool.path)
        return await first(answers(self._services, name, arguments_of(name, given), edge, find_stack))

    async def _stack(self, path: str, settings: Settings, question: str) -> Stack:
        place = absolute(Path(path))
        try:
            return await asyncio.to_thread(
                stack_of_files, self._session(place), [place], None, settings, question
            )
        except UsageError as error:
            advice = message("{reason} As path, give a file or folder that exists.", reason=error.reason)
            raise UsageError(advice) from None


def _arguments(name: str, given: dict[str, Any]) -> ToolArguments:
    if name not in TOOLS:
        raise UsageError(
            message("Unknown tool {name}. The tools are {known}.", name=name, known=", ".join(TOOLS))
        )
    try:
        return converted(given, TOOLS[name])
    except UsageError as error:
        known = ", ".join(TOOLS[name].__struct_encode_fields__)
        advice = message("{reason} {name} takes {known}.", reason=error.reason, name=name, known=known)
        raise UsageError(advice) from None
