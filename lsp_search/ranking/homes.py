"""Where to read about a package, at the version that the user has."""

from urllib.parse import quote

from lsp_search.context.stack import Package, StackItem
from lsp_search.known.sites import official_docs
from lsp_search.known.technologies import ECOSYSTEMS
from lsp_search.ranking.versions import fill

# Each is the address for one version, then the one for whichever is newest. NAME is the module or package.
_STANDARD = {
    "python": (
        "https://docs.python.org/{major}.{minor}/library/NAME.html",
        "https://docs.python.org/3/library/NAME.html",
    ),
    "npm": ("https://nodejs.org/docs/latest-v{major}.x/api/NAME.html", "https://nodejs.org/api/NAME.html"),
    "go": ("https://pkg.go.dev/NAME@go{version}", "https://pkg.go.dev/NAME"),
    "cargo": ("https://doc.rust-lang.org/{major}.{minor}.{patch}/std/", "https://doc.rust-lang.org/std/"),
}
_REGISTRIES = {
    "cargo": ("https://docs.rs/NAME/{version}", "https://docs.rs/NAME"),
    "go": ("https://pkg.go.dev/NAME@v{version}", "https://pkg.go.dev/NAME"),
    "python": ("https://pypi.org/project/NAME/{version}/", "https://pypi.org/project/NAME/"),
    "npm": ("https://www.npmjs.com/package/NAME/v/{version}", "https://www.npmjs.com/package/NAME"),
    "maven": ("https://javadoc.io/doc/NAME/{version}", "https://javadoc.io/doc/NAME"),
    "nuget": ("https://www.nuget.org/packages/NAME/{version}", "https://www.nuget.org/packages/NAME"),
    "rubygems": ("https://rubygems.org/gems/NAME/versions/{version}", "https://rubygems.org/gems/NAME"),
    "composer": ("https://packagist.org/packages/NAME#{version}", "https://packagist.org/packages/NAME"),
}


def docs_home(item: StackItem) -> str | None:
    """A private package gets only the link in its own metadata: a click must not tell a registry its name."""
    package = item.package
    if package is None:
        return None
    own = package.docs_url if (package.docs_url or "").startswith(("https://", "http://")) else None
    if package.standard and package.ecosystem in _STANDARD:
        return _at_version(_STANDARD[package.ecosystem], item.name, package.version)
    if not package.public:
        return own
    if package.ecosystem not in ("cargo", "go") and (site := _own_site(package, own)):
        return site  # docs.rs and pkg.go.dev have every version of every package, so they go first
    if package.standard or package.ecosystem not in _REGISTRIES:
        return None
    return _at_version(_REGISTRIES[package.ecosystem], package.name.replace(":", "/"), package.version)


def _own_site(package: Package, from_metadata: str | None) -> str | None:
    for docs in official_docs():
        if (
            docs.technology == package.name.lower()
            and ECOSYSTEMS.get(docs.language or "") == package.ecosystem
        ):
            newest = f"https://{docs.site.replace('{locale}', 'en-us')}"
            return fill(docs.home, package.version) or from_metadata or newest
    return from_metadata


def _at_version(templates: tuple[str, str], name: str, version: str | None) -> str:
    return (fill(templates[0], version) or templates[1]).replace("NAME", quote(name, safe="@/"), 1)
