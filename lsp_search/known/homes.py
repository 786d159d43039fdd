"""Where public packages are documented, version by version."""

import re
from urllib.parse import quote

from lsp_search.known.sites import Official, official_docs
from lsp_search.known.technologies import ECOSYSTEMS

_VERSION = re.compile(
    r"(?:v|go)?(?P<version>(?P<major>\d+)(?:\.(?P<minor>\d+))?(?:\.(?P<patch>\d+))?[\w.+-]*)", re.ASCII
)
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


def fill(template: str, version: str | None) -> str | None:
    """None if the version lacks a part that the template needs, or could not stand in a URL."""
    parts = _VERSION.fullmatch(version or "")
    if not template or not parts or ("{minor}" in template and not parts["minor"]):
        return None
    return template.format_map(parts.groupdict("0"))


def standard_home(ecosystem: str, module: str, version: str | None) -> str | None:
    return _at_version(_STANDARD[ecosystem], module, version) if ecosystem in _STANDARD else None


def package_home(ecosystem: str, name: str, version: str | None, docs_url: str | None) -> str | None:
    """Its own site, else its registry's page. `docs_url` is the link in its metadata."""
    # docs.rs and pkg.go.dev have every version of every package.
    if ecosystem not in ("cargo", "go") and (site := own_site(ecosystem, name, version, docs_url)):
        return site
    if ecosystem not in _REGISTRIES:
        return None
    return _at_version(_REGISTRIES[ecosystem], name.replace(":", "/"), version)


def own_site(ecosystem: str, name: str, version: str | None, docs_url: str | None) -> str | None:
    docs = _official(ecosystem, name)
    newest = f"https://{docs.site.replace('{locale}', 'en-us')}" if docs else None
    return versioned_root(ecosystem, name, version) or web_link(docs_url) or newest


def versioned_root(ecosystem: str, name: str, version: str | None) -> str | None:
    docs = _official(ecosystem, name)
    return fill(docs.home, version) if docs else None


def web_link(url: str | None) -> str | None:
    return url if url and url.startswith(("https://", "http://")) else None


def _official(ecosystem: str, name: str) -> Official | None:
    named = (docs for docs in official_docs() if docs.technology == name.lower())
    return next((docs for docs in named if ECOSYSTEMS.get(docs.language or "") == ecosystem), None)


def _at_version(templates: tuple[str, str], name: str, version: str | None) -> str:
    return (fill(templates[0], version) or templates[1]).replace("NAME", quote(name, safe="@/"), 1)
