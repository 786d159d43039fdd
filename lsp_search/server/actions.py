"""Code actions: only where there is something to search for or to read."""

from typing import TYPE_CHECKING, Any

from lsprotocol import types

from lsp_search.common.escape import one_line
from lsp_search.common.messages import Message, message
from lsp_search.server.hover import url_at
from lsp_search.server.protocol import COMMAND_PREFIX

if TYPE_CHECKING:
    from lsp_search.server.server import SearchServer

MAX_SELECTION_CHARACTERS = 100_000
_MAX_DIAGNOSTICS = 5
_TITLE_CHARACTERS = 50

Action = types.CodeAction | types.Command
Offer = tuple[Message, str, dict[str, Any]]  # title, command and arguments


async def code_actions(server: "SearchServer", params: types.CodeActionParams) -> list[Action]:
    start = params.range.start
    where = {"uri": params.text_document.uri, "position": {"line": start.line, "character": start.character}}

    def action(offer: Offer, diagnostic: types.Diagnostic | None = None) -> Action:
        title = offer[0].translate(server.locale)
        command = types.Command(title=title, command=COMMAND_PREFIX + offer[1], arguments=[offer[2] | where])
        if not server.client.takes_action_literals:
            return command
        kind, diagnostics = (types.CodeActionKind.QuickFix, [diagnostic]) if diagnostic else (None, None)
        return types.CodeAction(title=title, kind=kind, diagnostics=diagnostics, command=command)

    only = params.context.only
    if only and types.CodeActionKind.QuickFix not in only:
        return []
    distinct = {d.message: d for d in params.context.diagnostics if d.message.strip()}
    actions = [action(_on_diagnostic(d), d) for d in list(distinct.values())[:_MAX_DIAGNOSTICS]]
    return actions if only else actions + [action(offer) for offer in await _at_range(server, params)]


def _on_diagnostic(diagnostic: types.Diagnostic) -> Offer:
    from lsp_search.research.arguments import Diagnostic

    error = Diagnostic(diagnostic.message, diagnostic.code, diagnostic.source).as_error()
    return message("Search this error: {text}", text=_short(error)), "search", {"error": error}


async def _at_range(server: "SearchServer", params: types.CodeActionParams) -> list[Offer]:
    uri = params.text_document.uri
    made, buffer = server.documents.get(uri), server.buffers.get(uri)
    for result in made.markdown.results if made else ():
        if result.line <= params.range.start.line <= result.end_line:
            return _on_url(result.url) + _on_site(result.url)
    if not buffer:
        return []
    start, end = buffer.span(params.range)
    selection = buffer.text_between(start, end)
    url = url_at(buffer, start)
    if url and len(selection.strip()) <= len(url):
        return _on_url(url)
    if len(selection.strip()) > 1:  # the cursor of some editors is a selection of one character
        title = message("Search the selection: {text}", text=_short(selection))
        return (
            [(title, "search", {"selection": selection})]
            if len(selection) <= MAX_SELECTION_CHARACTERS
            else []
        )
    subject = await server.subject_at(uri, start)
    if subject and subject.item.package:
        return [
            (message("Search for {name}", name=_short(subject.name)), "search", {"selection": subject.name})
        ]
    return []


def _on_url(url: str) -> list[Offer]:
    return [
        (message("Read this page"), "fetch", {"url": url}),
        (message("Summarise this page"), "summarize", {"url": url}),
    ]


def _on_site(url: str) -> list[Offer]:
    from lsp_search.common.links import site_of

    host = site_of(url)
    if not host:
        return []
    return [
        (message("Boost {host}", host=host), "rateSite", {"host": host, "rating": "high"}),
        (message("Block {host}", host=host), "rateSite", {"host": host, "rating": "block"}),
    ]


def _short(text: str) -> str:
    return one_line(text.strip()[: 4 * _TITLE_CHARACTERS], _TITLE_CHARACTERS)
