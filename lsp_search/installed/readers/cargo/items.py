"""Rust's items, and how `use` paths lead to them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from lsp_search.installed.readers.symbols import MAX_DEPTH, Symbol

MAX_STEPS = 1_000_000  # in following one crate's `use` paths; past it, they lead nowhere

_NAMESPACES = {"function": "value", "attribute": "value", "macro": "macro"}  # the rest are types


@dataclass(eq=False, slots=True)
class Use:
    module: "RustModule"
    path: tuple[str, ...]
    origin: Symbol  # stands for the target if that is in another crate
    targets: list[Symbol] | None = None

    def resolve(self, depth: int = 0) -> list[Symbol]:
        if self.targets is None and depth < MAX_DEPTH:
            self.targets = []  # ends a cycle
            self.targets = self.module.resolve(self.path, depth + 1)
        return self.targets or []

    def foreign_name(self) -> str | None:
        is_foreign = self.path[0] not in ("crate", "self", "super") and not self.module.resolve(self.path[:1])
        return ".".join(self.path) if is_foreign else None


@dataclass(eq=False, slots=True)
class RustModule(Symbol):
    parent: "RustModule | None" = None
    steps: int = 0  # counted at the root
    # One name can be a type, a value and a macro at once. The flag says whether it is public.
    names: dict[str, list[tuple[Symbol | Use, bool]]] = field(default_factory=dict)
    globs: list[tuple[Use, bool]] = field(default_factory=list)

    def bind(self, name: str, target: Symbol | Use, public: bool) -> None:
        self.names.setdefault(name, []).append((target, public))

    def root(self) -> "RustModule":
        return self.parent.root() if self.parent else self

    def resolve(self, path: tuple[str, ...], depth: int = 0) -> list[Symbol]:
        found: list[Symbol] = [self]
        for index, name in enumerate(path):
            owner = next((item for item in found if item.kind not in _NAMESPACES), None)
            if not isinstance(owner, RustModule):
                return [owner.declared[name]] if owner and name in owner.declared else []
            if name in ("crate", "self", "super"):
                found = [{"crate": self.root(), "self": owner, "super": owner.parent or owner}[name]]
            else:
                # The 2015 edition starts its paths at the crate's root.
                found = owner._lookup(name, depth) or ([] if index else self.root()._lookup(name, depth))
        return found

    def members(self) -> Iterable[tuple[str, Symbol]]:
        members: dict[tuple[str, str], Symbol] = {}
        for module in self._with_globs(0, public_only=True):
            for name, bindings in module.names.items():
                for item in (item for target, public in bindings if public for item in _shown(target)):
                    key = name, _NAMESPACES.get(item.kind, "type")
                    # `cfg` can give several items one name.
                    if key not in members or (module is self and item.doc and not members[key].doc):
                        members[key] = item
        # A prelude only repeats names, so it must not be the first to give one.
        ordered = sorted(members.items(), key=lambda member: member[0][0] == "prelude")
        return [*((name, item) for (name, _), item in ordered), *self.declared.items()]

    def bases(self) -> Iterable[Symbol | str]:
        return [name for glob, public in self.globs if public and (name := glob.foreign_name())]

    def _lookup(self, name: str, depth: int) -> list[Symbol]:
        for module in self._with_globs(depth, public_only=False):
            targets = [target for target, _ in module.names.get(name, ())]
            if not self._may_take(len(targets)):
                break
            if found := [i for t in targets for i in (t.resolve(depth) if isinstance(t, Use) else [t])]:
                return list(dict.fromkeys(found))
        return []

    def _with_globs(self, depth: int, public_only: bool) -> Iterator["RustModule"]:
        modules, seen = [self], {self}
        for module in modules:
            yield module
            if not self._may_take(len(module.globs)):
                return
            for glob, public in module.globs:
                for target in glob.resolve(depth) if public or not public_only else ():
                    if isinstance(target, RustModule) and target not in seen:
                        seen.add(target)
                        modules.append(target)

    def _may_take(self, steps: int) -> bool:
        root = self.root()
        root.steps += steps
        return root.steps < MAX_STEPS


def _shown(target: Symbol | Use) -> list[Symbol]:
    if not isinstance(target, Use):
        return [target]
    if found := [item for item in target.resolve() if not item.internal]:
        return found
    if foreign := target.foreign_name():
        target.origin.inherits = (foreign,)
        return [target.origin]
    return []
