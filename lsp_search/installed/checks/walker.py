"""Goes through code in order, keeping track of what each variable is known to hold."""

import re
from collections import ChainMap, Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import ClassVar

from tree_sitter import Node

from lsp_search.context.languages import language_for
from lsp_search.context.syntax import deadline, parse
from lsp_search.installed.checks.api_checker import ApiChecker, Value
from lsp_search.installed.readers.syntax import named_child, text_of

# Of processor time for 50,000 characters. The grammars are quadratic on some broken code.
MAX_PARSE_SECONDS = 0.25


def tree_of(code: str, language_id: str) -> Node:
    """Raises TimeoutError."""
    is_late = deadline(MAX_PARSE_SECONDS * max(1, len(code) / 50_000))
    return parse(language_for(language_id), code.encode(errors="replace"), is_enough=is_late).root_node


class Walker:
    """A language adds a `visit_<node type>` method for each construct that binds or uses a name."""

    conventions: ClassVar[dict[str, tuple[str, ...]]]  # the modules that a name means if nothing binds it

    def __init__(self, checker: ApiChecker) -> None:
        self.checker = checker
        self.variables: ChainMap[str, Value | None] = ChainMap()

    def visit(self, node: Node | None) -> Value | None:
        if node is None or node.is_error:
            return None
        value: Value | None = getattr(self, f"visit_{node.type}", self.visit_children)(node)
        return value

    def visit_children(self, node: Node) -> None:
        for child in node.named_children:
            self.visit(child)

    def visit_field(self, node: Node, name: str) -> Value | None:
        return self.visit(node.child_by_field_name(name))

    def visit_identifier(self, node: Node) -> Value | None:
        name = text_of(node)
        if name not in self.variables and name in self.conventions:
            return self.checker.module(*self.conventions[name])
        return self.variables.get(name)

    def visit_parenthesized_expression(self, node: Node) -> Value | None:
        return self.visit(named_child(node))

    def bind(self, target: Node | None, value: Value | None) -> None:
        """Only a plain name takes the value. Whatever a pattern may bind becomes unknown."""
        if target and target.type == "identifier":
            self.variables[text_of(target)] = value
        else:
            self.variables.update(dict.fromkeys(re.findall(r"[\w$]+", text_of(target))))

    @contextmanager
    def scope(self) -> Iterator[None]:
        outer = self.variables
        self.variables = outer.new_child()
        yield
        self.variables = outer

    def visit_branches(self, node: Node) -> None:
        """Any of its parts may not run, so a variable that may have either of two values becomes unknown."""
        before = self.variables
        outcomes = []
        for child in node.named_children:
            self.variables = before.new_child()
            self.visit(child)
            outcomes.append(self.variables.maps[0])
        self.variables = before
        assigned = Counter(name for outcome in outcomes for name in outcome)
        for outcome in outcomes:
            before.update(
                {
                    name: None if name in before or assigned[name] > 1 else value
                    for name, value in outcome.items()
                }
            )

    @contextmanager
    def excused(self, applies: object) -> Iterator[None]:
        before = self.checker.excused
        self.checker.excused = before or bool(applies)
        yield
        self.checker.excused = before
