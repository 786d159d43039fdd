"""Counts the files that use each name, which tells an everyday function from an obscure one."""

import builtins
from collections import Counter
from collections.abc import Container

from lsp_search.installed.readers.python.model import PythonModule

# Splitting at everything but names, dots and opening brackets is many times faster than any parser.
_NAME_BYTES = bytes(b if chr(b).isalnum() or chr(b) in "_.(" else ord(" ") for b in range(128)).ljust(256)


class Usage:
    def __init__(self) -> None:
        self.qualified: Counter[str] = Counter()  # `os.path.join`, however it was imported
        self.methods: Counter[str] = Counter()  # `join`, called on anything but an import

    def count(self, module: PythonModule, source: str) -> None:
        tokens = set(source.encode().translate(_NAME_BYTES).replace(b"(", b"( ").decode().split())
        bindings = module.scope.bindings
        imports = {name: found[0].same_as for name, found in bindings.items() if found[0].kind == "import"}
        qualified, methods = set(imports.values()), set()
        for token in [token for token in tokens if "." in token or token[-1] == "("]:
            first, dot, rest = token.removesuffix("(").partition(".")
            if first in imports:
                qualified.add(imports[first] + dot + rest)
            elif token[-1] != "(":
                continue
            elif dot:
                methods.add(rest.rpartition(".")[2])
            elif first in bindings:
                qualified.add(f"{module.name}.{first}")
            elif hasattr(builtins, first):
                qualified.add(f"builtins.{first}")
        self.qualified.update(qualified)
        self.methods.update(methods)

    def borrowed(self, own_modules: Container[str]) -> tuple[str, ...]:
        foreign = [name for name in self.qualified if name.partition(".")[0] not in own_modules]
        return (*foreign, *(f".{name}" for name in self.methods if not name.startswith("_")))
