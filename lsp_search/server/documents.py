"""The documents that commands made: in memory for editors that can ask for them, else in files."""

import contextlib
import time
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote

from msgspec import Struct, to_builtins

from lsp_search.common.failures import UsageError
from lsp_search.common.folders import documents_folder, write_atomically
from lsp_search.common.lazy import lazy
from lsp_search.common.links import site_of
from lsp_search.common.messages import message
from lsp_search.render.markdown import Markdown

if TYPE_CHECKING:
    from lsp_search.render import outline
else:
    outline = lazy("lsp_search.render.outline")

MAX_DOCUMENTS = 100
MAX_CHARACTERS = 8 * 1024 * 1024
_FILE_LIFE_S = 7 * 86400
_KEPT_FIELDS = ("url", "browserUrl", "source", "id", "query")  # of a page, and of a search


class StoredDocument(Struct):
    markdown: Markdown
    about: dict[str, Any]  # the `_KEPT_FIELDS` of its reply
    asked_at: str | None  # the `uri` of its command

    def outline(self) -> dict[str, Any]:
        code, links = outline.outline(self.markdown.text)
        page = {name: self.about[name] for name in ("url", "browserUrl", "source")}
        return page | {
            "site": page["url"] and site_of(page["url"]),
            "results": [to_builtins(r) | {"site": site_of(r.url)} for r in self.markdown.results],
            "links": to_builtins(links),
            "code": to_builtins(code),
        }


class Documents:
    """The most recent ones, by file name, which is the same in a virtual address and in a file's."""

    def __init__(self) -> None:
        self._stored: dict[str, StoredDocument] = {}

    def get(self, uri: str) -> StoredDocument | None:
        return self._stored.get(_name(uri))

    def require(self, uri: str) -> StoredDocument:
        if found := self.get(uri):
            return found
        raise UsageError(message("This document is no longer kept. Run the command again."))

    def put(
        self, uri: str, markdown: Markdown, reply: dict[str, Any], asked_at: str | None
    ) -> StoredDocument:
        about = {name: reply.get(name) for name in _KEPT_FIELDS}
        stored = self._stored[_name(uri)] = StoredDocument(markdown, about, asked_at)
        while len(self._stored) > MAX_DOCUMENTS or (
            len(self._stored) > 1
            and sum(len(s.markdown.text) for s in self._stored.values()) > MAX_CHARACTERS
        ):
            del self._stored[next(iter(self._stored))]
        return stored

    def clear(self) -> None:
        self._stored.clear()


def write_file(uri: str, text: str) -> str:
    """Return the file's URI. Each has a new name, because editors do not reload one that is open."""
    _remove_old_files()
    path = documents_folder() / _name(uri)
    write_atomically(path, text.encode())
    return path.as_uri()


def _remove_old_files() -> None:
    with contextlib.suppress(OSError):  # another window may be doing the same
        newest_first = sorted(
            ((path.stat().st_mtime, path) for path in documents_folder().iterdir()), reverse=True
        )
        for rank, (written, path) in enumerate(newest_first):
            if rank >= MAX_DOCUMENTS or written < time.time() - _FILE_LIFE_S:
                path.unlink()


def _name(uri: str) -> str:
    return unquote(uri).rpartition("/")[2]
