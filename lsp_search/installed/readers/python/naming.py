"""Chooses the names by which users know each definition: `pandas.DataFrame`, not its defining module's."""

from collections import defaultdict
from typing import NamedTuple

from lsp_search.installed.readers.python.internals import Internals
from lsp_search.installed.readers.python.model import Binding, PythonModule
from lsp_search.installed.readers.python.resolver import NameResolver
from lsp_search.installed.readers.python.usage import Usage

MAX_CLASS_NESTING = 4
_HEIRS_NAMED = 4
_RAISED = ("Error", "Warning", "Exception")  # users meet these wherever they are defined
# The standard library documents these as `os.path` alone.
_PLATFORM_MODULES = {"posixpath", "ntpath", "genericpath", "posix", "nt"}


class _Claim(NamedTuple):
    """A name for a definition. The least is the best."""

    is_hidden: bool  # its module does not present it
    is_foreign: bool  # it is in another top-level package than the definition
    depth: int
    is_renamed: bool
    is_borrowed: bool
    name: str


def is_private(name: str) -> bool:
    if "_" not in name:
        return False
    return any(part[:1] == "_" and not (part.endswith("__") and len(part) > 4) for part in name.split("."))


class Naming:
    def __init__(self, resolver: NameResolver, usage: Usage) -> None:
        self._resolver = resolver
        self._usage = usage
        self.names: dict[Binding, list[str]] = {}  # the best first
        self.internal: set[Binding] = set()
        self.declared: set[Binding] = set()  # in `__all__`, or re-exported
        self._prominent: set[Binding] = set()  # declared, and not by a module of the implementation
        self._name_globals()
        self._name_accessors()
        classes = [definition for definition in self.names if definition.kind == "class"]
        for _ in range(MAX_CLASS_NESTING):
            classes = self._name_members(classes)

    def uses(self, definition: Binding) -> int:
        names = {*self.names[definition], definition.defined_as}
        by_import = sum(self._usage.qualified[name] for name in names)
        home = self.names[definition][0].rpartition(".")[0]
        is_method = definition.owner and home not in self._resolver.modules
        return by_import + (self._usage.methods[definition.name] if is_method else 0)

    def _name_globals(self) -> None:
        claims: defaultdict[Binding, list[_Claim]] = defaultdict(list)
        for module in self._resolver.modules.values():
            if is_private(module.name):
                continue
            claims[module.itself].append(_claim(module.name, module.itself, module, is_presented=True))
            for name in sorted(self._resolver.names(module)):
                found = None if name.startswith("_") else self._resolver.own_member(module.itself, name)
                if not found or found.defined_as == f"{module.name}.{name}" == found.module.name:
                    continue
                is_presented = _presents(module, name, found)
                claim = _claim(f"{module.name}.{name}", found, module, is_presented)
                if is_presented or found.module is module:
                    claims[found].append(claim)
                if is_presented and not claim.is_foreign and (name in module.exported or claim.is_borrowed):
                    self.declared.add(found)

        for found, claimed in claims.items():
            claimed.sort()
            if found.kind == "module":  # an alias never replaces a module's own name
                claimed.sort(key=lambda claim: claim.is_borrowed)
            self.names[found] = [claim.name for claim in claimed]
        internals = Internals(self.names, self.declared)
        for found, (best, *_) in claims.items():
            home = best.name if found.kind == "module" else best.name.rpartition(".")[0]
            is_inside = internals.is_implementation(home)
            is_undeclared = is_inside and found not in self.declared and not found.name.endswith(_RAISED)
            if best.is_hidden or internals.is_hidden(home) or is_undeclared:
                self.internal.add(found)
            elif found in self.declared and not is_inside:
                self._prominent.add(found)

    def _name_accessors(self) -> None:
        """`Series.str` stands for the class whose methods it offers."""
        classes = [definition for definition in self.names if definition.kind == "class"]
        for cls in sorted(classes, key=self.uses):  # the most used class has the last word
            for bindings in cls.scope.bindings.values() if cls.scope else ():
                attribute = bindings[-1]
                target = attribute.accessor_for and self._resolver.spelled(attribute.accessor_for, cls.module)
                if target and target.kind == "class":
                    self.names.setdefault(target, []).insert(0, f"{self.names[cls][0]}.{attribute.name}")
                    self.internal.discard(target)
                    self._prominent.add(target)

    def _name_members(self, classes: list[Binding]) -> list[Binding]:
        """Name the members of these classes, and return the classes among them."""
        own: defaultdict[Binding, list[str]] = defaultdict(list)
        inherited: defaultdict[Binding, list[str]] = defaultdict(list)
        for cls in sorted(classes, key=lambda c: (c in self.internal, self._depth(c), -self.uses(c))):
            seen: set[str] = set()
            for holder in self._resolver.lineage(cls):
                names = holder.scope.bindings.keys() - seen if holder.scope else set()
                seen |= names
                if holder is not cls and not self._gives_way(holder, cls):
                    continue
                for name in sorted(names):
                    member = self._resolver.own_member(holder, name)
                    if not member or not member.owner or member.accessor_for or not _is_listed(member, name):
                        continue
                    if cls in self.internal and not any(
                        member in named for named in (own, inherited, self.names)
                    ):
                        self.internal.add(member)
                    claimed = (own if holder is cls else inherited)[member]
                    if holder is cls or holder not in self.names or len(claimed) < _HEIRS_NAMED:
                        claimed.append(f"{self.names[cls][0]}.{name}")
        fresh = []
        for member in {**own, **inherited}:
            fresh += [member] if member.kind == "class" and member not in self.names else []
            claimed = sorted(
                inherited[member] + own[member], key=lambda name: not name.endswith(f".{member.name}")
            )
            self.names.setdefault(member, []).extend(claimed)
        return fresh

    def _gives_way(self, base: Binding, heir: Binding) -> bool:
        """Whether the members of a base are known by the name of this subclass."""
        if base not in self.names:
            return True
        if heir in self.internal:
            return False
        is_scaffolding = base.name.endswith(("Base", "Mixin")) or base.name == heir.name
        if is_scaffolding and self.uses(heir) > self.uses(base):
            return True
        return base not in self._prominent and (
            self._depth(heir) < self._depth(base) or base in self.internal
        )

    def _depth(self, definition: Binding) -> int:
        return self.names[definition][0].count(".")


def _is_listed(member: Binding, name: str) -> bool:
    """Special methods count only when their author documented them."""
    if name.startswith("_"):
        return not is_private(name) and bool(member.doc) and name not in ("__init__", "__new__")
    return True


def _is_implementation(module: PythonModule) -> bool:
    return is_private(module.name) or module.name in _PLATFORM_MODULES


def _presents(module: PythonModule, name: str, found: Binding) -> bool:
    if name in module.exported:
        return True
    if module.lists_all or found.kind == "module":
        return False
    if found.module is module or name not in module.scope.bindings:  # defined here, or by a star import
        return True
    is_inside = found.module.name.startswith(f"{module.name}.")
    return module.is_package and (is_inside or _is_implementation(found.module))


def _claim(name: str, found: Binding, module: PythonModule, is_presented: bool) -> _Claim:
    top = found.module.name.partition(".")[0]
    is_foreign = top != module.name.partition(".")[0] and top[0] != "_" and top not in _PLATFORM_MODULES
    return _Claim(
        is_hidden=not is_presented or module.name in _PLATFORM_MODULES,
        is_foreign=is_foreign,
        depth=name.count("."),
        is_renamed=name.rpartition(".")[2] != found.name,
        is_borrowed=found.module is not module,
        name=name,
    )
