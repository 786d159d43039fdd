"""Runs a command for the editor, and shows what comes of it."""

import asyncio
import logging
from typing import TYPE_CHECKING, Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams

from lsp_search.common.failures import Failure, UsageError
from lsp_search.common.messages import message
from lsp_search.render.markdown import Markdown
from lsp_search.research.arguments import Arguments, parse_arguments
from lsp_search.research.commands import COMMANDS, document_uri, new_id, use_case
from lsp_search.server.buffers import Place
from lsp_search.server.documents import write_file
from lsp_search.server.progress import EditorProgress
from lsp_search.server.protocol import COMMAND_PREFIX

if TYPE_CHECKING:
    from lsp_search.research.services import Answer
    from lsp_search.server.server import SearchServer

log = logging.getLogger(__name__)
UPDATE = "lspSearch/update"
_LONG_DOCUMENT = 50_000  # characters, past which its outline is worth a thread
_ANNOUNCEMENTS = {
    "search": message("Searching…"),
    "summarize": message("Summarising…"),
    "index": message("Indexing…"),
    "doctor": message("Checking each source…"),
}


async def execute(server: "SearchServer", params: types.ExecuteCommandParams) -> dict[str, Any] | None:
    try:
        name, given = params.command.removeprefix(COMMAND_PREFIX), params.arguments or [None]
        if name not in COMMANDS and name != "cancel":
            raise UsageError(message("Unknown command {name}.", name=params.command))
        if len(given) > 1:
            raise UsageError(message("A command takes one JSON object."))
        arguments = parse_arguments(given[0])
        if name == "cancel":
            (await server.services()).cancellers.get(arguments.id or "", lambda: None)()
            return None
        return await _Run(server, name, arguments).reply(params.work_done_token)
    except Failure as failure:
        reason, is_usage = failure.reason, isinstance(failure, UsageError)
    except Exception as error:
        log.exception("%s failed", params.command)
        reason, is_usage = message("Internal error ({kind}). See the log.", kind=type(error).__name__), False
    text = reason.translate(server.locale)
    server.client.tell(text, types.MessageType.Error)
    if is_usage:
        raise JsonRpcInvalidParams(message=text)
    raise JsonRpcException(message=text, code=types.LSPErrorCodes.RequestFailed.value)


class _Run:
    def __init__(self, server: "SearchServer", name: str, arguments: Arguments) -> None:
        self._server, self._name, self._arguments = server, name, arguments
        self._id = new_id()
        self._uri = document_uri(name, self._id)
        self._is_shown = False
        self._buffer = server.buffers.get(arguments.uri) if arguments.uri else None
        self._place: Place | None = None
        if at := arguments.position:
            self._place = (
                self._buffer.place(at.line, at.character) if self._buffer else (at.line, at.character)
            )

    async def reply(self, progress_token: int | str | None) -> dict[str, Any]:
        server, arguments = self._server, self._arguments
        configuration = await server.configuration.settled()
        settings = arguments.over(configuration.settings, server.locale)
        with EditorProgress(server, progress_token) as progress:
            if self._name in _ANNOUNCEMENTS:
                progress(_ANNOUNCEMENTS[self._name], None)
            services, carry_out = await server.services(), await server.load(use_case, self._name)
            from lsp_search.research.services import Command

            command = Command(
                id=self._id,
                arguments=arguments,
                configuration=configuration,
                settings=settings,
                stack=await server.stack_at(arguments.uri, self._place, settings),
                progress=progress,
                on_update=self._update if server.client.is_plugin else None,
            )
            answer = await carry_out(services, command)
        self._remember(answer)
        return await self._finish(answer)

    def _update(self, answer: "Answer") -> None:
        markdown = Markdown(answer.document, self._server.locale)
        outline = self._server.documents.put(self._uri, markdown, answer.fields).outline()
        update = markdown.reply(answer.fields, self._uri) | {"outline": outline, "tag": self._arguments.tag}
        self._server.protocol.notify(UPDATE, update)
        self._show(self._uri, None)

    async def _finish(self, answer: "Answer") -> dict[str, Any]:
        client, uri = self._server.client, self._uri
        markdown = Markdown(answer.document, self._server.locale)
        made = self._server.documents.put(uri, markdown, answer.fields)
        if answer.brief:
            if self._arguments.show != "none":
                client.tell(
                    " ".join(m.translate(self._server.locale) for m in answer.brief), types.MessageType.Info
                )
        elif self._arguments.show == "document":
            if not client.reads_virtual_documents:
                uri = await self._as_file(markdown)
            self._show(uri, markdown.landing)
        reply = markdown.reply(answer.fields, uri)
        if client.is_plugin:
            is_long = len(markdown.text) > _LONG_DOCUMENT
            reply["outline"] = await asyncio.to_thread(made.outline) if is_long else made.outline()
        return reply

    async def _as_file(self, markdown: Markdown) -> str:
        try:
            return await asyncio.to_thread(write_file, self._uri, markdown.text)
        except OSError as error:
            problem = message("The document could not be written to the cache: {cause}.", cause=str(error))
            self._server.client.tell(problem.translate(self._server.locale), types.MessageType.Error)
            return self._uri

    def _show(self, uri: str, line: int | None) -> None:
        if self._arguments.show == "document" and not self._is_shown:
            self._is_shown = True
            self._server.tasks.start(self._server.client.show(uri, line))

    def _remember(self, answer: "Answer") -> None:
        """Keep what later hovers will show."""
        server, arguments = self._server, self._arguments
        if arguments.clear:
            server.documents.clear()
            server.page_panels.clear()
        if not answer.panel:
            return
        if self._buffer and self._place and (self._name == "search" or arguments.show == "hover"):
            self._buffer.pin(self._place, answer.panel)
        if arguments.url and self._name == "summarize":
            server.page_panels.put(arguments.url, answer.panel)
        elif arguments.url:
            server.page_panels.prepare(arguments.url)
