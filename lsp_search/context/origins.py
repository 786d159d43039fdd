"""Where a package comes from, and so whether its name may leave the machine."""

import re
from collections.abc import Iterable

from lsp_search.context.stack import Origin, Package
from lsp_search.known.ecosystems import Ecosystem
from lsp_search.known.popularity import is_popular
from lsp_search.known.table import rows
from lsp_search.known.technologies import for_package

_PUBLIC_REGISTRIES = tuple(f"{address}/" for (address,) in rows("registries.tsv"))
_SCHEME = re.compile(r"(?:registry\+|sparse\+)?https?://", re.IGNORECASE)
_MOST_PRIVATE_FIRST: tuple[Origin, ...] = ("workspace", "elsewhere", "registry")
_RELEASE = re.compile(r"v?\d+(?:\.\d+)*")
_SHORTHAND = re.compile(r"(?:(github|gitlab):)?([\w.-]+/[\w.-]+)")
_ADDRESS = re.compile(
    r"(?:git\+)?(?:(https?)://|git://|ssh://|(?=git@))(?:[^/]*@)?([\w.-]+(?::\d+(?=/|$))?)(?:[:/](\S*))?"
)


def origin_of(url: str) -> Origin:
    """Of a package that was fetched from this index or address."""
    if (scheme := _SCHEME.match(url)) and f"{url[scheme.end() :].lower()}/".startswith(_PUBLIC_REGISTRIES):
        return "registry"
    return "workspace" if url.startswith(("file:", ".", "/")) else "elsewhere"


def most_private(signs: Iterable[Origin | None]) -> Origin:
    """One sign of a private origin outweighs any number of a public one."""
    seen = set(signs)
    return next((origin for origin in _MOST_PRIVATE_FIRST if origin in seen), "unknown")


def make_package(
    ecosystem: Ecosystem,
    name: str,
    version: str | None,
    origin: Origin,
    *,
    direct: bool = False,
    development: bool = False,
    editable: bool | None = None,
    modules: tuple[str, ...] = (),
    location: str | None = None,
    docs_url: str | None = None,
    repository_url: str | None = None,
) -> Package:
    public = (
        origin == "registry"
        # A company's own package, from git or its registry, may well be called `config` or `metrics` too.
        or (origin == "unknown" and is_popular(ecosystem, name))
        or (origin != "workspace" and _is_well_known(ecosystem, name))
    )
    if public and origin == "elsewhere":
        docs_url = repository_url = None  # they may be those of a private fork
    if public and version and (origin == "elsewhere" or (origin == "unknown" and "+" in version)):
        release = _RELEASE.match(version)  # and so may the label in `4.2+acme`
        version = release[0] if release else None
    return Package(
        ecosystem=ecosystem,
        name=name,
        version=version,
        public=public,
        origin=origin,
        direct=direct,
        development=development,
        editable=origin == "workspace" if editable is None else editable,
        modules=modules,
        location=location,
        docs_url=web_address(docs_url),
        repository_url=repository_address(repository_url),
    )


def _is_well_known(ecosystem: Ecosystem, name: str) -> bool:
    known = for_package(ecosystem, name)
    if known and ecosystem == "nuget" and not name.lower().startswith(("microsoft.", "system.")):
        # Companies name their own plug-ins after the family: `Serilog.Sinks.Acme`.
        return name.lower() in map(str.lower, known.packages)
    return known is not None


def web_address(url: str | None) -> str | None:
    """An http(s) address, without the credentials that it may have had."""
    found = _ADDRESS.fullmatch(url) if url and url.startswith("http") else None
    return f"{found[1]}://{found[2]}/{found[3] or ''}" if found else None


def repository_address(url: str | None) -> str | None:
    """The web address of a repository, from any of the ways in which metadata spells one."""
    if not url:
        return None
    if short := _SHORTHAND.fullmatch(url):
        return f"https://{short[1] or 'github'}.com/{short[2].removesuffix('.git')}"
    if not (found := _ADDRESS.fullmatch(url)):
        return None
    path = (found[3] or "").partition("#")[0].rstrip("/").removesuffix(".git")
    if found[2] == "github.com":
        path = "/".join(path.split("/")[:2])
    return f"https://{found[2]}/{path}".rstrip("/")
