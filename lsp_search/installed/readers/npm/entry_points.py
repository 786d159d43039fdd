"""Which file a package's name, its subpaths and its relative imports stand for, as TypeScript sees it."""

import posixpath
import re
from collections.abc import Iterator
from typing import Any

import msgspec

from lsp_search.installed.readers.files import PackageFiles

MAX_ENTRY_POINTS = 2000

_TYPES = (".d.ts", ".d.mts", ".d.cts", ".ts", ".tsx")
_SCRIPTS = (".js", ".mjs", ".cjs")
_EXTENSION = re.compile(r"(?:\.d)?\.([cm]?)[jt]sx?$")
_LOOSE = re.compile(r"(?!index\.)[a-z][\w-]*\.js")
_CONDITIONS = ("types", "import", "node", "default", "require")


class _PackageJson(msgspec.Struct):
    # Published manifests hold every type of value in these fields.
    types: Any = None
    typings: Any = None
    module: Any = None
    main: Any = None
    exports: Any = None


def is_typed(path: str) -> bool:
    return path.endswith(_TYPES)


def resolve(files: PackageFiles, path: str, typed: bool) -> str | None:
    """`./x.js` in a file of types means `./x.d.ts`."""
    path = posixpath.normpath(path)
    extensions = _TYPES if typed else _SCRIPTS
    candidates = [path + end for end in extensions] + [f"{path}/index{end}" for end in extensions]
    if found := _EXTENSION.search(path):
        stem = path[: found.start()]
        twins = [f"{stem}.d.{found[1]}ts", *(stem + end for end in _TYPES)] if typed else [path]
        candidates = twins + candidates
    return next((posixpath.normpath(candidate) for candidate in candidates if files.exists(candidate)), None)


def entry_points(files: PackageFiles) -> dict[str, str]:
    """Subpath (`` or `/client`) to file, the main one first. Scripts are read only if there are no types."""
    try:
        manifest = msgspec.json.decode(files.read("package.json") or b"", type=_PackageJson)
    except (msgspec.DecodeError, RecursionError):
        manifest = _PackageJson()
    exports = manifest.exports
    if not (isinstance(exports, dict) and any(key.startswith(".") for key in exports)):
        exports = {".": exports}
    main = [exports.get("."), manifest.types, manifest.typings, manifest.module, manifest.main, "index"]
    subpaths = [(key[1:], value) for key, value in exports.items() if key.startswith("./") and "*" not in key]
    # With no `exports`, any file can be imported, and lodash and its like have one for each function.
    loose = [] if manifest.exports else [(f"/{n[:-3]}", n) for n in files.top_names() if _LOOSE.fullmatch(n)]
    for typed in (True, False):
        found = {}
        for subpath, value in [("", main), *(subpaths if typed else subpaths or loose)[:MAX_ENTRY_POINTS]]:
            if path := next(filter(None, (resolve(files, path, typed) for path in _targets(value))), None):
                found[subpath] = path
        if found:
            break
    return found


def _targets(value: object, depth: int = 0) -> Iterator[str]:
    if isinstance(value, str) and value:
        yield value
    elif isinstance(value, list | dict) and depth < 8:
        for choice in map(value.get, _CONDITIONS) if isinstance(value, dict) else value:
            yield from _targets(choice, depth + 1)
