"""An open file or notebook cell. Changes are only recorded; it is parsed when it is next needed."""

import re
import threading
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from lsp_search.common.messages import Message, message
from lsp_search.context.disk import Disk, unix_lines
from lsp_search.context.edits import offset_of
from lsp_search.context.fact_index import FactIndex
from lsp_search.context.facts import Import
from lsp_search.context.formats import json, setting_in
from lsp_search.context.languages import Language, language_for
from lsp_search.context.outline import BufferOutline
from lsp_search.context.references import CursorReference, reference_at

MAX_PARSED_CHARACTERS = 2_000_000
_SCRIPT = re.compile(r"<script\b((?:[^<>\"]|\"[^\"]*+\")*+)>(.*?)(?:</script|\Z)", re.DOTALL | re.IGNORECASE)
_SCRIPT_LANGUAGE = re.compile(r"""\blang=["']?(tsx|ts|typescript)\b""")
_SCRIPT_IDS = {"ts": "typescript", "typescript": "typescript", "tsx": "typescriptreact"}
_IPYTHON_MAGIC = re.compile(r"^[%!].*", re.MULTILINE)


class Contents(NamedTuple):
    language: Language
    imports: tuple[Import, ...] = ()
    names: frozenset[str] = frozenset()
    problems: tuple[Message, ...] = ()


class ParsedBuffer:
    def __init__(self, path: Path | None, language_id: str, text: str, workspace: Path | None = None) -> None:
        self.path = path.absolute() if path else None
        self.file = str(self.path) if self.path else None
        self.folder = str(self.path.parent) if self.path else str(workspace) if workspace else None
        self.name = path.name if path else "untitled"
        self.language = language_for(language_id, path)
        self._text: Callable[[], str] = lambda: text  # replaced by the event loop, without the lock
        self._lock = threading.Lock()
        self._parsed_text: str | None = None
        self._outline: BufferOutline | None = None
        self._contents = Contents(self.language)

    @classmethod
    def from_disk(cls, path: Path) -> "ParsedBuffer":
        disk = Disk()
        is_notebook = path.suffix.lower() == ".ipynb"
        language_id, text = disk.parse(str(path), _notebook if is_notebook else _plain) or ("", "")
        buffer = cls(path, language_id, text)
        if disk.problems:
            buffer._parsed_text = text
            buffer._contents = Contents(buffer.language, problems=tuple(disk.problems))
        return buffer

    @property
    def text(self) -> str:
        return self._text()

    def change(self, text: Callable[[], str]) -> None:
        self._text = cache(text)

    def contents(self) -> Contents:
        with self._lock:
            if self._parsed_text != self.text:
                self._parse()
            return self._contents

    def reference_at(self, line: int, column: int) -> CursorReference | None:
        with self._lock:
            if self._parsed_text != self.text or not (self._outline or self._contents.problems):
                self._parse()
            offset = offset_of(self._outline.source, line, column) if self._outline else None
            return reference_at(self._outline, offset) if self._outline and offset is not None else None

    def drop_tree(self) -> None:
        """A syntax tree takes some thirty times the memory of its text. What was learnt from it is kept."""
        if self._lock.acquire(blocking=False):
            self._outline = None
            self._lock.release()

    def _parse(self) -> None:
        self._parsed_text = text = self.text
        if self.language.grammar is None:
            return
        problems: tuple[Message, ...] = ()
        if len(text) > MAX_PARSED_CHARACTERS:
            text = text[:MAX_PARSED_CHARACTERS]
            problems = (message("{file} is very large. Only its beginning was read.", file=self.name),)
        language, code = self._code(unix_lines(text))
        source = code.encode(errors="replace")
        try:
            if self._outline and self._outline.language == language:
                self._outline.update(source)
            else:
                self._outline = BufferOutline(language, source)
        except TimeoutError:
            self._outline = None
            problems = (message("{file} takes too long to parse and was skipped.", file=self.name),)
        facts = self._outline.facts if self._outline else FactIndex()
        implied = (Import(language.framework),) if language.framework else ()
        self._contents = Contents(language, implied + facts.imports, facts.names, problems)

    def _code(self, text: str) -> tuple[Language, str]:
        if self.language.framework:
            return _scripts(self.language, text)
        if self.name.lower().endswith(".ipynb"):
            return self.language, _IPYTHON_MAGIC.sub("", text)
        return self.language, text


def _scripts(component: Language, text: str) -> tuple[Language, str]:
    """The language of a Vue or Svelte file's scripts, and each script at its own line and column."""
    language, pieces, done = component, [], 0
    for script in _SCRIPT.finditer(text):
        if named := _SCRIPT_LANGUAGE.search(script[1]):
            language = replace(language_for(_SCRIPT_IDS[named[1]]), framework=component.framework)
        markup = text[done : script.start(2)]
        pieces += ["\n" * markup.count("\n"), " " * len(markup.rpartition("\n")[2]), script[2]]
        done = script.end(2)
    return language, "".join(pieces)


class _JupyterCell(Struct):
    cell_type: str
    source: str | list[str] = ""


class _JupyterNotebook(Struct):
    cells: list[_JupyterCell]
    metadata: object = None


def _notebook(text: str) -> tuple[str, str]:
    notebook = json(text, _JupyterNotebook)
    cells = ("".join(cell.source) for cell in notebook.cells if cell.cell_type == "code")
    return setting_in(notebook.metadata, "kernelspec", "language") or "", "\n".join(cells)


def _plain(text: str) -> tuple[str, str]:
    interpreter = re.match(r"#!.*\b(python|bash|zsh|sh|ruby|php|lua|perl)[\d.]*\b", text[:100])
    return interpreter[1] if interpreter else "", text
