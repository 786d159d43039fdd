"""Cargo.toml, its workspace's Cargo.lock, and the crates' sources on disk."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import rtoml
from msgspec import Struct
from msgspec.structs import replace

from lsp_search.common.settings import Settings
from lsp_search.context.disk import Disk, join, names_in, peek, upwards
from lsp_search.context.formats import setting_in, text_of, toml_in_pieces
from lsp_search.context.origins import make_package, origin_of
from lsp_search.context.project import Project, first_version, standard_library
from lsp_search.context.stack import Origin, Package

_TABLES = ("dependencies", "dev-dependencies", "build-dependencies")
_HEADER_BYTES = 8192
_FIELD = re.compile(r'^(version|documentation|repository|homepage) = "([^"\n]*)"', re.MULTILINE)
_LIBRARY_NAME = re.compile(r'^\[lib\]\n(?:[^\[\n].*\n)*?name = "(\w+)"', re.MULTILINE)
_RUSTC_VERSION = re.compile(r'\[pkg\.rustc\]\nversion = "(\d[\d.]*)')
_VENDOR_FOLDER = re.compile(r'^[ \t]*directory\s*=\s*"([^"]+)"', re.MULTILINE)


class _LockedCrate(Struct, gc=False):
    name: str
    version: str
    source: str | None = None
    dependencies: tuple[str, ...] = ()  # `name`, or `name version` where there are several


class _LockPiece(Struct):
    package: list[_LockedCrate] = []


class _Declared(NamedTuple):
    name: str
    pin: str | None
    origin: Origin
    path: str | None


class _CargoManifest(Struct):
    name: str | None = None
    library: str | None = None
    rust_version: str | None = None
    is_workspace: bool = False
    dependencies: dict[str, Any] = {}
    needed: set[str] = set()  # those that are not only for tests or the build
    shared: dict[str, Any] = {}  # [workspace.dependencies]


def read(disk: Disk, folder: str | None, settings: Settings) -> Project:
    if folder is None:
        return Project(standard=_standard(disk, None, None))
    manifests = ((parent, disk.parse(join(parent, "Cargo.toml"), _manifest)) for parent in upwards(folder))
    manifest = disk.parse(join(folder, "Cargo.toml"), _manifest) or _CargoManifest()
    top, workspace = next(
        ((p, found) for p, found in manifests if found and found.is_workspace), (folder, manifest)
    )
    lock_folder = folder if disk.exists(join(folder, "Cargo.lock")) else top
    lock = disk.parse_shared(join(lock_folder, "Cargo.lock"), _lock) or {}
    declared = {}
    for key, spec in (manifest.dependencies if manifest.name else manifest.shared).items():
        is_shared = isinstance(spec, dict) and spec.get("workspace")
        declared[key] = (
            _declared(key, workspace.shared.get(key, {}), top) if is_shared else _declared(key, spec, folder)
        )
    keys = {entry.name: key for key, entry in declared.items()}
    sources, crates_io = _Sources(disk, top), _crates_io_origin(disk, folder)
    packages: dict[str, Package] = {}
    for entry in _used(lock, manifest.name):
        alias = keys.get(entry.name)
        path = declared[alias].path if alias else None
        origin = origin_of(entry.source) if entry.source else "workspace"
        origin = crates_io if origin == "registry" else origin
        packages[entry.name] = _package(entry.name, entry.version, origin, alias, path or sources.find(entry))
    for key, wanted in declared.items():
        if wanted.name not in packages:
            packages[wanted.name] = _package(wanted.name, wanted.pin, wanted.origin, key, wanted.path)
    for name, key in keys.items():
        packages[name] = replace(
            packages[name], development=bool(manifest.name) and key not in manifest.needed
        )
    standard = _standard(disk, folder, manifest.rust_version or workspace.rust_version)
    members = [entry.name for entries in lock.values() for entry in entries if entry.source is None]
    own = [name for name in (manifest.name, manifest.library) if name]
    return Project(
        dependencies=tuple(packages.values()),
        standard=standard,
        language_versions={"rust": standard.version},
        own_modules=[_module(name) for name in own],
        own_names=[spelling for name in (*own, *members) for spelling in (name, _module(name))],
    )


def _manifest(text: str) -> _CargoManifest:
    data = rtoml.loads(text)
    package, workspace = data.get("package", {}), data.get("workspace", {})
    holders = (data, *data.get("target", {}).values())
    return _CargoManifest(
        name=text_of(package.get("name")),
        library=text_of(data.get("lib", {}).get("name")),
        rust_version=text_of(package.get("rust-version"))
        or text_of(workspace.get("package", {}).get("rust-version")),
        is_workspace="workspace" in data,
        dependencies={
            k: v for holder in holders for table in _TABLES for k, v in holder.get(table, {}).items()
        },
        needed={key for holder in holders for key in holder.get("dependencies", {})},
        shared=dict(workspace.get("dependencies", {})),
    )


def _declared(key: str, spec: Any, folder: str) -> _Declared:
    table = spec if isinstance(spec, dict) else {"version": spec}
    version, path = text_of(table.get("version")) or "", text_of(table.get("path"))
    origin: Origin = (
        "workspace" if path else "elsewhere" if "git" in table or "registry" in table else "unknown"
    )
    pin = first_version(version) if version.startswith("=") else None
    return _Declared(text_of(table.get("package")) or key, pin, origin, join(folder, path) if path else None)


def _crates_io_origin(disk: Disk, folder: str) -> Origin:
    """Cargo.lock says crates.io even when `replace-with` sends Cargo to another registry."""
    homes = [
        disk.folder("CARGO_HOME", ".cargo"),
        *(str(p / ".cargo") for p in Path(folder, "x").parents[::-1]),
    ]
    files = [join(home, name) for home in homes for name in ("config.toml", "config")]
    configs = [disk.parse(file, rtoml.loads) for file in reversed(files)]
    if not disk.broken.keys().isdisjoint(files):
        return "unknown"

    def setting(*keys: str) -> str | None:
        return next(filter(None, (setting_in(config, *keys) for config in configs)), None)

    chain = ["crates-io"]
    while (name := setting("source", chain[-1], "replace-with")) and name not in chain:
        chain.append(name)
    if len(chain) == 1 or setting("source", chain[-1], "directory"):  # `cargo vendor` copies what is locked
        return "registry"
    index = setting("source", chain[-1], "registry") or setting("registries", chain[-1], "index")
    return "registry" if origin_of(index or "") == "registry" else "elsewhere"


def _lock(text: str) -> dict[str, list[_LockedCrate]]:
    lock: dict[str, list[_LockedCrate]] = {}
    for piece in toml_in_pieces(text, _LockPiece):
        for entry in piece.package:
            lock.setdefault(entry.name, []).append(entry)
    return lock


def _used(lock: dict[str, list[_LockedCrate]], crate: str | None) -> Iterator[_LockedCrate]:
    """What this crate reaches. Of several versions of one crate, the nearest to it."""
    own = next((entry for entry in lock.get(crate or "", ()) if entry.source is None), None)
    if own is None or not own.dependencies:  # the top of a workspace, or a lockfile that is behind
        is_lone = sum(entries[0].source is None for entries in lock.values()) <= 1
        if own is None or is_lone:
            yield from (entries[-1] for name, entries in lock.items() if name != crate)
        return
    pending, seen = list(own.dependencies), {own.name}
    for reference in pending:
        name, _, rest = reference.partition(" ")
        if name in seen or name not in lock:
            continue
        seen.add(name)
        entry = next((e for e in lock[name] if e.version == rest.partition(" ")[0]), lock[name][-1])
        pending += entry.dependencies
        yield entry


class _Sources:
    """The vendor folder, then the registry's unpacked crates, then git checkouts."""

    def __init__(self, disk: Disk, top: str) -> None:
        self._home = disk.folder("CARGO_HOME", ".cargo")
        configured = _VENDOR_FOLDER.search(disk.text(join(top, ".cargo", "config.toml")))
        self._vendor = join(top, configured[1] if configured else "vendor")
        registries = join(self._home, "registry", "src")
        folders = [self._vendor, *(join(registries, name) for name in disk.names(registries))]
        self._folders = {folder: set(names_in(folder)) for folder in folders if disk.watch(folder)}

    def find(self, entry: _LockedCrate) -> str | None:
        if entry.source is None:
            return None
        if entry.name in self._folders.get(self._vendor, ()):
            vendored = join(self._vendor, entry.name)
            if _header(vendored).get("version") == entry.version:
                return vendored
        name = f"{entry.name}-{entry.version}"
        for folder, names in self._folders.items():
            if name in names:
                return f"{folder}{os.sep}{name}"
        return self._checkout(entry.name, entry.source) if entry.source.startswith("git+") else None

    def _checkout(self, name: str, source: str) -> str | None:
        checkouts, commit = join(self._home, "git", "checkouts"), source.rpartition("#")[2][:7]
        for repository in names_in(checkouts):
            for inside in ("", name, f"crates/{name}"):
                folder = join(checkouts, repository, commit, inside)
                if f'name = "{name}"' in peek(join(folder, "Cargo.toml"), _HEADER_BYTES):
                    return folder
        return None


def _header(location: str) -> dict[str, str]:
    text = peek(f"{location}{os.sep}Cargo.toml", _HEADER_BYTES)
    library = _LIBRARY_NAME.search(text)
    package = text.partition("[package]")[2].partition("\n[")[0]
    return dict(_FIELD.findall(package)) | ({"library": library[1]} if library else {})


def _package(
    name: str, version: str | None, origin: Origin, key: str | None, location: str | None
) -> Package:
    header = _header(location) if location else {}
    return make_package(
        "cargo",
        name,
        version,
        origin,
        direct=key is not None,
        modules=(_module(key if key and key != name else header.get("library", name)),),
        location=location,
        docs_url=header.get("documentation"),
        repository_url=header.get("repository"),
    )


def _module(name: str) -> str:
    return name.replace("-", "_")


def _standard(disk: Disk, folder: str | None, least_version: str | None) -> Package:
    """Of the toolchain that rustup would choose."""
    home = disk.folder("RUSTUP_HOME", ".rustup")
    chosen = disk.text(disk.nearest(folder, "rust-toolchain.toml", "rust-toolchain")) if folder else ""
    named = re.search(r"""channel\s*=\s*["']([\w.-]+)|\A\s*([\w.-]+)\s*\Z""", chosen)
    default = re.search(r'default_toolchain = "([\w.-]+)', disk.text(join(home, "settings.toml")))
    channel = (named[1] or named[2]) if named else default[1] if default else "stable"
    toolchain = next(iter(disk.names(join(home, "toolchains"), f"{channel}*")), channel)
    libraries = join(home, "toolchains", toolchain, "lib", "rustlib")
    installed = _RUSTC_VERSION.search(disk.text(join(libraries, "multirust-channel-manifest.toml")))
    version = first_version(
        installed[1] if installed else None, channel if channel[0].isdigit() else None, least_version
    )
    sources = (disk.variable("RUST_SRC_PATH"), join(libraries, "src", "rust", "library"))
    location = next((path for path in sources if path and disk.exists(join(path, "std"))), None)
    books = join(home, "toolchains", toolchain, "share", "doc", "rust", "html")
    standard = standard_library("cargo", "rust", version, location)
    return replace(standard, manual_location=books if disk.exists(books) else None)
