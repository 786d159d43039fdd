"""The names that Python code uses: whole files, fragments, doctests and IPython sessions."""

import re
from textwrap import dedent
from typing import ClassVar

from tree_sitter import Node

from lsp_search.installed.checks.api_checker import ApiChecker, Value
from lsp_search.installed.checks.walker import Walker, tree_of
from lsp_search.installed.readers.python.conventions import USUAL_NAMES
from lsp_search.installed.readers.syntax import field_text, first_word, named_child, text_of

_PROMPT = re.compile(r"^[ \t]*(?:>>>|In \[\d*\]:) ", re.MULTILINE)
_TYPED_LINE = re.compile(r"^[ \t]*(?:>>>|In \[\d*\]:|\.{3,5}:?) (.*)", re.MULTILINE)
_DOCSTRING = re.compile("\"\"\"|'''")
_MAGIC = re.compile(r"^[%!].*", re.MULTILINE)
_TESTS_VERSION = re.compile(r"hasattr|version|PY[23]|platform|os\.name|isinstance", re.IGNORECASE)
_CATCHES_ABSENCE = re.compile(r"except(?::|.*(?:ImportError|ModuleNotFoundError|AttributeError|TypeError))")


def check_python(code: str, checker: ApiChecker, is_guess: bool) -> None:
    if (prompt := _PROMPT.search(code)) and not _DOCSTRING.search(code, 0, prompt.start()):
        code = "\n".join(typed[1] if (typed := _TYPED_LINE.match(line)) else "" for line in code.split("\n"))
    root = tree_of(_MAGIC.sub("", dedent(code)), "python")
    if not (is_guess and root.has_error):
        _PythonWalker(checker).visit(root)


class _PythonWalker(Walker):
    conventions: ClassVar = {name: (module,) for name, module in USUAL_NAMES.items()}

    def _module(self, dotted: str, at: Node) -> Value | None:
        first, *rest = dotted.split(".")
        value = self.checker.module(first)
        for name in rest:
            value = self.checker.member(value, name, at)
            if value and value.options[0].entry.kind != "module":
                return None
        return value

    def visit_import_statement(self, node: Node) -> None:
        for item in node.children_by_field_name("name"):
            dotted, alias = field_text(item, "name") or text_of(item), field_text(item, "alias")
            module, first = self._module(dotted, item), dotted.partition(".")[0]
            self.variables[alias or first] = module if alias else self.checker.module(first)

    def visit_import_from_statement(self, node: Node) -> None:
        module = self._module(field_text(node, "module_name"), node)
        for item in node.children_by_field_name("name"):
            name = field_text(item, "name") or text_of(item)
            self.variables[field_text(item, "alias") or name] = self.checker.member(module, name, item)

    def visit_attribute(self, node: Node) -> Value | None:
        return self.checker.member(
            self.visit_field(node, "object"), field_text(node, "attribute"), node.children[-1]
        )

    def _called(self, callee: Node | None) -> tuple[Value | None, Value | None]:
        """The function, and what it is a member of."""
        if not callee or callee.type != "attribute":
            return self.visit(callee), None
        receiver = self.visit_field(callee, "object")
        return self.checker.member(
            receiver, field_text(callee, "attribute"), callee.children[-1], is_called=True
        ), receiver

    def visit_decorator(self, node: Node) -> None:
        self._called(named_child(node))

    def visit_call(self, node: Node) -> Value | None:
        callee = node.child_by_field_name("function")
        function, receiver = self._called(callee)
        if text_of(callee) in ("setattr", "hasattr"):
            self.checker.defined.update(re.findall(r"""["'](\w+)""", field_text(node, "arguments")))
        arguments = node.child_by_field_name("arguments")
        self.visit(arguments)
        for argument in arguments.named_children if arguments and function else ():
            if argument.type == "keyword_argument":
                self.checker.keyword(function, receiver, field_text(argument, "name"), argument)
        if receiver and receiver.is_instance:  # an accessor such as `df.plot` is indexed as a class
            return self.checker.result(function, receiver)
        return self.checker.instance(function) or self.checker.result(function, receiver)

    def visit_keyword_argument(self, node: Node) -> None:
        self.visit_field(node, "value")

    def visit_assignment(self, node: Node) -> Value | None:
        value, target = self.visit_field(node, "right"), node.child_by_field_name("left")
        declared = self.checker.instance(self.visit_field(node, "type"))
        if target and target.type == "attribute":
            self.checker.defined.add(field_text(target, "attribute"))
            self.visit_field(target, "object")
        elif target and target.type == "subscript":
            self.visit(target)
        else:
            self.bind(target, value or declared)
        return value

    def visit_type(self, node: Node) -> Value | None:
        return self.visit(named_child(node))

    def visit_named_expression(self, node: Node) -> None:
        self.bind(node.child_by_field_name("name"), self.visit_field(node, "value"))

    def visit_as_pattern_target(self, node: Node) -> None:
        self.bind(node, None)

    visit_case_pattern = visit_as_pattern_target

    def visit_for_statement(self, node: Node) -> None:
        self.visit_field(node, "right")
        self.bind(node.child_by_field_name("left"), None)
        self.visit_field(node, "body")

    visit_for_in_clause = visit_for_statement

    def visit_list_comprehension(self, node: Node) -> None:
        with self.scope():
            for child in [*node.named_children[1:], named_child(node)]:
                self.visit(child)

    visit_set_comprehension = visit_dictionary_comprehension = visit_list_comprehension
    visit_generator_expression = visit_list_comprehension

    def visit_function_definition(self, node: Node) -> None:
        self.bind(node.child_by_field_name("name"), None)
        self.visit_field(node, "superclasses")
        parameters = node.child_by_field_name("parameters")
        with self.scope():
            for parameter in parameters.named_children if parameters else ():
                self.visit_field(parameter, "value")
                declared = self.checker.instance(self.visit_field(parameter, "type"))
                self.bind(named_child(parameter) if parameter.child_count else parameter, declared)
            self.visit_field(node, "body")

    visit_lambda = visit_class_definition = visit_function_definition

    def visit_decorated_definition(self, node: Node) -> None:
        """A decorator may register the function as a member of a library's class."""
        definition = node.child_by_field_name("definition")
        if definition and "register" in first_word(node):
            self.checker.defined.update(
                re.findall(r"\w+", first_word(node)), [field_text(definition, "name")]
            )
        self.visit_children(node)

    def visit_if_statement(self, node: Node) -> None:
        with self.excused(
            _TESTS_VERSION.search(field_text(node, "condition") or text_of(named_child(node, 1)))
        ):
            self.visit_branches(node)

    visit_conditional_expression = visit_if_statement

    def visit_try_statement(self, node: Node) -> None:
        with self.excused(any(_CATCHES_ABSENCE.match(text_of(clause)) for clause in node.named_children)):
            self.visit_branches(node)
