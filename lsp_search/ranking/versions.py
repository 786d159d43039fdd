"""Reads the version in a documentation link, and moves the link to the version that the user has."""

import re
from urllib.parse import urlsplit

from msgspec import Struct

from lsp_search.common.messages import Message, message
from lsp_search.context.stack import Stack
from lsp_search.known.homes import docs_rows, fill
from lsp_search.known.sites import SiteAddress, address, official
from lsp_search.ranking.ownership import Owners, is_go_standard

_VERSION_OR_NAME = r"(?:v?\d[\w.+-]{0,40}|stable|latest|current|dev|devel|main|master|nightly|beta)"
_NUMBERS = re.compile(r"\d{1,9}(?:\.\d{1,9}){0,3}")
# A bare number must end its phrase: "numpy 2 dimensional array" names no version.
_TITLED = re.compile(
    r"(?<![\w.-])(?P<name>[A-Za-z][A-Za-z.-]*) (?:v|(?=\d+(?:\.[\dx]|$|[:?,)]| [-|])))"
    r"(?P<version>\d{1,2}(?:\.\d{1,2}){0,2})\b"
)
_MAX_TITLE = 200
_RELEASE_NOTES = re.compile(r"/(?:releases?|whatsnew|whats_new|changelog)/")  # older docs lack the newer ones
_READ_THE_DOCS = re.compile(rf"/[a-z]{{2}}(?:[-_][A-Za-z]{{2}})?(/{_VERSION_OR_NAME})(?=/|$)")
_DOCS_RS = re.compile(r"(?:/crate)?/([\w-]+)(/[^/]+|)")


class VersionedLink(Struct, frozen=True):
    """A URL, cut around the part that names the version."""

    before: str
    part: str
    after: str
    template: str  # what the part should be
    have: str | None  # the user's version

    @property
    def version(self) -> str | None:
        """None for `stable` and its like."""
        numbers = _NUMBERS.search(self.part)
        if not numbers or (numbers[0] == "3" and "docs.python.org" in self.before):  # the newest Python 3
            return None
        return ".".join(numbers[0]) if "{major}{minor}" in self.template else numbers[0]

    @property
    def note(self) -> Message | None:
        return mismatch(self.have, self.version)


def for_installed_version(url: str, stack: Stack) -> str | None:
    """The same page for the user's version, if that is another address. It may not exist."""
    link = versioned(url, Owners(stack))
    if not link or _RELEASE_NOTES.search(link.after):
        return None
    part = fill(link.template, link.have)
    return link.before + part + link.after if part and part != link.part else None


def is_installed_version(url: str, stack: Stack) -> bool:
    """Whether the address itself names the user's version. `/stable/` does not, whatever it shows today."""
    link = versioned(url, Owners(stack))
    return bool(link and link.have and link.version and not link.note)


def version_note(url: str, stack: Stack) -> Message | None:
    link = versioned(url, Owners(stack))
    return link.note if link else None


def version_in_title(title: str, owners: Owners) -> tuple[str, Message] | None:
    """The version that a title such as "Routing in Django 1.8" is about, if the user has another."""
    found = _TITLED.search(title[:_MAX_TITLE])
    if not found or len(_NUMBERS.findall(title[:_MAX_TITLE])) > 1:  # "from 3 to 4" is for both
        return None
    note = mismatch(owners.version_of(found["name"]), found["version"])
    return (found["version"], note) if note else None


def mismatch(have: str | None, documented: str | None) -> Message | None:
    """Patch releases do not count, nor does a part that one of the two leaves out."""
    mine = _NUMBERS.search(have or "")
    if not mine or not documented:
        return None
    pairs = zip(mine[0].split(".")[:2], documented.split("."), strict=False)
    if all(int(ours) == int(theirs) for ours, theirs in pairs):
        return None
    shown = ".".join(mine[0].split(".")[: max(2, documented.count(".") + 1)])
    return message("you have {have}, this is for {documented}", have=shown, documented=documented)


def versioned(url: str, owners: Owners) -> VersionedLink | None:
    page = address(url)
    if not page.host or not url.lower().startswith(("http://", "https://")):
        return None
    parts = urlsplit(url)
    start = len(f"{parts.scheme}://{parts.netloc}")

    def cut(span: tuple[int, int], template: str, have: str | None) -> VersionedLink:
        begin, end = start + span[0], start + span[1]
        return VersionedLink(url[:begin], url[begin:end], url[end:], template, have)

    host = re.sub(r"^v\d+\.", "", page.host)
    for row in docs_rows("version"):
        if row.address == host and row.is_for(have := owners.version_of(row.technology)):
            lead = parts.netloc if row.pattern.startswith("^") else ""
            if found := re.match(row.pattern.replace("<version>", _VERSION_OR_NAME), lead + parts.path):
                return cut((found.start(1) - len(lead), found.end(1) - len(lead)), row.replacement, have)
    if page.host == "docs.rs" and (found := _DOCS_RS.match(parts.path)) and "::" not in parts.path:
        return cut(found.span(2), "/{version}", owners.version_of(found[1], "cargo"))
    if page.host == "pkg.go.dev":
        return cut(*_go_module(parts.path, page, owners))
    if found := _READ_THE_DOCS.match(parts.path):
        # A version there is named after its tag. Follow the link's own style, or else the commoner one.
        template = "/{version}" if found[1][1].isdigit() else "/v{version}"
        template = "/{major}.{minor}.x" if found[1].endswith(".x") else template
        if owner := owners.of(page):
            return cut(found.span(1), template, owner.version)
        if name := _documented_package(page):
            return cut(found.span(1), template, owners.version_of(name))
    return None


def _go_module(path: str, page: SiteAddress, owners: Owners) -> tuple[tuple[int, int], str, str | None]:
    written = re.search("@[^/]*", path)
    if is_go_standard(page):
        end = len(path.rstrip("/"))
        return written.span() if written else (end, end), "@go{version}", owners.version_of("go")
    module = owners.of(page)
    end = len(f"/{module.name}") if module else 0
    # /v2 is another module, whose versions the one before it does not share.
    have = module.version if module and not re.match(r"/v\d+(?:[/@]|$)", path[end:]) else None
    return written.span() if written else (end, end), "@v{version}", have


def _documented_package(page: SiteAddress) -> str | None:
    if page.host.endswith(".readthedocs.io"):
        return page.host.removesuffix(".readthedocs.io")
    docs = official(page)
    return docs.technology if docs and docs.language == "python" else None
