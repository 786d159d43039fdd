"""uv.lock, poetry.lock, pdm.lock and Pipfile.lock."""

import re
from collections.abc import Callable
from typing import Any

from msgspec import Struct, field

from lsp_search.context.ecosystems.python.requirements import Requirement, canonical, pinned
from lsp_search.context.formats import json, text_of, toml_in_pieces
from lsp_search.context.origins import origin_of
from lsp_search.context.stack import Origin

# By canonical name. A lockfile for several platforms or Pythons can hold several versions of a package.
Lock = dict[str, list[Requirement]]
_PYTHON_MARKER = re.compile(r"""python(?:_full)?_version ([<>=]=?) ['"](\d{1,3}(?:\.\d{1,3})*)""")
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


class _Locked(Struct):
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
    package: list[_Locked] = []


def _toml_lock(text: str, origin: Callable[[_Locked], Origin]) -> Lock:
    lock: Lock = {}
    for piece in toml_in_pieces(text, _TomlLock):
        for entry in piece.package:
            markers = entry.resolution_markers or (text_of(entry.markers) or "").split(" or ")
            lock.setdefault(canonical(entry.name), []).append(
                Requirement(entry.name, entry.version, origin(entry), markers=tuple(markers))
            )
    return lock


def _uv(text: str) -> Lock:
    def origin(entry: _Locked) -> Origin:
        if "registry" in entry.source:
            return origin_of(entry.source["registry"])
        if not entry.source:
            return "unknown"
        return "elsewhere" if "git" in entry.source or "url" in entry.source else "workspace"

    return _toml_lock(text, origin)


def _poetry(text: str) -> Lock:
    def origin(entry: _Locked) -> Origin:
        if not entry.source:  # Poetry names every source but PyPI
            return "registry"
        return (
            "workspace"
            if entry.source.get("type") in ("directory", "file")
            else origin_of(entry.source["url"])
        )

    return _toml_lock(text, origin)


def _pdm(text: str) -> Lock:
    def origin(entry: _Locked) -> Origin:
        address = entry.git or entry.url
        return "workspace" if entry.path else origin_of(address) if address else "registry"

    return _toml_lock(text, origin)


class _Source(Struct):
    name: str = ""
    url: str = ""


class _PipfileMeta(Struct):
    sources: list[_Source] = []


class _PipfileEntry(Struct):
    version: str = ""
    index: str | None = None
    git: str | None = None
    file: str | None = None
    path: str | None = None


class _PipfileLock(Struct):
    meta: _PipfileMeta = field(name="_meta", default_factory=_PipfileMeta)
    default: dict[str, _PipfileEntry] = {}
    develop: dict[str, _PipfileEntry] = {}


def _pipenv(text: str) -> Lock:
    data = json(text, _PipfileLock)
    indexes: dict[str | None, Origin] = {source.name: origin_of(source.url) for source in data.meta.sources}
    if set(indexes.values()) == {"registry"}:  # a transitive package names no index
        indexes[None] = "registry"

    def origin(entry: _PipfileEntry) -> Origin:
        address = entry.git or entry.file
        return (
            "workspace"
            if entry.path
            else origin_of(address)
            if address
            else indexes.get(entry.index, "unknown")
        )

    entries = data.develop | data.default
    return {canonical(name): [Requirement(name, pinned(e.version), origin(e))] for name, e in entries.items()}


PARSERS = {"uv.lock": _uv, "poetry.lock": _poetry, "pdm.lock": _pdm, "Pipfile.lock": _pipenv}
