"""Hover panels. They come from memory and never wait on the network."""

import re
from typing import TYPE_CHECKING

from lsprotocol import types

from lsp_search.common.lazy import lazy
from lsp_search.common.settings import LOCAL_SOURCES
from lsp_search.context.stack import Package
from lsp_search.render.document import Document
from lsp_search.render.imports import import_panel
from lsp_search.render.markdown import Markdown
from lsp_search.server.buffers import Buffer, Place
from lsp_search.server.configuration import LiveConfiguration
from lsp_search.server.editor import Editor
from lsp_search.server.page_panels import PagePanels
from lsp_search.server.workspace import EditorWorkspace

if TYPE_CHECKING:
    from lsp_search.known import homes
else:
    homes = lazy("lsp_search.known.homes")

_URL = re.compile(
    rf"(?:https?://|(?:{'|'.join(LOCAL_SOURCES)}):(?=\w+/))"
    r"(?:[^\s<>\"'`()\[\]{}\\，。；）]|\([^\s<>\"'`()]*\))+"
)
_REACH = 2000  # characters on each side of the cursor: a minified line can be megabytes long


def url_at(buffer: Buffer, place: Place) -> str | None:
    line, column = place
    for found in _URL.finditer(buffer.lines[line], max(0, column - _REACH), column + _REACH):
        if found.start() <= column <= found.end():
            return found[0].rstrip(".,;:!?*")
    return None


def docs_home(module: str, package: Package) -> str | None:
    """Where to read about it, at the version that the user has."""
    if not package.public:  # a click must not tell a registry its name
        return homes.web_link(package.docs_url)
    about = (package.ecosystem, package.name, package.version, package.docs_url)
    if package.standard:
        return homes.standard_home(package.ecosystem, module, package.version) or homes.own_site(*about)
    return homes.package_home(*about)


class Hovers:
    def __init__(
        self, editor: Editor, workspace: EditorWorkspace, configuration: LiveConfiguration, panels: PagePanels
    ) -> None:
        self._editor, self._workspace = editor, workspace
        self._configuration, self._panels = configuration, panels

    async def at(self, params: types.HoverParams) -> types.Hover | None:
        uri = params.text_document.uri
        buffer = self._workspace.buffers.get(uri)
        if not buffer:
            return None
        place = buffer.place(params.position.line, params.position.character)
        panel, url = buffer.panel_at(place), url_at(buffer, place)
        panel = panel or await (self._panels.get(url) if url else self._import_panel(uri, place))
        if not panel:
            return None
        text = Markdown(panel, self._editor.locale).text
        return types.Hover(contents=types.MarkupContent(kind=types.MarkupKind.Markdown, value=text))

    async def _import_panel(self, uri: str, place: Place) -> Document | None:
        subject = await self._workspace.subject_at(uri, place, self._configuration.current().settings)
        if not (subject and subject.is_import and subject.item.package):
            return None
        docs_url = docs_home(subject.item.name, subject.item.package)
        return import_panel(subject.item, docs_url) if subject.item.version or docs_url else None
