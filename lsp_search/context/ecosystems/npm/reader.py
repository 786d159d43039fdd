"""Puts a package.json, its workspace's lockfile and node_modules together."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from lsp_search.common.messages import message
from lsp_search.common.settings import Settings
from lsp_search.context.disk import Disk, join, relative, signature, upwards
from lsp_search.context.ecosystems.npm.lockfiles import PARSERS, Lock, Locked
from lsp_search.context.ecosystems.npm.manifests import (
    Manifest,
    aliases,
    origin_of_range,
    parse_manifest,
)
from lsp_search.context.ecosystems.npm.modules import Installed, installed_packages
from lsp_search.context.ecosystems.npm.registries import Registries
from lsp_search.context.formats import setting_in, text_of
from lsp_search.context.origins import make_package, most_private
from lsp_search.context.project import Project, first_version, mismatches, standard_library
from lsp_search.context.stack import Origin, Package, Split
from lsp_search.known.popularity import is_popular
from lsp_search.known.technologies import for_package

_EXACT = re.compile(r"[=v]?(\d+\.\d+\.\d+(?:-[\w.]+)?)")
_REPOSITORY_PAGE = re.compile(r"https?://(?:www\.)?git(?:hub|lab)\.com/")


def read(disk: Disk, folder: str | None, settings: Settings) -> Project:
    if folder is None:
        return Project(standard=standard_library("npm", "javascript"))
    manifest = disk.parse(join(folder, "package.json"), parse_manifest) or Manifest()
    top, lockfile, lock = _workspace(disk, folder)
    shared = (disk.parse(join(top, "package.json"), parse_manifest) if top != folder else None) or Manifest()
    # Tools that the top of a workspace installs, such as TypeScript, serve all its members.
    declared, needed = manifest.declared(), manifest.needed()
    wanted = declared | {
        name: r for name, r in (shared.dev_dependencies or {}).items() if name not in declared
    }
    installed = installed_packages(disk, folder, wanted)
    member = relative(folder, top)
    pins = {name: entry for name, range_ in wanted.items() if (entry := lock.resolve(member, name, range_))}
    locked = {entry.name: entry for entry in lock.packages.values()}
    locked |= {name: entry for (holder, name), entry in lock.pins.items() if holder == "."} | pins

    own = {name for name in (manifest.name, shared.name) if name}
    own |= {entry.name for entry in lock.packages.values() if entry.origin == "workspace"}
    own |= {name for name, range_ in wanted.items() if origin_of_range(range_) == "workspace"}
    own |= {name for name, found in installed.items() if found.is_linked}
    scopes = {name.partition("/")[0] for name in own if name.startswith("@")} - {"@types"}
    registries = Registries(disk, folder)

    def origin(name: str, found: Installed | None, entry: Locked | None) -> Origin:
        signs = [origin_of_range(wanted.get(name, "")), registries.of_scope(name)]
        if entry:
            signs.append(entry.origin or registries.origin(entry.name))
        if name.partition("/")[0] in scopes:  # the default registry hosts companies' private scopes too
            signs.append("elsewhere")
        return most_private([*signs, "workspace" if found and found.is_linked else None])

    origins: dict[str, Origin] = {}
    entries: dict[str, Locked | None] = {}
    # Without an install, only a lone project's lockfile is known to hold nothing of another app's.
    for name in {**wanted, **installed, **(locked if top == folder else {})}:
        found, entry = installed.get(name), locked.get(name)
        if found:
            entry = lock.packages.get((found.manifest.name or name, found.manifest.version), entry)
        if name != manifest.name or name in declared:
            origins[name], entries[name] = origin(name, found, entry), entry
    packages: dict[str, Package] = {}
    for name, source in _doubting_scopes(origins, entries, installed).items():
        package = _package(name, installed.get(name), entries[name], wanted.get(name, ""), source)
        packages[name] = (
            replace(package, direct=True, development=name not in needed) if name in declared else package
        )
    disk.problems += mismatches(
        [
            (name, entry.version, version)
            for name, entry in pins.items()
            if entry.version and entry.origin != "workspace" and name in installed
            if (version := installed[name].manifest.version) and version != entry.version
        ],
        lockfile,
    )
    pinned = disk.text(disk.nearest(folder, ".nvmrc", ".node-version"))
    node = first_version(pinned, manifest.node_version(), shared.node_version())
    for name, package in packages.items():
        if name.startswith("@types/"):
            runtime = packages.get(described := package.modules[0])
            version = runtime.version if runtime else node if described == "node" else None
            packages[name] = replace(package, describes=described, described_version=version)
    typescript = packages.get("typescript")
    return Project(
        dependencies=tuple(packages.values()),
        standard=standard_library("npm", "javascript", node),
        language_versions={"typescript": typescript.version if typescript else None, "javascript": node},
        own_modules={manifest.name or "", *aliases(disk, folder)} - declared.keys() - {""},
        own_names={*own, *scopes, *(scope[1:] for scope in scopes)},
        splits=tuple(_splits(disk, top, lock, {name: pins.get(name) for name in declared})),
    )


def _doubting_scopes(
    origins: dict[str, Origin], entries: dict[str, Locked | None], installed: dict[str, Installed]
) -> dict[str, Origin]:
    """The default registry also sells private scopes, and a lockfile does not tell those apart.

    A scoped package from it is public if we know it, it was published as public, or a public one needs it.
    """

    def is_shown_public(name: str) -> bool:
        manifest, entry = installed[name].manifest if name in installed else Manifest(), entries[name]
        real = manifest.name or (entry.name if entry else name)  # behind an alias
        return (
            not real.startswith("@")
            or real.startswith("@types/")
            or setting_in(manifest.publish_config, "access") == "public"
            or is_popular("npm", real)
            or for_package("npm", real) is not None
        )

    doubted = {name for name, origin in origins.items() if origin == "registry" and not is_shown_public(name)}
    public = [name for name, origin in origins.items() if origin == "registry" and name not in doubted]
    for name in public:
        if doubted and name in installed:
            manifest = installed[name].manifest
            shown = doubted & {*(manifest.dependencies or ()), *(manifest.optional_dependencies or ())}
            doubted -= shown
            public += shown
    return origins | dict.fromkeys(doubted, "unknown")


def _splits(disk: Disk, top: str, lock: Lock, mine: dict[str, Locked | None]) -> Iterator[Split]:
    for sibling in sorted(mine.keys() & lock.links.keys()):
        folder = lock.links[sibling]
        manifest = disk.parse(join(top, folder, "package.json"), parse_manifest) or Manifest()
        for name, range_ in manifest.declared().items():
            entries = (mine.get(name), lock.resolve(folder, name, range_))
            versions = [entry.version for entry in entries if entry and entry.version]
            if len({version.partition(".")[0] for version in versions}) > 1:
                note = message(
                    "This package resolves {name} {version}, but {sibling}, which it uses, resolves {other}.",
                    name=name,
                    version=versions[0],
                    sibling=sibling,
                    other=versions[1],
                )
                yield Split(name.removeprefix("@types/"), note)


def _workspace(disk: Disk, folder: str) -> tuple[str, str, Lock]:
    """The folder, name and content of the lockfile that covers this project."""
    for parent in upwards(folder):
        present = [name for name in PARSERS if disk.exists(join(parent, name))]
        # After a change of package manager, the old one's lockfile is often left behind.
        for name in sorted(present, key=lambda name: -(signature(join(parent, name)) or (0,))[0]):
            lock = disk.parse_shared(join(parent, name), PARSERS[name])
            if lock and (
                parent == folder or relative(folder, parent) in lock.members or _has_members(disk, parent)
            ):
                return parent, name, lock
        if not present and disk.exists(binary := join(parent, "bun.lockb")):
            disk.problems.append(
                message(
                    "{file} is binary and was skipped. `bun install --save-text-lockfile` converts it.",
                    file=binary,
                )
            )
        if parent != folder and (
            _has_members(disk, parent) or disk.exists(join(parent, "pnpm-workspace.yaml"))
        ):
            return parent, "", Lock()
    return folder, "", Lock()


def _has_members(disk: Disk, folder: str) -> bool:
    manifest = disk.parse(join(folder, "package.json"), parse_manifest)
    return bool(manifest and manifest.workspaces)


def _package(
    name: str, found: Installed | None, entry: Locked | None, wanted: str, origin: Origin
) -> Package:
    manifest = found.manifest if found else Manifest()
    exact = _EXACT.fullmatch(wanted)
    homepage = text_of(manifest.homepage)
    typed = name.removeprefix("@types/")  # `@types/babel__core` describes `@babel/core`
    return make_package(
        "npm",
        manifest.name or (entry.name if entry else name),
        manifest.version or (entry.version if entry else None) or (exact[1] if exact else None),
        origin,
        modules=(f"@{typed.replace('__', '/')}" if typed != name and "__" in typed else typed,),
        location=found.location if found else None,
        docs_url=None if _REPOSITORY_PAGE.match(homepage or "") else homepage,
        repository_url=manifest.repository_url(),
    )
