"""Finds the files of an installed distribution."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from lsp_search.context.ecosystems.python.distributions import path_file_folders, recorded_files
from lsp_search.context.stack import Package
from lsp_search.installed.readers.files import MAX_FILE_BYTES

_NOT_API = re.compile(r"_?(?:tests|vendored)|_vendor|typeshed|site-packages|conftest|__main__")
_SUFFIXES = (".py", ".pyi", ".so", ".pyd")
_FINDER_TARGET = re.compile(r"'(\w+)': '([^']+)'")


class ModuleFile(NamedTuple):
    module: str
    path: Path
    is_package: bool


def read_text(path: Path) -> str | None:
    """None for what is missing, too large or not a regular file."""
    try:
        if path.is_file() and path.stat().st_size <= MAX_FILE_BYTES:
            return path.read_text(encoding="utf-8-sig", errors="replace")
    except (OSError, ValueError):
        pass
    return None


def source_roots(package: Package) -> dict[str, Path]:
    """The folder or file of each top-level module, wherever an editable install keeps it."""
    dist_info = Path(package.location or "")
    folders, roots = [dist_info.parent], {}
    for path in recorded_files(str(dist_info)):
        if path.endswith(".pth"):
            folders += map(Path, path_file_folders(str(dist_info.parent / path)))
        elif path.startswith("__editable__") and path.endswith("_finder.py"):
            mapping = re.search(r"^MAPPING.*", read_text(dist_info.parent / path) or "", re.MULTILINE)
            for name, target in _FINDER_TARGET.findall(mapping[0] if mapping else ""):
                roots[name] = Path(target.replace("\\\\", "\\"))
    for name in package.modules or [re.sub(r"\W+", "_", package.name).lower()]:
        if place := next(filter(_module_at, (folder / name for folder in folders)), None):
            roots.setdefault(name, place)
    return {name: found for name, root in roots.items() if (found := _module_at(root))}


def module_files(package: Package) -> list[ModuleFile]:
    dist_info = Path(package.location or "")
    recorded = [
        path for path in recorded_files(str(dist_info)) if not path.startswith(("__editable__", "_editable_"))
    ]
    if found := list(modules_among(dist_info.parent, recorded)):
        return found
    for name, root in source_roots(package).items():
        if root.is_dir():
            found += modules_among(root, files_under(root), name)
        else:
            found += modules_among(root.parent, [root.name])
    return found


def files_under(root: Path) -> Iterator[str]:
    for folder, folders, files in os.walk(root):
        folders[:] = [name for name in folders if name.isidentifier() and name != "__pycache__"]
        prefix = Path(folder).relative_to(root).as_posix() + "/"
        yield from (prefix.removeprefix("./") + name for name in files)


def modules_among(root: Path, paths: Iterable[str], package: str = "") -> Iterator[ModuleFile]:
    """Sources, stubs and compiled modules, but no tests or vendored copies."""
    for path in paths:
        if not path.endswith(_SUFFIXES):
            continue
        *folders, file = path.split("/")
        stem = file.partition(".")[0]
        names = [*filter(None, [package]), *(folder.removesuffix("-stubs") for folder in folders)]
        names += [] if stem == "__init__" else [stem]
        if names and all(map(str.isidentifier, names)) and not _is_test(names):
            yield ModuleFile(".".join(names), root / path, stem == "__init__")


def _is_test(names: list[str]) -> bool:
    # `django.test` and `werkzeug.test` are APIs, so `test` counts only at the top.
    return names[0] == "test" or names[-1].startswith("test_") or any(map(_NOT_API.fullmatch, names))


def _module_at(path: Path) -> Path | None:
    return next(filter(os.path.exists, (path, path.with_name(f"{path.name}.py"))), None)
