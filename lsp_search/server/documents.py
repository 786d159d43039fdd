"""The documents that commands made: in memory for editors that can ask for them, else in files."""

import contextlib
import time
from typing import Any
from urllib.parse import unquote

from msgspec import Struct, to_builtins

from lsp_search.common.folders import documents_folder, write_atomically
from lsp_search.common.links import site_of
from lsp_search.render.markdown import Markdown

MAX_DOCUMENTS = 100
MAX_CHARACTERS = 8 * 1024 * 1024
_FILE_LIFE_S = 7 * 86400


class Made(Struct):
    markdown: Markdown
    fields: dict[str, Any]

    def outline(self) -> dict[str, Any]:
        from lsp_search.render.outline import code_blocks, links

        url = self.fields.get("url")
        return {
            "url": url,
            "site": url and site_of(url),
            "browserUrl": self.fields.get("browserUrl"),
            "source": self.fields.get("source"),
            "results": [to_builtins(r) | {"site": site_of(r.url)} for r in self.markdown.results],
            "links": to_builtins(links(self.markdown.text)),
            "code": to_builtins(code_blocks(self.markdown.text)),
        }


class Documents:
    """The most recent ones, by file name, which is the same in a virtual address and in a file's."""

    def __init__(self) -> None:
        self._made: dict[str, Made] = {}

    def get(self, uri: str) -> Made | None:
        return self._made.get(_name(uri))

    def put(self, uri: str, markdown: Markdown, fields: dict[str, Any]) -> Made:
        kept = {name: fields.get(name) for name in ("url", "browserUrl", "source")}
        made = self._made[_name(uri)] = Made(markdown, kept)
        while len(self._made) > MAX_DOCUMENTS or (
            len(self._made) > 1 and sum(len(m.markdown.text) for m in self._made.values()) > MAX_CHARACTERS
        ):
            del self._made[next(iter(self._made))]
        return made

    def clear(self) -> None:
        self._made.clear()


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
