"""The dotted names and the addresses of entries."""

import os
import re
from typing import NamedTuple
from urllib.parse import quote, unquote

from lsp_search.context.stack import Package
from lsp_search.installed.entry import Entry
from lsp_search.known.ecosystems import READABLE

BUILTINS = "builtins"
BUILT_IN_MODULES = (BUILTINS, "builtin", "globalThis")  # need no import in Python, Go and JavaScript
_URL = re.compile(r"installed:(\w+)/(@?[^@]+)@([^/]*)/([^?#]+)(?:\?(?:line=(\d{1,9})))?(?:#.*)?")


class Release(NamedTuple):
    ecosystem: str
    name: str
    version: str


class Address(NamedTuple):
    release: Release
    name: str
    line: int | None  # tells apart the sections and errors that share a name


def short_name(name: str) -> str:
    return name.rpartition(".")[2]


def dotted(written: str) -> str:
    """A name from code, as entries spell it."""
    return written.replace("::", ".").removeprefix("node:").replace(".prototype.", ".")


def is_standard(package: Package) -> bool:
    ecosystem = READABLE.get(package.ecosystem)
    return package.standard or bool(ecosystem and package.name in ecosystem.standard_packages)


def described_by(package: Package) -> str:
    """The name of the package whose API this one holds: `@types/babel__core` describes `@babel/core`."""
    return package.describes or package.name


def module_of(entry: Entry, package: Package) -> str:
    """What a file imports to use the entry: its top-level module, or for a guide the package."""
    if entry.kind == "section" and "." not in entry.name.partition(" ")[0]:
        return package.modules[0] if package.modules else package.name
    return top_module(entry.name)


def top_module(name: str) -> str:
    path = name.partition(" ")[0]
    slash = path.rfind("/") + 1  # an import path may begin with a host's name
    return path[:slash] + path[slash:].partition(".")[0]


def title_of(entry: Entry) -> str:
    return entry.name.removeprefix(f"{BUILTINS}.").removeprefix("globalThis.")


def source_path(package: Package, entry: Entry) -> str:
    return os.path.normpath(os.path.join(package.location or "", entry.path))  # noqa: PTH118 (pathlib is slow)


def release_of(package: Package) -> Release:
    return Release(package.ecosystem, package.name, package.version or "")


def url_of(package: Package, entry: Entry) -> str:
    name, version, path = (quote(part, safe="") for part in (package.name, package.version or "", entry.name))
    line = f"?line={entry.line}" if entry.kind in ("section", "error") else ""
    return f"installed:{package.ecosystem}/{name}@{version}/{path}{line}"


def parse_url(url: str) -> Address | None:
    match = _URL.fullmatch(url)
    if not match:
        return None
    ecosystem, package, version, name = map(unquote, match.groups()[:4])
    return Address(Release(ecosystem, package, version), name, int(match[5]) if match[5] else None)
