"""Reads a package's files, as its imports and exports lead to them, into scopes."""

import posixpath
import re

import tree_sitter_javascript
import tree_sitter_typescript
from tree_sitter import Language, Parser

from lsp_search.installed.readers.files import PackageFiles
from lsp_search.installed.readers.npm.entry_points import is_typed, resolve
from lsp_search.installed.readers.npm.members import SourceFile
from lsp_search.installed.readers.npm.scopes import Scope
from lsp_search.installed.readers.npm.statements import StatementReader
from lsp_search.installed.readers.symbols import MAX_DEPTH

MAX_WHOLE_BYTES = 16_000_000  # of one package's declarations
MAX_BRIEF_BYTES = 400_000_000

_TYPESCRIPT = Language(tree_sitter_typescript.language_typescript())
_JAVASCRIPT = Language(tree_sitter_javascript.language())
_REFERENCED = re.compile(rb"""^/// *<reference path=["']([^"'\n]+)""", re.MULTILINE)
# What the grammar cannot parse, and what it can in its place.
_RESPELLINGS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (rb"out (?<=[<,\s]out )(?=[A-Z]\w*(?: extends| =|,|>))", b""),
        (rb"in (?<=[<,\s]in )(?=[A-Z]\w*(?: extends| =|,|>))", b""),
        (rb"export type \*", b"export *"),
        (rb"export default function ?(?=[(<])", b"export default function _default"),
        (rb"global(?<!declare global)(?<=\sglobal) \{", b"declare global {"),
        (rb"""import\(["'][^"'\n]+["']\)\.(?=\w+<)""", b""),
    )
]


class TooManyDeclarations(Exception):
    """The package has to be read in brief."""


class Program:
    def __init__(
        self, files: PackageFiles, name: str, entry_points: dict[str, str], is_brief: bool = False
    ) -> None:
        """`entry_points` maps the names that the package is imported by to their files.

        In brief, a type without methods is only a name, and only the start of each doc is kept.
        """
        self.globals = Scope("module", is_open=True)
        self.ambient: dict[str, Scope] = {}  # by `declare module "name"`
        self._files = files
        self._name = name
        self._entry_points = entry_points
        self._modules: dict[str, Scope] = {}
        self._depth = 0
        self._is_brief = is_brief
        self._room = MAX_BRIEF_BYTES if is_brief else MAX_WHOLE_BYTES

    def module(self, path: str) -> Scope:
        """The file's scope. A script that neither imports nor exports declares globals."""
        if path in self._modules:
            return self._modules[path]
        typed = is_typed(path)
        scope = self._modules[path] = Scope("module", path, parent=self.globals, is_open=not typed)
        if self._room < 0 and not self._is_brief:
            raise TooManyDeclarations
        self._files.has_refused |= self._room < 0
        if self._depth >= MAX_DEPTH or self._room < 0 or not (source := self._files.read(path)):
            scope.is_open = True
            return scope
        self._depth += 1
        self._room -= len(source)
        for pattern, replacement in _RESPELLINGS if typed else ():
            source = pattern.sub(replacement, source)
        root = Parser(_TYPESCRIPT if typed else _JAVASCRIPT).parse(source).root_node
        if typed and not any(node.type in ("import_statement", "export_statement") for node in root.children):
            scope = self._modules[path] = self.globals
            scope.path = scope.path or path
        StatementReader(self, SourceFile(path, self._is_brief)).read_block(scope, root, 0)
        for referenced in _REFERENCED.findall(source):
            self.imported("./" + referenced.decode(), path)
        self._depth -= 1
        return scope

    def imported(self, specifier: str, importer: str) -> Scope | str | None:
        """Another package is not followed: it is given by name."""
        if specifier.startswith("."):
            target = posixpath.join(posixpath.dirname(importer), specifier)
            path = resolve(self._files, target, is_typed(importer))
            return self.module(path) if path else None
        if specifier in self.ambient:
            return self.ambient[specifier]
        path = self._entry_points.get(specifier)
        if not path and specifier.startswith(f"{self._name}/"):  # it imports its own files by its name
            path = resolve(self._files, specifier.removeprefix(f"{self._name}/"), is_typed(importer))
        return self.module(path) if path else specifier.removeprefix("node:")
