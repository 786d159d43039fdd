"""What is known about websites: whose documentation they are, or what kind of site."""

from collections.abc import Iterable
from functools import cache
from typing import Generic, Literal, TypeVar, cast
from urllib.parse import unquote, urlsplit

from msgspec import Struct

from lsp_search.known.table import rows

T = TypeVar("T")
SiteKind = Literal[
    "stackexchange", "forge", "registry", "forum", "open-publishing", "tutorials",
    "stackoverflow-copy", "github-copy",
]  # fmt: skip
_MAX_LABELS = 12  # of a host name, from the right


class Address(Struct, frozen=True):
    """The parts of a URL that say whose page it is."""

    host: str  # lower-case ASCII, without `www.`; empty if the URL has none
    segments: tuple[str, ...]  # of the path: decoded, with `.` and `..` resolved

    @property
    def path(self) -> str:
        return "/" + "/".join(self.segments)


class Official(Struct, frozen=True):
    technology: str
    language: str | None
    site: str
    home: str  # the root of one version's docs, with {major}, {minor} or {version}; or empty


def address(url: str) -> Address:
    """Of a URL, or of a site written without a scheme (`example.com/docs`)."""
    try:
        # Browsers read a backslash as a slash, so `evil.test\@docs.python.org` is evil.test.
        parts = urlsplit(url.replace("\\", "/") if "://" in url else f"//{url}")
        host = (parts.hostname or "").rstrip(".")
        host = host if host.isascii() else host.encode("idna").decode()
    except ValueError:
        return Address("", ())
    segments: list[str] = []
    for segment in map(unquote, parts.path.split("/")):
        if segment == "..":
            del segments[-1:]
        elif segment not in ("", "."):
            segments.append(segment)
    return Address(host.removeprefix("www."), tuple(segments))


class SiteTable(Generic[T]):
    """Finds the most specific entry that covers a page: hosts match on dots, and paths on slashes."""

    def __init__(self, entries: Iterable[tuple[Address, T]], *, subdomains: bool = True) -> None:
        self._subdomains = subdomains
        self._by_host: dict[str, list[tuple[tuple[str, ...], T]]] = {}
        for site, value in entries:
            if site.host:
                self._by_host.setdefault(site.host, []).append((site.segments, value))

    def find(self, page: Address) -> T | None:
        labels = page.host.split(".")[-_MAX_LABELS:]
        for start in range(len(labels) if self._subdomains else 1):
            entries = self._by_host.get(".".join(labels[start:]), ())
            if covering := [entry for entry in entries if _covers(entry[0], page.segments)]:
                return max(covering, key=lambda entry: len(entry[0]))[1]
        return None


def official(page: Address) -> Official | None:
    return _official_sites().find(page)


def site_kind(page: Address) -> SiteKind | None:
    return _site_kinds().find(page)


def _covers(prefix: tuple[str, ...], segments: tuple[str, ...]) -> bool:
    return len(prefix) <= len(segments) and all(
        want == "{locale}" or want.lower() == got.lower() for want, got in zip(prefix, segments, strict=False)
    )


def _listed(site: str) -> Address:
    """Our own tables are already normalised, and parsing them as URLs would slow every start."""
    host, *segments = site.split("/")
    return Address(host, tuple(segments))


@cache
def official_docs() -> tuple[Official, ...]:
    return tuple(
        Official(technology, None if language == "tool" else language, site, home)
        for language, technology, site, home in rows("official-docs.tsv")
    )


@cache
def _official_sites() -> SiteTable[Official]:
    return SiteTable((_listed(docs.site), docs) for docs in official_docs())


@cache
def _site_kinds() -> SiteTable[SiteKind]:
    return SiteTable((_listed(site), cast(SiteKind, kind)) for site, kind in rows("sites.tsv"))
