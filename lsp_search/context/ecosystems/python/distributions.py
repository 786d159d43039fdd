"""The packages in a site-packages folder, from the headers of their metadata."""

import os
import re
from collections.abc import Iterator
from typing import NamedTuple

from lsp_search.context.disk import names_in, peek
from lsp_search.context.stack import Origin

_HEADER_BYTES = 8192  # enough, unless a whole licence is pasted among the headers
_HEADER = re.compile(r"^(name|version|home-page|project-url): *(.*)", re.MULTILINE | re.IGNORECASE)
# A folder's further lines are swallowed by the match of its first.
_TOP_LEVEL = re.compile(r"\n(\w+)(?:-stubs)?(?:/.*+(?:\n\1/.*+)*+|\.(?:pyi?|(?:[\w-]+\.)?(?:so|pyd)),)")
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
    location: str
    modules: tuple[str, ...]
    submodules: tuple[str, ...]  # where its modules are namespaces that it shares: `google.protobuf`
    docs_url: str | None
    repository_url: str | None


def distributions(site: str) -> Iterator[Distribution]:
    for folder in sorted(names_in(site)):
        if folder.endswith((".dist-info", ".egg-info")) and (
            found := _distribution(f"{site}{os.sep}{folder}")
        ):
            yield found


def _distribution(location: str) -> Distribution | None:
    files = set(names_in(location))
    metadata = f"{location}/{'METADATA' if 'METADATA' in files else 'PKG-INFO'}" if files else location
    headers, end, _ = peek(metadata, _HEADER_BYTES).partition("\n\n")
    if not end and len(headers) > _HEADER_BYTES // 2:
        headers = peek(metadata).partition("\n\n")[0]
    fields, links = dict[str, str](), dict[str, str]()
    for key, value in _HEADER.findall(headers):
        if key.lower() == "project-url":
            label, _, url = value.partition(",")
            links.setdefault("".join(filter(str.isalpha, label.lower())), url.strip())
        else:
            fields.setdefault(key.lower(), value.strip())
    if not fields.get("name"):
        return None
    links.setdefault("homepage", fields.get("home-page", ""))
    docs = (links.get(label) for label in _DOCS_LABELS)
    sources = [*(links.get(label, "") for label in _SOURCE_LABELS), *links.values()]
    modules, submodules = _modules(location, files)
    return Distribution(
        name=fields["name"],
        version=fields.get("version"),
        origin=_origin(peek(f"{location}/direct_url.json")) if "direct_url.json" in files else "unknown",
        location=location,
        modules=modules,
        submodules=submodules,
        docs_url=next(
            (url for url in docs if url and url.startswith("http") and not _FORGE.match(url)), None
        ),
        repository_url=next(filter(_FORGE.match, sources), links.get("source") or links.get("repository")),
    )


def _origin(direct_url: str) -> Origin:
    # conda builds each package from a local folder, and leaves that folder's name in the metadata.
    if re.search(r"conda-bld|feedstock_root|/croot/|/build_artifacts/|/bld/|/abs_\w+/", direct_url):
        return "unknown"
    return "workspace" if '"dir_info"' in direct_url else "elsewhere"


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
