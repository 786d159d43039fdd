"""Follows imports, star imports, aliases and bases inside one package."""

from collections.abc import Callable, Iterator

from lsp_search.installed.readers.python.model import Binding, PythonModule

MAX_DEPTH = 50  # of a chain of imports and aliases, or of bases
_RANK = {"class": 0, "function": 0, "property": 0, "import": 1, "value": 2}


class NameResolver:
    def __init__(self, modules: dict[str, PythonModule]) -> None:
        self.modules = modules
        self._resolved: dict[tuple[Binding, str], Binding | None] = {}
        self._resolving: set[tuple[Binding, str]] = set()
        self._cycles = 0
        self._names: dict[PythonModule, set[str]] = {}
        self._lineages: dict[Binding, list[Binding]] = {}
        self._submodules: dict[str, list[PythonModule]] = {}
        for module in modules.values():
            self._submodules.setdefault(module.name.rpartition(".")[0], []).append(module)

    def absolute(self, name: str) -> Binding | None:
        parent, _, short = name.rpartition(".")
        if not parent:
            return self.modules[name].itself if name in self.modules else None
        owner = self.modules[parent].itself if parent in self.modules else self.absolute(parent)
        return self.member(owner, short) if owner else None

    def spelled(self, name: str, module: PythonModule, owner: Binding | None = None) -> Binding | None:
        """What a dotted name means where it is written."""
        first, *rest = name.split(".")
        found = owner and self.own_member(owner, first)
        found = found or self.member(module.itself, first) or self.absolute(f"builtins.{first}")
        for short in rest:
            found = found and self.member(found, short)
        return found

    def external(self, name: str, module: PythonModule) -> str:
        """The absolute name of what this package does not define."""
        first, dot, rest = name.partition(".")
        bindings = module.scope.bindings.get(first, [])
        if imports := [binding.same_as for binding in bindings if binding.kind == "import"]:
            return imports[0] + dot + rest
        return f"{module.name if bindings else 'builtins'}.{name}"

    def foreign(self, binding: Binding) -> str | None:
        """The name in another package that an import leads to, if this package has no definition for it."""
        if binding.kind != "import" or self.own_member(binding.module.itself, binding.name):
            return None
        for _step in range(MAX_DEPTH):
            origin, _, name = binding.same_as.rpartition(".")
            if binding.same_as.partition(".")[0] not in self.modules:
                return binding.same_as
            if origin not in self.modules or not (found := self.modules[origin].scope.bindings.get(name)):
                break
            binding = found[0]
        return None

    def member(self, owner: Binding, name: str) -> Binding | None:
        if owner.kind == "value" and owner.instance_of:
            kind = self._once(owner, "", lambda: self.spelled(owner.instance_of, owner.module))
            return self.member(kind, name) if kind and kind.kind == "class" else None
        holders = self.lineage(owner) if owner.kind == "class" else [owner]
        return next(filter(None, (self.own_member(holder, name) for holder in holders)), None)

    def own_member(self, owner: Binding, name: str) -> Binding | None:
        if (owner, name) in self._resolved:
            return self._resolved[owner, name]
        return self._once(owner, name, lambda: self._look_up(owner, name))

    def names(self, module: PythonModule) -> set[str]:
        """Every name that the module is seen to have."""
        if module not in self._names:
            names = self._names[module] = set(module.scope.bindings)
            names.update(sub.itself.name for sub in self._submodules.get(module.name, ()))
            for origin in self.star_origins(module):
                names.update([name for name in self.names(origin) if _is_star_exported(origin, name)])
            names.update(module.lazy_names)
        return self._names[module]

    def star_origins(self, module: PythonModule) -> list[PythonModule]:
        return [self.modules[name] for name in module.stars if name in self.modules]

    def bases(self, cls: Binding) -> Iterator[tuple[str, Binding | None]]:
        for name in cls.bases:
            base = self.spelled(name, cls.module)
            yield name, base if base and base.kind == "class" and base is not cls else None

    def lineage(self, cls: Binding, depth: int = 0) -> list[Binding]:
        """The class and those of its bases that the package defines, each before its own bases."""
        if cls not in self._lineages:
            self._lineages[cls] = [cls]
            bases = [base for _, base in self.bases(cls) if base and depth < MAX_DEPTH]
            walked = [cls, *(above for base in bases for above in self.lineage(base, depth + 1))]
            self._lineages[cls] = list(dict.fromkeys(reversed(walked)))[::-1][: 2 * MAX_DEPTH]
        return self._lineages[cls]

    def _once(self, owner: Binding, name: str, find: Callable[[], Binding | None]) -> Binding | None:
        key, cycles = (owner, name), self._cycles
        if key in self._resolving or len(self._resolving) > MAX_DEPTH:
            self._cycles += 1
            return None
        self._resolving.add(key)
        try:
            found = find()
        finally:
            self._resolving.discard(key)
        if found or cycles == self._cycles:  # a miss inside a cycle may be a hit from elsewhere
            self._resolved[key] = found
        return found

    def _look_up(self, owner: Binding, name: str) -> Binding | None:
        bindings = owner.scope.bindings.get(name, []) if owner.scope else []
        module = owner.module if owner.kind == "module" else None
        submodule = self.modules.get(f"{module.name}.{name}") if module else None
        if len(bindings) > 1:
            bindings = sorted(bindings, key=lambda binding: (binding.in_stub, _RANK[binding.kind]))
        for binding in bindings:
            if binding.kind == bindings[0].kind == "value" and binding.in_stub and not bindings[0].in_stub:
                continue  # `zeros = empty` in a stub only says that the two have one type
            found = self._follow(binding)
            if found and not (submodule and found.kind == "module"):
                return _merged(found, bindings)
        if submodule:
            return submodule.itself
        for origin in reversed(self.star_origins(module)) if module else ():
            exported = name in self.names(origin) and _is_star_exported(origin, name)
            if exported and (found := self.own_member(origin.itself, name)):
                return found
        if values := [binding for binding in bindings if binding.kind == "value"]:
            return _merged(values[-1], values)
        is_imported = any(binding.same_as.partition(".")[0] not in self.modules for binding in bindings)
        return (
            self.nearest(module, name) if module and name in module.lazy_names and not is_imported else None
        )

    def _follow(self, binding: Binding) -> Binding | None:
        if binding.kind == "import":
            return self.absolute(binding.same_as)
        if binding.kind != "value":
            return binding
        target = self.spelled(binding.same_as, binding.module, binding.owner) if binding.same_as else None
        is_member_or_global = target and (binding.owner is None or target.owner is not None)
        return target if target and target.kind != "value" and is_member_or_global else None

    def nearest(self, package: PythonModule, name: str) -> Binding | None:
        """The first definition so named under a package. It is what `__getattr__` would import on demand."""
        waiting = list(self._submodules.get(package.name, ()))
        for module in waiting:
            if any(binding.kind != "import" for binding in module.scope.bindings.get(name, ())):
                return self.own_member(module.itself, name)
            waiting += self._submodules.get(module.name, ())
        return None


def _is_star_exported(module: PythonModule, name: str) -> bool:
    return name in module.exported or not (module.lists_all or name.startswith("_"))


def _add_overload(chosen: Binding, other: Binding) -> None:
    is_implementation = chosen.is_overload and not (chosen.in_stub or other.is_overload)
    # Of two definitions in branches, either may be the one that runs.
    chosen.is_wrapped |= not (other.in_stub or other.is_overload or chosen.is_overload)
    # Typeshed lists the special case of literal strings first.
    goes_first = other.path == chosen.path and (is_implementation or "LiteralString" in chosen.signature)
    chosen.overloads = tuple(dict.fromkeys([*chosen.overloads, chosen.signature, other.signature]))
    if goes_first:
        chosen.signature, chosen.passes_on = other.signature, other.passes_on
        chosen.line = other.line if is_implementation else chosen.line


def _merged(chosen: Binding, bindings: list[Binding]) -> Binding:
    """Complete a definition with what its overloads, its stub or its fallback say."""
    others = [other for other in bindings if other is not chosen and other.kind != "import"]
    for other in others:
        if other.kind == chosen.kind == "function":
            _add_overload(chosen, other)
        chosen.is_wrapped |= other.is_wrapped or other.kind != chosen.kind
        chosen.doc = chosen.doc or other.doc
        chosen.doc_from = chosen.doc_from or other.doc_from
        chosen.instance_of = chosen.instance_of or other.instance_of
        if chosen.scope and other.scope:
            chosen.scope.unlisted |= other.scope.unlisted
            for members in other.scope.bindings.values():
                for member in members:
                    member.owner = chosen
                    chosen.scope.bind(member)
            other.scope = None
    forms = [form for form in (chosen, *others) if form.kind == chosen.kind]
    if not others or chosen not in bindings:
        return chosen
    # One deprecated overload does not make the function deprecated.
    by_file = [[form.deprecation for form in forms if form.in_stub == side] for side in (False, True)]
    chosen.deprecation = next((said[-1] for said in by_file if said and None not in said), None)
    return chosen
