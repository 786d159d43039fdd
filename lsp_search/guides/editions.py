"""Which manual a package has, and where it may come from."""

import os
import re
from functools import cache
from pathlib import Path
from typing import Literal
from urllib.parse import quote

from msgspec import Struct
from msgspec.structs import replace

from lsp_search.common.messages import Message, message
from lsp_search.common.settings import Settings
from lsp_search.context.stack import Package, Stack
from lsp_search.known.table import rows
from lsp_search.query.outgoing import why_private

LATEST = "latest"

# A `changelog` is the README and changelog of a package, and stands in until its `release` can be had.
Kind = Literal["setting", "working-copy", "release", "changelog", "site", "language"]


class Repository(Struct, frozen=True):
    name: str  # `owner/repo` on GitHub
    ref: str = ""
    folder: str | None = None


class Edition(Struct, frozen=True, kw_only=True):
    """One manual. Packages that share it, as React and React DOM do, have equal ones."""

    ecosystem: str
    name: str
    version: str  # what it is for: `5.2.20`, `3.13`, `18.x` or `latest`. Empty if that is unknown.
    kind: Kind
    language: str = "en"  # the one translation that is kept
    path: str | None = None  # the folder or archive of a `setting` or a `working-copy`
    repository: Repository | None = None  # from our table

    @property
    def address(self) -> str:
        return f"guides:{self.ecosystem}/{quote(self.name, safe='')}@{quote(self.version, safe='')}/"

    @property
    def title(self) -> str:
        return f"{self.name} {self.version}".strip()

    def provenance(self, stack: Stack) -> Message:
        if self.kind == "setting":
            return message("The manual that your guides setting names")
        if self.version == LATEST:
            return message("The latest manual, which may not be for your version")
        if self.kind in ("site", "language"):
            return message("The manual for {release}", release=self.title)
        # A fork or a commit has the number of a release without being that release.
        is_fork = any(
            package.origin == "elsewhere" and package.name == self.name for package in stack.packages
        )
        if is_fork and self.kind != "working-copy":
            return message("The manual of the public release; your copy is from elsewhere")
        return message("The manual of the version that you use")


def editions_of(package: Package, settings: Settings) -> list[Edition]:
    """The manuals that could answer for a package. The first that exists is used."""
    name, version = package.name, package.version or ""
    own = Edition(
        ecosystem=package.ecosystem,
        name=name,
        version=version,
        kind="release",
        language=settings.locale or "en",
    )
    if path := next((path for key, path in settings.guides.items() if is_same_name(key, name)), None):
        return [replace(own, kind="setting", path=os.path.expanduser(path))]  # noqa: PTH111 (never raises)
    if package.standard:
        minor = re.match(r"\d+\.\d+", version)
        has_books = package.ecosystem in ("python", "cargo")
        return [replace(own, kind="language", version=minor[0])] if minor and has_books else []
    if package.editable or not package.public or not version:
        folder = folder_of(package)
        return [replace(own, kind="working-copy", path=str(folder))] if folder else []
    if package.ecosystem not in ("python", "npm", "cargo", "go"):
        return []
    own = _from_table(own)
    return [own, replace(own, kind="changelog", version=version, name=name, repository=None)]


def manual_names(package: Package) -> list[str]:
    """The names that its editions can have. This is much quicker than making them."""
    return [package.name, *(row[0][0] for row in _table().get((package.ecosystem, package.name), ()))]


def may_download(package: Package, edition: Edition, settings: Settings) -> bool:
    """Go's and Rust's packages come whole, so they have no more to get."""
    is_published = edition.kind in ("release", "site", "language") and edition.ecosystem in ("python", "npm")
    return is_published and package.public and not why_private(edition.name, settings)


def folder_of(package: Package) -> Path | None:
    """Where the package's own files are."""
    if not package.location or package.standard:
        return None
    if package.ecosystem != "python":
        return Path(package.location)
    return Path(package.location).parent / package.modules[0] if package.modules else None


def is_same_name(one: str, other: str) -> bool:
    return normal_name(one) == normal_name(other)


def normal_name(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name.lower())


def _from_table(release: Edition) -> Edition:
    for names, major, repository in _table().get((release.ecosystem, release.name), ()):
        if "{version}" in repository.ref:
            return replace(release, repository=repository)
        if major in ("", release.version.partition(".")[0]):
            version = f"{major}.x" if major else LATEST
            return replace(release, name=names[0], version=version, kind="site", repository=repository)
    return release


@cache
def _table() -> dict[tuple[str, str], list[tuple[list[str], str, Repository]]]:
    table: dict[tuple[str, str], list[tuple[list[str], str, Repository]]] = {}
    for ecosystem, packages, major, name, ref, folder in rows("manuals.tsv"):
        for package in packages.split():
            row = packages.split(), major, Repository(name, ref, folder or None)
            table.setdefault((ecosystem, package), []).append(row)
    return table
