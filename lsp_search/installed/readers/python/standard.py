"""The parts of the standard library that are written in C: typeshed names them, and we have their docs."""

import importlib
import sys
import warnings
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from typeshed_client.finder import get_all_stub_files, get_search_context

from lsp_search.installed.readers.python.distribution import ModuleFile
from lsp_search.installed.readers.python.model import Binding, PythonModule
from lsp_search.installed.readers.python.syntax import clean

# Programs, jokes and data tables rather than libraries.
_NOT_LIBRARIES = {
    "antigravity",
    "this",
    "idlelib",
    "turtledemo",
    "lib2to3",
    "pydoc_data",
    "test",
    "__phello__",
}
# Importing these opens a window or a terminal, or runs another package's replacement.
_INTRUSIVE = {"tkinter", "_tkinter", "turtle", "readline", "rlcompleter", "distutils", "__main__"}


def is_library(module: str) -> bool:
    return module.partition(".")[0] not in _NOT_LIBRARIES and not module.startswith("encodings.")


def stub_files(version: tuple[int, int]) -> Iterator[ModuleFile]:
    # An empty search path keeps typeshed_client from starting an interpreter to ask for one.
    for name, path in get_all_stub_files(get_search_context(search_path=[], version=version)):
        yield ModuleFile(name, Path(path), path.stem == "__init__")


def add_unlisted_methods(module: PythonModule) -> None:
    """Typeshed leaves methods such as `dict.update` to abstract bases, though each type has its own."""
    for name, (cls, *_) in module.scope.bindings.items():
        real = getattr(_module(module.name), name, None)
        if cls.scope and isinstance(real, type):
            for member, value in vars(real).items():
                if member not in cls.scope.bindings and callable(value) and not member.startswith("_"):
                    signature = (getattr(value, "__text_signature__", None) or "(...)").replace("$", "")
                    method = Binding(member, "function", module, cls, cls.path, cls.line, in_stub=True)
                    method.signature = signature
                    cls.scope.bind(method)


def own_doc(name: str) -> str:
    """The docstring that the interpreter which runs the server has for a dotted name."""
    found: object = None
    path = name.split(".")
    for length, part in enumerate(path, 1):
        with warnings.catch_warnings(action="ignore"):
            found = _module(".".join(path[:length])) or getattr(found, part, None)
        if found is None:
            return ""
    doc = getattr(found, "__doc__", None)
    # An instance, such as `math.pi`, shows the docstring of its type.
    return clean(doc) if isinstance(doc, str) and doc != type(found).__doc__ else ""


@cache
def _module(name: str) -> object:
    parts, parent = name.split("."), name.rpartition(".")[0]
    if parts[0] not in sys.stdlib_module_names or (_NOT_LIBRARIES | _INTRUSIVE).intersection(parts):
        return None
    if parent and not hasattr(_module(parent), "__path__"):
        return None
    try:
        return importlib.import_module(name)
    except Exception:  # a module of another platform fails in any number of ways
        return None
