"""Collects what one file binds at its top level and in its classes. Function bodies are not walked."""

import re

import tree_sitter_python
from tree_sitter import Language, Node, Parser

from lsp_search.installed.readers.python import conventions, dynamic, effects, syntax
from lsp_search.installed.readers.python.decorators import apply_decorators, warns_of_deprecation
from lsp_search.installed.readers.python.messages import raised_messages
from lsp_search.installed.readers.python.model import Binding, Kind, Namespace, PythonModule
from lsp_search.installed.readers.python.parameters import read_annotation, read_parameters
from lsp_search.installed.readers.python.syntax import dotted, one_line, statements
from lsp_search.installed.readers.syntax import field_text, text_of

_PYTHON = Language(tree_sitter_python.language())
_SHARED_DOC_CHARACTERS = 60
_SHOWN_VALUE_BYTES = 80
_BRANCHES = {"try_statement", "except_clause", "else_clause", "finally_clause", "block", "case_clause"}
_BINDING_BLOCKS = {"with_statement", "for_statement", "while_statement", "match_statement"}
_INSTANCE_ATTRIBUTE = re.compile(r"self\.(\w++)(?= *+(?:[:,)]|=(?!=)))|cls\.(\w++)(?= *+=(?!=))")
_DOCUMENTED_ATTRIBUTE = re.compile(r"((?:#:.*+\n *+){1,60}+)self\.(\w++)(?= *+[:=])")  # by Sphinx's `#:`
_WORD = re.compile(r"\w+")
_LONG_STRING = r'"""(?:[^"\\]++|\\(?s:.)|"(?!""))*+"""'
# A function up to its docstring, and the rest of it, unless that opens with a warning or is read for names.
# Long strings are matched too, so that an example in one is passed over.
_BODY = re.compile(
    r"\n(?P<head>( *+)(?:async )?def (?!__init__|__getattr__)(?:.*[(,\[]\n)*+.*\)(?: -> .*)?:"
    rf"""(?:\n +r?{_LONG_STRING})?+)(?!\s*+(?:\w?["'#]|[\w.]*warn\b))"""
    rf"(?P<body>\n++(?P<margin>\2 ++)\S.*(?:\n++\2 .*)*+)|{_LONG_STRING}|'''(?s:.*?)'''"
)


def outline(module: PythonModule, source: str, path: str, version: tuple[int, int] | None = None) -> None:
    """Add a source file or a stub to its module. `version` is that of Python, if it is known."""
    _Outliner(module, path, version).read(source)


class _Outliner:
    def __init__(self, module: PythonModule, path: str, version: tuple[int, int] | None) -> None:
        self._module = module
        self._path = path
        self._in_stub = path.endswith(".pyi")
        self._version = version
        self._lines: list[str] = []
        self._functions: list[tuple[int, int, Binding]] = []  # by their first and last lines

    def read(self, source: str) -> None:
        module = self._module
        self._lines = source.split("\n")
        root = _parse(source if self._in_stub else _BODY.sub(_blank_body, source))
        if root.has_error:  # what looked like the end of a body may not have been
            root = _parse(source)
        module.itself.path = module.itself.path or self._path
        module.itself.doc = module.itself.doc or syntax.docstring(next(statements(root), None))
        module.has_source |= not self._in_stub
        module.has_stub |= self._in_stub
        self._block(root, module.scope, None)
        module.scope.is_open |= root.has_error
        if not self._in_stub:
            effects.note_dynamic_names(module, source)
            module.raised += raised_messages(source, self._functions, module.itself, self._path)

    def _block(self, block: Node, scope: Namespace, owner: Binding | None) -> None:
        assigned: list[Binding] = []
        comment = ""  # Sphinx's `#:` before an assignment
        for node in block.named_children:
            kind, above, assigned = node.type, assigned, []
            if kind == "comment":
                line = text_of(node)
                comment = comment + line[2:].strip() + "\n" if line.startswith("#:") else ""
                continue
            if kind in ("function_definition", "class_definition", "decorated_definition"):
                self._define(node, scope, owner)
            elif kind == "expression_statement":
                assigned = self._expression(node, scope, owner, above)
                for definition in assigned:
                    definition.doc = comment.strip() or definition.doc
            elif kind in ("import_statement", "import_from_statement"):
                self._import(node, scope)
            elif kind == "if_statement":
                self._branches(node, scope, owner)
            elif kind == "type_alias_statement":
                scope.bind(self._new(dotted(node.named_child(0)), "value", node, owner))
            elif kind in _BRANCHES or kind in _BINDING_BLOCKS:
                if kind in _BINDING_BLOCKS:
                    scope.unlisted.update(_WORD.findall(text_of(node).partition("\n")[0]))
                self._block(node, scope, owner)
            comment = ""

    def _branches(self, node: Node, scope: Namespace, owner: Binding | None) -> None:
        for branch in (node, *node.children_by_field_name("alternative")):
            taken = syntax.holds(field_text(branch, "condition"), self._version)
            body = branch.child_by_field_name("consequence") or branch.child_by_field_name("body")
            if body and taken is not False:
                self._block(body, scope, owner)
            if taken:
                return

    def _new(self, name: str, kind: Kind, node: Node, owner: Binding | None) -> Binding:
        return Binding(name, kind, self._module, owner, self._path, node.start_point[0], self._in_stub)

    def _define(self, outer: Node, scope: Namespace, owner: Binding | None) -> None:
        node = outer.child_by_field_name("definition") or outer
        is_class = node.type == "class_definition"
        name, body = field_text(node, "name"), node.child_by_field_name("body")
        definition = self._new(name, "class" if is_class else "function", node, owner)
        opening = statements(body)
        first = next(opening, None)
        definition.doc = syntax.docstring(first)
        if is_class:
            self._class(definition, node, body)
        else:
            definition.deprecation = warns_of_deprecation(next(opening, None) if definition.doc else first)
            returns = one_line(node.child_by_field_name("return_type"))
            read_parameters(definition, node.child_by_field_name("parameters"), body)
            definition.signature += f" -> {returns}" if returns else ""
            definition.is_async = node.children[0].type == "async"
            self._functions.append((definition.line, node.end_point[0], definition))
        if name == "__getattr__" and body and not is_class:
            names, serves_others = dynamic.served_names(body)
            scope.unlisted.update(names)
            definition.serves_listed_names = not (serves_others or self._in_stub)
        if outer is not node:
            apply_decorators(definition, outer.named_children[:-1])
        scope.bind(definition)

    def _class(self, definition: Binding, node: Node, body: Node | None) -> None:
        scope = definition.scope = Namespace()
        superclasses = node.child_by_field_name("superclasses")
        for base in statements(superclasses):
            if base.type == "keyword_argument":
                if text_of(base).startswith("metaclass") and not text_of(base).endswith("ABCMeta"):
                    scope.is_open = definition.is_wrapped = True
            elif name := dotted(base):
                definition.bases.append(name)
            else:
                scope.is_open = True
        if body:
            self._block(body, scope, definition)
        if not self._in_stub:
            source = "\n".join(self._lines[(body or node).start_point.row : node.end_point.row + 1])
            scope.unlisted.update(filter(None, map("".join, _INSTANCE_ATTRIBUTE.findall(source))))
            scope.unlisted.update(dynamic.names_set(source))
            for found in _DOCUMENTED_ATTRIBUTE.finditer(source) if "#:" in source else ():
                attribute = self._new(found[2], "value", body or node, definition)
                attribute.line += source.count("\n", 0, found.end())
                attribute.doc = re.sub(r" *#: ?", "", found[1]).strip()
                scope.bind(attribute)
            scope.is_open |= dynamic.writes_itself(source)

    def _expression(
        self, statement: Node, scope: Namespace, owner: Binding | None, above: list[Binding]
    ) -> list[Binding]:
        """Return the names that it assigns, since a string that follows documents them."""
        node = statement.named_child(0)
        if node and node.type == "assignment":
            return self._assignment(node, scope, owner)
        if node and node.type in ("call", "augmented_assignment") and owner is None:
            effects.note_statement(self._module, node)
        elif above and (doc := syntax.docstring(statement)):
            for definition in above:
                definition.doc = doc
        return []

    def _assignment(self, node: Node, scope: Namespace, owner: Binding | None) -> list[Binding]:
        targets, annotation = [], node.child_by_field_name("type")
        value: Node | None = node
        while value and value.type == "assignment":
            targets.append(value.child_by_field_name("left"))
            value = value.child_by_field_name("right")
        assigned = []
        for target in filter(None, targets):
            name = text_of(target)
            if len(shared := syntax.string(value) or "") > _SHARED_DOC_CHARACTERS:
                self._module.texts[name] = shared
            if name == "__all__":
                effects.note_exports(self._module, value)
            elif name == "__slots__":
                scope.unlisted.update(syntax.QUOTED_NAME.findall(text_of(value)))
            elif target.type == "identifier":
                assigned.append(self._value(self._new(name, "value", node, owner), annotation, value))
                scope.bind(assigned[-1])
            elif target.type == "attribute":
                effects.note_patch(self._module, owner, name, value)
            elif target.type != "subscript":
                scope.unlisted.update(_WORD.findall(name))
        return assigned

    def _value(self, definition: Binding, annotation: Node | None, value: Node | None) -> Binding:
        if annotation:
            declared, definition.doc = read_annotation(annotation)
            definition.signature = f": {declared}"
            definition.instance_of = dotted(annotation)
        if value is None:
            return definition
        if value.end_byte - value.start_byte <= _SHOWN_VALUE_BYTES and value.type != "ellipsis":
            definition.signature += f" = {one_line(value)}"
        if value.type == "call":
            called = dotted(value.child_by_field_name("function"))
            definition.instance_of = definition.instance_of.removesuffix("Final") or called
            if called.rpartition(".")[2] in conventions.ACCESSORS and (given := syntax.arguments(value)):
                definition.accessor_for = dotted(given[-1])
            elif called.rpartition(".")[2] == "partial" and (given := syntax.arguments(value)):
                definition.partial_of = dotted(given[0])
        elif value.type != "subscript":
            definition.same_as = dotted(value)
        return definition

    def _import(self, node: Node, scope: Namespace) -> None:
        origin = field_text(node, "module_name")
        if dots := len(origin) - len(origin.lstrip(".")):
            package = self._module.name.split(".")
            package = package[: len(package) - dots + self._module.is_package]
            origin = ".".join([*package, *filter(None, [origin[dots:]])])
        imported = node.children_by_field_name("name")
        if not imported:
            self._module.stars.append(origin)
        for item in imported:
            name, alias = field_text(item, "name") or text_of(item), field_text(item, "alias")
            if not origin and not alias:
                name = name.partition(".")[0]
            definition = self._new(alias or name, "import", node, None)
            definition.same_as = f"{origin}.{name}" if origin else name
            scope.bind(definition)
            if alias == name:
                self._module.exported.add(name)


def _parse(source: str) -> Node:
    return Parser(_PYTHON).parse(source.encode()).root_node


def _blank_body(found: re.Match[str]) -> str:
    """Bodies are most of the source and declare nothing, so they are not parsed."""
    body = found["body"]
    if not body or body.count('"""') % 2 or body.count("'''") % 2:  # it may end inside a string
        return found[0]
    return "\n" + found["head"] + "\n" * body.count("\n") + found["margin"] + "..."
