"""Which pages belong to the project's own dependencies, and which versions it has."""

import re
from functools import lru_cache
from itertools import takewhile

from lsp_search.context.stack import Package, Stack
from lsp_search.known.sites import SiteAddress, SiteTable, address, official, site_kind
from lsp_search.ranking.canonical import without_locale

# Where the part of a documentation URL that names the project ends.
_PAST_THE_PROJECT = re.compile(r"v?\d{1,2}(?:\.\w+)*|stable|latest|current|dev|main|master|en|index\.\w+")
# A stack gives Node's version as that of JavaScript, which has none of its own.
_STANDS_FOR = {
    "node": "javascript",
    "node.js": "javascript",
    "nodejs": "javascript",
    "angular": "@angular/core",
    "next.js": "next",
    "laravel": "laravel/framework",
    "symfony": "symfony/framework-bundle",
}
_REGISTRY_ROUTES = {"project", "pypi", "package", "packages", "crates", "crate", "gems", "projects", "doc"}


class Owners:
    def __init__(self, stack: Stack) -> None:
        packages = (*(item.package for item in stack.items if item.package), *stack.packages)
        self._sites, self._versions = _tables(packages)
        self._languages = {item.name: item.version for item in stack.items if item.kind == "language"}
        for package in stack.packages:
            if package.standard and package.location and not package.version:  # the user's was not found
                self._languages.pop(package.name, None)

    def version_of(self, name: str, ecosystem: str | None = None) -> str | None:
        """Of a language or a public package. A private one only shares a name with what a site documents."""
        name = _plain(name)
        if name == "javascript":
            return None
        name = _STANDS_FOR.get(name, name)
        return (None if ecosystem else self._languages.get(name)) or self._versions.get((ecosystem, name))

    def of(self, page: SiteAddress) -> Package | None:
        if page.host in ("pkg.go.dev", "docs.rs"):  # module@v1.2.3/package, /crate/name/1.2.3
            segments = page.segments[page.segments[:1] == ("crate",) :]
            page = SiteAddress(page.host, tuple(segment.partition("@")[0] for segment in segments))
        return self._sites.find(page) or (self._sites.find(without_locale(page)) if official(page) else None)


def is_go_standard(page: SiteAddress) -> bool:
    """Of a page on pkg.go.dev. Every other module's path begins with a host name."""
    root = page.segments[0].partition("@")[0] if page.segments else "about"
    return "." not in root and root not in ("about", "search", "search-help", "badge", "license-policy")


@lru_cache(maxsize=4)
def _tables(packages: tuple[Package, ...]) -> tuple[SiteTable[Package], dict[tuple[str | None, str], str]]:
    # Direct dependencies come first, to be the ones that count where several share a site or a name.
    ordered = sorted(packages, key=lambda package: not package.direct)
    sites = SiteTable(((site, p) for p in ordered for site in _sites_of(p)), subdomains=False)
    versions: dict[tuple[str | None, str], str] = {
        (ecosystem, _plain(package.name)): package.version
        for package in reversed(ordered)
        for ecosystem in (None, package.ecosystem)
        if package.public and package.version
    }
    return sites, versions


def _plain(name: str) -> str:
    return name.lower().replace("_", "-")


def _sites_of(package: Package) -> list[SiteAddress]:
    urls = [package.docs_url, package.repository_url]
    if package.public and not package.standard and package.ecosystem in ("cargo", "go"):
        urls.append(f"{'docs.rs' if package.ecosystem == 'cargo' else 'pkg.go.dev'}/{package.name}")
    return [site for url in urls if url and (site := _own_part(url, package.name))]


def _own_part(url: str, name: str) -> SiteAddress | None:
    """The site or path that is a package's own, by its link: never the whole of a host that many share."""
    site = address(url)
    kind = site_kind(site)
    if kind == "forge":
        # GitLab's groups nest, and `-` ends a project's path there.
        project = [*takewhile("-".__ne__, site.segments)] if site.host == "gitlab.com" else site.segments[:2]
        if len(project) < 2:
            return None
        return SiteAddress(site.host, (*project[:-1], project[-1].removesuffix(".git")))
    if kind not in (None, "registry"):
        return None
    if not kind and name.lower() in site.host.split(".")[:-1]:
        return SiteAddress(site.host, ())
    depth = next(
        (at for at, part in enumerate(site.segments) if _PAST_THE_PROJECT.fullmatch(part)), len(site.segments)
    )
    if site.host == "pkg.go.dev":  # a module's path may end in /v2
        depth = len(site.segments)
    if kind and set(site.segments[:depth]) <= _REGISTRY_ROUTES:
        return None
    return SiteAddress(site.host, site.segments[:depth])
