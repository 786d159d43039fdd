"""Finds a project's Python environment and its standard library, without starting an interpreter."""

import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import platformdirs

from lsp_search.common.messages import message
from lsp_search.context.disk import Disk, join, names_in, upwards
from lsp_search.context.ecosystems.python.manifests import Manifest
from lsp_search.context.ecosystems.python.requirements import canonical
from lsp_search.context.project import first_version

_USUAL_NAMES = (".venv", "venv", "env", ".env", ".conda", ".pixi/envs/default")
_CONDA_HOMES = (".conda", "miniconda3", "anaconda3", "miniforge3", "mambaforge", "micromamba")


class Environment(NamedTuple):
    version: str | None
    site_folders: list[str]
    standard_library: str | None


def find_environment(
    disk: Disk, folder: str | None, manifest: Manifest, setting: str | None
) -> Environment | None:
    if setting:
        chosen = Path(join(folder or "", os.path.expanduser(setting))).absolute()  # noqa: PTH111 (it never raises)
        # People also give the interpreter: env/bin/python, env\Scripts\python.exe or env\python.exe.
        for prefix in (chosen, *(chosen.parents[:2] if chosen.name.startswith("python") else ())):
            if environment := _environment(disk, str(prefix)):
                return environment
        disk.problems.append(
            message("pythonEnvironment is ignored: {path} is not a Python environment.", path=setting)
        )
    found = (
        _environment(disk, prefix)
        for prefix in _candidates(disk, folder, manifest)
        if _is_marked(disk, prefix)
    )
    return next(filter(None, found), None)


def own_standard_library() -> tuple[str, str]:
    """The version and folder of the one that this program runs on."""
    return ".".join(map(str, sys.version_info[:3])), str(Path(os.__file__).parent)


def _candidates(disk: Disk, folder: str | None, manifest: Manifest) -> Iterator[str]:
    """What belongs to the project comes before what happened to be active when the editor started."""
    if folder:
        if configured := disk.variable("UV_PROJECT_ENVIRONMENT"):
            yield join(folder, configured)
        yield from (join(folder, name) for name in _USUAL_NAMES)
        yield from (join(folder, name) for name in disk.names(folder, "*[Ee][Nn][Vv]*"))
        yield from _managed(disk, folder, manifest)
        for parent in list(upwards(folder))[1:]:
            if parent != disk.home():
                yield from (join(parent, name) for name in _USUAL_NAMES[:2])
    yield from filter(None, map(disk.variable, ("VIRTUAL_ENV", "CONDA_PREFIX")))


def _managed(disk: Disk, folder: str, manifest: Manifest) -> Iterator[str]:
    """Where PDM, Poetry, Pipenv, conda and pyenv keep a project's environment."""
    if interpreter := disk.text(join(folder, ".pdm-python")).strip():
        yield join(folder, interpreter, "..", "..")
    if manifest.name and disk.exists(join(folder, "poetry.lock")):
        cache = disk.variable("POETRY_CACHE_DIR") or platformdirs.user_cache_dir("pypoetry", appauthor=False)
        home = disk.variable("POETRY_VIRTUALENVS_PATH") or join(cache, "virtualenvs")
        digest = _digest(os.path.normcase(os.path.realpath(folder)))
        name = f"{canonical(manifest.name)[:42]}-{digest}"
        active = re.search(rf'\[{re.escape(name)}\]\s+minor = "([\d.]+)"', disk.text(join(home, "envs.toml")))
        yield from (
            join(home, n) for n in reversed(disk.names(home, f"*-{digest}-py{active[1] if active else '*'}"))
        )
    if disk.exists(pipfile := join(folder, "Pipfile")):
        shared = join(disk.folder("XDG_DATA_HOME", ".local", "share"), "virtualenvs")
        home = disk.variable("WORKON_HOME") or (disk.home(".virtualenvs") if os.name == "nt" else shared)
        yield from (join(home, name) for name in disk.names(home, f"*-{_digest(os.path.realpath(pipfile))}*"))
    if name := manifest.conda_name or "":
        known = disk.text(disk.home(".conda", "environments.txt")).split("\n")
        yield from (prefix for prefix in known if Path(prefix).name == name)
        homes = [disk.variable("MAMBA_ROOT_PREFIX"), *map(disk.home, _CONDA_HOMES)]
        yield from (join(home, "envs", name) for home in homes if home)
    if name := disk.text(disk.nearest(folder, ".python-version")).strip().partition("\n")[0]:
        yield join(disk.folder("PYENV_ROOT", ".pyenv"), "versions", name)


def _digest(path: str) -> str:
    import base64
    import hashlib  # loads OpenSSL, which a first hover can mostly do without

    return base64.urlsafe_b64encode(hashlib.sha256(os.fsencode(path)).digest()).decode()[:8]


def _is_marked(disk: Disk, prefix: str) -> bool:
    return disk.exists(prefix) and (
        disk.exists(join(prefix, "pyvenv.cfg")) or disk.exists(join(prefix, "conda-meta"))
    )


def _environment(disk: Disk, prefix: str) -> Environment | None:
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
    minor = ".".join(version.split(".")[:2]) if version else ""
    sites.sort(key=lambda site: minor not in Path(site).parent.name)
    bases = [prefix]
    if home := config.get("home"):
        interpreter = Path(os.path.realpath(config.get("executable") or join(prefix, "bin", "python")))
        bases = [home, join(home, ".."), str(interpreter.parent.parent)]
    folders = (folder for base in bases for folder in _library_folders(disk, base))
    standard = next((f for f in folders if _is_standard_library(f, minor)), None)
    if standard and config.get("include-system-site-packages", "").lower() == "true":
        sites[1:] = [join(standard, "site-packages"), join(standard, "..", "python3", "dist-packages")]
        return Environment(version, sites, standard)
    return Environment(version, sites[:1], standard)


def _library_folders(disk: Disk, prefix: str) -> list[str]:
    """`lib/python3.12` and `lib/pypy3.10`, or `Lib` on Windows."""
    names = [
        (lib, name) for lib in ("lib", "lib64") for name in disk.names(join(prefix, lib), "py*[0-9].[0-9]*")
    ]
    return [join(prefix, *name) for name in names] or [join(prefix, "Lib")]


def _is_standard_library(folder: str, minor: str) -> bool:
    name = Path(folder).name
    return (name == "Lib" or name.rstrip("t").endswith(minor)) and "os.py" in names_in(folder)
