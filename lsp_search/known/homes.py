"""Where public packages are documented, version by version. The addresses are in `docs.tsv`."""

import re
from functools import cache
from typing import Literal, NamedTuple
from urllib.parse import quote, urljoin

from lsp_search.known.table import rows
from lsp_search.known.technologies import ECOSYSTEMS

Role = Literal["site", "home", "registry", "module", "member", "api", "search", "guide", "version"]
_VERSION = re.compile(
    r"(?:v|go)?(?P<version>(?P<major>\d{1,20})(?:\.(?P<minor>\d{1,20}))?(?:\.(?P<patch>\d+))?[\w.+-]*)",
    re.ASCII,
)


class DocsRow(NamedTuple):
    language: str
    technology: str
    role: str
    address: str
    pattern: str
    replacement: str
    bound: str  # `<3.13`

    def is_for(self, version: str | None) -> bool:
        if not self.bound:
            return True
        parts = _VERSION.fullmatch(version or "")
        bound = [int(part) for part in self.bound[1:].split(".")]
        return parts is not None and [int(parts["major"]), int(parts["minor"] or 0)] < bound


@cache
def docs_rows(role: Role) -> list[DocsRow]:
    return [DocsRow(*row) for row in rows("docs.tsv") if row[2] == role]


def fill(template: str, version: str | None, name: str = "") -> str | None:
    """None if the version lacks a part that the template needs, or could not stand in a URL."""
    parts = _VERSION.fullmatch(version or "")
    values = parts.groupdict("0") if parts and (parts["minor"] or "{minor}" not in template) else {}
    try:
        return template.format(name=quote(name, safe="@/"), **values)
    except KeyError:
        return None


def docs_address(
    role: Role, ecosystem: str, technology: str, version: str | None, name: str = ""
) -> str | None:
    for row in _rows_of(role, ecosystem, technology):
        found = re.fullmatch(row.pattern or ".*", name)
        filled = found and row.is_for(version) and fill(row.address, version, found[found.re.groups])
        if filled and "://" in filled:
            return filled
        if filled and (home := docs_address("home", ecosystem, technology, version)):
            return urljoin(home, f"./{filled}")
    return None


def standard_home(ecosystem: str, module: str, version: str | None) -> str | None:
    """The page of a module of the standard library."""
    owner = next((row for row in docs_rows("module") if ECOSYSTEMS[row.language] == ecosystem), None)
    return docs_address("module", ecosystem, owner.technology, version, module) if owner else None


def package_home(ecosystem: str, name: str, version: str | None, docs_url: str | None) -> str | None:
    """Its own site, else its registry's page. `docs_url` is the link in its metadata."""
    # docs.rs and pkg.go.dev have every version of every package.
    if ecosystem not in ("cargo", "go") and (site := own_site(ecosystem, name, version, docs_url)):
        return site
    return docs_address("registry", ecosystem, "*", version, name.replace(":", "/"))


def own_site(ecosystem: str, name: str, version: str | None, docs_url: str | None) -> str | None:
    sites = (
        f"https://{row.address.replace('{locale}', 'en-us')}" for row in _rows_of("site", ecosystem, name)
    )
    return docs_address("home", ecosystem, name, version) or web_link(docs_url) or next(sites, None)


def guide_url(ecosystem: str, name: str, version: str | None, path: str) -> str | None:
    """The page that is built from a file of the docs' sources, if the site's layout is known."""
    url = docs_address("guide", ecosystem, name, version, re.sub(r"(?:\.(?:rst|txt|mdx?))+$", "", path))
    return re.sub(r"/index/?$", "/", url) if url else None


def web_link(url: str | None) -> str | None:
    return url if url and url.startswith(("https://", "http://")) else None


def _rows_of(role: Role, ecosystem: str, technology: str) -> list[DocsRow]:
    named = (row for row in docs_rows(role) if row.technology == technology.lower())
    return [row for row in named if ECOSYSTEMS.get(row.language) == ecosystem]
