"""Follows names through the index, and remarks on those that are surely missing or deprecated."""

import os
import re
from pathlib import Path
from typing import NamedTuple

from lsp_search.common.messages import Message, message
from lsp_search.context.stack import Ecosystem
from lsp_search.installed.checks.deprecation import is_deprecated
from lsp_search.installed.entry import Entry
from lsp_search.installed.lookup import Found, Lookup
from lsp_search.installed.names import short_name

_RETURNED = re.compile(r"\)(?: ->|:) ((?:[^()]|\(\))+)$")
_TYPE_ARGUMENTS = re.compile(r"\[[^\[\]]+\]|<[^<>]+>")
_NOTHING = {"None", "null", "undefined"}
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
        self._remarks: dict[str, Message] = {}

    def remarks(self) -> list[Message]:
        return [remark for name, remark in self._remarks.items() if short_name(name) not in self.defined]

    def module(self, *names: str) -> Value | None:
        """Several names are for an alias that may stand for any of them."""
        options = tuple(filter(None, map(self._find, names)))
        if len(options) < len(names) or any(found.entry.kind != "module" for found in options):
            return None
        return Value(options, names[0])

    def has(self, owner: Value, name: str) -> bool:
        return any(self._find(f"{found.entry.name}.{name}") for found in owner.options)

    def member(self, owner: Value | None, name: str, *, is_called: bool = False) -> Value | None:
        if owner is None or name.startswith("_"):
            return None
        first = owner.options[0]
        shown = f"{owner.name if first.entry.kind == 'module' else short_name(first.entry.name)}.{name}"
        options = tuple(filter(None, (self._find(f"{found.entry.name}.{name}") for found in owner.options)))
        if options:
            if all(map(is_deprecated, options)):
                release = _release(options[0])
                self._say(
                    shown, message("{name} is deprecated in your {release}", name=shown, release=release)
                )
            return Value(options, shown)
        if all(self._lacks(found, name, owner.is_instance, is_called) for found in owner.options):
            self._say(shown, message("{name} is not in your {release}", name=shown, release=_release(first)))
        return None

    def instance(self, cls: Value | None) -> Value | None:
        is_type = cls and not cls.is_instance and all(found.entry.kind in _TYPES for found in cls.options)
        return cls._replace(is_instance=True) if cls and is_type else None

    def result(self, function: Value | None, receiver: Value | None) -> Value | None:
        """What a call gives, by the annotations of all its overloads."""
        if not function or any(found.entry.kind not in ("function", "method") for found in function.options):
            return None
        options: dict[str, Found] = {}
        for found in function.options:
            if found.entry.path.endswith(".pyi"):  # the index keeps only one of a stub's overloads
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
        return found if found and found.package.ecosystem == self._ecosystem else None

    def _type_near(self, function: Found, name: str) -> Found | None:
        """An annotation's names are not resolved in the index, so take the nearest public type so named."""
        scopes = []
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
        is_vague = "__new__" in members and not owner.package.standard
        return is_called and not is_vague and not self._some_subclass_has(owner, name)

    def _some_subclass_has(self, cls: Found, name: str) -> bool:
        """An annotation often names a base of what is really returned."""
        module = self._find(cls.entry.name.rpartition(".")[0])
        neighbours = self._lookup.contents(module).values() if module else ()
        heirs = (near.entry.name for near in neighbours if cls.entry.name in self._ancestors(near.entry))
        return any(name in (self._lookup.members(heir) or {name}) for heir in heirs)

    def _ancestors(self, entry: Entry) -> list[str]:
        names = list(entry.bases)
        for name in names:
            if found := self._find(name):
                names += (base for base in found.entry.bases if base not in names)
        return names

    def _say(self, name: str, remark: Message) -> None:
        if not self.excused:
            self._remarks.setdefault(name, remark)


def _has_file(package: Found, name: str) -> bool:
    """Tests and vendored code can be imported, though they are not indexed."""
    source = Path(package.package.location or "", package.entry.path)
    files = (source.parent / name, source.parent / f"{name}.py")
    return source.stem == "__init__" and any(map(os.path.exists, files))


def _release(found: Found) -> str:
    version = ".".join((found.package.version or "").split(".")[:2])
    return f"{found.package.name} {version}".strip()


def _returned_names(signature: str) -> list[str]:
    names: list[str] = []
    for overload in signature.split("\n"):
        returned = _RETURNED.search(overload)
        text = returned[1] if returned and not overload.startswith("async") else "?"
        while (bare := _TYPE_ARGUMENTS.sub("", text)) != text:
            text = bare
        names += (part.strip("'\" ") for part in text.split("|"))
    return [name for name in names if name not in _NOTHING]
