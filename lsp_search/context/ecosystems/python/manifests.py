"""What a Python project asks for: pyproject.toml, Pipfile, setup files, requirements and conda files."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

import rtoml

from lsp_search.context.disk import Disk, join
from lsp_search.context.ecosystems.python.requirements import (
    Requirement,
    canonical,
    pinned,
    read_requirements,
    requirement,
)
from lsp_search.context.formats import ini, outline, setting_in, text_of
from lsp_search.context.origins import origin_of
from lsp_search.context.project import first_version
from lsp_search.context.stack import Origin

_SETUP_NAME = re.compile(r"""\bname\s*=\s*["']([\w.-]+)["']""")
_SETUP_REQUIRES = re.compile(r"""\binstall_requires\s*=\s*[\[(]((?:[^\])"']|"[^"\n]*"|'[^'\n]*')*+)""")
_UPPER_BOUND = re.compile(r"(?:<=?|!=)\s*[\d.*]+")
_QUOTED = re.compile(r"""(["'])(.+?)\1""")
_CONDA_SPEC = re.compile(r"(?:[\w-]+::)?([\w.-]+)\s*(?:=(?!=)\s*(\d[\w.]*))?")


@dataclass
class PythonManifest:
    exists: bool = False
    name: str | None = None
    python: str | None = None  # the versions that it runs on
    requirements: list[Requirement] = field(default_factory=list)
    has_other_index: bool = False
    conda_name: str | None = None

    @property
    def least_python(self) -> str | None:
        return first_version(_UPPER_BOUND.sub("", self.python or ""))


def read_manifests(disk: Disk, folder: str) -> PythonManifest:
    parsers = {
        "pyproject.toml": _pyproject,
        "Pipfile": _pipfile,
        "pixi.toml": lambda text: _pixi(rtoml.loads(text)),
        "setup.cfg": _setup_cfg,
        "setup.py": _setup_py,
        "environment.yml": _conda,
        "environment.yaml": _conda,
    }
    whole = PythonManifest()
    for name, parser in parsers.items():
        if part := disk.parse(join(folder, name), parser):
            whole.exists = True
            whole.name = whole.name or part.name
            whole.python = whole.python or part.python
            whole.conda_name = whole.conda_name or part.conda_name
            whole.has_other_index |= part.has_other_index
            whole.requirements += part.requirements
    files = [*disk.names(folder, "*[Rr]equirements*.txt"), *disk.names(folder, "requirements*.in")]
    files += [join("requirements", name) for name in disk.names(join(folder, "requirements"), "*.txt")]
    whole.exists |= bool(files)
    whole.requirements += read_requirements(disk, [join(folder, name) for name in sorted(files, key=len)])
    return whole


def _pyproject(text: str) -> PythonManifest:
    data = rtoml.loads(text)
    project, tool = data.get("project", {}), data.get("tool", {})
    poetry, uv, pdm = tool.get("poetry", {}), tool.get("uv", {}), tool.get("pdm", {})
    groups = [project.get("dependencies", []), uv.get("dev-dependencies", [])]
    groups += project.get("optional-dependencies", {}).values()
    groups += [*data.get("dependency-groups", {}).values(), *pdm.get("dev-dependencies", {}).values()]
    listed = (*uv.get("index", ()), *poetry.get("source", ()))
    mirrors = [index.get("name") for index in listed if origin_of(index.get("url", "")) == "registry"]
    sources = {canonical(name): _origin(source, mirrors) for name, source in uv.get("sources", {}).items()}
    found = [
        entry._replace(
            origin=sources.get(canonical(entry.name), entry.origin), development=group is not groups[0]
        )
        for group in groups
        for entry in _requirements(group)
    ]
    tables = [poetry.get("dependencies", {}), poetry.get("dev-dependencies", {})]
    tables += [group.get("dependencies", {}) for group in poetry.get("group", {}).values()]
    found += [entry for table in tables for entry in _table(table, table is not tables[0], mirrors)]
    return PythonManifest(
        name=text_of(project.get("name") or poetry.get("name")),
        python=text_of(project.get("requires-python") or tables[0].get("python")),
        requirements=found + _pixi(tool.get("pixi", {})).requirements,
        has_other_index=any(
            origin_of(source.get("url", "")) != "registry" for source in pdm.get("source", [])
        ),
    )


def _pipfile(text: str) -> PythonManifest:
    data = rtoml.loads(text)
    requires = data.get("requires", {})
    mirrors = [index.get("name") for index in data.get("source", ()) if origin_of(index["url"]) == "registry"]
    return PythonManifest(
        python=text_of(requires.get("python_full_version") or requires.get("python_version")),
        requirements=[
            *_table(data.get("packages", {}), False, mirrors),
            *_table(data.get("dev-packages", {}), True, mirrors),
        ],
    )


def _pixi(data: dict[str, Any]) -> PythonManifest:
    holders = (data, *data.get("feature", {}).values())
    return PythonManifest(
        name=setting_in(data, "workspace", "name") or setting_in(data, "project", "name"),
        python=setting_in(data, "dependencies", "python"),
        requirements=[
            entry
            for holder in holders
            for table in ("dependencies", "pypi-dependencies")
            for entry in _table(holder.get(table, {}), holder is not data, [])
        ],
    )


def _setup_cfg(text: str) -> PythonManifest:
    config = ini(text)
    return PythonManifest(
        name=config.get("metadata", "name", fallback=None),
        python=config.get("options", "python_requires", fallback=None),
        requirements=_requirements(config.get("options", "install_requires", fallback="").split("\n")),
    )


def _setup_py(text: str) -> PythonManifest:
    """Only what it spells out: it is never run."""
    name, listed = _SETUP_NAME.search(text), _SETUP_REQUIRES.search(text)
    quoted = _QUOTED.findall(listed[1]) if listed else []
    return PythonManifest(
        name=name[1] if name else None, requirements=_requirements(line for _, line in quoted)
    )


def _conda(text: str) -> PythonManifest:
    manifest, section = PythonManifest(), ""
    for _, key, value in outline(text):
        if not key.startswith("-"):
            section = key
            if key == "name":
                manifest.conda_name = value.partition(" ")[0].strip("'\"")
        elif section == "dependencies" and (spec := _CONDA_SPEC.match(line := key.lstrip("- '\""))):
            if spec[1] == "python":
                manifest.python = line
            elif spec[1] != "pip":
                pin = Requirement(spec[1], spec[2].rstrip(".")) if spec[2] else None
                entry = pin or requirement(line.partition(" #")[0])
                manifest.requirements += [entry] if entry else []
    return manifest


def _requirements(lines: Iterable[Any]) -> list[Requirement]:
    return [entry for line in lines if isinstance(line, str) and (entry := requirement(line))]


def _table(table: dict[str, Any], development: bool, mirrors: list[str]) -> Iterator[Requirement]:
    """Poetry's and Pipenv's `name = "version"` or `name = { … }`."""
    for name, spec in table.items():
        if name != "python":
            version = spec.get("version") if isinstance(spec, dict) else spec
            yield Requirement(name, pinned(text_of(version) or ""), _origin(spec, mirrors), development)


def _origin(source: Any, mirrors: list[str]) -> Origin:
    """`mirrors` are the names that the manifest gives to public indexes."""
    if isinstance(source, list) and source:
        source = source[0]
    if not isinstance(source, dict):
        return "unknown"
    if "path" in source or "workspace" in source:
        return "workspace"
    index = str(source.get("index") or source.get("source") or "pypi")
    is_public_index = index.lower() == "pypi" or index in mirrors
    return "unknown" if is_public_index and source.keys().isdisjoint(("git", "url", "file")) else "elsewhere"
