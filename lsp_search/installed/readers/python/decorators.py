"""What decorators, and a warning on a function's first line, tell about a definition."""

import re

from tree_sitter import Node

from lsp_search.installed.readers.python import conventions, syntax
from lsp_search.installed.readers.python.model import Binding
from lsp_search.installed.readers.syntax import field_text, text_of

_GIVES_DOC = re.compile(r"doc|wraps|appender", re.IGNORECASE)


def apply_decorators(definition: Binding, decorators: list[Node]) -> None:
    for decorator in decorators:
        node = decorator.named_child(0) if decorator.type == "decorator" else None
        if node is None:
            continue
        is_call = node.type == "call"
        name = text_of(node.child_by_field_name("function") if is_call else node).rpartition(".")[2]
        given = syntax.arguments(node) if is_call else []
        if name in conventions.DEPRECATING_DECORATORS:
            said = [text for text in map(syntax.string, given) if text and " " in text]
            definition.deprecation = said[0] if said else ""
        elif definition.kind == "function" and (
            name.lower().endswith("property") or name in conventions.PROPERTY_DECORATORS
        ):
            definition.kind = "property"
        elif given and _GIVES_DOC.search(name):
            source = given[0].named_child(0) if given[0].type == "binary_operator" else given[0]
            definition.doc = definition.doc or syntax.clean(syntax.string(source) or "")
            definition.doc_from = text_of(source).removesuffix(".__doc__")
        elif name not in conventions.PLAIN_DECORATORS:
            definition.is_wrapped = True
            if definition.scope:
                definition.scope.is_open = True
        definition.is_overload |= name == "overload"
        definition.is_wrapped |= name == "dataclass"  # its fields are its keywords


def warns_of_deprecation(statement: Node | None) -> str | None:
    """The message, if this statement warns of a deprecation whatever the arguments."""
    call = statement.named_child(0) if statement and statement.type == "expression_statement" else None
    is_warning = call and call.type == "call" and field_text(call, "function").endswith("warn")
    if not (call and is_warning and "deprecat" in text_of(call).lower()):
        return None
    return syntax.string(next(iter(syntax.arguments(call)), None)) or ""
