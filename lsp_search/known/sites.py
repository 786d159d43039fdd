"""What is known about websites: whose documentation they are, or what kind of site."""

from collections.abc import Iterable
from functools import cache, lru_cache
from typing import Generic, Literal, TypeVar, cast
from urllib.parse import unquote, urlsplit

from msgspec import Struct

from lsp_search.known.homes import docs_rows
from lsp_search.known.table import rows

T = TypeVar("T")
SiteKind = Literal[
    "stackexchange", "forge", "registry", "forum", "open-publishing", "tutorials",
    "stackoverflow-copy", "github-copy",
]  # fmt: skip
_LONGEST_HOST = 253
_MAX_DEPTH = 12  # path segments


class SiteAddress(Struct, frozen=True):
    """The parts of a URL that say whose page it is."""

    host: str  # lower-case ASCII, without `www.`; empty if the URL has none
    segments: tuple[str, ...]  # of the path: decoded, with `.` and `..` resolved

    @property
    def path(self) -> str:
        return "/" + "/".join(self.segments)


class Official(Struct, frozen=True):
    technology: str
    language: str | None


@lru_cache(maxsize=512)
def address(url: str) -> SiteAddress:
    """Of a URL, or of a site written without a scheme (`example.com/docs`)."""
    try:
        # Browsers read a backslash as a slash, so `evil.test\@docs.python.org` is evil.test.
        parts = urlsplit(url.replace("\\", "/") if "://" in url else f"//{url}")
        host = (parts.hostname or "").rstrip(".")
        host = host if host.isascii() else host.encode("idna").decode()
    except ValueError:
        return SiteAddress("", ())
    segments: list[str] = []
    for segment in map(unquote, parts.path.split("/")):
        if segment == "..":
            del segments[-1:]
        elif segment not in ("", "."):
            segments.append(segment)
    return SiteAddress(host.removeprefix("www."), tuple(segments))


class SiteTable(Generic[T]):
    """Finds the most specific entry that covers a page: hosts match on dots, and paths on slashes.

    Of two entries for one place, the first holds. A path may begin with `{locale}`, which is any segment.
    """

    def __init__(self, entries: Iterable[tuple[SiteAddress, T]], *, subdomains: bool = True) -> None:
        self._subdomains = subdomains
        self._by_host: dict[str, dict[tuple[str, ...], T]] = {}
        for site, value in entries:
            if site.host:
                self._by_host.setdefault(site.host, {}).setdefault(_folded(site), value)

    def find(self, page: SiteAddress) -> T | None:
        host = page.host[-_LONGEST_HOST:]
        while host:
            if paths := self._by_host.get(host):
                segments = _folded(page)
                for depth in range(len(segments), -1, -1):
                    for path in (segments[:depth], ("{locale}", *segments[1:depth])):
                        if path in paths:
                            return paths[path]
            host = host.partition(".")[2] if self._subdomains else ""
        return None


@lru_cache(maxsize=512)
def official(page: SiteAddress) -> Official | None:
    return _official_sites().find(page)


@lru_cache(maxsize=512)
def site_kind(page: SiteAddress) -> SiteKind | None:
    return _site_kinds().find(page)


def _folded(page: SiteAddress) -> tuple[str, ...]:
    return tuple(map(str.lower, page.segments[:_MAX_DEPTH]))


def _listed(site: str) -> SiteAddress:
    """Our own tables are already normalised, and parsing them as URLs would slow every start."""
    host, *segments = site.split("/")
    return SiteAddress(host, tuple(segments))


@cache
def _official_sites() -> SiteTable[Official]:
    return SiteTable(
        (_listed(row.address), Official(row.technology, None if row.language == "tool" else row.language))
        for row in docs_rows("site")
    )


@cache
def _site_kinds() -> SiteTable[SiteKind]:
    return SiteTable((_listed(site), cast(SiteKind, kind)) for site, kind in rows("sites.tsv"))
