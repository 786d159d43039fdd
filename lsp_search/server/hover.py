"""Hover panels. They come from memory and never wait on the network."""

import re
from typing import TYPE_CHECKING

from lsprotocol import types

from lsp_search.render.document import Document
from lsp_search.server.buffers import Buffer, Place

if TYPE_CHECKING:
    from lsp_search.server.server import SearchServer

_URL = re.compile(r"(?:https?://|installed:(?=\w+/))(?:[^\s<>\"'`()\[\]{}\\，。；）]|\([^\s<>\"'`()]*\))+")
_REACH = 2000  # characters on each side of the cursor: a minified line can be megabytes long


def url_at(buffer: Buffer, place: Place) -> str | None:
    line, column = place
    for found in _URL.finditer(buffer.lines[line], max(0, column - _REACH), column + _REACH):
        if found.start() <= column <= found.end():
            return found[0].rstrip(".,;:!?*")
    return None


async def hover(server: "SearchServer", params: types.HoverParams) -> types.Hover | None:
    uri = params.text_document.uri
    buffer = server.buffers.get(uri)
    if not buffer:
        return None
    place = buffer.place(params.position.line, params.position.character)
    panel, url = buffer.panel_at(place), url_at(buffer, place)
    panel = panel or await (server.page_panels.get(url) if url else _import_panel(server, uri, place))
    if not panel:
        return None
    from lsp_search.render.markdown import Markdown

    text = Markdown(panel, server.locale).text
    return types.Hover(contents=types.MarkupContent(kind=types.MarkupKind.Markdown, value=text))


async def _import_panel(server: "SearchServer", uri: str, place: Place) -> Document | None:
    subject = await server.subject_at(uri, place)
    if not (subject and subject.is_import and subject.item.package):
        return None
    from lsp_search.ranking.homes import docs_home
    from lsp_search.render.reading import import_panel

    docs_url = docs_home(subject.item)
    return import_panel(subject.item, docs_url) if subject.item.version or docs_url else None
