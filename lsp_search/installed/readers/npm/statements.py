"""Reads the statements of one file into its scope: declarations, imports and exports, ES and CommonJS."""

import re
from functools import partial
from typing import Protocol

from tree_sitter import Node

from lsp_search.installed.readers.npm.entry_points import is_typed
from lsp_search.installed.readers.npm.members import (
    CLASSES,
    FUNCTIONS,
    SourceFile,
    define,
    describe,
    documented,
    is_data,
    reference,
)
from lsp_search.installed.readers.npm.scopes import NameLink, Scope
from lsp_search.installed.readers.symbols import MAX_DEPTH
from lsp_search.installed.readers.syntax import (
    block_comment_text,
    field_text,
    first_word,
    text_of,
)

_REQUIRE = re.compile(r"""require\(["']([^"']+)["']\)((?:\.[\w$]+)*)""")
_NAMED = FUNCTIONS | CLASSES | {"interface_declaration", "type_alias_declaration", "enum_declaration"}


class OtherFiles(Protocol):
    globals: Scope
    ambient: dict[str, Scope]

    def imported(self, specifier: str, importer: str) -> Scope | str | None: ...


class StatementReader:
    def __init__(self, program: OtherFiles, file: SourceFile) -> None:
        self._program = program
        self._file = file
        self._path = file.path

    def read_block(self, scope: Scope, block: Node, depth: int) -> None:
        statements = list(documented(block, self._file.is_brief)) if depth < MAX_DEPTH else []
        scope.is_open |= block.has_error
        # Among declarations everything is exported, until a statement lists what is.
        exports_all = scope is self._program.globals or (
            re.search(r"\.d\.[cm]?ts$", self._path) is not None
            and not any(_lists_exports(node) for node, _ in statements)
        )
        for node, doc in statements:
            if node.type == "export_statement":
                self._export(scope, node, doc, depth)
            elif node.type == "import_statement":
                self._import(scope, node)
            else:
                names = self._declare(scope, node, doc, depth)
                scope.exports.update({name: scope.locals[name] for name in names if exports_all})
        if block.type == "program" and block.children and not scope.doc:
            first = text_of(block.children[0])
            if first.startswith("/**") and re.search(r"@(?:packageDocumentation|module)\b", first):
                scope.doc = block_comment_text(first)

    def _from(self, scope: Scope, specifier: str, *path: str) -> NameLink:
        return NameLink(scope, path, partial(self._program.imported, specifier.strip("\"'"), self._path))

    def _import(self, scope: Scope, node: Node) -> None:
        specifier, clause = field_text(node, "source"), node.named_children[0]
        if clause.type == "import_require_clause":
            scope.locals[first_word(clause)] = self._from(scope, field_text(clause, "source"))
        elif clause.type == "string" and is_typed(self._path):  # it may add to what others declare
            self._from(scope, specifier).resolve()
        for part in clause.named_children if clause.type == "import_clause" else ():
            if part.type == "identifier":
                scope.locals[text_of(part)] = self._from(scope, specifier, "default")
            elif part.type == "namespace_import":
                scope.locals[text_of(part.children[-1])] = self._from(scope, specifier)
            else:
                for name, alias in _specifiers(part):
                    scope.locals[alias] = self._from(scope, specifier, name)

    def _export(self, scope: Scope, node: Node, doc: str, depth: int) -> None:
        parts = {child.type: child for child in node.children}
        specifier = field_text(node, "source")
        if declaration := node.child_by_field_name("declaration"):
            for name in self._declare(scope, declaration, doc, depth):
                scope.exports["default" if "default" in parts else name] = scope.locals[name]
        elif "export_clause" in parts:
            for name, alias in _specifiers(parts["export_clause"]):
                scope.exports[alias] = (
                    self._from(scope, specifier, name) if specifier else NameLink(scope, (name,))
                )
        elif "namespace_export" in parts:
            scope.exports[text_of(parts["namespace_export"].children[-1])] = self._from(scope, specifier)
        elif specifier:
            scope.stars += (self._from(scope, specifier),)
        elif "=" in parts:
            scope.assigned = self._value(scope, node.named_children[-1], doc)
        elif value := node.child_by_field_name("value"):
            scope.exports["default"] = self._value(scope, value, doc)

    def _declare(self, scope: Scope, node: Node, doc: str, depth: int) -> list[str]:
        """Returns the names that it binds in the scope."""
        if node.type in ("ambient_declaration", "expression_statement") and node.named_children:
            return self._declare(scope, node.named_children[0], doc, depth)
        name = field_text(node, "name")
        if node.type == "statement_block" and is_typed(self._path):  # `declare global`
            self._read_into(self._program.globals, scope, node, depth)
        elif node.type in ("module", "internal_module"):
            return self._namespace(scope, node, doc, depth)
        elif self._file.is_brief and is_data(node):
            scope.unlisted += (name,)
            scope.is_cut = True
        elif node.type in _NAMED and name:
            define(_local(scope, name), node, doc, scope, self._file)
            return [name]
        elif node.type in ("lexical_declaration", "variable_declaration"):
            declarators = [child for child in node.named_children if child.type == "variable_declarator"]
            keyword = first_word(node) + " "
            return [name for each in declarators for name in self._variable(scope, each, doc, keyword)]
        elif node.type == "import_alias":
            name, target = map(text_of, (node.named_children[0], node.named_children[-1]))
            scope.locals[name] = NameLink(scope, tuple(target.split(".")))
            return [name]
        elif node.type == "assignment_expression":
            self._assign(scope, node, doc)
        return []

    def _namespace(self, scope: Scope, node: Node, doc: str, depth: int) -> list[str]:
        name, body = field_text(node, "name"), node.child_by_field_name("body")
        if name.startswith(("'", '"')):
            specifier, names = name[1:-1], []
            if scope is self._program.globals and "*" not in specifier:
                self._program.ambient.setdefault(specifier, Scope("module", parent=scope))
            target = self._program.imported(specifier, self._path)
            if not isinstance(target, Scope):
                return []
            target = (target.value() if target.assigned and scope.parent else None) or target
        else:
            first, *rest = name.split(".")
            target, names = _local(scope, first), [first]
            for part in rest[:MAX_DEPTH]:
                describe(target, "module", node, "", self._path, "")
                target.exports[part] = _local(target, part)
                target = _local(target, part)
        describe(target, "module", node, doc, self._path, "")
        target.is_open |= body is None
        if body:
            self._read_into(target, scope, body, depth)
        return names

    def _read_into(self, target: Scope, outer: Scope, body: Node, depth: int) -> None:
        """A block that adds to a scope from elsewhere still sees the names around it."""
        if target.parent is not outer and target is not outer:
            target.also_sees += (outer,)
        self.read_block(target, body, depth + 1)

    def _variable(self, scope: Scope, node: Node, doc: str, keyword: str) -> list[str]:
        pattern, value = node.child_by_field_name("name"), node.child_by_field_name("value")
        name, required = text_of(pattern), self._required(scope, value)
        if pattern and pattern.type != "identifier":
            for part in pattern.named_children:
                key = field_text(part, "key") or text_of(part)
                if required:
                    scope.locals[field_text(part, "value") or key] = NameLink(scope, (key,), required.load)
            return []
        if required:
            scope.locals[name] = required
        elif value and value.type == "assignment_expression":
            scope.locals[name] = self._assign(scope, value, doc)
        else:
            define(_local(scope, name), node, doc, scope, self._file, keyword)
        return [name]

    def _required(self, scope: Scope, node: Node | None) -> NameLink | None:
        is_call = node and node.type in ("call_expression", "member_expression")
        found = _REQUIRE.fullmatch(text_of(node)) if is_call else None
        return self._from(scope, found[1], *found[2].split(".")[1:]) if found else None

    def _value(self, scope: Scope, node: Node, doc: str) -> Scope | NameLink:
        is_name = node.type in ("identifier", "member_expression")
        if found := self._required(scope, node) or (reference(scope, node) if is_name else None):
            return found
        define(symbol := Scope("attribute"), node, doc, scope, self._file)
        return symbol

    def _assign(self, scope: Scope, node: Node, doc: str) -> Scope | NameLink:
        """CommonJS: `exports.a = …`, `module.exports = …`, `Thing.prototype.b = …` and chains of them."""
        targets = []
        while node.type == "assignment_expression":
            targets.append(field_text(node, "left").replace("module.exports", "exports").split("."))
            node = node.children[-1]
        value = self._value(scope, node, doc)
        for first, *path in targets:
            owner = scope if first == "exports" else scope.locals.get(first)
            if owner is scope and not path:
                scope.assigned = value
            elif isinstance(owner, Scope) and path and path[:-1] in ([], ["prototype"]):
                owner.exports[path[-1]] = value
                owner.kind = "class" if path[1:] else owner.kind
        return value


def _local(scope: Scope, name: str) -> Scope:
    found = scope.locals.get(name)
    if not isinstance(found, Scope):
        found = scope.locals[name] = Scope("attribute", parent=scope)
    return found


def _lists_exports(node: Node) -> bool:
    return node.type == "export_statement" and any(
        child.type in ("export_clause", "=") for child in node.children
    )


def _specifiers(clause: Node) -> list[tuple[str, str]]:
    """Each name between the braces, and what it is called after `as`."""
    pairs = ((field_text(node, "name"), field_text(node, "alias")) for node in clause.named_children)
    return [(name, alias or name) for name, alias in pairs if name]
