"""The names that an installed public package defines, read from its files."""

import os
import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from lsp_search.context.stack import Package

MAX_BYTES_READ = 3_000_000  # of one package, shallowest files first; names beyond are treated as private

_SUFFIXES = {"python": (".py", ".pyi"), "npm": (".d.ts", ".d.mts"), "cargo": (".rs",), "go": (".go",)}
_SKIPPED = {"node_modules", "tests", "test", "testdata", "examples", "__pycache__", "generated", "locale"}
_DEFINITION = re.compile(rb"(?:class|def|interface|type|function|const|enum|struct|trait|fn|func) (\w+)")


@lru_cache(maxsize=8)
def defined_by(package: Package) -> frozenset[str]:
    names: set[bytes] = set()
    budget = MAX_BYTES_READ
    for path in _files(package):
        try:
            with path.open("rb") as file:
                source = file.read(budget)
        except OSError:
            continue
        names.update(_DEFINITION.findall(source))
        if (budget := budget - len(source)) <= 0:
            break
    return frozenset(name.decode() for name in names)


def _files(package: Package) -> Iterator[Path]:
    if not package.public or package.standard or not package.location or package.ecosystem not in _SUFFIXES:
        return
    if package.origin in ("elsewhere", "workspace"):  # a fork has a public name, but code of its own
        return
    queue = [Path(package.location)]
    if package.ecosystem == "python":  # its location is the .dist-info folder beside its modules
        queue = [queue[0].parent / module.replace(".", "/") for module in package.modules]
        yield from (module.with_suffix(".py") for module in queue)
    for folder in queue:
        _, folders, files = next(os.walk(folder), ("", [], []))
        inner = (folder / name for name in sorted(folders) if name not in _SKIPPED and name[0] != ".")
        queue += (path for path in inner if not path.is_symlink())
        wanted = (folder / name for name in sorted(files) if name.endswith(_SUFFIXES[package.ecosystem]))
        yield from filter(os.path.isfile, wanted)
