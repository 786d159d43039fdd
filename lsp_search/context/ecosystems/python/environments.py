"""Finds the Python that a project runs on, without starting an interpreter."""

import base64
import hashlib
import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path

import platformdirs
import rtoml

from lsp_search.common.messages import message
from lsp_search.context.disk import Disk, join, upwards
from lsp_search.context.ecosystems.python.interpreters import (
    Environment,
    environment_at,
    installation_at,
    interpreter_at,
    minor_of,
    read_environment,
    release_of,
)
from lsp_search.context.ecosystems.python.manifests import PythonManifest
from lsp_search.context.ecosystems.python.requirements import canonical
from lsp_search.context.formats import setting_in

_USUAL_NAMES = (".venv", "venv", "env", ".env", ".conda", ".pixi/envs/default")
_CONDA_HOMES = (".conda", "miniconda3", "anaconda3", "miniforge3", "mambaforge", "micromamba")
_PINNED = re.compile(r"^[ \t]*+([^\s#]+)", re.MULTILINE)
_TOOL_VERSION = re.compile(r"^python[ \t]+(\S+)", re.MULTILINE)
_RELEASE = re.compile(r"(?:c?python|pypy)?[@-]?(\d\.\d+(?:\.\d+)?)")


def find_environment(
    disk: Disk, folder: str | None, manifest: PythonManifest, setting: str | None
) -> Environment | None:
    if setting:
        chosen = _absolute(folder or "", setting)
        found = (
            environment_at(disk, chosen) or installation_at(disk, chosen) or read_environment(disk, chosen)
        )
        if found := found or (interpreter_at(disk, chosen) if Path(chosen).name.startswith("py") else None):
            return found._replace(is_shared=False)
        disk.problems.append(
            message("pythonEnvironment is ignored: {path} is not a Python environment.", path=setting)
        )
    environments = (environment_at(disk, prefix) for prefix in _candidates(disk, folder, manifest))
    return next(filter(None, environments), None) or _shared_python(disk, folder, manifest)


def pinned_version(disk: Disk, folder: str | None) -> str | None:
    found = _RELEASE.match(_pin(disk, folder))
    return found[1] if found else None


def _pin(disk: Disk, folder: str | None) -> str:
    """A version, or the name of one of pyenv's environments."""
    if folder is None:
        return ""
    found = _PINNED.search(disk.text(disk.nearest(folder, ".python-version")))
    found = found or _TOOL_VERSION.search(disk.text(disk.nearest(folder, ".tool-versions")))
    return found[1] if found else ""


def _candidates(disk: Disk, folder: str | None, manifest: PythonManifest) -> Iterator[str]:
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


def _managed(disk: Disk, folder: str, manifest: PythonManifest) -> Iterator[str]:
    """Where PDM, Poetry, Hatch, Pipenv, conda and pyenv keep a project's environment."""
    if interpreter := disk.text(join(folder, ".pdm-python")).strip():
        yield join(folder, interpreter, "..", "..")
    if manifest.name:
        yield from _poetry(disk, folder, canonical(manifest.name))
        yield from _hatch(disk, folder, canonical(manifest.name))
    if disk.exists(pipfile := join(folder, "Pipfile")):
        shared = join(disk.folder("XDG_DATA_HOME", ".local", "share"), "virtualenvs")
        home = disk.variable("WORKON_HOME") or (disk.home(".virtualenvs") if os.name == "nt" else shared)
        yield from (join(home, name) for name in disk.names(home, f"*-{_digest(os.path.realpath(pipfile))}*"))
    if name := manifest.conda_name or "":
        known = disk.text(disk.home(".conda", "environments.txt")).split("\n")
        yield from (prefix for prefix in known if Path(prefix).name == name)
        homes = [disk.variable("MAMBA_ROOT_PREFIX"), *map(disk.home, _CONDA_HOMES)]
        yield from (join(home, "envs", name) for home in homes if home)
    if name := _pin(disk, folder):
        yield join(_pyenv_root(disk), "versions", name)


def _poetry(disk: Disk, folder: str, project: str) -> Iterator[str]:
    config = disk.variable("POETRY_CONFIG_DIR") or platformdirs.user_config_dir(
        "pypoetry", False, roaming=True
    )
    files = [
        disk.parse(join(folder, "poetry.toml"), rtoml.loads),
        disk.parse(join(config, "config.toml"), rtoml.loads),
    ]

    def setting(variable: str, *keys: str) -> str | None:
        return disk.variable(variable) or next(filter(None, (setting_in(f, *keys) for f in files)), None)

    cache = setting("POETRY_CACHE_DIR", "cache-dir") or platformdirs.user_cache_dir("pypoetry", False)
    path = setting("POETRY_VIRTUALENVS_PATH", "virtualenvs", "path") or "{cache-dir}/virtualenvs"
    home = _absolute(folder, path.replace("{cache-dir}", cache).replace("{project-dir}", folder))
    digest = _digest(os.path.normcase(os.path.realpath(folder)))
    name = re.escape(f"{project[:42]}-{digest}")
    active = re.search(rf'\[{name}\]\s+minor = "([\d.]+)"', disk.text(join(home, "envs.toml")))
    names = disk.names(home, f"*-{digest}-py{active[1] if active else '*'}")
    yield from (join(home, name) for name in reversed(names))


def _hatch(disk: Disk, folder: str, project: str) -> Iterator[str]:
    own = setting_in(disk.parse(join(folder, "hatch.toml"), rtoml.loads), "envs", "default", "path")
    pyproject = disk.parse(join(folder, "pyproject.toml"), rtoml.loads)
    if own := own or setting_in(pyproject, "tool", "hatch", "envs", "default", "path"):
        yield _absolute(folder, own)
    file = disk.variable("HATCH_CONFIG") or join(platformdirs.user_config_dir("hatch", False), "config.toml")
    config = disk.parse(file, rtoml.loads)
    data = disk.variable("HATCH_DATA_DIR") or setting_in(config, "dirs", "data")
    usual = join(data or platformdirs.user_data_dir("hatch", False), "env", "virtual")
    home = _absolute(folder, setting_in(config, "dirs", "env", "virtual") or usual)
    real = os.path.realpath(folder)
    holder = join(home, project, _digest(real.casefold() if sys.platform in ("win32", "darwin") else real))
    # The default environment has the project's name. A folder in the project has no level for each project.
    yield from (join(holder, project), join(home, project))
    yield from (join(holder, name) for name in disk.names(holder) if not name.endswith("-build"))


def _shared_python(disk: Disk, folder: str | None, manifest: PythonManifest) -> Environment | None:
    """The one that the project pins, or else the first that is new enough for it."""
    pinned = pinned_version(disk, folder)
    if pinned:
        near = [
            found
            for found in (*_downloaded(disk, minor_of(pinned)), *_on_path(disk, f"python{minor_of(pinned)}"))
            if minor_of(found.version or "") == minor_of(pinned)
        ]
        return max(near, key=lambda found: found.version == pinned, default=None)
    least = release_of(manifest.least_python)[:2]
    for pythons in (_on_path(disk), _downloaded(disk, "3")):
        if found := next((found for found in pythons if release_of(found.version) >= least), None):
            return found
    return None


def _downloaded(disk: Disk, series: str) -> Iterator[Environment]:
    """The Pythons of pyenv, uv, mise and asdf, the newest of each first."""
    data = disk.folder("XDG_DATA_HOME", ".local", "share")
    homes = (
        join(_pyenv_root(disk), "versions"),
        disk.variable("UV_PYTHON_INSTALL_DIR") or join(disk.variable("APPDATA") or data, "uv", "python"),
        join(disk.variable("MISE_DATA_DIR") or join(data, "mise"), "installs", "python"),
        join(disk.folder("ASDF_DATA_DIR", ".asdf"), "installs", "python"),
    )
    for home in homes:
        names = [*disk.names(home, f"{series}.*"), *disk.names(home, f"cpython-{series}.*")]
        for name in sorted(names, key=release_of, reverse=True):
            if found := installation_at(disk, join(home, name)):
                yield found


def _on_path(disk: Disk, *more_names: str) -> Iterator[Environment]:
    """What `python3` is in the user's shell."""
    pyenv = _pyenv_root(disk)
    for folder in filter(os.path.isabs, (disk.variable("PATH") or "").split(os.pathsep)):
        prefixes = []
        if join(folder) == join(pyenv, "shims"):
            chosen = _PINNED.search(disk.variable("PYENV_VERSION") or disk.text(join(pyenv, "version")))
            name, versions = chosen[1].partition(":")[0] if chosen else "system", join(pyenv, "versions")
            names = [name, *sorted(disk.names(versions, f"{name}.*"), key=release_of, reverse=True)]
            prefixes = [join(versions, name) for name in names]
        found = [environment_at(disk, prefix) or installation_at(disk, prefix) for prefix in prefixes]
        programs = (join(folder, name) for name in (*more_names, "python3", "python", "python.exe"))
        found += [interpreter_at(disk, program) for program in filter(disk.exists, programs)]
        yield from (python._replace(is_shared=True) for python in found if python)


def _pyenv_root(disk: Disk) -> str:
    return disk.folder("PYENV_ROOT", ".pyenv", *(["pyenv-win"] if os.name == "nt" else []))


def _absolute(folder: str, path: str) -> str:
    return str(Path(join(folder, os.path.expanduser(path))).absolute())  # noqa: PTH111 (it never raises)


def _digest(path: str) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(os.fsencode(path)).digest()).decode()[:8]
