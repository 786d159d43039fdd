"""The dotted names and the addresses of entries."""

import re
from typing import NamedTuple
from urllib.parse import quote, unquote

from lsp_search.context.stack import Package
from lsp_search.installed.entry import Entry

BUILTINS = "builtins"
_URL = re.compile(r"installed:(\w+)/([^/@]+)@([^/]*)/([^?#]+)(?:\?(?:line=(\d{1,9})))?(?:#.*)?")


class Address(NamedTuple):
    ecosystem: str
    package: str
    version: str
    name: str
    line: int | None  # tells apart the sections and errors that share a name


def short_name(name: str) -> str:
    return name.rpartition(".")[2]


def module_of(entry: Entry, package: Package) -> str:
    """What a file imports to use the entry: its top-level module, or for a section the package."""
    if entry.kind == "section":
        return package.modules[0] if package.modules else package.name
    slash = entry.name.partition(" ")[0].rfind("/") + 1  # an import path may begin with a host's name
    return entry.name[:slash] + entry.name[slash:].partition(".")[0]


def title_of(entry: Entry) -> str:
    return entry.name.removeprefix(f"{BUILTINS}.")


def url_of(package: Package, entry: Entry) -> str:
    name, version, path = (quote(part, safe="") for part in (package.name, package.version or "", entry.name))
    line = f"?line={entry.line}" if entry.kind in ("section", "error") else ""
    return f"installed:{package.ecosystem}/{name}@{version}/{path}{line}"


def parse_url(url: str) -> Address | None:
    match = _URL.fullmatch(url)
    if not match:
        return None
    ecosystem, package, version, name = map(unquote, match.groups()[:4])
    return Address(ecosystem, package, version, name, int(match[5]) if match[5] else None)
