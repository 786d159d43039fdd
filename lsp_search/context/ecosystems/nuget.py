"""A .csproj, with Directory.*.props, packages.config, packages.lock.json and what a restore left in obj/."""

import re
from pathlib import PureWindowsPath

from msgspec import Struct

from lsp_search.common.settings import Settings
from lsp_search.context.disk import Disk, join, peek
from lsp_search.context.formats import json, xml
from lsp_search.context.origins import make_package, origin_of
from lsp_search.context.project import Project, first_version, standard_library
from lsp_search.context.stack import Package

_PROPERTY = re.compile(r"\$\((\w+)\)")
_EXACT = re.compile(r"\[?(\d[\w.+-]*)\]?")
_SOURCE = re.compile(r'"source":\s*"([^"]+)"')
_ASP_NET = "Microsoft.AspNetCore.App"
_CSHARP_OF_DOTNET_5 = 9  # since then each .NET has brought the next C#


class _Entry(Struct):
    type: str = ""
    resolved: str | None = None


class _Lock(Struct):
    dependencies: dict[str, dict[str, _Entry]] = {}  # by target framework


class _Assets(Struct):
    libraries: dict[str, _Entry] = {}  # by `name/version`


def read(disk: Disk, folder: str | None, settings: Settings) -> Project:
    if folder is None or not (projects := disk.names(folder, "*.csproj")):
        return Project(standard=standard_library("nuget", "csharp"))
    files = [disk.nearest(folder, name) for name in ("Directory.Build.props", "Directory.Packages.props")]
    files += [join(folder, "packages.config"), join(folder, projects[0])]
    roots = [root for file in files if (root := disk.parse(file, xml)) is not None]
    properties = {p.tag: (p.text or "").strip() for root in roots for p in root.iterfind("PropertyGroup/*")}

    def items(*tags: str) -> dict[str, str]:
        found = {}
        for element in (element for root in roots for element in root.iter() if element.tag in tags):
            fields = {child.tag: child.text or "" for child in element} | element.attrib
            fields = {key.lower(): value.strip() for key, value in fields.items()}
            if name := fields.get("include") or fields.get("id"):
                version = fields.get("versionoverride") or fields.get("version", "")
                found[name] = _PROPERTY.sub(lambda match: properties.get(match[1], ""), version)
        return found

    framework = properties.get("TargetFramework") or properties.get("TargetFrameworks", "")
    major = max(map(int, re.findall(r"\bnet(\d+)\.", framework)), default=None)
    dotnet = f"{major}.0" if major else None
    central = {name.lower(): version for name, version in items("PackageVersion").items()}
    declared = {
        name.lower(): (name, version) for name, version in items("PackageReference", "package").items()
    }
    resolved = disk.parse_shared(join(folder, "packages.lock.json"), _locked) or {}
    resolved = resolved | (disk.parse_shared(join(folder, "obj", "project.assets.json"), _restored) or {})
    store = disk.folder("NUGET_PACKAGES", ".nuget", "packages")
    has_store = disk.watch(store)

    def package(key: str, name: str, wanted: str) -> Package:
        exact = _EXACT.fullmatch(wanted or central.get(key, ""))
        version = exact[1] if exact else None
        source = (
            _SOURCE.search(peek(join(store, key, version, ".nupkg.metadata")))
            if version and has_store
            else None
        )
        origin = origin_of(source[1]) if source else "unknown"
        return make_package("nuget", name, version, origin, direct=key in declared, modules=(name,))

    packages = [package(key, *entry) for key, entry in (declared | resolved).items()]
    # ASP.NET Core comes with the SDK: a web project need name no package, and its files no namespace.
    if _ASP_NET in items("FrameworkReference") or any(r.get("Sdk") == "Microsoft.NET.Sdk.Web" for r in roots):
        packages.append(
            make_package("nuget", _ASP_NET, dotnet, "unknown", direct=True, modules=("Microsoft.AspNetCore",))
        )
    implied = str(major - 5 + _CSHARP_OF_DOTNET_5) if major else None
    own = [PureWindowsPath(path).stem for path in (projects[0], *items("ProjectReference"))]
    own += filter(None, (properties.get("RootNamespace"), properties.get("AssemblyName")))
    return Project(
        dependencies=tuple(packages),
        standard=standard_library("nuget", "csharp", dotnet),
        language_versions={"csharp": first_version(properties.get("LangVersion"), implied)},
        own_modules=own,
        own_names=[name.partition(".")[0] for name in own],
    )


def _locked(text: str) -> dict[str, tuple[str, str]]:
    entries = (item for table in json(text, _Lock).dependencies.values() for item in table.items())
    return {name.lower(): (name, entry.resolved) for name, entry in entries if entry.resolved}


def _restored(text: str) -> dict[str, tuple[str, str]]:
    keys = (
        key.partition("/") for key, entry in json(text, _Assets).libraries.items() if entry.type == "package"
    )
    return {name.lower(): (name, version) for name, _, version in keys}
