"""Tells the modules that a package presents to its users from those that are its workings."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping

from lsp_search.installed.readers.python.model import Binding

_SHARE = 1 / 3  # of a module's definitions, or of a package's modules, that decides what it is
_MANY_EXPORTED = 30
_LEAST_DECLARED = 10  # names in `__all__`, or re-exported, of a module that is meant to be imported
_WELL_DOCUMENTED = 200  # characters for each definition
_MOST_TEST_HELPERS = 5  # modules. More make the package's own test harness.
_WORKINGS = {"internal", "internals", "impl", "compat", "deprecated", "legacy", "vendor", "externals"}
_EDITION = re.compile(r"v\d+")


class Internals:
    def __init__(self, names: Mapping[Binding, list[str]], declared: Collection[Binding]) -> None:
        """`names` has the best name of each definition first."""
        self._defined: defaultdict[str, list[Binding]] = defaultdict(list)  # in a module or below it
        self._declared: defaultdict[str, int] = defaultdict(int)
        self._children: defaultdict[str, list[str]] = defaultdict(list)
        for found, (name, *_) in names.items():
            if found.kind == "module":
                self._children[name.rpartition(".")[0]].append(name)
            elif found.kind != "value":
                self._declared[name.rpartition(".")[0]] += found in declared
                for module in _with_parents(found.module.name):
                    self._defined[module].append(found)
        # Users import what these define from a package above them.
        self._implementation = {
            module
            for module, defined in self._defined.items()
            if sum(not names[found][0].startswith(f"{module}.") for found in defined)
            >= min(_SHARE * len(defined), _MANY_EXPORTED)
        }
        tops = "|".join(map(re.escape, self._children[""]))
        mention = re.compile(rf"(?:{tops})(?:\.\w+)+")
        cited = {
            name
            for found in names
            for name in mention.findall(found.doc)
            if not name.startswith(found.module.name) or found.module.is_package
        }
        self._cited = {module for name in cited for module in _with_parents(name)}
        self._workings = {
            module for parent in list(self._children) if parent for module in self._workings_under(parent)
        }

    def is_implementation(self, name: str) -> bool:
        """Only what such a module declares is public."""
        return not self._implementation.isdisjoint(_with_parents(name))

    def is_hidden(self, name: str) -> bool:
        return not self._workings.isdisjoint(_with_parents(name))

    def _workings_under(self, parent: str) -> Iterator[str]:
        children = self._children[parent]
        is_facade = len(self._implementation.intersection(children)) >= _SHARE * len(children)
        for module in children:
            short = module.rpartition(".")[2]
            if (
                short in _WORKINGS
                or (short == "testing" and len(self._children.get(module, ())) > _MOST_TEST_HELPERS)
                or (_EDITION.fullmatch(short) and self._declared[parent] >= _LEAST_DECLARED)
                or (is_facade and module not in self._implementation and not self._is_presented(module))
            ):
                yield module

    def _is_presented(self, module: str) -> bool:
        defined = self._defined[module]
        return (
            module in self._cited
            or self._declared[module] >= min(_LEAST_DECLARED, len(defined) / 2)
            or sum(len(found.doc) for found in defined) >= _WELL_DOCUMENTED * len(defined)
        )


def _with_parents(name: str) -> list[str]:
    """`a.b` and `a.b.c` for `a.b.c`. A top-level package is never internal."""
    parts = name.split(".")
    return [".".join(parts[:length]) for length in range(2, len(parts) + 1)]
