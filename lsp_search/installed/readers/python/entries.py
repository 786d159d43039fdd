"""Turns a package's resolved definitions into entries."""

import re
from collections.abc import Callable, Iterator

from lsp_search.installed.entry import Entry, Kind
from lsp_search.installed.names import short_name
from lsp_search.installed.readers.python.conventions import UNNAMED_DOCS
from lsp_search.installed.readers.python.docstrings import attach_docs, doc_of
from lsp_search.installed.readers.python.model import Binding, Namespace, PythonModule
from lsp_search.installed.readers.python.naming import Naming, is_private
from lsp_search.installed.readers.python.parameters import keywords_of, with_passed_on, without_self
from lsp_search.installed.readers.python.resolver import NameResolver
from lsp_search.installed.readers.python.usage import Usage

_NAMES_NOTHING = re.compile(r"\((?:\*+\w+[^,]*?(?:, )?)+\)")  # `(*args, **kwargs)`
_SECTION = re.compile(r"^(?:[A-Z][\w ]+\n-{3,}|Args:|:param )", re.MULTILINE)
_SAYS_DEPRECATED = re.compile(r"\A\W{0,3}deprecated\b|^\.\. deprecated::", re.MULTILINE | re.IGNORECASE)
MAX_OVERLOADS = 3  # shown in a signature
_PLACEHOLDER = re.compile(r"^ *(?:%\([\w:.]+\)s|\$\{\w+\})$\n?", re.MULTILINE)  # filled in on import
_MEMBERLESS_BASES = {"object", "Generic", "Protocol"}
_CONSTRUCTORS = ("__init__", "__new__")

# The docs of a definition that has none in its files, by dotted name.
OtherDocs = Callable[[str], str]


def entries(
    modules: dict[str, PythonModule], usage: Usage, other_docs: OtherDocs | None = None
) -> Iterator[Entry]:
    resolver = NameResolver(modules)
    naming = Naming(resolver, usage)
    attach_docs(resolver)
    _apply_patches(resolver)
    borrowed = usage.borrowed(modules)
    for definition, names in naming.names.items():
        doc = definition.doc or (other_docs(names[0]) if other_docs and definition.in_stub else "")
        entry = _entry(resolver, naming, definition, doc or doc_of(resolver, definition))
        if definition.kind == "module":
            entry.borrows, borrowed = borrowed, ()  # said once for the package
        is_used = entry.uses > 1 or definition in naming.declared
        is_notable = is_used and not definition.owner and not entry.internal
        if definition.kind != "value" or entry.doc or entry.deprecated or is_notable:
            yield entry
    yield from _passed_on(resolver)
    yield from _errors(modules, naming)


def _entry(resolver: NameResolver, naming: Naming, definition: Binding, doc: str) -> Entry:
    name, *aliases = naming.names[definition]
    is_member = definition.owner is not None and name.rpartition(".")[0] not in resolver.modules
    aliases += [] if definition.owner else [definition.defined_as]
    entry = Entry(
        name=name,
        kind=_kind(definition, is_member),
        doc=_PLACEHOLDER.sub("", doc) if "%(" in doc or "${" in doc else doc,
        markup="docstring",
        signature=_signature(definition, name.rpartition(".")[2]),
        path=definition.path,
        line=definition.line,
        aliases=tuple(alias for alias in dict.fromkeys(aliases) if alias != name),
        deprecated=definition.deprecation is not None or _says_deprecated(doc),
        internal=definition in naming.internal or name.endswith("__"),
        uses=naming.uses(definition),
    )
    if definition.kind == "value" and any(
        style.type_word in definition.instance_of.lower() for style in UNNAMED_DOCS.values()
    ):
        entry.kind = "function"
        entry.signature = "" if doc else entry.signature  # its annotation says little to a caller
    elif definition.kind == "value" and not definition.owner:
        _describe_value(entry, resolver, naming, definition)
    if definition.deprecation and not _says_deprecated(doc):
        entry.doc = f"{doc}\n\nDeprecated: {' '.join(definition.deprecation.split())}".lstrip()
    if definition.kind == "class":
        _describe_class(entry, resolver, naming, definition)
    elif definition.kind == "function":
        entry.keywords = _keywords(definition)
    elif definition.kind == "module":
        module = definition.module
        entry.is_cut = module.is_cut
        names = resolver.names(module) - _imported_by_stub_alone(resolver, module)
        entry.other_members = tuple(sorted(names | module.scope.unlisted | module.exported))
        entry.is_open = _is_open(resolver, module, set())
    return entry


def _kind(definition: Binding, is_member: bool) -> Kind:
    match definition.kind:
        case "module" | "class":
            return definition.kind
        case "function":
            return "method" if is_member else "function"
    return "attribute"


def _signature(definition: Binding, name: str) -> str:
    match definition.kind:
        case "function":
            keyword = "async def" if definition.is_async else "def"
            return "\n".join(f"{keyword} {name}{parameters}" for parameters in _shown(definition))
        case "property":
            returned = definition.signature.partition(") -> ")[2]
            return f"{name}: {returned}" if returned else name
        case "value":
            return name + definition.signature
    return ""


def _shown(function: Binding) -> list[str]:
    """Its signature. Its overloads if they are all that it has, or say more."""
    forms = [function.signature, *function.overloads]
    forms = list(dict.fromkeys(map(without_self, forms) if function.owner else forms))
    named = [form for form in forms if not _NAMES_NOTHING.match(form) and "LiteralString" not in form]
    return named[:MAX_OVERLOADS] if named and (function.in_stub or named[0] != forms[0]) else forms[:1]


def _keywords(function: Binding) -> tuple[str, ...] | None:
    forms = [function.signature, *function.overloads * function.in_stub]
    return None if function.is_wrapped else keywords_of(forms)


def _says_deprecated(doc: str) -> bool:
    """A note among the parameters is about one of them."""
    return "eprecated" in doc and bool(_SAYS_DEPRECATED.search(_SECTION.split(doc, 1)[0]))


def _describe_value(entry: Entry, resolver: NameResolver, naming: Naming, value: Binding) -> None:
    """An object that is made to be called is shown as a function. Any other has its class as its base."""
    first = value.module.scope.bindings.get(value.same_as.partition(".")[0], [value])[0]
    if first is not value and not entry.doc and resolver.foreign(first):  # `Error = core.Error`
        entry.signature, entry.bases = "", (resolver.external(value.same_as, value.module),)
    made_from = value.partial_of or value.instance_of
    if not (source := made_from and resolver.spelled(made_from, value.module)):
        return
    if source.kind == "class" and source in naming.names and source not in naming.internal:
        entry.bases = (naming.names[source][0],)
        return
    called = resolver.member(source, "__call__") if source.kind == "class" else value.partial_of and source
    if called and called.kind == "function":
        entry.kind, entry.signature = "function", _signature(called, short_name(entry.name))
        entry.doc = entry.doc or called.doc
    if source.kind == "class":
        entry.doc = entry.doc or source.doc
        entry.bases = tuple(naming.names.get(source, ())[:1])


def _describe_constructor(entry: Entry, resolver: NameResolver, cls: Binding) -> None:
    lineage = [holder for holder in resolver.lineage(cls) if holder.name != "object"]
    inits, news = ([*filter(None, (resolver.own_member(h, name) for h in lineage))] for name in _CONSTRUCTORS)
    entry.signature = f"class {cls.name}"
    if not (found := inits or news) or found[0].kind != "function":
        return
    first, *above = found
    chain, parameters = [first], _shown(first)[0].partition(" -> ")[0]
    for base in above:
        if base.kind == "function" and chain[-1].passes_on:
            parameters = with_passed_on(parameters, _shown(base)[0])
            chain.append(base)
    entry.signature += parameters
    if (first.owner is cls or not entry.doc) and first.doc not in entry.doc:
        entry.doc = f"{entry.doc}\n\n{first.doc}".strip()
    # A decorator, a metaclass or a base from another package may take part in the call.
    is_plain = not any(holder.is_wrapped or _has_foreign_base(resolver, holder) for holder in lineage)
    if is_plain and not (inits and news) and not any(function.is_wrapped for function in chain):
        entry.keywords = keywords_of([parameters, *chain[-1].overloads * chain[-1].in_stub])


def _has_foreign_base(resolver: NameResolver, cls: Binding) -> bool:
    return any(
        not base and name.rpartition(".")[2] not in _MEMBERLESS_BASES for name, base in resolver.bases(cls)
    )


def _describe_class(entry: Entry, resolver: NameResolver, naming: Naming, cls: Binding) -> None:
    _describe_constructor(entry, resolver, cls)
    # A base without a public name has no entry, so what it brings counts as the class's own.
    members: set[str] = set()
    bases: list[str] = []
    holders = [cls]
    for holder in holders:
        if holder.scope:
            members |= holder.scope.bindings.keys() | holder.scope.unlisted
            entry.is_open |= holder.scope.is_open or bool(_catch_alls(holder.scope))
        entry.is_open |= holder.in_stub and holder.module.scope.is_open
        for name, base in resolver.bases(holder):
            if name.rpartition(".")[2] in _MEMBERLESS_BASES:
                continue
            if base is None:
                bases.append(resolver.external(name, holder.module))
            elif base in naming.names:
                bases.append(naming.names[base][0])
            elif base not in holders:
                holders.append(base)
    entry.is_open |= "__getattribute__" in members and not cls.in_stub
    entry.is_open |= entry.name in bases
    entry.bases = tuple(base for base in dict.fromkeys(bases) if base != entry.name)
    entry.other_members = tuple(sorted(members))


def _is_open(resolver: NameResolver, module: PythonModule, seen: set[PythonModule]) -> bool:
    seen.add(module)
    origins = resolver.star_origins(module)
    catch_alls = _catch_alls(module.scope)
    if module.scope.is_open or len(origins) < len(module.stars) or any(c.in_stub for c in catch_alls):
        return True
    if (module.scope.is_dynamic or catch_alls) and not module.has_stub:
        return True
    return any(
        _is_open(resolver, origin, seen) for origin in origins if origin not in seen and not origin.lists_all
    )


def _imported_by_stub_alone(resolver: NameResolver, module: PythonModule) -> set[str]:
    """What a stub imports for its annotations is not in the module."""
    if resolver.star_origins(module):  # one of them may bring the same name
        return set()
    bindings = module.scope.bindings.items()
    return {name for name, found in bindings if all(b.in_stub and b.kind == "import" for b in found)}


def _catch_alls(scope: Namespace) -> list[Binding]:
    return [found for found in scope.bindings.get("__getattr__", ()) if not found.serves_listed_names]


def _apply_patches(resolver: NameResolver) -> None:
    for module in resolver.modules.values():
        for target, name in module.patches:
            if (found := resolver.spelled(target, module)) and found.scope:
                found.scope.is_open |= name is None
                found.scope.unlisted.update(filter(None, [name]))


def _passed_on(resolver: NameResolver) -> Iterator[Entry]:
    """What a module exports of another package, such as `fastapi.Request`, with the original as its base."""
    for module in resolver.modules.values():
        for name in sorted(module.exported & module.scope.bindings.keys()):
            binding = module.scope.bindings[name][0]
            if not (name.startswith("_") or is_private(module.name)) and (
                foreign := resolver.foreign(binding)
            ):
                yield Entry(
                    name=f"{module.name}.{name}",
                    kind="attribute",
                    path=binding.path,
                    line=binding.line,
                    bases=(foreign,),
                )


def _errors(modules: dict[str, PythonModule], naming: Naming) -> Iterator[Entry]:
    seen = set()
    for module in modules.values():
        for raised in module.raised:
            if raised.text not in seen:
                seen.add(raised.text)
                by = raised.by
                owner = naming.names.get(by.owner) if by.owner else None
                names = naming.names.get(by) or [f"{owner[0]}.{by.name}" if owner else by.defined_as]
                yield Entry(name=names[0], kind="error", doc=raised.text, path=raised.path, line=raised.line)
