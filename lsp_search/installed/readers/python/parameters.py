"""Reads a function's parameters: how they are shown, their docs, and the keywords that they accept."""

import re
from collections.abc import Iterable

from tree_sitter import Node

from lsp_search.installed.readers.python import syntax
from lsp_search.installed.readers.python.model import Binding
from lsp_search.installed.readers.syntax import field_text, text_of
from lsp_search.installed.signatures import split_signature

_ANNOTATED = re.compile(r"(?:\w+\.)?Annotated\[")
_SUBSCRIPTS = ("subscript", "generic_type")
_SELF = re.compile(r"^\((?:(?:__)?self|cls)\b(?:: *[\w.]+(?:\[[^\]]*\])?)?(?:, *(?:/(?:, *)?)?)?")
_NAME = re.compile(r"\*{0,2}\w*")
# Also finds some names inside annotations and defaults, which can only make the code check say less.
_KEYWORD = re.compile(r"(?<=[(,]) ?(\w+)(?=[:=,)]| =)")
_REST = re.compile(r"[(,] ?\*\*(\w+)")
_PASSES_ON = re.compile(r"super\([^()]*\)\.__init__\((?:[^()]|\([^()]*\))*?\*\*(\w+)")


def read_parameters(function: Binding, parameters: Node | None, body: Node | None) -> None:
    """`Annotated[int, Doc("…")]` is shown as `int`, and its text joins the docstring."""
    if parameters and b"Annotated[" in (parameters.text or b""):
        fields: list[str] = []
        shown = [
            _without_metadata(parameter, function.doc, fields) for parameter in syntax.statements(parameters)
        ]
        function.signature = f"({', '.join(shown)})"
        function.doc = "\n\n".join(filter(None, [function.doc, *fields]))
    else:
        function.signature = syntax.one_line(parameters)
    if function.name == "__init__" and "**" in function.signature:
        source = text_of(body)
        if passed := _PASSES_ON.search(source):
            function.passes_on = True
            function.is_wrapped |= len(re.findall(rf"\b{passed[1]}\b", source)) > 1  # it may take some out


def _without_metadata(parameter: Node, doc: str, fields: list[str]) -> str:
    if not (annotation := parameter.child_by_field_name("type")):
        return syntax.one_line(parameter)
    name, default = text_of(parameter.named_child(0)), parameter.child_by_field_name("value")
    declared, about = read_annotation(annotation)
    if about and f":param {name}:" not in doc:
        fields.append(f":param {name}: " + about.replace("\n", "\n    "))
    return f"{name}: {declared}" + (f" = {syntax.one_line(default)}" if default else "")


def read_annotation(annotation: Node) -> tuple[str, str]:
    """The type, and what its metadata says of it."""
    subscript = annotation.named_child(0) if _ANNOTATED.match(text_of(annotation)) else None
    items = list(syntax.statements(subscript))[1:] if subscript and subscript.type in _SUBSCRIPTS else []
    items = list(syntax.statements(items[0])) if items and items[0].type == "type_parameter" else items
    return syntax.one_line(items[0] if items else annotation), "\n\n".join(
        filter(None, map(_said_by, items[1:]))
    )


def _said_by(metadata: Node) -> str:
    """The text of `Doc("…")`, `Field(description="…")` or `deprecated("…")`."""
    call = metadata.named_child(0) if metadata.type == "type" else metadata
    if not call or call.type != "call":
        return ""
    called = field_text(call, "function").rpartition(".")[2]
    for argument in syntax.arguments(call):
        if field_text(argument, "name") == "description":
            return syntax.clean(syntax.string(argument.child_by_field_name("value")) or "")
        if called in ("Doc", "deprecated"):
            return "Deprecated: " * (called == "deprecated") + syntax.clean(syntax.string(argument) or "")
    return ""


def without_self(signature: str) -> str:
    return _SELF.sub("(", signature)


def keywords_of(signatures: Iterable[str]) -> tuple[str, ...] | None:
    """None if a call may pass any keyword, or a signature was too long to keep whole."""
    found: dict[str, None] = {}
    for signature in signatures:
        is_whole = signature.startswith("(") and len(signature) < syntax.MAX_SIGNATURE_CHARACTERS
        if not is_whole or signature == "(...)" or _REST.search(signature):
            return None
        found |= dict.fromkeys(_KEYWORD.findall(signature))
    return tuple(found)


def with_passed_on(own: str, base: str) -> str:
    """A constructor's parameters, with those of its base's in place of the `**kwargs` that it passes on."""
    (_, mine, _), (_, theirs, _) = split_signature(own), split_signature(base)
    names = [_name(parameter) for parameter in mine]
    added = [p for p in theirs if p.startswith("**") or (_name(p).isidentifier() and _name(p) not in names)]
    marker = [] if any(name.count("*") == 1 for name in names) or not added or added[0][0] == "*" else ["*"]
    return f"({', '.join([*mine[:-1], *marker, *added])})"


def _name(parameter: str) -> str:
    return (_NAME.match(parameter) or [""])[0]
