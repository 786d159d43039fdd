"""Follows names through the index, and remarks on those that are surely missing or deprecated."""

import os
import re
from pathlib import Path
from typing import NamedTuple

from tree_sitter import Node

from lsp_search.installed.checks.deprecation import deprecation_note, is_deprecated, keyword_note
from lsp_search.installed.checks.problem import CodeProblem
from lsp_search.installed.checks.replacements import replacement_in
from lsp_search.installed.lookup import Found, Lookup
from lsp_search.installed.names import short_name
from lsp_search.installed.signatures import MAX_OVERLOADS, split_signature
from lsp_search.known.ecosystems import Ecosystem

_RETURNED = re.compile(r"\)(?: ->|:) ((?:[^()]|\(\))+)$")
_TYPE_ARGUMENTS = re.compile(r"\[[^\[\]]+\]|<[^<>]+>")
_NOTHING = {"None", "null", "undefined"}
_PLAIN_WRAPPER = re.compile(r"\b(?:Partial|Readonly|Required)<([\w.]+)>")
# A primitive, an array, a function, or an object whose keys are all written out.
_TAKES_NO_OTHER_KEY = re.compile(r"string|number|boolean|true|false|.*\[\]|\(+[^()]*\) =>.*|\{[^{}\[\]]+\}")
_OF_METACLASSES = ("register", "mro")
_ALIASES_TRIED = 8
_TYPES = ("class", "type")


class Value(NamedTuple):
    """What an expression is known to be: one of `options`, or an instance of one."""

    options: tuple[Found, ...]
    name: str  # as the user would know it
    is_instance: bool = False


class ApiChecker:
    """Each method takes None for a value that is not known, and then says nothing."""

    def __init__(self, lookup: Lookup, ecosystem: Ecosystem) -> None:
        self.excused = False  # while the code itself allows for other versions
        self.defined: set[str] = set()  # member names that the code adds to something
        self._lookup = lookup
        self._ecosystem = ecosystem
        self._problems: dict[CodeProblem, None] = {}

    def problems(self) -> list[CodeProblem]:
        found = [problem for problem in self._problems if short_name(problem.name) not in self.defined]
        return sorted(found, key=lambda problem: problem.line)

    def module(self, *names: str) -> Value | None:
        """Several names are for an alias that may stand for any of them."""
        options = tuple(filter(None, map(self._find, names)))
        if len(options) < len(names) or any(found.entry.kind != "module" for found in options):
            return None
        return Value(options, names[0])

    def has(self, owner: Value, name: str) -> bool:
        return any(self._find(f"{found.entry.name}.{name}") for found in owner.options)

    def member(self, owner: Value | None, name: str, at: Node, *, is_called: bool = False) -> Value | None:
        if owner is None or name.startswith("_"):
            return None
        first = owner.options[0]
        shown = f"{owner.name if first.entry.kind == 'module' else short_name(first.entry.name)}.{name}"
        members = filter(None, (self._find(f"{found.entry.name}.{name}") for found in owner.options))
        if options := tuple(map(self._lookup.definition, members)):
            if all(map(is_deprecated, options)):
                self._report(at, options[0], shown, note=deprecation_note(options[0].entry.doc))
            return Value(options, shown)
        if all(self._lacks(found, name, owner.is_instance, is_called) for found in owner.options):
            self._report(at, first, shown)
        elif all(_may_lack(found, name) for found in owner.options):
            self._report(at, first, shown, is_sure=False)
        return None

    def keyword(self, function: Value | None, receiver: Value | None, keyword: str, at: Node) -> None:
        """A keyword argument of a call."""
        if not function or function.is_instance:
            return
        first, options = function.options[0], list(function.options)
        if first.entry.kind == "class" and receiver and receiver.is_instance:  # an accessor, as `df.plot`
            return

        def refuses(found: Found) -> bool:
            return found.entry.keywords is not None and keyword not in found.entry.keywords

        if all(map(refuses, options)):
            owners = receiver.options if receiver and receiver.is_instance else ()
            heirs = (heir for owner in owners for heir in self._heirs(owner))
            overrides = filter(None, (self._find(f"{heir}.{short_name(function.name)}") for heir in heirs))
            if all(map(refuses, overrides)):
                self._report(at, first, function.name, keyword)
        elif not first.package.standard and all(
            notes := [keyword_note(f.entry.doc, keyword) for f in options]
        ):
            self._report(at, first, function.name, keyword, deprecation_note(notes[0] or ""))

    def option(self, function: Value | None, place: int, key: str, at: Node) -> None:
        """A key of the object that a call passes as its argument number `place`."""
        types = [self._parameter_types(found, place, key) for found in function.options] if function else []
        if not function or None in types or not (options := [t for each in types for t in each or ()]):
            return
        members = [self._find(f"{found.entry.name}.{key}") for found in options]
        if declared := [member for member in members if member]:
            if all(map(is_deprecated, declared)):
                self._report(at, declared[0], function.name, key, deprecation_note(declared[0].entry.doc))
        elif all(key not in (self._lookup.members(found.entry.name) or {key}) for found in options):
            self._report(at, function.options[0], function.name, key)

    def instance(self, cls: Value | None) -> Value | None:
        is_type = cls and not cls.is_instance and all(found.entry.kind in _TYPES for found in cls.options)
        return cls._replace(is_instance=True) if cls and is_type else None

    def result(self, function: Value | None, receiver: Value | None) -> Value | None:
        """What a call gives, by the annotations of all its overloads."""
        if not function or any(found.entry.kind not in ("function", "method") for found in function.options):
            return None
        options: dict[str, Found] = {}
        for found in function.options:
            if found.entry.path.endswith(".pyi"):  # the index keeps only some of a stub's overloads
                return None
            for name in _returned_names(found.entry.signature):
                if name in ("Self", "this") and receiver and receiver.is_instance:
                    options |= {each.entry.name: each for each in receiver.options}
                elif cls := self._type_near(found, name):
                    options[cls.entry.name] = cls
                else:
                    return None
        return Value(tuple(options.values()), next(iter(options)), is_instance=True) if options else None

    def _find(self, name: str) -> Found | None:
        found = self._lookup.find(name)
        is_stand_in = found and found.package.standard and not found.package.version
        return found if found and found.package.ecosystem == self._ecosystem and not is_stand_in else None

    def _parameter_types(self, callee: Found, place: int, key: str) -> list[Found] | None:
        """The named types that any overload takes there. None if it may take the key anyway."""
        constructor = self._find(f"{callee.entry.name}.constructor") if callee.entry.kind == "class" else None
        function = constructor or next(iter(self._lookup.types_of(callee)), callee)  # `const a: typeof b`
        overloads, types = function.entry.signature.split("\n"), []
        for opening, parameters, _ in map(split_signature, overloads):
            is_shifted = any(each.startswith(("...", "this:")) for each in parameters[: place + 1])
            if is_shifted or not opening.endswith("(") or len(overloads) >= MAX_OVERLOADS:
                return None
            for parameter in parameters[place : place + 1]:
                declared = parameter.partition(":")[2]
                if not declared or re.search(rf"\b{key}\??[:(]", declared):
                    return None
                for name in _type_names(_PLAIN_WRAPPER.sub(r"\1", declared).replace("&", "|")):
                    is_generic = re.search(rf"[<,] ?{re.escape(name)}(?: extends| =|,|>)", opening)
                    if not _TAKES_NO_OTHER_KEY.fullmatch(name):
                        types.append(None if is_generic else self._type_near(function, name))
        return None if None in types else [*filter(None, types)]

    def _type_near(self, function: Found, name: str) -> Found | None:
        """An annotation's names are not resolved in the index, so take the nearest public type so named."""
        scopes = [function.entry.name] if function.entry.kind == "module" else []
        for scope in (function.entry.name, *function.entry.aliases[:_ALIASES_TRIED]):
            while scope := scope.rpartition(".")[0]:
                scopes.append(scope)
        found = next(filter(None, (self._find(f"{scope}.{name}") for scope in scopes)), None)
        return found if found and found.entry.kind in _TYPES else None

    def _lacks(self, owner: Found, name: str, is_instance: bool, is_called: bool) -> bool:
        members = self._lookup.members(owner.entry.name)
        if members is None or name in members:
            return False
        if owner.entry.kind == "module":
            return not _has_file(owner, name)
        if not is_instance:
            return name not in _OF_METACLASSES
        # Data can be put on an object from outside, and `__new__` can give an object of another class.
        is_vague = owner.entry.internal or ("__new__" in members and not owner.package.standard)
        is_vague |= owner.entry.kind == "type"  # plug-ins add methods to an interface
        heirs = self._heirs(owner) if is_called and not is_vague else None
        return heirs is not None and not any(name in (self._lookup.members(heir) or {name}) for heir in heirs)

    def _heirs(self, cls: Found) -> list[str]:
        """An annotation often names a base of what is really returned."""
        module = self._find(cls.entry.name.rpartition(".")[0])
        neighbours = self._lookup.contents(module).values() if module else ()
        return [
            near.entry.name
            for near in neighbours
            if near.entry.kind in _TYPES and cls in [*self._lookup.lineage(near)][1:]
        ]

    def _report(
        self,
        at: Node,
        found: Found,
        name: str,
        keyword: str | None = None,
        note: str | None = None,
        *,
        is_sure: bool = True,
    ) -> None:
        """With a `note` it is deprecated, and otherwise missing."""
        if not self.excused:
            problem = CodeProblem(
                line=at.start_point.row,
                kind="lacks" if note is None else "deprecates",
                name=name,
                keyword=keyword,
                is_option=self._ecosystem == "npm",
                package=found.package.describes or found.package.name,
                version=found.package.api_version or found.package.version,
                replacement=replacement_in(note or "", keyword or short_name(name)),
                is_sure=is_sure,
            )
            self._problems[problem] = None


def _may_lack(owner: Found, name: str) -> bool:
    """The module does not show the name, but its `__getattr__` may serve it."""
    entry = owner.entry
    is_unlisted = entry.kind == "module" and entry.is_open and name not in entry.other_members
    return is_unlisted and not owner.package.standard and not _has_file(owner, name)


def _has_file(package: Found, name: str) -> bool:
    """Tests and vendored code can be imported, though they are not indexed."""
    source = Path(package.package.location or "", package.entry.path)
    files = (source.parent / name, source.parent / f"{name}.py")
    return source.stem == "__init__" and any(map(os.path.exists, files))


def _returned_names(signature: str) -> list[str]:
    names: list[str] = []
    for overload in signature.split("\n"):
        returned = _RETURNED.search(overload)
        names += _type_names(returned[1] if returned and not overload.startswith("async") else "?")
    return names


def _type_names(union: str) -> list[str]:
    """Without their arguments."""
    while (bare := _TYPE_ARGUMENTS.sub("", union)) != union:
        union = bare
    return [name for part in union.split("|") if (name := part.strip("'\" ")) not in _NOTHING]
