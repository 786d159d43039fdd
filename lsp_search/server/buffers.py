"""The text of the open documents, kept in step with the editor and passed on to the Session."""

import re
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from lsprotocol import types
from pygls.uris import to_fs_path
from pygls.workspace import Workspace

from lsp_search.common.folders import documents_folder
from lsp_search.context.session import Session
from lsp_search.render.document import Document
from lsp_search.research.commands import SCHEME

Place = tuple[int, int]  # line and code point
# pygls splits with str.splitlines, which also breaks at a form feed or U+2028, where no editor does.
_LINE_END = re.compile(r"(?<=\n)|(?<=\r)(?!\n)")
_WORD = re.compile(r"\w+|\W")
CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}
_MAX_PANELS = 20


def key_of(uri: str) -> str:
    """One spelling for a document: `file:///C%3A/a` and `file:///c:/a` are the same."""
    return _file_name(uri) or unquote(uri)


def path_of(uri: str) -> Path | None:
    path = _file_name(uri)
    return Path(path) if path else None


def is_our_document(uri: str) -> bool:
    """Results and pages that an editor has open say nothing about the user's stack."""
    path = path_of(uri)
    return path.parent == documents_folder() if path else uri.startswith(f"{SCHEME}:")


def _file_name(uri: str) -> str | None:
    try:
        return to_fs_path(uri)
    except ValueError:  # not a URI, though it can still name a buffer
        return None


class Buffer:
    def __init__(self, text: str, encoding: str) -> None:
        self.lines = _LINE_END.split(text)
        self._codec, self._unit = CODECS[encoding]
        self._panels: dict[tuple[int, range], Document] = {}

    def place(self, line: int, character: int) -> Place:
        """From the editor's units to code points. A position past an end is that end."""
        if line >= len(self.lines):
            return len(self.lines) - 1, len(self.lines[-1])
        text = self.lines[line].rstrip("\r\n")
        if text.isascii():
            return line, min(character, len(text))
        before = text.encode(self._codec, "replace")[: character * self._unit]
        return line, len(before.decode(self._codec, "ignore"))

    def span(self, span: types.Range) -> tuple[Place, Place]:
        start, end = sorted(self.place(at.line, at.character) for at in (span.start, span.end))
        return start, end

    def text_between(self, start: Place, end: Place) -> str:
        return ("".join(self.lines[start[0] : end[0]]) + self.lines[end[0]][: end[1]])[start[1] :]

    def apply(self, change: types.TextDocumentContentChangeEvent) -> None:
        if not isinstance(change, types.TextDocumentContentChangePartial):
            self.lines, self._panels = _LINE_END.split(change.text), {}
            return
        (first, start), (last, end) = self.span(change.range)
        # The line before is split again too, in case its CR and a new LF now make one line end.
        above = max(first - 1, 0)
        edited = (
            "".join(self.lines[above:first])
            + self.lines[first][:start]
            + change.text
            + self.lines[last][end:]
        )
        lines = _LINE_END.split(edited)
        if last + 1 < len(self.lines):
            lines.pop()  # the empty piece after the last line end
        moved_by = len(lines) - (last + 1 - above)
        self.lines[above : last + 1] = lines
        last_intact = end == 0 and (change.text.endswith("\n") or (start == 0 and not change.text))
        self._panels = {
            (line if line < first else line + moved_by, word): panel
            for (line, word), panel in self._panels.items()
            if not first <= line <= last - last_intact
        }

    def pin(self, place: Place, panel: Document) -> None:
        """Show the panel on the word at that place, until its line is edited."""
        line, column = place
        words = (
            range(*word.span()) for word in _WORD.finditer(self.lines[line] if line < len(self.lines) else "")
        )
        word = next((word for word in words if column in word), range(column, column + 1))
        self._panels[line, word] = panel
        self._panels = dict(list(self._panels.items())[-_MAX_PANELS:])

    def panel_at(self, place: Place) -> Document | None:
        return next(
            (p for (line, word), p in self._panels.items() if line == place[0] and place[1] in word), None
        )


class Buffers(Workspace):
    """pygls calls these three methods for text documents and notebook cells alike."""

    def __init__(self, initialize: dict[str, Any], encoding: str, session: Session) -> None:
        folders = [
            types.WorkspaceFolder(f["uri"], f["name"]) for f in initialize.get("workspaceFolders") or ()
        ]
        super().__init__(initialize.get("rootUri"), workspace_folders=folders)
        roots = [*(folder.uri for folder in folders), initialize.get("rootUri")]
        self._root = next((path_of(uri) for uri in roots if uri), None)
        self._encoding = encoding
        self._session = session
        self._buffers: dict[str, Buffer] = {}

    def get(self, uri: str) -> Buffer | None:
        return self._buffers.get(key_of(uri))

    def put_text_document(
        self, text_document: types.TextDocumentItem, notebook_uri: str | None = None
    ) -> None:
        key, language = key_of(text_document.uri), text_document.language_id
        self._buffers[key] = Buffer(text_document.text, self._encoding)
        if not is_our_document(text_document.uri):
            path = path_of(notebook_uri or text_document.uri)
            self._session.open(
                key, path, getattr(language, "value", language), text_document.text, self._root
            )

    def update_text_document(
        self, text_doc: types.VersionedTextDocumentIdentifier, change: types.TextDocumentContentChangeEvent
    ) -> None:
        if buffer := self._buffers.get(key := key_of(text_doc.uri)):
            buffer.apply(change)
            self._session.change(key, lambda: "".join(buffer.lines))

    def remove_text_document(self, doc_uri: str) -> None:
        if self._buffers.pop(key_of(doc_uri), None):
            self._session.close(key_of(doc_uri))
