"""Modules, namespaces and types, and how names lead from one to another."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from lsp_search.installed.readers.symbols import MAX_DEPTH, Symbol

_FUNCTION_NAME = re.compile(r"^function [\w$]*", re.MULTILINE)


class Overload(NamedTuple):
    rarity: tuple[int, ...]
    signature: str
    doc: str
    line: int


@dataclass(eq=False, slots=True)
class NameLink:
    """A dotted name in a scope, or in the module that `load` gives. A string names another package's."""

    scope: "Scope"
    path: tuple[str, ...]
    load: "Callable[[], Scope | str | None] | None" = None
    target: "Scope | str | None" = None
    tried: bool = False

    def resolve(self, depth: int = 0) -> "Scope | str | None":
        if not self.tried and depth < MAX_DEPTH:
            self.tried = True  # also ends a cycle
            path = self.path
            found = self.load() if self.load else self.scope.lookup(path[0], depth + 1)
            for name in path if self.load else path[1:]:
                if isinstance(found, Scope):
                    found = found.member(name, depth + 1)
                elif found and name != "default":
                    found = f"{found}.{name}"
            self.target = found
        return self.target


@dataclass(eq=False, slots=True)
class Scope(Symbol):
    """TypeScript merges a function, class, interface and namespace of one name, so one type is them all."""

    parent: "Scope | None" = None
    also_sees: "tuple[Scope, ...]" = ()  # where blocks that add to it were written
    locals: "dict[str, Scope | NameLink]" = field(default_factory=dict)
    exports: "dict[str, Scope | NameLink]" = field(default_factory=dict)
    stars: tuple[NameLink, ...] = ()  # `export * from`
    extends: tuple[NameLink, ...] = ()  # also the type of a variable
    assigned: "Scope | NameLink | None" = None  # `export =` or `module.exports =`
    overloads: "tuple[Overload, ...]" = ()  # the most usual first
    call: "Scope | None" = None  # the call signatures of an interface
    _all_exports: "dict[str, Scope | NameLink] | None" = None
    _foreign: tuple[str, ...] = ()  # the other packages that it passes on

    def lookup(self, name: str, depth: int) -> "Scope | str | None":
        for scope in (self, *self.also_sees):
            if name in scope.locals:
                return _follow(scope.locals[name], depth)
        return self.parent.lookup(name, depth) if self.parent else None

    def member(self, name: str, depth: int) -> "Scope | str | None":
        found = self._exported(depth).get(name) or self.declared.get(name)
        if isinstance(found, Scope | NameLink):
            return _follow(found, depth)
        if name == "default":
            return self
        return f"{self._foreign[0]}.{name}" if self._foreign else None

    def members(self) -> Iterable[tuple[str, Symbol]]:
        members = dict(self.declared)
        for name, binding in self._exported(0).items():
            target = _follow(binding, 0)
            members[name] = target if isinstance(target, Scope) else self._stand_in(name, target)
        return members.items()

    def bases(self) -> Iterable[Symbol | str]:
        self._exported(0)
        # A base that cannot be found is kept by name, so that its members count as unknown.
        bases = [base.resolve() or ".".join(base.path) or "?" for base in self.extends]
        # A class may extend a variable, whose members are not those of its instances.
        if self.kind == "class" and any(
            isinstance(base, Scope) and base.kind == "attribute" for base in bases
        ):
            bases.append("?")
        return [*bases, *self._foreign]

    def description(self, name: str) -> tuple[str, str]:
        """A variable that can be called is shown as a function. A bundler may have renamed either."""
        typed = self.extends[0].resolve() if self.kind == "attribute" and self.extends else None
        function = (typed.call or typed) if isinstance(typed, Scope) else self.call or self
        if function.kind != "function" or self.kind == "type":
            return self.signature, self.doc
        shown = _FUNCTION_NAME.sub(lambda _: f"function {name}", function.signature)
        return function.signature if name == "default" else shown, self.doc or function.doc

    def value(self) -> "Scope | None":
        """What `export =` gives, or else the default export."""
        found = _follow(self.assigned or self.exports.get("default"), 0)
        return found if isinstance(found, Scope) and found is not self else None

    def _exported(self, depth: int) -> "dict[str, Scope | NameLink]":
        """Its own exports and those that it passes on."""
        if not (self.stars or self.assigned):
            return self.exports
        if self._all_exports is None:
            names: dict[str, Scope | NameLink] = {}
            self._all_exports = self.exports  # for a reference that leads back here
            sources, seen = [self], {self}
            for source in sources:
                for name, binding in source.exports.items():
                    if name != "default" or source is self:
                        names.setdefault(name, binding)
                for passed in filter(None, [source.assigned, *source.stars]):
                    target = _follow(passed, depth)
                    if not isinstance(target, Scope):
                        self._foreign += (target or "?",)
                    elif target not in seen:
                        self.is_open |= target.is_open
                        self.is_cut |= target.is_cut
                        self.unlisted += target.unlisted
                        seen.add(target)
                        sources.append(target)
            self._all_exports = names
        return self._all_exports

    def _stand_in(self, name: str, target: str | None) -> Symbol:
        """For a name that is passed on from another package, or from nowhere."""
        return Symbol("attribute", self.path, inherits=(target,) if target else ())


def _follow(binding: Scope | NameLink | None, depth: int) -> Scope | str | None:
    return binding.resolve(depth) if isinstance(binding, NameLink) else binding
