"""Runs a command for the editor, and shows what comes of it."""

import asyncio
import logging
from collections.abc import AsyncGenerator
from contextlib import aclosing
from functools import partial
from typing import Any

from lsprotocol import types
from msgspec import to_builtins
from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams

from lsp_search.common.failures import Failure, UsageError, internal_error
from lsp_search.common.messages import message
from lsp_search.render.document import SafeMarkdown
from lsp_search.render.markdown import Markdown
from lsp_search.research import arguments as a
from lsp_search.research.commands import COMMANDS, answers, arguments_of, document_uri, new_id
from lsp_search.research.use_case import Answer, Edge, Reply
from lsp_search.server.backend import Backend
from lsp_search.server.buffers import Place
from lsp_search.server.configuration import LiveConfiguration
from lsp_search.server.documents import Documents, StoredDocument, write_file
from lsp_search.server.editor import Editor
from lsp_search.server.page_panels import PagePanels
from lsp_search.server.progress import EditorProgress
from lsp_search.server.workspace import EditorWorkspace
from lsp_search.sources.reply_timing import WaitPolicy

log = logging.getLogger(__name__)

COMMAND_PREFIX = "lspSearch."
COMMAND_NAMES = [COMMAND_PREFIX + name for name in (*COMMANDS, "cancel", "details")]
UPDATE = "lspSearch/update"
_ANNOUNCEMENTS = {
    "search": message("Searching…"),
    "summarize": message("Summarising…"),
    "index": message("Indexing…"),
    "doctor": message("Checking each source…"),
}


class CommandRunner:
    def __init__(
        self,
        editor: Editor,
        workspace: EditorWorkspace,
        configuration: LiveConfiguration,
        backend: Backend,
        documents: Documents,
        panels: PagePanels,
    ) -> None:
        self._editor, self._workspace, self._configuration = editor, workspace, configuration
        self._backend, self._documents, self._panels = backend, documents, panels
        self._following: dict[str, asyncio.Task[None]] = {}  # the searches with results still to come

    async def execute(self, params: types.ExecuteCommandParams) -> dict[str, Any] | None:
        try:
            name, given = params.command.removeprefix(COMMAND_PREFIX), params.arguments or [None]
            if COMMAND_PREFIX + name not in COMMAND_NAMES:
                raise UsageError(message("Unknown command {name}.", name=params.command))
            if len(given) > 1:
                raise UsageError(message("A command takes one JSON object."))
            if name in COMMANDS:
                return await self._run(name, arguments_of(name, given[0]), params.work_done_token)
            search = a.parse_arguments(given[0], a.EarlierSearchArguments)
            if name == "details":
                return await self._details(search)
            if following := self._following.get(search.id):
                following.cancel()
            return None
        except Failure as failure:
            reason, is_usage = failure.reason, isinstance(failure, UsageError)
        except Exception as error:
            log.exception("%s failed", params.command)
            reason, is_usage = internal_error(error), False
        self._editor.tell(types.MessageType.Error, reason)
        text = reason.translate(self._editor.locale)
        if is_usage:
            raise JsonRpcInvalidParams(message=text)
        raise JsonRpcException(message=text, code=types.LSPErrorCodes.RequestFailed.value)

    async def _run(self, name: str, arguments: a.Arguments, token: int | str | None) -> dict[str, Any]:
        editor, run_id = self._editor, new_id()
        buffer, at = self._workspace.buffers.get(arguments.uri) if arguments.uri else None, arguments.position
        place: Place | None = None
        if at:
            place = buffer.place(at.line, at.character) if buffer else (at.line, at.character)
        view = _View(editor, self._backend, self._documents, document_uri(name, run_id), arguments)
        configuration = await self._configuration.settled(retry=True)
        with EditorProgress(editor, self._backend.tasks, token) as progress:
            if name in _ANNOUNCEMENTS:
                progress(_ANNOUNCEMENTS[name], None)
            policy = WaitPolicy(streams=editor.is_plugin)
            edge = Edge(
                id=run_id, configuration=configuration, locale=editor.locale, policy=policy, progress=progress
            )
            find_stack = partial(self._workspace.stack_at, arguments.uri, place)
            stream = answers(await self._backend.started(), name, arguments, edge, find_stack)
            while (answer := await anext(stream)).stage != "reply":
                view.update(answer)
        following = self._following[run_id] = self._backend.tasks.start(view.follow(stream))
        following.add_done_callback(lambda _: self._following.pop(run_id))
        if answer.panel and buffer and place and (name == "search" or arguments.show == "hover"):
            buffer.pin(place, answer.panel)
        self._keep_panels(arguments, answer)
        return await view.reply(answer)

    async def _details(self, search: a.EarlierSearchArguments) -> dict[str, Any]:
        stored = self._documents.require(document_uri("search", search.id))
        view = _View(self._editor, self._backend, self._documents, document_uri("details", new_id()), search)
        details = SafeMarkdown(stored.markdown.details or "")
        return await view.reply(Answer(reply=Reply(), document=[details]))

    def _keep_panels(self, arguments: a.Arguments, answer: Answer) -> None:
        match arguments:
            case a.HistoryArguments(clear=True):
                self._documents.clear()
                self._panels.clear()
            case a.SummarizeArguments(url=str(url)) if answer.panel:
                self._panels.put(url, answer.panel)
            case a.FetchArguments(url=url):
                self._panels.prepare_when_idle(url)


class _View:
    """The document of one command, as the editor gets it."""

    def __init__(
        self, editor: Editor, backend: Backend, documents: Documents, uri: str, arguments: a.Arguments
    ) -> None:
        self._editor, self._backend, self._documents = editor, backend, documents
        self._uri, self._arguments = uri, arguments
        self._is_shown = False

    def update(self, answer: Answer) -> dict[str, Any]:
        """Of a search, for a plugin. Its document is short, and no later update may overtake it."""
        fields, stored = self._store(answer)
        reply = stored.markdown.reply(fields, self._uri) | {"outline": stored.outline()}
        self._editor.connection.protocol.notify(UPDATE, reply | {"tag": self._arguments.tag})
        self._show(self._uri, None)
        return reply

    async def follow(self, stream: AsyncGenerator[Answer]) -> None:
        async with aclosing(stream):
            async for answer in stream:
                self.update(answer)

    async def reply(self, answer: Answer) -> dict[str, Any]:
        editor, show, uri = self._editor, self._arguments.show, self._uri
        if editor.is_plugin and answer.findings:
            return self.update(answer)
        fields, stored = self._store(answer)
        if editor.is_plugin:
            fields["outline"] = await asyncio.to_thread(stored.outline)
        if show == "document" and not answer.brief and not editor.reads_virtual_documents:
            uri = await self._as_file(stored)
        if not answer.brief:
            self._show(uri, stored.markdown.landing)
        elif show != "none":
            editor.tell(types.MessageType.Info, *answer.brief)
        return stored.markdown.reply(fields, uri)

    def _store(self, answer: Answer) -> tuple[dict[str, Any], StoredDocument]:
        fields, markdown = to_builtins(answer.reply), Markdown(answer.document, self._editor.locale)
        return fields, self._documents.put(self._uri, markdown, fields, self._arguments.uri)

    async def _as_file(self, stored: StoredDocument) -> str:
        try:
            return await asyncio.to_thread(write_file, self._uri, stored.markdown.text)
        except OSError as error:
            problem = message("The document could not be written to the cache: {cause}.", cause=str(error))
            self._editor.tell(types.MessageType.Error, problem)
            return self._uri

    def _show(self, uri: str, line: int | None) -> None:
        if self._arguments.show == "document" and not self._is_shown:
            self._is_shown = True
            self._backend.tasks.start(self._editor.show(uri, line))
