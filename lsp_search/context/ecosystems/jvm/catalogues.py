"""Gradle's version catalogues, from their TOML files and from the settings script."""

import re
from typing import Any

import rtoml

from lsp_search.context.disk import Disk, join
from lsp_search.context.ecosystems.jvm.artifacts import exact
from lsp_search.context.formats import setting_in, text_of

Catalogue = dict[str, dict[str, str | None]]  # the artifacts and versions that each accessor stands for
_STATEMENT = re.compile(
    r"""(?:\b(?:create|register)\(["'](?P<created>\w+)["']\)|\b(?P<named>\w++))\s*+\{"""
    r"""|\b(?P<call>version|library|bundle|from)\((?P<arguments>[^)]{0,2000}+)\)"""
    r"""(?:\s*+\.(?P<then>version|versionRef)\(["'](?P<version>[^"']*+)["']\))?"""
)
_QUOTED = re.compile(r"""["']([^"'\n]*+)["']""")


def read_catalogues(disk: Disk, top: str, settings: str) -> Catalogue:
    """By the whole accessor, such as `libs.okhttp.core`."""
    files = {"libs": "gradle/libs.versions.toml"}
    declared: dict[str, dict[str, dict[str, Any]]] = {}  # in the shape of the TOML file
    name = "libs"
    for found in _STATEMENT.finditer(settings.partition("versionCatalogs")[2]):
        if not found["call"]:
            name = found["created"] or (name if found["named"] == "version" else found["named"])
        elif words := _QUOTED.findall(found["arguments"]):
            tables = declared.setdefault(name, {"versions": {}, "libraries": {}, "bundles": {}})
            alias, *rest = words
            if found["call"] == "from":
                files[name] = alias
            elif found["call"] == "bundle":
                tables["bundles"][alias] = rest
            elif found["call"] == "version":
                tables["versions"][alias] = "".join(rest)
            elif len(rest) == 2:
                version = {"ref": found["version"]} if found["then"] == "versionRef" else found["version"]
                tables["libraries"][alias] = {"module": ":".join(rest), "version": version}
            elif rest and ":" in rest[0]:
                tables["libraries"][alias] = rest[0]
    catalogues: Catalogue = {}
    for name in {**files, **declared}:

        def parse(text: str, name: str = name) -> Catalogue:
            data = rtoml.loads(text)
            return _catalogue(data | {k: data.get(k, {}) | v for k, v in declared.get(name, {}).items()})

        entries = disk.parse(join(top, files[name]), parse) if name in files else None
        catalogues |= {f"{name}.{accessor}": value for accessor, value in (entries or parse("")).items()}
    return catalogues


def _catalogue(data: dict[str, Any]) -> Catalogue:
    versions = data.get("versions", {})

    def library(spec: Any) -> dict[str, str | None]:
        if isinstance(spec, str):
            group, artifact, *rest = spec.split(":")
            return {f"{group}:{artifact}": exact("".join(rest))}
        version = versions.get(setting_in(spec, "version", "ref"), spec.get("version"))
        version = setting_in(version, "strictly") or setting_in(version, "require") or text_of(version)
        return {spec.get("module") or f"{spec['group']}:{spec['name']}": exact(version)}

    found = {_accessor(alias): library(spec) for alias, spec in data.get("libraries", {}).items()}
    for alias, parts in data.get("bundles", {}).items():
        found[f"bundles.{_accessor(alias)}"] = {
            k: v for part in parts for k, v in found.get(_accessor(part), {}).items()
        }
    return found | {"versions.kotlin": {"": exact(text_of(versions.get("kotlin")))}}


def _accessor(alias: str) -> str:
    return alias.replace("-", ".").replace("_", ".")
