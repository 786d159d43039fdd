"""Puts a Python project's manifests, lockfile and environment together."""

import os
import re
import sys
from pathlib import Path

import platformdirs
from msgspec.structs import replace

from lsp_search.common.messages import Message, message
from lsp_search.common.settings import Settings
from lsp_search.context.disk import Disk, join, listing, names_in, upwards
from lsp_search.context.ecosystems.python.distributions import Distribution, distributions, path_file_folders
from lsp_search.context.ecosystems.python.environments import find_environment, pinned_version
from lsp_search.context.ecosystems.python.interpreters import Environment
from lsp_search.context.ecosystems.python.lockfiles import PARSERS, Lock, for_python
from lsp_search.context.ecosystems.python.manifests import PythonManifest, read_manifests
from lsp_search.context.ecosystems.python.requirements import Requirement, canonical, requirement
from lsp_search.context.origins import make_package, most_private, origin_of
from lsp_search.context.project import Project, mismatches, standard_library
from lsp_search.context.stack import Package
from lsp_search.known.popularity import python_module
from lsp_search.known.technologies import for_package

_NOT_STANDARD = {"sitecustomize", "usercustomize", "test", "__pycache__", "__phello__", "__hello__"}
_PDM_URL = re.compile(r"""url[^=\n]*=[ '"]*([^\s'"]*)""")
_TOOL_SCRIPTS = {"setup", "conftest", "manage", "noxfile", "__init__", "__main__"}


def read(disk: Disk, folder: str | None, settings: Settings) -> Project:
    manifest = read_manifests(disk, folder) if folder else PythonManifest()
    lockfile, lock = _lock(disk, folder, manifest) if folder else ("", {})
    environment = find_environment(disk, folder, manifest, settings.python_environment)
    installed = _installed(disk, environment) if environment else {}
    declared: dict[str, list[Requirement]] = {}
    for entry in manifest.requirements:
        declared.setdefault(canonical(entry.name), []).append(entry)

    pinned = pinned_version(disk, folder) or next((entry.version for entry in lock.get("python", ())), None)
    python = (environment.version if environment else None) or pinned
    if environment is None:
        disk.problems.append(_no_python(pinned))
    is_shared = environment is not None and environment.is_shared
    packages, submodules, unlisted, requires = [], dict[str, Package](), set[str](), dict[str, list[str]]()
    differing: list[tuple[str, str, str]] = []
    for key in {**declared, **installed, **lock}:
        if key in (canonical(manifest.name or ""), "python"):
            continue
        found, locked = installed.get(key), for_python(lock.get(key, []), python)
        versions = [entry.version for entry in locked or declared.get(key, []) if entry.version]
        have = found.version if found else None
        if found and have and versions and not any(_agree(have, wanted) for wanted in versions):
            if is_shared:  # it was installed for something else
                found = None
            else:
                differing.append((found.name, versions[-1], have))
        package = _package(key, found, locked, declared.get(key, []))
        packages.append(package)
        if found:
            submodules |= dict.fromkeys(found.submodules, package)
            if is_shared:
                needed = (line for line in found.requires if "extra" not in line.partition(";")[2])
                keys = (canonical(entry.name) for entry in map(requirement, needed) if entry)
                requires[package.name] = [installed[key].name for key in keys if key in installed]
                if not (locked or key in declared):
                    unlisted.add(package.name)
    disk.problems += mismatches(differing, lockfile or "requirements")

    provided = {module for package in packages for module in package.modules}
    return Project(
        dependencies=tuple(packages),
        standard=_standard(environment),
        language_versions={"python": python or manifest.least_python},
        own_modules=_own_modules(disk, folder, provided) if folder and manifest.exists else (),
        own_names=(manifest.name, manifest.name.replace("-", "_")) if manifest.name else (),
        submodules=submodules,
        unlisted=frozenset(unlisted),
        requires=requires,
    )


def _installed(disk: Disk, environment: Environment) -> dict[str, Distribution]:
    """As Python finds them: each site folder, and after it the folders that its .pth files add."""
    installed: dict[str, Distribution] = {}
    for site in filter(disk.watch, environment.site_folders):
        files = [join(site, name) for name in disk.names(site, "[!.]*.pth")]
        added = [folder for file in filter(disk.watch, files) for folder in path_file_folders(file)]
        for folder in dict.fromkeys((site, *filter(disk.watch, added))):
            for found in distributions(folder):
                if folder != site and found.location.endswith(".egg-info"):  # `setup.py develop`
                    found = found._replace(origin="workspace", editable=True)
                installed.setdefault(canonical(found.name), found)
    return installed


def _no_python(pinned: str | None) -> Message:
    return message(
        "No {python} was found for this project, so the standard library's docs may be for another version."
        " Create a virtual environment, or set pythonEnvironment to your interpreter.",
        python=f"Python {pinned}" if pinned else "Python",
    )


def _lock(disk: Disk, folder: str, manifest: PythonManifest) -> tuple[str, Lock]:
    present = ((name, parser) for pattern, parser in PARSERS.items() for name in disk.names(folder, pattern))
    for name, parser in present:
        if lock := disk.parse_shared(join(folder, name), parser):
            if name == "pdm.lock" and (manifest.has_other_index or _pdm_has_other_index(disk, folder)):
                # It does not record which index each package came from.
                lock = {key: [_doubted(entry) for entry in entries] for key, entries in lock.items()}
            return name, lock
    for parent in list(upwards(folder))[1:] if manifest.name else ():
        lock = disk.parse_shared(join(parent, "uv.lock"), PARSERS["uv.lock"]) or {}
        if any(entry.origin == "workspace" for entry in lock.get(canonical(manifest.name or ""), ())):
            return "uv.lock", lock
    return "", {}


def _pdm_has_other_index(disk: Disk, folder: str) -> bool:
    files = (join(folder, "pdm.toml"), join(platformdirs.user_config_dir("pdm"), "config.toml"))
    urls = [url for file in files for url in _PDM_URL.findall(disk.text(file))]
    return any(origin_of(url) != "registry" for url in (*urls, disk.variable("PDM_PYPI_URL")) if url)


def _doubted(entry: Requirement) -> Requirement:
    return entry._replace(origin="unknown") if entry.origin == "registry" else entry


def _package(
    key: str, found: Distribution | None, locked: list[Requirement], declared: list[Requirement]
) -> Package:
    entries = [*reversed(locked), *declared]
    return make_package(
        "python",
        found.name if found else entries[0].name,
        found.version if found else next((entry.version for entry in entries if entry.version), None),
        most_private([found.origin if found else None, *(entry.origin for entry in entries)]),
        direct=bool(declared),
        editable=found is not None and found.editable,
        development=bool(declared) and all(entry.development for entry in declared),
        modules=(found.modules if found else ()) or _likely_modules(key),
        location=found.location if found else None,
        docs_url=found.docs_url if found else None,
        repository_url=found.repository_url if found else None,
    )


def _likely_modules(key: str) -> tuple[str, ...]:
    known, module = for_package("python", key), key.removeprefix("python-").replace("-", "_")
    if known and canonical(known.packages[0]) == key and module not in known.imports:
        return known.imports[:1]
    if listed := python_module(key):
        return (listed,)
    # `google-genai` is `google.genai`, in a namespace. `django-extensions` is no part of Django.
    is_namespaced = "-" in key and for_package("python", key.partition("-")[0]) is None
    return (module, key.replace("-", ".")) if is_namespaced else (module,)


def _agree(installed: str, wanted: str) -> bool:
    """`4.2` is `4.2.0`, and conda's `numpy=1.26` is any 1.26."""
    return f"{installed.partition('+')[0]}.0.".startswith(f"{wanted.partition('+')[0]}.")


def _standard(environment: Environment | None) -> Package:
    """If the project's is not found, the one that this program runs on stands in for it, with no version."""
    version, location = None, str(Path(os.__file__).parent)
    if environment and environment.standard_library:
        version, location = environment.version, environment.standard_library
    on_disk = {name.removesuffix(".py") for name in names_in(location)}
    modules = sys.stdlib_module_names | {name for name in on_disk - _NOT_STANDARD if name.isidentifier()}
    return replace(standard_library("python", "python", version, location), modules=tuple(sorted(modules)))


def _own_modules(disk: Disk, folder: str, provided: set[str]) -> set[str]:
    own = set()
    for top in (folder, join(folder, "src")):
        own |= {Path(name).stem for name in disk.names(top, "*.py")}
        for name in filter(str.isidentifier, disk.names(top, "[!.]*[!~]")):
            inside = listing(join(top, name))
            # Without an __init__.py it is a namespace, which an installed package goes before.
            is_namespace = name not in provided and name not in sys.stdlib_module_names and name != "src"
            if "__init__.py" in inside or (is_namespace and any(file.endswith(".py") for file in inside)):
                own.add(name)
    return own - _TOOL_SCRIPTS
