"""A .csproj, with Directory.*.props, packages.config, packages.lock.json and what a restore left in obj/."""

import re
from collections.abc import Iterable
from pathlib import Path
from xml.etree.ElementTree import Element

from msgspec import Struct

from lsp_search.common.settings import Settings
from lsp_search.context.disk import Disk, join, peek
from lsp_search.context.ecosystems.msbuild import UNKNOWN, Evaluation
from lsp_search.context.formats import json, xml
from lsp_search.context.origins import make_package, origin_of
from lsp_search.context.project import Project, first_version, standard_library
from lsp_search.context.stack import Package

MAX_REFERENCED_PROJECTS = 100
_EXACT = re.compile(r"\[?(\d[\w.+-]*)\]?")
_SOURCE = re.compile(r'"source":\s*"([^"]+)"')
_ASP_NET = "Microsoft.AspNetCore.App"
_CSHARP_OF_DOTNET_5 = 9  # since then each .NET has brought the next C#
Versions = dict[str, tuple[str, str]]  # a package's name and version, by its name in lower case


class _NugetEntry(Struct):
    type: str = ""
    resolved: str | None = None


class _NugetLock(Struct):
    dependencies: dict[str, dict[str, _NugetEntry]] = {}  # by target framework


class _Assets(Struct):
    libraries: dict[str, _NugetEntry] = {}  # by `name/version`


def read(disk: Disk, folder: str | None, settings: Settings) -> Project:
    if folder is None or not (projects := disk.names(folder, "*.csproj")):
        return Project(standard=standard_library("nuget", "csharp"))
    path = join(folder, projects[0])
    roots, build = _evaluate(disk, path)
    framework = build.property("TargetFramework") or build.property("TargetFrameworks")
    major = max(map(int, re.findall(r"\bnet(\d+)\.", framework)), default=None)
    dotnet = f"{major}.0" if major else None
    declared = _references(build)
    resolved = disk.parse_shared(join(folder, "packages.lock.json"), _locked) or {}
    resolved = resolved | (disk.parse_shared(join(folder, "obj", "project.assets.json"), _restored) or {})
    referenced, inherited = _referenced_projects(disk, path, build)
    store = disk.folder("NUGET_PACKAGES", ".nuget", "packages")
    has_store = disk.watch(store)

    def package(key: str, name: str, wanted: str) -> Package:
        exact = _EXACT.fullmatch(wanted)
        version = exact[1] if exact else None
        note = peek(join(store, key, version, ".nupkg.metadata")) if version and has_store else ""
        source = _SOURCE.search(note)
        origin = origin_of(source[1]) if source else "unknown"
        return make_package("nuget", name, version, origin, direct=key in declared, modules=(name,))

    packages = [package(key, *entry) for key, entry in (inherited | declared | resolved).items()]
    # ASP.NET Core comes with the SDK: a web project need name no package, and its files no namespace.
    if _ASP_NET in build.items("FrameworkReference") or any(
        r.get("Sdk") == "Microsoft.NET.Sdk.Web" for r in roots
    ):
        packages.append(
            make_package("nuget", _ASP_NET, dotnet, "unknown", direct=True, modules=("Microsoft.AspNetCore",))
        )
    implied = str(major - 5 + _CSHARP_OF_DOTNET_5) if major else None
    own = [Path(file).stem for file in (path, *referenced)]
    own += filter(None, (build.property("RootNamespace"), build.property("AssemblyName")))
    return Project(
        dependencies=tuple(packages),
        standard=standard_library("nuget", "csharp", dotnet),
        language_versions={"csharp": first_version(build.property("LangVersion"), implied)},
        own_modules=own,
        own_names=[name.partition(".")[0] for name in own],
    )


def _evaluate(disk: Disk, project: str) -> tuple[list[Element], Evaluation]:
    folder = join(project, "..")
    files = [disk.nearest(folder, name) for name in ("Directory.Build.props", "Directory.Packages.props")]
    files += [join(folder, "packages.config"), project]
    roots = [root for file in files if (root := disk.parse(file, xml)) is not None]
    return roots, Evaluation(roots)


def _references(build: Evaluation, *, passed_on: bool = False) -> Versions:
    central = {name.lower(): item.get("version", "") for name, item in build.items("PackageVersion").items()}

    def version(name: str, item: dict[str, str]) -> str:
        return item.get("versionoverride") or item.get("version") or central.get(name.lower(), "")

    return {
        name.lower(): (name, version(name, item))
        for name, item in build.items("PackageReference", "package").items()
        if not (passed_on and item.get("privateassets", "").lower() == "all")
    }


def _referenced_projects(disk: Disk, project: str, build: Evaluation) -> tuple[list[str], Versions]:
    """Their files, at any depth, and the packages that they bring along."""
    builds, inherited = {project: build}, list[tuple[str, str]]()
    pending = [project]
    for file in pending:
        for name in builds[file].items("ProjectReference"):
            other = join(file, "..", name.replace("\\", "/"))
            if other not in builds and len(builds) <= MAX_REFERENCED_PROJECTS:
                builds[other] = _evaluate(disk, other)[1]
                inherited += _references(builds[other], passed_on=True).values()
                pending.append(other)
    return pending[1:], _agreed(inherited)


def _agreed(entries: Iterable[tuple[str, str]]) -> Versions:
    """A package that has different versions for different frameworks or projects gets none."""
    found: Versions = {}
    for name, version in entries:
        is_agreed = found.get(name.lower(), (name, version))[1] == version
        found[name.lower()] = name, version if is_agreed else UNKNOWN
    return found


def _locked(text: str) -> Versions:
    entries = (item for table in json(text, _NugetLock).dependencies.values() for item in table.items())
    return _agreed((name, entry.resolved) for name, entry in entries if entry.resolved)


def _restored(text: str) -> Versions:
    libraries = json(text, _Assets).libraries
    return _agreed(key.partition("/")[::2] for key, entry in libraries.items() if entry.type == "package")
