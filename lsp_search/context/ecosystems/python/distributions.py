"""The packages in a site-packages folder, from the headers of their metadata."""

import csv
import os
import re
from collections.abc import Iterator
from typing import NamedTuple

from lsp_search.context.disk import join, names_in, peek
from lsp_search.context.stack import Origin

_HEADER_BYTES = 8192  # enough, unless a whole licence is pasted among the headers
_HEADER = re.compile(
    r"^(name|version|home-page|project-url|requires-dist): *(.*)", re.MULTILINE | re.IGNORECASE
)
# A folder's further lines are swallowed by the match of its first.
_TOP_LEVEL = re.compile(r"\n(\w+)(?:-stubs)?(?:/.*+(?:\n\1/.*+)*+|\.(?:pyi?|(?:[\w-]+\.)?(?:so|pyd)),)")
_EDITABLE = re.compile(r'"editable":\s*true')
_CONDA_BUILD = re.compile(r"conda-bld|feedstock_root|/croot/|/build_artifacts/|/bld/|/abs_\w+/")
_NOT_MODULES = {"__pycache__", "bin", "share", "include", "etc", "tests", "test", "docs", "examples"}
_FORGE = re.compile(
    r"https?://(?:www\.)?(?:github\.com|gitlab\.com|codeberg\.org|bitbucket\.org)/(?!sponsors/)[^/]+/."
)
_DOCS_LABELS = ("documentation", "docs", "doc", "homepage", "home")
_SOURCE_LABELS = ("source", "sourcecode", "repository", "code", "github", "homepage")


class Distribution(NamedTuple):
    name: str
    version: str | None
    origin: Origin
    editable: bool
    location: str
    modules: tuple[str, ...]
    submodules: tuple[str, ...]  # where its modules are namespaces that it shares: `google.protobuf`
    requires: tuple[str, ...]  # its Requires-Dist lines
    docs_url: str | None
    repository_url: str | None


def distributions(site: str) -> Iterator[Distribution]:
    for folder in sorted(names_in(site)):
        if folder.endswith((".dist-info", ".egg-info")) and (
            found := _distribution(f"{site}{os.sep}{folder}")
        ):
            yield found


def recorded_files(dist_info: str) -> list[str]:
    """The files that it installed, from the folder that holds `dist_info`, with forward slashes."""
    lines = peek(f"{dist_info}/RECORD").split("\n")
    rows = csv.reader(line for line in lines if len(line) < csv.field_size_limit())
    return [row[0].strip().replace("\\", "/") for row in rows if row]


def metadata_file(dist_info: str) -> str:
    """The oldest kind of .egg-info is itself that file."""
    return next(filter(os.path.exists, (f"{dist_info}/METADATA", f"{dist_info}/PKG-INFO")), dist_info)


def path_file_folders(path: str) -> list[str]:
    """The folders that a .pth file adds to the import path. Its lines of code are left alone."""
    lines = (line.strip() for line in peek(path).split("\n"))
    return [join(path, "..", line) for line in lines if not re.match(r"#|import\s|$", line)]


def _distribution(location: str) -> Distribution | None:
    files = set(names_in(location))
    metadata = metadata_file(location)
    headers, end, _ = peek(metadata, _HEADER_BYTES).partition("\n\n")
    if not end and len(headers) > _HEADER_BYTES // 2:
        headers = peek(metadata).partition("\n\n")[0]
    fields, links, requires = dict[str, str](), dict[str, str](), []
    for key, value in _HEADER.findall(headers):
        if key.lower() == "project-url":
            label, _, url = value.partition(",")
            links.setdefault("".join(filter(str.isalpha, label.lower())), url.strip())
        elif key.lower() == "requires-dist":
            requires.append(value)
        else:
            fields.setdefault(key.lower(), value.strip())
    if not fields.get("name"):
        return None
    links.setdefault("homepage", fields.get("home-page", ""))
    docs = (links.get(label) for label in _DOCS_LABELS)
    sources = [*(links.get(label, "") for label in _SOURCE_LABELS), *links.values()]
    modules, submodules = _modules(location, files)
    direct_url = _direct_url(location, files)
    return Distribution(
        name=fields["name"],
        version=fields.get("version"),
        origin="workspace" if '"dir_info"' in direct_url else "elsewhere" if direct_url else "unknown",
        editable=_EDITABLE.search(direct_url) is not None,
        location=location,
        modules=modules,
        submodules=submodules,
        requires=tuple(requires),
        docs_url=next(
            (url for url in docs if url and url.startswith("http") and not _FORGE.match(url)), None
        ),
        repository_url=next(filter(_FORGE.match, sources), links.get("source") or links.get("repository")),
    )


def _direct_url(location: str, files: set[str]) -> str:
    """The installer's note of a folder or address that it used in place of an index, or ""."""
    if "direct_url.json" not in files:
        return ""
    note = peek(f"{location}/direct_url.json")
    # conda builds each package from a local folder, and leaves that folder's name in the metadata.
    return "" if peek(f"{location}/INSTALLER").strip() == "conda" or _CONDA_BUILD.search(note) else note


def _is_machinery(module: str) -> bool:
    return module.startswith("__editable") or module.endswith("__mypyc")


def _modules(location: str, files: set[str]) -> tuple[tuple[str, ...], tuple[str, ...]]:
    record = "\n" + peek(f"{location}/RECORD") if "RECORD" in files else ""
    tops = set(_TOP_LEVEL.findall(record))
    if "top_level.txt" in files and not tops - {name for name in tops if name.startswith("__")}:
        tops = set(peek(f"{location}/top_level.txt").split())
    modules = sorted(name for name in tops - _NOT_MODULES if name.isidentifier() and not _is_machinery(name))
    submodules: list[str] = []
    for top in modules:
        if f"\n{top}/" in record and f"\n{top}/__init__.py" not in record:
            packages = set(re.findall(rf"\n({top}/[\w/]+)/__init__\.py", record))
            submodules += sorted(
                p.replace("/", ".") for p in packages if p.rpartition("/")[0] not in packages
            )
    return tuple(modules), tuple(submodules)
