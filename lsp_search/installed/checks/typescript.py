"""The names that TypeScript and JavaScript code uses."""

import re
from itertools import takewhile
from typing import ClassVar

from tree_sitter import Node

from lsp_search.installed.checks.api_checker import ApiChecker, Value
from lsp_search.installed.checks.walker import Walker, tree_of
from lsp_search.installed.readers.syntax import field_text, named_child, text_of

_TESTS_PRESENCE = re.compile(r"typeof |version| in |instanceof ", re.IGNORECASE)
# What the language gives to every module, object or class.
_UNDECLARED = (
    "default", "prototype", "constructor", "name", "length", "bind", "call", "apply", "hasOwnProperty",
    "toString", "valueOf",
)  # fmt: skip


def check_typescript(code: str, checker: ApiChecker, is_guess: bool) -> None:
    root = tree_of(code, "typescriptreact")
    if not (is_guess and root.has_error):
        _TypeScriptWalker(checker).visit(root)


class _TypeScriptWalker(Walker):
    conventions: ClassVar = {"React": ("react",), "ReactDOM": ("react-dom", "react-dom/client")}

    def _module(self, literal: str) -> Value | None:
        return self.checker.module(literal.strip("\"'").removeprefix("node:"))

    def _member(self, owner: Value | None, at: Node, *, is_called: bool = False) -> Value | None:
        name = text_of(at)
        is_declared = name.isidentifier() and name not in _UNDECLARED
        return self.checker.member(owner, name, at, is_called=is_called) if is_declared else None

    def visit_import_statement(self, node: Node) -> None:
        module, clause = self._module(field_text(node, "source")), named_child(node)
        if not (module and clause):
            self.bind(clause, None)
            return
        for part in clause.named_children:
            if part.type == "identifier":
                # A module with a signature stands for its default export.
                is_apart = self.checker.has(module, "default") and not module.options[0].entry.signature
                self.bind(part, self.checker.member(module, "default", part) if is_apart else module)
                if not module.options[0].entry.signature and _is_called(text_of(part), node):
                    self.checker.member(module, "default", part)
            elif part.type == "namespace_import":
                self.bind(named_child(part), module)
            else:
                self._unpack(part, module)

    def _unpack(self, names: Node, owner: Value | None) -> None:
        """`{ a, b as c }` in an import, or `{ a, b: c }` in a declaration."""
        for item in names.named_children:
            source = item.child_by_field_name("name") or item.child_by_field_name("key") or item
            target = item.child_by_field_name("alias") or item.child_by_field_name("value") or source
            name = text_of(source)
            value = self._member(owner, source)
            if target.type.endswith("identifier_pattern"):
                self.variables[name] = value
            else:
                self.bind(target, value)

    def visit_member_expression(self, node: Node) -> Value | None:
        return self._member(self.visit(named_child(node)), node.children[-1])

    visit_nested_identifier = visit_nested_type_identifier = visit_member_expression
    visit_type_identifier = Walker.visit_identifier

    def visit_call_expression(self, node: Node) -> Value | None:
        callee, receiver = node.child_by_field_name("function"), None
        arguments = node.child_by_field_name("arguments")
        if text_of(callee) == "require" and arguments:
            return self._module(text_of(named_child(arguments)))
        if node.children[1].type == "?.":  # it allows for there being no such function
            function = None
        elif callee and callee.type == "member_expression":
            receiver = self.visit_field(callee, "object")
            function = self._member(receiver, callee.children[-1], is_called=True)
        else:
            function = self.visit(callee)
        self._pass(arguments, function)
        return self.checker.result(function, receiver)

    def _pass(self, arguments: Node | None, function: Value | None) -> None:
        self.visit(arguments)
        given = [each for each in arguments.named_children if each.type != "comment"] if arguments else []
        for place, argument in enumerate(takewhile(lambda each: each.type != "spread_element", given)):
            for item in argument.named_children if function and argument.type == "object" else ():
                key = field_text(item, "key") or field_text(item, "name") or text_of(item)
                if key.isidentifier():
                    self.checker.option(function, place, key, item)

    def visit_new_expression(self, node: Node) -> Value | None:
        cls = self.visit_field(node, "constructor")
        self._pass(node.child_by_field_name("arguments"), cls)
        return self.checker.instance(cls)

    def visit_variable_declarator(self, node: Node) -> None:
        self.visit_field(node, "type")
        value, target = self.visit_field(node, "value"), node.child_by_field_name("name")
        if target and target.type == "object_pattern":
            self._unpack(target, value)
        else:
            self.bind(target, value)

    def visit_assignment_expression(self, node: Node) -> None:
        value, target = self.visit_field(node, "right"), node.child_by_field_name("left")
        if target and target.type == "member_expression":
            self.checker.defined.add(field_text(target, "property"))
        else:
            self.bind(target, value)

    def visit_function_declaration(self, node: Node) -> None:
        if node.type != "method_definition":
            self.bind(node.child_by_field_name("name"), None)
        with self.scope():
            self.bind(node.child_by_field_name("parameter") or node.child_by_field_name("left"), None)
            self.visit_children(node)

    visit_function_expression = visit_arrow_function = visit_method_definition = visit_function_declaration
    visit_class_declaration = visit_catch_clause = visit_for_in_statement = visit_function_declaration
    visit_statement_block = visit_function_declaration

    def visit_required_parameter(self, node: Node) -> None:
        self.visit_field(node, "type")
        self.bind(node.child_by_field_name("pattern"), None)

    visit_optional_parameter = visit_required_parameter

    def visit_if_statement(self, node: Node) -> None:
        """Code that asks whether a member exists knows that it may not."""
        condition = field_text(node, "condition")
        self.checker.defined.update(re.findall(r"\.(\w+)\b(?!\()", condition))
        with self.excused(_TESTS_PRESENCE.search(condition)):
            self.visit_branches(node)

    visit_ternary_expression = visit_if_statement

    def visit_binary_expression(self, node: Node) -> None:
        with self.excused(field_text(node, "operator") in ("||", "??")):
            self.visit_children(node)

    def visit_ambient_declaration(self, node: Node) -> None:
        self.checker.defined.update(re.findall(r"\w+", text_of(node)))


def _is_called(name: str, statement: Node) -> bool:
    return re.search(rf"(?<![\w$.]){re.escape(name)}\(", text_of(statement.parent)) is not None
