"""Code actions: only where there is something to search for or to read."""

from typing import Any

from lsprotocol import types

from lsp_search.common.escape import one_line
from lsp_search.common.links import site_of
from lsp_search.common.messages import Message, message
from lsp_search.research.arguments import Diagnostic
from lsp_search.server.commands import COMMAND_PREFIX
from lsp_search.server.configuration import LiveConfiguration
from lsp_search.server.documents import Documents, StoredDocument
from lsp_search.server.editor import Editor
from lsp_search.server.hover import url_at
from lsp_search.server.workspace import EditorWorkspace

MAX_SELECTION_CHARACTERS = 100_000
_MAX_DIAGNOSTICS = 5
_TITLE_CHARACTERS = 50

Action = types.CodeAction | types.Command
Offer = tuple[Message, str, dict[str, Any]]  # title, command and arguments


class CodeActions:
    def __init__(
        self,
        editor: Editor,
        workspace: EditorWorkspace,
        configuration: LiveConfiguration,
        documents: Documents,
    ) -> None:
        self._editor, self._workspace = editor, workspace
        self._configuration, self._documents = configuration, documents

    async def at(self, params: types.CodeActionParams) -> list[Action]:
        start = params.range.start
        where = {
            "uri": params.text_document.uri,
            "position": {"line": start.line, "character": start.character},
        }

        def action(offer: Offer, diagnostic: types.Diagnostic | None = None) -> Action:
            title = offer[0].translate(self._editor.locale)
            command = types.Command(
                title=title, command=COMMAND_PREFIX + offer[1], arguments=[where | offer[2]]
            )
            if not self._editor.takes_action_literals:
                return command
            kind, diagnostics = (types.CodeActionKind.QuickFix, [diagnostic]) if diagnostic else (None, None)
            return types.CodeAction(title=title, kind=kind, diagnostics=diagnostics, command=command)

        only = params.context.only
        if only and types.CodeActionKind.QuickFix not in only:
            return []
        distinct = {d.message: d for d in params.context.diagnostics if d.message.strip()}
        actions = [action(_on_diagnostic(d), d) for d in list(distinct.values())[:_MAX_DIAGNOSTICS]]
        return actions if only else actions + [action(offer) for offer in await self._at_range(params)]

    async def _at_range(self, params: types.CodeActionParams) -> list[Offer]:
        uri = params.text_document.uri
        stored, buffer = self._documents.get(uri), self._workspace.buffers.get(uri)
        if stored and (offers := _in_our_document(stored, params.range.start.line)):
            return offers
        if not buffer:
            return []
        start, end = buffer.span(params.range)
        selection = buffer.text_between(start, end)
        url = url_at(buffer, start)
        if url and len(selection.strip()) <= len(url):
            return _on_url({"url": url})
        if len(selection.strip()) > 1:  # the cursor of some editors is a selection of one character
            if len(selection) > MAX_SELECTION_CHARACTERS:
                return []
            title = message("Search the selection: {text}", text=_short(selection))
            return [(title, "search", {"selection": selection})]
        subject = await self._workspace.subject_at(uri, start, self._configuration.current().settings)
        if subject and subject.item.package:
            title = message("Search for {name}", name=_short(subject.name))
            return [(title, "search", {"selection": subject.name})]
        return []


def _on_diagnostic(diagnostic: types.Diagnostic) -> Offer:
    error = Diagnostic(diagnostic.message, diagnostic.code, diagnostic.source).as_error()
    return message("Search this error: {text}", text=_short(error)), "search", {"error": error}


def _in_our_document(stored: StoredDocument, line: int) -> list[Offer]:
    place = {"uri": stored.asked_at} if stored.asked_at else {}
    for result in stored.markdown.results:
        if result.line <= line <= result.end_line:
            return _on_url({"url": result.url, "query": stored.about["query"]} | place) + _on_site(result.url)
    steps = [step for step in stored.markdown.steps if step.line <= line <= step.end_line]
    offers: list[Offer] = [
        (message("{text}", text=step.text), step.action, place)
        for step in steps
        if step.action in ("index", "ratings")
    ]
    if search_id := stored.about["id"]:
        offers.append((message("Show the details of this search"), "details", {"id": search_id}))
    return offers


def _on_url(arguments: dict[str, str]) -> list[Offer]:
    return [
        (message("Read this page"), "fetch", arguments),
        (message("Summarise this page"), "summarize", arguments),
    ]


def _on_site(url: str) -> list[Offer]:
    host = site_of(url)
    if not host:
        return []
    return [
        (message("Boost {host}", host=host), "rateSite", {"host": host, "rating": "high"}),
        (message("Block {host}", host=host), "rateSite", {"host": host, "rating": "block"}),
    ]


def _short(text: str) -> str:
    return one_line(text.strip()[: 4 * _TITLE_CHARACTERS], _TITLE_CHARACTERS)
