"""Which file a package's name, its subpaths and its relative imports stand for, as TypeScript sees it."""

import posixpath
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import msgspec

from lsp_search.installed.readers.files import PackageFiles

MAX_ENTRY_POINTS = 2000
MAX_SUBPATH_FOLDERS = 2  # in what a wildcard stands for: `next/font/google`

_TYPES = (".d.ts", ".d.mts", ".d.cts", ".ts", ".tsx")
_SCRIPTS = (".js", ".mjs", ".cjs")
_EXTENSION = re.compile(r"(?:\.d)?\.([cm]?)[jt]sx?$")
_IMPORTABLE = re.compile(
    r"(?!(?:index|dist|lib|build|src|esm?\d*|cjs|umd|bin|internals?|private|tests?|node_modules|ts\d.*)$)[A-Za-z][\w-]*"
)
_CONDITIONS = ("types", "import", "node", "default", "require")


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


class EntryPoints(NamedTuple):
    """Subpath (`` or `/client`) to file."""

    listed: dict[str, str]  # the main one first
    matched: dict[str, str]  # by a wildcard, or because with no `exports` any file can be imported


def entry_points(files: PackageFiles) -> EntryPoints:
    """Scripts are read only if there are no types."""
    try:
        manifest = msgspec.json.decode(files.read("package.json") or b"", type=dict[str, Any])
    except (msgspec.DecodeError, RecursionError):
        manifest = {}
    exports = manifest.get("exports")
    if not (isinstance(exports, dict) and any(key.startswith(".") for key in exports)):
        exports = {".": exports}
    main = [exports.get("."), *map(manifest.get, ("types", "typings", "module", "main")), "index"]
    if not manifest.get("exports"):
        moved = _types_versions(manifest.get("typesVersions"))
        stated = [posixpath.normpath(path) for path in _targets(main)]
        main = [*(t.replace("*", path) for t in _targets(moved.get("*")) for path in stated), *main]
        exports = {f"./{key}": value for key, value in moved.items()}
        exports["./*"] = [*_targets(moved.get("*")), "*"]
    subpaths = {key[1:]: value for key, value in exports.items() if key.startswith("./")}
    named = [(subpath, value) for subpath, value in subpaths.items() if "*" not in subpath]
    for typed in (True, False):
        listed = {}
        for subpath, value in [("", main), *named[:MAX_ENTRY_POINTS]]:
            if path := next(filter(None, (resolve(files, path, typed) for path in _targets(value))), None):
                listed[subpath] = path
        if listed:
            break
    closed = tuple(subpath.partition("*")[0] for subpath, value in subpaths.items() if value is None)
    matched: dict[str, str] = {}
    for pattern, value in subpaths.items():
        for target in _targets(value) if "*" in pattern else ():
            for part, path in _matches(files, target, typed):
                subpath = pattern.replace("*", part)
                if subpath not in listed and path != listed.get("") and not subpath.startswith(closed):
                    matched.setdefault(subpath, path)
    return EntryPoints(listed, matched)


def _types_versions(table: object) -> dict[str, object]:
    """The paths for a current TypeScript. The other ranges have an upper bound."""
    ranges = table.items() if isinstance(table, dict) else ()
    return next((paths for key, paths in ranges if "<" not in key and isinstance(paths, dict)), {})


def _matches(files: PackageFiles, target: str, typed: bool) -> Iterator[tuple[str, str]]:
    """What the star can stand for, with the file. Folders that hold a package's workings are left out."""
    before, star, after = posixpath.normpath(target).partition("*")
    before, after = before.removeprefix("./"), _EXTENSION.sub("", after)

    def enters(folder: str) -> bool:
        inside = folder.removeprefix(before).split("/") if folder.startswith(before) else None
        return before.startswith(f"{folder}/") or bool(
            inside and len(inside) <= MAX_SUBPATH_FOLDERS * typed and _IMPORTABLE.fullmatch(inside[-1])
        )

    for folder, names in files.walk(enters) if star else ():
        for name in names:
            path = f"{folder}/{name}".lstrip("/")
            stem = _EXTENSION.sub("", path)
            is_module = name.endswith(_TYPES[:3] if typed else _SCRIPTS)
            if is_module and stem.startswith(before) and stem.endswith(after):
                part = stem[len(before) : len(stem) - len(after)].removesuffix("/index")
                if all(map(_IMPORTABLE.fullmatch, part.split("/"))):
                    yield part, path


def _targets(value: object, depth: int = 0) -> Iterator[str]:
    if isinstance(value, str) and value:
        yield value
    elif isinstance(value, list | dict) and depth < 8:
        for choice in map(value.get, _CONDITIONS) if isinstance(value, dict) else value:
            yield from _targets(choice, depth + 1)
