"""package-lock.json, pnpm-lock.yaml, yarn.lock and bun.lock, read into one shape."""

import posixpath
import re
from dataclasses import dataclass, field
from typing import Any

from msgspec import Struct

from lsp_search.context.ecosystems.npm.manifests import origin_of_range, split_specifier
from lsp_search.context.formats import json, json_with_comments, outline
from lsp_search.context.origins import origin_of
from lsp_search.context.stack import Origin

_TARBALL = re.compile(r"""tarball: ['"]?([^\s,}'"]+)""")
_PNPM_5_KEY = re.compile(r"/((?:@[^/]+/)?[^/@]+)/(\d[^_]*)")
_PNPM_SOURCES = ("resolution", "tarball", "repo", "directory")  # the last three once a formatter has split it
_PNPM_SECTIONS = ("dependencies", "devDependencies", "optionalDependencies")


class Locked(Struct, frozen=True, gc=False):
    name: str
    version: str | None
    origin: Origin | None  # None: whichever registry is configured


@dataclass
class Lock:
    packages: dict[tuple[str, str | None], Locked] = field(default_factory=dict)
    # What a name resolves to from a folder of the workspace, or (for Yarn) with a range.
    pins: dict[tuple[str, str], Locked] = field(default_factory=dict)
    members: set[str] = field(default_factory=set)  # folders, from the lockfile's
    links: dict[str, str] = field(default_factory=dict)  # the folder of each member that another one uses

    def add(self, name: str, version: str | None, origin: Origin | None) -> Locked:
        self.packages[name, version] = entry = Locked(name, version, origin)
        return entry

    def link(self, name: str, source: str, start: str = ".") -> None:
        if source.startswith(("workspace:", "link:")):
            self.links[name] = posixpath.normpath(posixpath.join(start, source.partition(":")[2]))

    def resolve(self, member: str, name: str, wanted: str) -> Locked | None:
        return next(filter(None, (self.pins.get((key, name)) for key in (member, f"@{wanted}", "."))), None)


class _NpmEntry(Struct, gc=False):
    name: str | None = None
    version: str | None = None
    resolved: str | bool | None = None
    link: bool = False


class _NpmLock(Struct):
    packages: dict[str, _NpmEntry] = {}
    dependencies: dict[str, _NpmEntry] = {}  # version 1


def _npm(text: str) -> Lock:
    data, lock = json(text, _NpmLock), Lock()
    entries = data.packages or {f"node_modules/{name}": entry for name, entry in data.dependencies.items()}
    for path, entry in entries.items():
        holder, found, name = path.rpartition("node_modules/")
        if not found:
            lock.members.add(path or ".")
            continue
        resolved = entry.resolved if isinstance(entry.resolved, str) else ""
        version = entry.version
        origin = origin_of(resolved) if resolved else origin_of_range(version or "")
        if entry.link:
            version, origin = entries.get(resolved, entry).version, "workspace"
            lock.links[name] = resolved
        locked = lock.add(entry.name or name, _release(version), origin)
        if "node_modules/" not in holder:
            lock.pins[holder.rstrip("/") or ".", name] = locked
    return lock


def _pnpm(text: str) -> Lock:
    lock, wanted = Lock(), list[tuple[str, str, str]]()
    section = member = group = name = ""
    version: str | None = None
    is_lockfile = False
    for indent, key, value in outline(text, deepest=8):
        if indent == 0:
            section, member, group = key, ".", key
            is_lockfile |= key == "lockfileVersion"
        elif section == "packages":
            if indent == 2:
                old = _PNPM_5_KEY.match(key)
                name, source = (old[1], old[2]) if old else split_specifier(key.lstrip("/").partition("(")[0])
                version = _release(source)
                lock.add(name, version, origin_of_range(source) if source else "elsewhere")
            elif key in _PNPM_SOURCES and (origin := _resolution(f"{key}: {value}")):
                lock.add(name, version, origin)
        elif section == "importers" or section in _PNPM_SECTIONS:
            depth = indent if section == "importers" else indent + 4  # a lone project has no `importers`
            if depth == 2:
                lock.members.add(member := key)
            elif depth == 4:
                group = key
            elif group in _PNPM_SECTIONS:
                name = key if depth == 6 else name
                if value and (depth == 6 or key == "version"):
                    wanted.append((member, name, value))
    if not is_lockfile:
        raise ValueError("it has no lockfileVersion")
    for member, name, value in wanted:
        real, source = name, value.partition("(")[0]
        if source[:1].isdigit():
            source = source.partition("_")[0]
        elif (aliased := split_specifier(source.lstrip("/")))[1][:1].isdigit():
            real, source = aliased
        release = _release(source)
        entry = lock.packages.get((real, release)) or lock.add(real, release, origin_of_range(source))
        lock.pins[member, name] = entry
        lock.link(name, source, member)
    return lock


def _resolution(value: str) -> Origin | None:
    if tarball := _TARBALL.search(value):
        return origin_of(tarball[1])
    return "workspace" if "directory:" in value else "elsewhere" if "repo:" in value else None


def _yarn(text: str) -> Lock:
    lock, specifiers = Lock(), list[tuple[str, str]]()
    version: str | None = None

    def note(name: str, origin: Origin | None) -> None:
        entry = lock.add(name, version, origin)
        for alias, wanted in specifiers:
            lock.pins[f"@{wanted}", alias] = lock.pins[f"@{wanted.removeprefix('npm:')}", alias] = entry

    for indent, key, value in outline(text, deepest=2):
        if indent == 0:
            specifiers = [split_specifier(part.strip('" ')) for part in key.split(",")]
            if key != "__metadata" and not specifiers[0][1] and "@" not in key:
                raise ValueError(f"unexpected line: {key}")
            continue
        if not value:  # Yarn 1 writes no colon
            key, _, value = key.partition(' "')
        if not specifiers or specifiers[0][0] == "__metadata":
            continue
        name, wanted = specifiers[0]
        if wanted.startswith("npm:") and "@" in wanted[5:]:
            name = split_specifier(wanted[4:])[0]
        if key == "version":
            version = None if value == "0.0.0-use.local" else value  # Yarn's mark for a workspace
            note(name, origin_of_range(wanted))
        elif key == "resolved":
            note(name, origin_of(value))
        elif key == "resolution":
            name, source = split_specifier(value)
            lock.link(name, source)
            note(name, "elsewhere" if "__archiveUrl" in source else origin_of_range(source))
    return lock


class _BunLock(Struct):
    workspaces: dict[str, dict[str, Any]] = {}
    packages: dict[str, list[Any]] = {}


def _bun(text: str) -> Lock:
    data, lock = json_with_comments(text, _BunLock), Lock()
    folders = {member.get("name"): folder for folder, member in data.workspaces.items()}
    lock.members = {folder or "." for folder in data.workspaces}
    for path, (specifier, *details) in data.packages.items():
        name, source = split_specifier(specifier)
        lock.link(name, source)
        tarball = details[0] if details and isinstance(details[0], str) else ""
        entry = lock.add(name, _release(source), origin_of_range(source) or origin_of_range(tarball))
        # `web/react` is the copy of react that the member `web` has to itself.
        parts = path.split("/")
        cut = -2 if len(parts) > 1 and parts[-2].startswith("@") else -1
        holder, alias = "/".join(parts[:cut]), "/".join(parts[cut:])
        if not holder or holder in folders:
            lock.pins[folders[holder] if holder else ".", alias] = entry
    return lock


def _release(text: str | None) -> str | None:
    return text if text and text[0].isdigit() else None


PARSERS = {
    "pnpm-lock.yaml": _pnpm,
    "bun.lock": _bun,
    "yarn.lock": _yarn,
    "npm-shrinkwrap.json": _npm,
    "package-lock.json": _npm,
}
