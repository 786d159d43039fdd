"""uv.lock, poetry.lock, pdm.lock, Pipfile.lock, pylock.toml and pixi.lock."""

import re
import sys
from collections.abc import Callable, Iterable
from functools import partial
from itertools import starmap
from typing import Any

from msgspec import Struct, field

from lsp_search.context.ecosystems.python.requirements import Requirement, canonical, pinned
from lsp_search.context.formats import json, outline, text_of, toml, toml_in_pieces
from lsp_search.context.origins import origin_of
from lsp_search.context.stack import Origin

# By canonical name. A lockfile for several platforms or Pythons can hold several versions of a package.
Lock = dict[str, list[Requirement]]
_PYTHON_MARKER = re.compile(r"""python(?:_full)?_version ([<>=]=?) ['"](\d{1,3}(?:\.\d{1,3})*)""")
_CONDA_FILE = re.compile(r"/([^/]+)-([^-/]+)-([^-/]+)\.(?:conda|tar\.bz2)$")  # name, version and build
_PLATFORM = {"win32": "win-", "darwin": "osx-"}.get(sys.platform, "linux-")
_ORDERS = {"<": (-1,), "<=": (-1, 0), "==": (0,), ">=": (0, 1), ">": (1,)}


def for_python(entries: list[Requirement], python: str | None) -> list[Requirement]:
    """Those of a package's locked versions that this Python would get."""
    if not python or len(entries) < 2:
        return entries

    def holds(operator: str, bound: str) -> bool:
        wanted = [int(part) for part in bound.split(".")]
        have = [int(part) for part in f"{python}.0.0".split(".")[: len(wanted)]]
        return (have > wanted) - (have < wanted) in _ORDERS.get(operator, ())

    def applies(marker: str) -> bool:
        return all(holds(*comparison) for comparison in _PYTHON_MARKER.findall(marker))

    return [entry for entry in entries if any(map(applies, entry.markers))] or entries


class _LockedDistribution(Struct):
    name: str
    version: str | None = None
    source: dict[str, Any] = {}
    resolution_markers: list[str] = field(name="resolution-markers", default_factory=list)  # uv's
    markers: Any = None  # Poetry's: text, or a table by group
    # PDM has no `source`.
    git: str | None = None
    url: str | None = None
    path: str | None = None


class _TomlLock(Struct):
    package: list[_LockedDistribution] = []


def _by_name(entries: Iterable[Requirement]) -> Lock:
    lock: Lock = {}
    for entry in entries:
        lock.setdefault(canonical(entry.name), []).append(entry)
    return lock


def _toml_lock(origin: Callable[[_LockedDistribution], Origin], text: str) -> Lock:
    def locked(entry: _LockedDistribution) -> Requirement:
        markers = entry.resolution_markers or (text_of(entry.markers) or "").split(" or ")
        return Requirement(entry.name, entry.version, origin(entry), markers=tuple(markers))

    return _by_name(locked(entry) for piece in toml_in_pieces(text, _TomlLock) for entry in piece.package)


def _uv_origin(entry: _LockedDistribution) -> Origin:
    if "registry" in entry.source:
        return origin_of(entry.source["registry"])
    if not entry.source:
        return "unknown"
    return "elsewhere" if "git" in entry.source or "url" in entry.source else "workspace"


def _poetry_origin(entry: _LockedDistribution) -> Origin:
    if not entry.source:  # Poetry names every source but PyPI
        return "registry"
    is_local = entry.source.get("type") in ("directory", "file")
    return "workspace" if is_local else origin_of(entry.source["url"])


def _pdm_origin(entry: _LockedDistribution) -> Origin:
    return _outside_an_index(entry.path, entry.git or entry.url) or "registry"


def _outside_an_index(path: str | None, address: str | None) -> Origin | None:
    return "workspace" if path else origin_of(address) if address else None


class _PipfileEntry(Struct):
    version: str = ""
    index: str | None = None
    git: str | None = None
    file: str | None = None
    path: str | None = None


class _PipfileLock(Struct):
    meta: dict[str, Any] = field(name="_meta", default_factory=dict)
    default: dict[str, _PipfileEntry] = {}
    develop: dict[str, _PipfileEntry] = {}


def _pipenv(text: str) -> Lock:
    data = json(text, _PipfileLock)
    indexes = {index.get("name"): origin_of(index.get("url", "")) for index in data.meta.get("sources", ())}
    # A transitive package names no index.
    indexes[None] = "registry" if set(indexes.values()) == {"registry"} else "unknown"

    def locked(name: str, entry: _PipfileEntry) -> Requirement:
        origin = _outside_an_index(entry.path, entry.git or entry.file) or indexes.get(entry.index, "unknown")
        return Requirement(name, pinned(entry.version), origin)

    return _by_name(starmap(locked, (data.develop | data.default).items()))


class _PylockFile(Struct):
    url: str = ""


class _PylockEntry(Struct):
    name: str
    version: str | None = None
    marker: str = ""
    index: str | None = None
    directory: Any = None
    vcs: Any = None
    archive: Any = None
    sdist: _PylockFile | None = None
    wheels: list[_PylockFile] = []

    def origin(self) -> Origin:
        if self.directory is not None:
            return "workspace"
        if self.vcs is not None or self.archive is not None:
            return "elsewhere"
        address = self.index or next((file.url for file in (self.sdist, *self.wheels) if file), "")
        return origin_of(address) if address else "unknown"


class _Pylock(Struct):
    packages: list[_PylockEntry] = []


def _pylock(text: str) -> Lock:
    return _by_name(
        Requirement(entry.name, entry.version, entry.origin(), markers=tuple(entry.marker.split(" or ")))
        for entry in toml(text, _Pylock).packages
    )


def _pixi(text: str) -> Lock:
    """Python and its packages in the default environment, on this platform if the file has it."""
    used: dict[str, list[str]] = {}  # addresses, by platform
    described: list[dict[str, str]] = []
    section = environment = platform = ""
    for indent, key, value in outline(text):
        if key.startswith("- ") and section == "packages" and indent <= 2:
            described.append({key[2:]: value})
        elif key in ("- conda", "- pypi") and environment == "default":
            used.setdefault(platform, []).append(value)
        elif indent == 0:
            section, environment = key, ""
        elif section == "environments":
            environment, platform = key if indent == 2 else environment, key
        elif described:
            described[-1].setdefault(key, value)
    by_address = {p.get("pypi") or p.get("url") or p.get("path"): p for p in described if "name" in p}
    lock: Lock = {}
    for address in used[max(used, key=lambda name: name.startswith(_PLATFORM))] if used else ():
        name, version = (by_address.get(address, {}).get(key) for key in ("name", "version"))
        if conda := _CONDA_FILE.search(address):
            is_python = conda[1] == "python" or re.search(r"(?:^|_|\d)py(?:\d|h|_)", conda[3])
            name, version = conda[1] if is_python else None, conda[2]
        if name:
            lock[canonical(name)] = [Requirement(name, version, origin_of(address))]
    return lock


PARSERS: dict[str, Callable[[str], Lock]] = {
    "uv.lock": partial(_toml_lock, _uv_origin),
    "poetry.lock": partial(_toml_lock, _poetry_origin),
    "pdm.lock": partial(_toml_lock, _pdm_origin),
    "Pipfile.lock": _pipenv,
    "pixi.lock": _pixi,
    "pylock.toml": _pylock,
    "pylock.*.toml": _pylock,
}
