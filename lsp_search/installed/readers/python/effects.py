"""Statements that export, document or add names other than by binding them."""

import re

from tree_sitter import Node

from lsp_search.installed.readers.python import dynamic, syntax
from lsp_search.installed.readers.python.conventions import DOC_SETTERS
from lsp_search.installed.readers.python.model import Binding, PythonModule
from lsp_search.installed.readers.syntax import text_of

_GLOBAL = re.compile(r"global ([\w, ]+)\n")
_SETATTR = re.compile(r"setattr\(\s*([A-Z_][\w.]*),")


def note_exports(module: PythonModule, value: Node | None) -> None:
    """An assignment to `__all__`."""
    module.exported.update(syntax.QUOTED_NAME.findall(text_of(value)))
    if value:
        module.lists_all = value.type in ("list", "tuple") and all(
            item.type == "string" for item in syntax.statements(value)
        )


def note_statement(module: PythonModule, node: Node) -> None:
    """A call or an augmented assignment at the top level."""
    subject = text_of(node.named_child(0))
    if subject.startswith("__all__"):
        names = syntax.QUOTED_NAME.findall(text_of(node))
        module.exported.update(names)
        module.lists_all &= bool(names)
    elif node.type == "call" and (prefix := DOC_SETTERS.get(subject.rpartition(".")[2])) is not None:
        _note_new_doc(module, prefix, syntax.arguments(node))


def note_patch(module: PythonModule, owner: Binding | None, target: str, value: Node | None) -> None:
    """An assignment to an attribute of something."""
    parent, _, name = target.rpartition(".")
    parent = f"{owner.name}.{parent}" if owner else parent
    if name != "__doc__":
        module.patches.append((parent, name))
    elif doc := syntax.string(value):
        module.attached_docs.append((parent, doc))
    else:
        module.borrowed_docs.append((parent, text_of(value).removesuffix(".__doc__")))


def note_dynamic_names(module: PythonModule, source: str) -> None:
    module.scope.is_dynamic |= dynamic.writes_globals(source)
    module.patches += [(target, None) for target in _SETATTR.findall(source)]
    for names in _GLOBAL.findall(source):
        module.scope.unlisted.update(names.replace(",", " ").split())
    if module.is_package and "__getattr__" in source:
        if "lazy" in source and not module.lists_all:
            module.lazy_names.update(syntax.QUOTED_NAME.findall(source))
        module.lazy_names.update(module.exported)


def _note_new_doc(module: PythonModule, prefix: str, given: list[Node]) -> None:
    """`(module, name, doc)`, where the module may be absent and doc be `(member, doc)`."""
    if given and given[-1].type == "tuple":
        given = given[:-1] + list(syntax.statements(given[-1]))
    *path, doc = [text for text in map(syntax.string, given) if text] or [""]
    if path:
        module.attached_docs.append((prefix + ".".join(path[:1] if prefix else path), doc))
