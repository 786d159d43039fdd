"""Finds the docs that do not stand in a definition's own body."""

import re

from lsp_search.installed.readers.python.model import Binding, PythonModule
from lsp_search.installed.readers.python.resolver import NameResolver
from lsp_search.installed.readers.python.syntax import clean

_BORROWING_STEPS = 4
# CPython takes this off a docstring, and makes it the signature.
_SIGNATURE_HEADER = re.compile(r"\A\w+\((?s:.{0,1000}?)\)\n--\n+")


def attach_docs(resolver: NameResolver) -> None:
    """Apply `add_newdoc` calls and assignments to `__doc__`."""
    for module in resolver.modules.values():
        top = module.name.partition(".")[0]
        for name, doc in module.attached_docs:
            found = resolver.spelled(name, module) or _anywhere(resolver, name, top, module)
            if found and (not found.doc or found.in_stub or found.kind != "class"):
                found.doc = _SIGNATURE_HEADER.sub("", clean(doc))
        for name, origin in module.borrowed_docs:
            if found := resolver.spelled(name, module):
                found.doc = found.doc or _borrowed(resolver, origin, module, _BORROWING_STEPS)


def doc_of(resolver: NameResolver, definition: Binding, steps: int = _BORROWING_STEPS) -> str:
    """Its own docs, else what a decorator copies, what was compiled, or what the overridden method has."""
    if definition.doc or not steps:
        return definition.doc
    if definition.doc_from and (doc := _borrowed(resolver, definition.doc_from, definition.module, steps)):
        return doc
    for binding in definition.module.scope.bindings.get(definition.name, ()) if not definition.owner else ():
        origin, _, name = binding.same_as.rpartition(".")
        if binding.kind == "import" and origin in resolver.modules and name in resolver.modules[origin].texts:
            return resolver.modules[origin].texts[name]
    for base in resolver.lineage(definition.owner)[1:] if definition.owner else ():
        if overridden := resolver.own_member(base, definition.name):
            return doc_of(resolver, overridden, steps - 1)
    # A package's stub may declare by itself what one of its modules implements.
    outer = definition.owner or definition
    twin = resolver.nearest(outer.module, outer.name) if outer.in_stub and outer.kind == "class" else None
    twin = resolver.member(twin, definition.name) if twin and definition.owner else twin
    return twin.doc if twin else ""


def _anywhere(resolver: NameResolver, name: str, top: str, module: PythonModule) -> Binding | None:
    """`add_newdoc` may name a place that only exists once compiled, so each package above is tried."""
    parts = name.split(".")
    if parts[0] != top:
        parts = [*module.name.split(".")[:-1], *parts]
    inner = max(n for n in range(len(parts)) if not n or ".".join(parts[:n]) in resolver.modules)
    tried = [[*parts[:n], *parts[inner:]] for n in range(inner, 0, -1)]
    tried += [[top, *parts[inner + 1 :]]] if parts[inner + 1 :] else []
    return next(filter(None, (resolver.absolute(".".join(path)) for path in tried)), None)


def _borrowed(resolver: NameResolver, expression: str, module: PythonModule, steps: int) -> str:
    variable, bracket, key = expression.partition("[")
    origin = resolver.spelled(variable, module)
    if origin is None:
        return ""
    shared = origin.module.texts.get(origin.name + bracket + key) or module.texts.get(expression)
    return clean(shared) if shared else doc_of(resolver, origin, steps - 1)
