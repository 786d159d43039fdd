"""Lazy imports, so that a command pays only for the libraries that it uses.

A module names what it defers at its top, where the type checker sees an ordinary import:

    if TYPE_CHECKING:
        import numpy as np
    else:
        np = lazy("numpy")
"""

from importlib import import_module
from types import ModuleType
from typing import Any


class _LazyModule(ModuleType):
    """`importlib.util.LazyLoader` is not safe between threads before Python 3.12, and imports the parents."""

    def __getattr__(self, name: str) -> Any:
        return getattr(import_module(self.__name__), name)


_loaded: set[str] = set()


def lazy(name: str) -> Any:
    """The module, imported when one of its attributes is first used."""
    return _LazyModule(name)


_asyncio = lazy("asyncio")  # `--help` imports this file


async def load(*modules: Any) -> None:
    """Import lazy modules in a thread, so that their first use does not block the event loop."""
    for name in [module.__name__ for module in modules if module.__name__ not in _loaded]:
        await _asyncio.to_thread(import_module, name)
        _loaded.add(name)
