"""Small questions about tree-sitter's nodes. It reads newer syntax than the server's own `ast` could."""

import ast
import contextlib
import inspect
import operator
import re
import warnings
from collections.abc import Iterator

from tree_sitter import Node

from lsp_search.installed.readers.syntax import text_of

MAX_SIGNATURE_CHARACTERS = 4000
QUOTED_NAME = re.compile(r"""["'](\w+)["']""")
_DOTTED = re.compile(r"[\w.]+")
_COMMENT = re.compile(r"(?:^|\s)#\s.*")
_VERSION_TEST = re.compile(r"sys\.version_info *(>=|<) *\((\d{1,3}), *(\d{1,3})\b[^)]*\)")


def dotted(node: Node | None) -> str:
    """`a.b` for `a.b` and `a.b[int]`, and nothing for any other expression."""
    if node and node.type in ("type", "generic_type", "subscript"):
        return dotted(node.named_child(0))
    if node and node.type in ("identifier", "attribute") and _DOTTED.fullmatch(name := text_of(node)):
        return name
    return ""


def string(node: Node | None) -> str | None:
    """The value of a string literal, also through the usual `dedent(…)`, `% …` and `.format(…)`."""
    match node.type if node else None, node:
        case "string", Node() as literal:
            return _unquoted(text_of(literal))
        case "concatenated_string", Node() as literals:
            return "".join(string(child) or "" for child in literals.named_children)
        case "parenthesized_expression" | "binary_operator" | "attribute", Node() as outer:
            return string(outer.named_child(0))
        case "call", Node() as call:
            function = call.child_by_field_name("function")
            if text_of(function).endswith("dedent"):
                return string(next(iter(arguments(call)), None))
            return string(function)
    return None


def docstring(statement: Node | None) -> str:
    is_bare = statement and statement.type == "expression_statement"
    value = statement.named_child(0) if statement and is_bare else None
    return clean(string(value) or "") if value and value.type.endswith("string") else ""


def clean(doc: str) -> str:
    return inspect.cleandoc(doc).rstrip() if "\n" in doc else doc.strip()


def statements(block: Node | None) -> Iterator[Node]:
    child = block.named_child(0) if block and block.named_child_count else None
    while child:
        if child.type != "comment":
            yield child
        child = child.next_named_sibling


def arguments(call: Node) -> list[Node]:
    listed = call.child_by_field_name("arguments")
    return [child for child in listed.named_children if child.type != "comment"] if listed else []


def one_line(node: Node | None) -> str:
    """A parameter list, annotation or value without its comments and line breaks."""
    if not node or node.end_byte - node.start_byte > 10 * MAX_SIGNATURE_CHARACTERS:
        return ""
    line = text_of(node)
    if "\n" in line:
        line = " ".join(_COMMENT.sub("", line).split())
        line = line.replace("( ", "(").replace("[ ", "[").replace(", )", ")").replace(", ]", "]")
        line = line.replace(" )", ")").replace(" ]", "]")
    return line[:MAX_SIGNATURE_CHARACTERS]


def holds(condition: str, version: tuple[int, int] | None) -> bool | None:
    """Whether the condition of an `if` is true for this version of Python, or None if that depends."""
    if "__main__" in condition and "==" in condition:
        return False
    if version is None or "version_info" not in condition:
        return None
    alternatives = [
        [_compares(test, version) for test in part.split(" and ")] for part in condition.split(" or ")
    ]
    if any(all(tests) for tests in alternatives):
        return True
    return False if all(False in tests for tests in alternatives) else None


def _compares(test: str, version: tuple[int, int]) -> bool | None:
    match = _VERSION_TEST.fullmatch(test.strip())
    if not match:
        return None
    return bool((operator.ge if match[1] == ">=" else operator.lt)(version, (int(match[2]), int(match[3]))))


def _unquoted(literal: str) -> str:
    quoted = literal.lstrip("rRbBuUfFtT")
    if "\\" in quoted and "r" not in literal[: -len(quoted)].lower():
        with contextlib.suppress(SyntaxError, ValueError), warnings.catch_warnings(action="ignore"):
            value = ast.literal_eval(quoted)
            if isinstance(value, str):
                return value.encode(errors="replace").decode()  # an escape can spell a lone surrogate
    marks = 3 if quoted.startswith(('"""', "'''")) else 1
    return quoted[marks:-marks]
