"""Fills a symbol from one of its declarations: its JSDoc, signature, bases and members."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from lsp_search.installed.entry import Kind
from lsp_search.installed.readers.npm.scopes import NameLink, Overload, Scope
from lsp_search.installed.readers.syntax import (
    block_comment_text,
    field_text,
    first_word,
    named_child,
    signature_of,
    text_of,
)
from lsp_search.installed.signatures import MAX_OVERLOADS, split_signature

BRIEF_DOC_CHARACTERS = 400
MAX_NESTING = 4  # of object types within object types

FUNCTIONS = {
    "function_signature", "function_declaration", "generator_function_declaration", "function_expression",
    "generator_function", "arrow_function", "function_type",
}  # fmt: skip
CLASSES = {"class_declaration", "abstract_class_declaration", "class"}
_METHODS = {"method_signature", "abstract_method_signature", "method_definition", "construct_signature"}
_BODIES = {"object_type", "object"}
_PRECEDENCE: list[Kind] = ["attribute", "module", "type", "method", "function", "class"]
_DOTTED = re.compile(r"(?:extends |typeof )?([\w$]+(?:\.[\w$]+)*)\s*(?:<|,|$)")
# Types that have no member which their first argument lacks.
_SAME_MEMBERS = re.compile(r"\w*Omit\w*|\w*Required|Partial|Readonly|Prettify|Simplify")
_DEPRECATED = re.compile(r"^\s*@deprecated\b", re.MULTILINE)
_PRIVATE = re.compile(r"@(?:internal|private|ignore|hidden|api private)\b")
_OPTIONAL = re.compile(r"\.\.\.|this:|[\w$]+(?:\?| =)")
_LICENCE = re.compile(r"@license|Copyright\b")


class SourceFile(NamedTuple):
    path: str
    is_brief: bool  # its package is too large to keep whole


def documented(parent: Node, is_brief: bool) -> Iterator[tuple[Node, str]]:
    """Each child with the JSDoc above it, or only with the start of that."""
    doc = ""
    for node in parent.named_children:
        if node.type == "comment":
            text = text_of(node)
            if text.startswith("/**") and not _LICENCE.search(text, 0, 200):
                doc = _start_of(text) if is_brief else block_comment_text(text)
        elif node.type != "decorator":
            yield node, doc
            doc = ""


def _start_of(comment: str) -> str:
    start = block_comment_text(comment[:BRIEF_DOC_CHARACTERS].removesuffix("*/") + "*/").partition("\n@")[0]
    return start + "\n@deprecated" * ("* @deprecated" in comment)


def is_data(node: Node) -> bool:
    """Whether it declares a type with no methods."""
    body = node.child_by_field_name("body") if node.type == "interface_declaration" else None
    return node.type == "type_alias_declaration" or bool(
        body and _METHODS.isdisjoint(m.type for m in body.children)
    )


def reference(scope: Scope, node: Node) -> NameLink | None:
    """If the node is a dotted name, with or without type arguments. `Partial<Options>` leads to `Options`."""
    while node.type == "generic_type" and _SAME_MEMBERS.fullmatch(field_text(node, "name")):
        node = named_child(node.children[-1]) or node.children[0]
    if node.end_byte - node.start_byte > 1000 or node.type in ("predefined_type", "literal_type", "number"):
        return None
    found = _DOTTED.match(text_of(node))
    is_compound = node.type in ("union_type", "array_type", "conditional_type", "lookup_type")
    return NameLink(scope, tuple(found[1].split("."))) if found and not is_compound else None


def describe(symbol: Scope, kind: Kind, node: Node, doc: str, path: str, signature: str) -> None:
    """A name is deprecated only if each of its declarations is."""
    deprecated = "@deprecated" in doc and bool(_DEPRECATED.search(doc))
    if not symbol.path:
        symbol.kind, symbol.deprecated = kind, deprecated
    if not symbol.path or (doc and (not symbol.doc or (_DEPRECATED.search(symbol.doc) and not deprecated))):
        symbol.path, symbol.line, symbol.doc = path, node.start_point.row, doc
        symbol.internal = "@" in doc and bool(_PRIVATE.search(doc))
    symbol.deprecated &= deprecated
    symbol.kind = max(symbol.kind, kind, key=_PRECEDENCE.index)
    if kind in ("function", "method") and (symbol.overloads or not symbol.signature):
        _add_overload(
            symbol, signature, doc, deprecated, node.start_point.row if path == symbol.path else symbol.line
        )
    elif signature not in symbol.signature and symbol.signature.count("\n") < MAX_OVERLOADS - 1:
        symbol.signature = f"{symbol.signature}\n{signature}".lstrip("\n")


def _add_overload(symbol: Scope, signature: str, doc: str, deprecated: bool, line: int) -> None:
    """Special cases come first in a declaration file. The usual form asks for least, but for something."""
    if not symbol.overloads:
        symbol.signature, symbol.overloads = signature, (Overload((deprecated,), signature, doc, line),)
        return
    known = {
        each.signature: each for each in (Overload((deprecated,), signature, doc, line), *symbol.overloads)
    }
    ranked = (each._replace(rarity=(each.rarity[0], *_demands(each))) for each in known.values())
    usual, *_ = symbol.overloads = tuple(sorted(ranked)[:MAX_OVERLOADS])
    symbol.signature = "\n".join(each.signature for each in symbol.overloads)
    if 2 * len(usual.doc) > len(symbol.doc):  # else only another overload is really documented
        symbol.doc, symbol.line = usual.doc, usual.line


def _demands(overload: Overload) -> tuple[int, int, int]:
    """Among those that ask as much, the one with far longer docs is the usual one."""
    parameters = split_signature(overload.signature)[1]
    required = sum(not _OPTIONAL.match(parameter) for parameter in parameters)
    return (required if parameters else MAX_OVERLOADS), -(len(overload.doc) // 500), len(overload.signature)


def define(
    symbol: Scope, node: Node, doc: str, scope: Scope, file: SourceFile, label: str = "", depth: int = 0
) -> None:
    """`node` declares a function, class, type, variable or member. `label` goes before its signature."""
    value = node.child_by_field_name("value") or node.child_by_field_name("right")
    annotation = None if node.type in _METHODS else node.child_by_field_name("type")
    shape = (annotation.children[-1] if annotation else value) or node
    kind = _kind(node, shape, is_member=depth > 0)
    body = shape if shape.type == "object" else shape.child_by_field_name("body")
    describe(symbol, kind, node, doc, file.path, label + signature_of(node, body))
    symbol.is_cut = file.is_brief and bool(symbol.doc)
    if kind in ("function", "method") or depth >= MAX_NESTING:
        return
    parts = [shape]
    while parts[0].type == "intersection_type":
        parts[:1] = parts[0].named_children
    for part in parts:
        if members := part if part.type in _BODIES else part.child_by_field_name("body"):
            _add_members(symbol, members, scope, file, depth + 1)
            symbol.extends += tuple(
                reference(scope, base) or NameLink(scope, ("?",)) for base in _heritage(part)
            )
        elif not depth and (found := reference(scope, part)):
            symbol.extends += (found,)
        else:
            symbol.is_open = True
    symbol.is_open |= shape.type == "object" or shape.has_error


def _kind(node: Node, shape: Node, is_member: bool) -> Kind:
    if node.type in ("interface_declaration", "type_alias_declaration", "enum_declaration"):
        return "type"
    if shape.type in CLASSES:
        return "class"
    if node.type in _METHODS and not any(child.type in ("get", "set") for child in node.children[:3]):
        return "method"
    if shape.type in FUNCTIONS:
        return "method" if is_member else "function"
    return "attribute"


def _heritage(node: Node) -> Iterator[Node]:
    for child in node.named_children:
        if child.type == "extends_type_clause":
            yield from child.named_children
        elif (
            child.type == "class_heritage" and (first := child.named_children[0]).type != "implements_clause"
        ):
            yield first.child_by_field_name("value") or first


def _add_members(owner: Scope, body: Node, scope: Scope, file: SourceFile, depth: int) -> None:
    for node, doc in documented(body, file.is_brief):
        name = field_text(node, "name") or field_text(node, "key") or field_text(node, "property")
        name = (text_of(node) if node.type.endswith("identifier") else name).strip("\"'")
        name = "constructor" if node.type == "construct_signature" else name
        value = node.child_by_field_name("value") if node.type == "pair" else node
        if node.type in ("index_signature", "spread_element", "ERROR"):
            owner.is_open = True
        elif node.type == "call_signature":
            owner.call = owner.call or Scope("function")
            describe(owner.call, "function", node, doc, file.path, f"function {signature_of(node)}")
        elif not name.replace("$", "_").isidentifier() or first_word(node) == "private":
            continue
        elif body.type == "object" and value and value.type.endswith("identifier"):
            owner.exports[name] = NameLink(scope, (text_of(value),))
        else:
            table = owner.exports if body.type == "object" else owner.declared
            member = table.setdefault(name, Scope("attribute"))
            if isinstance(member, Scope):
                define(member, node, doc, scope, file, depth=depth)
