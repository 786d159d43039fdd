"""What a Python installation or environment holds, from its files alone."""

import os
import re
import sys
from pathlib import Path
from typing import NamedTuple

from lsp_search.context.disk import Disk, join, names_in, peek
from lsp_search.context.project import first_version

_PATCH_LEVEL = re.compile(r'#define PY_VERSION\s+"([\d.]+)')


class Environment(NamedTuple):
    version: str | None
    site_folders: list[str]
    standard_library: str | None
    is_shared: bool = False  # it was not made for this project


def environment_at(disk: Disk, prefix: str) -> Environment | None:
    """Of a virtual or conda environment."""
    marks = (disk.exists(join(prefix, mark)) for mark in ("pyvenv.cfg", "conda-meta"))
    return read_environment(disk, prefix) if disk.exists(prefix) and any(marks) else None


def read_environment(disk: Disk, prefix: str) -> Environment | None:
    lines = (line.partition("=") for line in disk.text(join(prefix, "pyvenv.cfg")).split("\n"))
    config = {key.strip().lower(): value.strip() for key, _, value in lines}
    libraries = _library_folders(disk, prefix)
    sites = [site for library in libraries if disk.exists(site := join(library, "site-packages"))]
    if not sites and "home" not in config:
        return None
    conda = disk.names(join(prefix, "conda-meta"), "python-[0-9]*.json")
    version = first_version(
        config.get("version_info"), config.get("version"), *conda, *(Path(f).name for f in libraries)
    )
    version = ".".join(version.split(".")[:3]) if version else None
    minor = minor_of(version or "")
    sites.sort(key=lambda site: minor not in Path(site).parent.name)
    bases = [prefix]
    if home := config.get("home"):
        interpreter = Path(os.path.realpath(config.get("executable") or join(prefix, "bin", "python")))
        bases = [home, join(home, ".."), str(interpreter.parent.parent)]
    folders = (folder for base in bases for folder in _library_folders(disk, base))
    standard = next((f for f in folders if _is_standard_library(f, minor)), None)
    if standard and config.get("include-system-site-packages", "").lower() == "true":
        sites[1:] = _installation_sites(disk, standard, minor)
        return Environment(version, sites, standard)
    return Environment(version, sites[:1], standard)


def installation_at(disk: Disk, prefix: str, minor: str = "") -> Environment | None:
    """Of a Python that is no virtual environment. /usr may hold several, which `minor` tells apart."""
    libraries = (f for f in _library_folders(disk, prefix) if _is_standard_library(f, minor))
    standard = max(libraries, key=lambda folder: release_of(Path(folder).name), default=None)
    if standard is None:
        return None
    name = Path(standard).name
    header = _PATCH_LEVEL.search(peek(join(prefix, "include", "" if name == "Lib" else name, "patchlevel.h")))
    minor = first_version(name) or ""
    # Version managers name the folder after the release, and on Windows a library has the minor version.
    named = (first_version(part) or "" for part in re.findall(r"3\.\d+\.\d+", Path(prefix).name))
    dlls = (f"3.{dll[7:-4]}" for dll in disk.names(prefix, "python3[0-9]*.dll"))
    versions = [header[1] if header else "", *named, minor, *dlls]
    version = next((v for v in versions if v and minor in ("", minor_of(v))), None)
    sites = _installation_sites(disk, standard, minor_of(version or ""))
    return Environment(version, sites, standard, is_shared=True)


def interpreter_at(disk: Disk, program: str) -> Environment | None:
    """Of the interpreter at this path: bin/python, or python.exe in Scripts or in the prefix itself."""
    real = Path(os.path.realpath(program))
    minor = found[0] if (found := re.search(r"\d\.\d+", real.name)) else ""
    environments = (environment_at(disk, str(prefix)) for prefix in Path(program).parents[:2])
    installations = (installation_at(disk, str(prefix), minor) for prefix in real.parents[:2])
    return next(filter(None, environments), None) or next(filter(None, installations), None)


def minor_of(version: str) -> str:
    return ".".join(version.split(".")[:2])


def release_of(text: str | None) -> list[int]:
    """The first version in a text, for comparing."""
    return [int(part[:9]) for part in (first_version(text) or "0").split(".")]


def _installation_sites(disk: Disk, standard: str, minor: str) -> list[str]:
    """The user's own (`pip install --user`), what pip put in /usr/local, and the installation's."""
    if os.name == "nt":
        base = disk.variable("PYTHONUSERBASE") or join(disk.folder("APPDATA", "AppData", "Roaming"), "Python")
        users = [join(base, f"Python{minor.replace('.', '')}", "site-packages")]
    else:
        users = [join(disk.folder("PYTHONUSERBASE", ".local"), "lib", f"python{minor}", "site-packages")]
    if sys.platform == "darwin":
        users.append(disk.home("Library", "Python", minor, "lib", "python", "site-packages"))
    local = [
        join(standard, "..", "..", "local", lib, Path(standard).name, site)
        for lib, site in (("lib", "dist-packages"), ("lib", "site-packages"), ("lib64", "site-packages"))
    ]
    own = [join(standard, "site-packages"), join(standard, "..", "python3", "dist-packages")]
    return [*([] if disk.variable("PYTHONNOUSERSITE") else users), *local, *own]


def _library_folders(disk: Disk, prefix: str) -> list[str]:
    """`lib/python3.12` and `lib/pypy3.10`, or `Lib` on Windows."""
    names = [
        (lib, name) for lib in ("lib", "lib64") for name in disk.names(join(prefix, lib), "py*[0-9].[0-9]*")
    ]
    return [join(prefix, *name) for name in names] or [join(prefix, "Lib")]


def _is_standard_library(folder: str, minor: str) -> bool:
    name = Path(folder).name
    return (name == "Lib" or name.rstrip("t").endswith(minor)) and "os.py" in names_in(folder)
