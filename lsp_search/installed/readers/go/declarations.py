"""What the files of one Go package declare."""

import re
from collections.abc import Iterator
from copy import copy

import tree_sitter_go
from tree_sitter import Language, Node, Parser

from lsp_search.installed.entry import Kind
from lsp_search.installed.readers.symbols import Symbol
from lsp_search.installed.readers.syntax import block_comment_text, field_text, signature_of, text_of

_GO = Language(tree_sitter_go.language())
_DIRECTIVE = re.compile(r"//(?:[a-z0-9]+:[a-z0-9]|line |export |extern | ?\+build)")
_TYPE_NAME = re.compile(r"\(?\s*+(?:\w++\s++)?\*?\s*+([\w.]+)")
# As gofmt lays out a top-level block: tabs within, and the closing brace alone in the first column.
_BODY = re.compile(
    rb"^((?:func .*|var \w+ = .*(?<!struct)(?<!struct ))\{\n)((?:\t.*\n|\w*:?\n)++)(?=\}$)", re.MULTILINE
)


class _Embedded(Symbol):
    """An unexported type within another. `testing.T` and `testing.B` each have `Errorf` as their own."""

    def members(self) -> Iterator[tuple[str, Symbol]]:
        for hidden in self.inherits:
            if isinstance(hidden, Symbol):
                yield from ((name, copy(member)) for name, member in hidden.members())


class GoPackage:
    def __init__(self, all_public: bool) -> None:
        """`all_public` is for the package that documents the language's own `append` and `error`."""
        self._all_public = all_public
        self.module = Symbol("module")
        self._types: dict[str, Symbol] = {}  # unexported ones too: their methods show through embedding
        self._imports: dict[str, str] = {}
        self._path = ""

    def add_file(self, path: str, source: bytes) -> None:
        self._path, self._imports = path, {}
        for node, doc in _documented(Parser(_GO).parse(_BODY.sub(_blank_body, source)).root_node):
            if node.type == "package_clause":
                if not self.module.path or _rank_as_overview(doc) > _rank_as_overview(self.module.doc):
                    self.module.signature = text_of(node)
                    self._describe(self.module, node, doc)
            elif node.type == "import_declaration":
                for spec, _ in _specs(node, ""):
                    imported = field_text(spec, "path").strip('"')
                    self._imports[field_text(spec, "name") or imported.rpartition("/")[2]] = imported
            elif node.type == "function_declaration":
                self._declare(self.module, "function", node, doc)
            elif node.type == "method_declaration":
                if receiver := _TYPE_NAME.match(field_text(node, "receiver")):
                    self._declare(self._type(receiver[1]), "method", node, doc)
            elif node.type == "type_declaration":
                for spec, spec_doc in _specs(node, doc):
                    self._declare_type(spec, spec_doc)
            elif node.type in ("const_declaration", "var_declaration"):
                for spec, spec_doc in _specs(node, doc):
                    self._declare(self.module, "attribute", spec, spec_doc, node.type.partition("_")[0] + " ")

    def _is_public(self, name: str) -> bool:
        return name[:1].isupper() or self._all_public

    def _type(self, name: str) -> Symbol:
        return self._types.get(name) or self._types.setdefault(name, Symbol("type"))

    def _declare(self, owner: Symbol, kind: Kind, node: Node, doc: str, keyword: str = "") -> None:
        for name in map(text_of, node.children_by_field_name("name")):
            if self._is_public(name) and not (name in owner.declared and owner.declared[name].doc):
                signature = keyword + signature_of(node, node.child_by_field_name("body"))
                symbol = owner.declared[name] = Symbol(
                    kind, signature=signature if doc or not keyword else ""
                )
                self._describe(symbol, node, doc)

    def _declare_type(self, spec: Node, doc: str) -> None:
        name, definition = field_text(spec, "name"), spec.child_by_field_name("type")
        symbol = self._type(name)
        if symbol.doc or not definition:  # declared once for each platform
            return
        self._describe(symbol, spec, doc)
        if self._is_public(name):
            self.module.declared[name] = symbol
        if definition.type not in ("struct_type", "interface_type"):
            symbol.signature = "type " + signature_of(spec)
            if spec.type == "type_alias":
                self._embed(symbol, definition)
            return
        symbol.signature = "type " + signature_of(spec, definition.children[1])
        is_struct = definition.type == "struct_type"
        symbol.kind = "class" if is_struct else "type"
        for member, member_doc in _documented(definition.children[1] if is_struct else definition):
            if member.child_by_field_name("name"):
                self._declare(symbol, "attribute" if is_struct else "method", member, member_doc)
            else:
                self._embed(symbol, member.child_by_field_name("type") or member)

    def _embed(self, symbol: Symbol, node: Node) -> None:
        if found := _TYPE_NAME.match(text_of(node)):
            qualifier, _, name = found[1].rpartition(".")
            imported = self._imports.get(qualifier, qualifier)
            if qualifier or self._is_public(name):
                symbol.inherits += (f"{imported}.{name}" if qualifier else self._type(name),)
            else:
                symbol.inherits += (_Embedded("type", inherits=(self._type(name),)),)

    def _describe(self, symbol: Symbol, node: Node, doc: str) -> None:
        symbol.path, symbol.line, symbol.doc = self._path, node.start_point.row, doc
        symbol.deprecated = "\n\nDeprecated:" in "\n\n" + doc


def _blank_body(found: re.Match[bytes]) -> bytes:
    """Bodies are most of the source and declare nothing, so they are not parsed."""
    return found[0] if found[2].count(b"`") % 2 else found[1] + b"\n" * found[2].count(b"\n")


def _rank_as_overview(doc: str) -> tuple[bool, int]:
    return doc.startswith("Package "), 0 if doc.startswith("Copyright") else len(doc)


def _specs(declaration: Node, doc: str) -> Iterator[tuple[Node, str]]:
    """The names of a bracketed group share its doc, unless they have their own."""
    for node, own in _documented(declaration):
        if node.type.endswith("_spec_list"):
            yield from _specs(node, doc)
        else:
            yield node, own if len(own) > len(doc) or not doc else f"{own}\n\n{doc}".lstrip("\n")


def _documented(parent: Node) -> list[tuple[Node, str]]:
    """Each child, with the comments just above it or else the one beside it."""
    found: list[tuple[Node, str]] = []
    comments: list[Node] = []
    for node in parent.named_children:
        row = node.start_point.row
        if comments and comments[-1].end_point.row < row - 1:
            comments = []
        if node.type != "comment":
            found.append((node, _doc(comments)))
            comments = []
        elif found and found[-1][0].end_point.row == row:
            found[-1] = found[-1][0], found[-1][1] or _doc([node])
        else:
            comments.append(node)
    return found


def _doc(comments: list[Node]) -> str:
    texts = (text for text in map(text_of, comments) if not _DIRECTIVE.match(text))
    lines = (text[2:].removeprefix(" ") if text[1] == "/" else block_comment_text(text) for text in texts)
    return "\n".join(lines).strip("\n")
