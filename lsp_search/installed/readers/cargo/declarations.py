"""Walks a crate's modules from its root file, and records what each declares."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

import tree_sitter_rust
from tree_sitter import Language, Node, Parser, Range

from lsp_search.installed.entry import Kind
from lsp_search.installed.readers.cargo.attributes import Attributes
from lsp_search.installed.readers.cargo.items import RustModule, Use
from lsp_search.installed.readers.cargo.templates import MacroTemplate
from lsp_search.installed.readers.files import PackageFiles
from lsp_search.installed.readers.symbols import MAX_DEPTH, Symbol
from lsp_search.installed.readers.syntax import field_text, first_word, signature_of, text_of

MAX_MACRO_DEPTH = 6  # each level is parsed again
MAX_EXPANDED_CHARACTERS = 2_000_000  # that the macros of one crate may give

_LEAST_EXPANSION = 400  # a short one costs a parse too
_RUST = Language(tree_sitter_rust.language())
_KINDS: dict[str, Kind] = {
    **dict.fromkeys(("struct_item", "enum_item", "union_item"), "class"),
    **dict.fromkeys(("trait_item", "type_item", "associated_type"), "type"),
    **dict.fromkeys(("function_item", "function_signature_item"), "function"),
    **dict.fromkeys(("const_item", "static_item", "field_declaration", "enum_variant"), "attribute"),
}
_DECLARES = re.compile(rb"\b(?:pub|mod|impl|use|fn|macro_rules)\b")
_PRIMITIVE = re.compile(r"(str|char|f32|f64)|\[T\]")
_TYPE_PATH = re.compile(r"(?:dyn )?([\w:]+)")
# As rustfmt lays out a function's body: deeper than the braces around it.
_BODY = re.compile(
    rb"^(( *+)(?:pub\S* )?(?:const |async |unsafe )*fn .*\{\n)((?:\2 .*\n|\n)++)(?=\2\}$)", re.MULTILINE
)


class _ItemContext(NamedTuple):
    path: str
    source: bytes
    folder: str  # where the files of its submodules are
    depth: int = 0
    macro_depth: int = 0
    call_line: int | None = None  # of the macro call that made this source

    def line_of(self, node: Node) -> int:
        return node.start_point.row if self.call_line is None else self.call_line


class Crate:
    def __init__(self, files: PackageFiles, root_path: str, others: dict[str, RustModule]) -> None:
        """`others` are the crates in the same package that this one builds on."""
        self.root = RustModule("module")
        self._others = others
        self.sources: dict[str, bytes] = {}
        self.primitives: dict[str, dict[str, Symbol]] = {}  # the methods that it gives to `str` and its like
        self._files = files
        self._implementations: list[tuple[RustModule, str, Symbol]] = []  # a type as written, and members
        self._templates: dict[str, MacroTemplate] = {}
        self._room = MAX_EXPANDED_CHARACTERS
        self._read_file(self.root, Attributes(), root_path, posixpath.dirname(root_path), 0)
        for name in others.keys() - self.root.names.keys():
            self.root.bind(name, others[name], False)
        for module, type_name, block in self._implementations:
            if primitive := _PRIMITIVE.fullmatch(type_name):
                self.primitives.setdefault(primitive[1] or "slice", {}).update(block.declared)
            for target in _types_named(module, type_name):
                for name, member in block.declared.items():
                    if name not in target.declared or target.declared[name].kind != "method":
                        target.declared[name] = member

    def _read_file(
        self, module: RustModule, attributes: Attributes, path: str, folder: str, depth: int
    ) -> None:
        if path not in self.sources and (source := self._files.read(path)):
            self.sources[path] = source
            place = _ItemContext(path, _BODY.sub(_blank_body, source), folder, depth)
            module.path, module.line = path, 0
            self._fill(module, attributes, Parser(_RUST).parse(place.source).root_node, place)

    def _fill(self, module: RustModule, attributes: Attributes, body: Node, place: _ItemContext) -> None:
        for node, above, at in self._items(body, place, attributes):
            public = _is_public(node, above)
            if node.type == "mod_item":
                self._submodule(module, node, above, at)
            elif node.type == "use_declaration":
                for path, name in _used(node.child_by_field_name("argument"), ()):
                    origin = _symbol("attribute", node, above, at, f"pub use {'::'.join(path)}")
                    if name == "*":
                        module.globs.append((Use(module, path, origin), public))
                    elif name != "_":
                        module.bind(name, Use(module, path, origin), public)
            elif (
                node.type == "extern_crate_declaration" and (name := field_text(node, "name")) in self._others
            ):
                module.bind(field_text(node, "alias") or name, self._others[name], False)
            elif node.type == "impl_item":
                if not (node.child_by_field_name("trait") or above.has(r"doc\(hidden")):
                    self._members(block := Symbol("type"), node, at)
                    self._implementations.append((module, field_text(node, "type"), block))
            elif node.type == "macro_definition":
                name = field_text(node, "name")
                self._templates[name] = MacroTemplate(node)
                if above.has("macro_export") and not above.has(r"doc\(hidden"):
                    self.root.bind(name, _symbol("macro", node, above, at, f"macro_rules! {name}"), True)
            elif macro := above.has(r"proc_macro(?:_attribute|_derive\(\s*(\w+))?"):
                name = macro[1] or field_text(node, "name")
                usage = (
                    f"#[derive({name})]" if macro[1] else f"#[{name}]" if "_attr" in macro[0] else f"{name}!"
                )
                module.bind(name, _symbol("macro", node, above, at, usage), public)
            elif kind := _KINDS.get(node.type):
                symbol = _symbol(kind, node, above, at)
                module.bind(field_text(node, "name"), symbol, public)
                if kind in ("class", "type"):
                    self._members(symbol, node, at)
        module.doc, module.deprecated = attributes.doc(), bool(attributes.has("deprecated"))

    def _submodule(self, parent: RustModule, node: Node, attributes: Attributes, place: _ItemContext) -> None:
        name = field_text(node, "name")
        module = RustModule("module", place.path, place.line_of(node), f"mod {name}", parent=parent)
        module.internal = not _is_public(node, attributes)
        parent.bind(name, module, not module.internal)
        folder = posixpath.join(place.folder, name.removeprefix("r#"))
        if place.depth >= MAX_DEPTH:
            return
        if body := node.child_by_field_name("body"):
            self._fill(module, attributes, body, place._replace(folder=folder, depth=place.depth + 1))
        elif moved := attributes.has(r'(?:cfg_attr\([^\]]*?)?path\s*=\s*"([^"]+)"'):
            path = posixpath.normpath(posixpath.join(posixpath.dirname(place.path), moved[1]))
            self._read_file(module, attributes, path, posixpath.dirname(path), place.depth + 1)
        else:
            path = f"{folder}.rs" if self._files.exists(f"{folder}.rs") else f"{folder}/mod.rs"
            self._read_file(module, attributes, path, folder, place.depth + 1)

    def _members(self, owner: Symbol, node: Node, place: _ItemContext) -> None:
        body = node.child_by_field_name("body")
        all_public = node.type in ("trait_item", "enum_item")
        for member, above, at in self._items(body, place, Attributes()) if body else ():
            if (kind := _KINDS.get(member.type)) and _is_public(member, above, all_public):
                symbol = _symbol("method" if kind == "function" else kind, member, above, at)
                owner.declared.setdefault(field_text(member, "name"), symbol)

    def _items(
        self, body: Node, place: _ItemContext, inner: Attributes
    ) -> Iterator[tuple[Node, Attributes, _ItemContext]]:
        """Each item with its attributes, those within macro calls too. `inner` takes the `//!` ones."""
        above = Attributes()
        for node in body.named_children:
            if node.type in ("line_comment", "block_comment", "attribute_item", "inner_attribute_item"):
                text = text_of(node)
                (inner if text.startswith(("//!", "/*!", "#!")) else above).add(text, place.path, self._files)
                continue
            node = node.children[0] if node.type == "expression_statement" else node
            if above.has(r"cfg\((?:all\()?test\b"):
                pass
            elif node.type == "macro_invocation":
                yield from self._expanded(node, place)
            else:
                yield node, above, place
            above = Attributes()

    def _expanded(self, call: Node, place: _ItemContext) -> Iterator[tuple[Node, Attributes, _ItemContext]]:
        tokens, template = call.children[-1], self._templates.get(field_text(call, "macro"))
        if place.macro_depth >= MAX_MACRO_DEPTH:
            return
        if not (template and (text := template.expand(text_of(tokens)[1:-1], self._room))):
            yield from self._within_macro(tokens, place)
            return
        self._room -= max(len(text), _LEAST_EXPANSION)
        source = _BODY.sub(_blank_body, text.encode())
        place = place._replace(
            source=source, macro_depth=place.macro_depth + 1, call_line=place.line_of(call)
        )
        yield from self._items(Parser(_RUST).parse(source).root_node, place, Attributes())

    def _within_macro(
        self, tokens: Node, place: _ItemContext
    ) -> Iterator[tuple[Node, Attributes, _ItemContext]]:
        """Most macros among items only wrap items (`cfg_rt! { … }`), so their tokens are read as such."""
        start, end = tokens.start_byte + 1, tokens.end_byte - 1
        if place.macro_depth >= MAX_MACRO_DEPTH or not _DECLARES.search(place.source, start, end):
            return
        place = place._replace(macro_depth=place.macro_depth + 1)
        if place.source[start : start + 100].split()[:1] == [b"if"]:  # cfg_if!
            for branch in tokens.named_children:
                if branch.type == "token_tree" and place.source[branch.start_byte] == ord("{"):
                    yield from self._within_macro(branch, place)
            return
        parser = Parser(_RUST, included_ranges=[Range(tokens.start_point, tokens.end_point, start, end)])
        yield from self._items(parser.parse(place.source).root_node, place, Attributes())


def _blank_body(found: re.Match[bytes]) -> bytes:
    """Bodies are most of the code and declare nothing, so they are not parsed."""
    return found[1] + b"\n" * found[3].count(b"\n")


def _is_public(node: Node, attributes: Attributes, implied: bool = False) -> bool:
    return (implied or first_word(node) == "pub") and not attributes.has(r"doc\(hidden")


def _symbol(
    kind: Kind, node: Node, attributes: Attributes, place: _ItemContext, signature: str = ""
) -> Symbol:
    body = node.child_by_field_name("body")
    is_tuple = body and body.type == "ordered_field_declaration_list"
    return Symbol(
        kind,
        place.path,
        place.line_of(node),
        signature or signature_of(node, None if is_tuple else body),
        attributes.doc(),
        deprecated=bool(attributes.has("deprecated")),
        internal=bool(attributes.has(r"doc\(hidden|unstable\(")),
    )


def _types_named(module: RustModule, text: str) -> list[Symbol]:
    found = _TYPE_PATH.match(text)
    items = module.resolve(tuple(found[1].split("::"))) if found else []
    return [item for item in items if item.kind in ("class", "type")]


def _used(node: Node | None, prefix: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], str]]:
    """The path of each thing that a `use` tree brings in, and the name that it gets."""
    if node is None or len(prefix) > MAX_DEPTH or node.type.endswith("comment"):
        return
    if node.type in ("use_list", "scoped_use_list"):
        prefix += tuple(re.findall(r"[\w#]+", field_text(node, "path")))
        for child in (node.child_by_field_name("list") or node).named_children:
            yield from _used(child, prefix) if child.type != "use_list" else ()
        return
    is_renamed = node.type == "use_as_clause"
    path = prefix + tuple(re.findall(r"[\w#]+", field_text(node, "path") if is_renamed else text_of(node)))
    path = path[:-1] if path[1:] and path[-1] == "self" else path
    if path:
        yield path, "*" if node.type == "use_wildcard" else field_text(node, "alias") or path[-1]
