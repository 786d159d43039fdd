"""Walks node_modules as Node resolves names, which serves the layouts of npm, pnpm, Yarn and Bun alike."""

import os
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from lsp_search.context.disk import Disk, join, names_in, peek, upwards
from lsp_search.context.ecosystems.npm.manifests import Manifest, parse_manifest

_MODULES = f"{os.sep}node_modules{os.sep}"
# Each package manager rewrites one of these at every install.
_INSTALL_MARKS = ("", ".package-lock.json", ".modules.yaml", ".yarn-integrity", ".yarn-state.yml", "@types")


class Installed(NamedTuple):
    manifest: Manifest
    location: str

    @property
    def is_linked(self) -> bool:
        """To a folder of the user's, not to a package manager's store."""
        return _MODULES not in self.location and f"{os.sep}links{os.sep}" not in self.location


def installed_packages(disk: Disk, folder: str, wanted: Iterable[str]) -> dict[str, Installed]:
    """By the name that they are imported by. Of several copies, the nearest to the project is taken."""
    entries = cache(lambda path: frozenset(names_in(path)))

    @cache
    def search_path(start: str) -> tuple[str, ...]:
        parent = os.path.split(start)[0]
        own = f"{start.rstrip(os.sep)}{os.sep}node_modules"
        above = search_path(parent) if parent != start else ()
        return (own, *above) if entries(own) else above

    def locate(name: str, start: str) -> str | None:
        scope, _, last = name.rpartition("/")
        for modules in search_path(start):
            holder = f"{modules}{os.sep}{scope}" if scope else modules
            if (not scope or scope in entries(modules)) and last in entries(holder):
                path = f"{holder}{os.sep}{last}"
                return os.path.realpath(path) if _is_link(path) else path
        return None

    folder = os.path.realpath(folder)
    for parent in upwards(folder):
        disk.watch(join(parent, "node_modules"))
    for modules in search_path(folder):
        for mark in _INSTALL_MARKS:
            disk.watch(join(modules, mark))
    direct = list(wanted)
    nearest = next(iter(search_path(folder)), "")
    if direct and nearest != join(folder, "node_modules"):
        nearest = ""  # a workspace's shared folder also holds what its other apps need
    pending = [(name, folder) for name in (*direct, *_names_under(nearest))]
    found: dict[str, Installed] = {}
    for at, (name, start) in enumerate(pending):
        if name in found or (location := locate(name, start)) is None:
            continue
        path = f"{location}{os.sep}package.json"
        if at < len(direct):
            manifest = disk.parse(path, parse_manifest)
        else:
            try:
                manifest = parse_manifest(peek(path))
            except (ValueError, RecursionError):
                continue
        if manifest:
            found[name] = Installed(manifest, location)
            pending += [(needed, location) for needed in manifest.needed() if needed not in found]
    return found


def _is_link(path: str) -> bool:
    try:
        return bool(os.readlink(path))  # noqa: PTH115 (unlike `is_symlink`, it knows Windows' junctions)
    except OSError:
        return False


def _names_under(modules: str) -> list[str]:
    names = sorted(name for name in names_in(modules) if not name.startswith(".")) if modules else []
    scoped = [
        f"{s}/{name}" for s in names if s.startswith("@") for name in sorted(names_in(join(modules, s)))
    ]
    return [name for name in names if not name.startswith("@")] + scoped
