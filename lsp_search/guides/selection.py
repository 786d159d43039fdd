"""The manuals that a project has on the disk, and those that a command should get. It all reads files."""

import re
import time
from collections.abc import Iterable, Sequence
from pathlib import Path

from msgspec import Struct

from lsp_search.common.settings import Settings
from lsp_search.context.stack import Package, Stack, Weight
from lsp_search.guides.editions import (
    Edition,
    editions_of,
    folder_of,
    is_same_name,
    manual_names,
    may_download,
)
from lsp_search.guides.files import manual_parts
from lsp_search.guides.model import Origin
from lsp_search.guides.storage import ManualStorage, folder_name, is_whole
from lsp_search.query.question import Rewrite

RUST_BOOKS = ("book", "cargo", "edition-guide", "error_codes", "nomicon", "reference", "rust-by-example")
SITE_SECONDS = 30 * 86400  # after which `index` gets a docs repository again
_WORD = re.compile(r"@?[\w.-]+(?:/[\w.-]+)?")


class Present(Struct, frozen=True):
    package: Package
    edition: Edition
    path: Path


class Wanted(Struct, frozen=True, kw_only=True):
    package: Package
    edition: Edition
    path: Path
    fallback: tuple[Edition, Path] | None  # where a changelog goes if no more is found
    on_disk: Origin | None
    is_published: bool  # it may be looked up
    is_downloadable: bool  # and the settings allow that now
    is_outdated: bool = False  # it is here, but is to be replaced

    @property
    def is_reachable(self) -> bool:
        return bool(self.on_disk) or self.is_downloadable


def project_packages(stack: Stack, settings: Settings) -> list[Package]:
    """Without type declarations, which have no manual, and with what only the `guides` setting knows."""
    packages = [package for package in stack.packages if not package.describes]
    others = (name for name in settings.guides if not any(is_same_name(name, p.name) for p in packages))
    return [*packages, *(Package(ecosystem="other", name=name, modules=(name,)) for name in others)]


def subjects(rewrite: Rewrite, stack: Stack, packages: list[Package]) -> list[Package]:
    """What a search is about: blamed, named or imported, in that order, and failing those the language."""
    words = {word.strip(".-") for word in _WORD.findall(rewrite.shown.lower())}
    words |= {re.split("[./]", word)[0] for word in words}
    blamed = rewrite.error.package if rewrite.error else None
    found = [package for package in packages if package.name == blamed]
    found += [package for package in packages if not words.isdisjoint(_names_of(package))]
    if error := rewrite.error:  # a framework's manual explains the errors of the libraries under it
        told = set(
            re.findall(r"[\w@.-]+", " ".join([*error.files, (error.statement or "").partition(" ")[0]]))
        )
        found += [
            package for package in packages if package.direct and not told.isdisjoint(_names_of(package))
        ]
    found += _imported(stack, packages)
    language = [package for package in packages if package.standard]
    modules = {name.partition(".")[0] for name in stack.imports}
    # A toolchain's books are on the disk and explain its errors, so they always count.
    found += [one for one in language if not found or one.ecosystem != "python" or modules & set(one.modules)]
    return list(dict.fromkeys(found))


def dependencies(stack: Stack, packages: list[Package]) -> list[Package]:
    """What `index` gets, the most useful first, since GitHub's quota may not last."""
    own = (
        package for package in packages if package.direct or package.standard or package.ecosystem == "other"
    )
    return list(
        dict.fromkeys([*_imported(stack, packages), *sorted(own, key=lambda package: package.development)])
    )


def present(
    packages: Iterable[Package], settings: Settings, storage: ManualStorage, first: Sequence[Package] = ()
) -> list[Present]:
    """A manual that several packages share is given for the one among `first`, if any."""
    folders = storage.folder_names()
    found: dict[Path, Present] = {}
    for package in [*first, *packages]:
        if any(folder_name(package.ecosystem, name) in folders for name in manual_names(package)):
            paths = ((edition, storage.path_of(edition)) for edition in editions_of(package, settings))
            if place := next((pair for pair in paths if is_whole(pair[1])), None):
                found.setdefault(place[1], Present(package, *place))
    return list(found.values())


def wanted(
    packages: Iterable[Package],
    settings: Settings,
    storage: ManualStorage,
    *,
    again: bool = False,
    renew: bool = False,
) -> list[Wanted]:
    """Those that are not here whole (with `again`, all; with `renew`, old ones too) and may be had."""
    found: dict[Path, Wanted] = {}
    for package in packages:
        places = [(edition, storage.path_of(edition)) for edition in editions_of(package, settings)]
        if not places:
            continue
        edition, path = places[0]
        is_here = is_whole(path)
        may_change = renew and edition.kind == "site" and settings.download_guides and not settings.offline
        if is_here and not (again or (may_change and time.time() - path.stat().st_mtime > SITE_SECONDS)):
            continue
        on_disk, is_published = _on_disk(package, edition), may_download(package, edition, settings)
        if on_disk or is_published:
            found[path] = found.get(path) or Wanted(
                package=package,
                edition=edition,
                path=path,
                fallback=places[1] if places[1:] else None,
                on_disk=on_disk,
                is_outdated=is_here,
                is_published=is_published,
                is_downloadable=is_published and settings.download_guides and not settings.offline,
            )
    return list(found.values())


def _on_disk(package: Package, edition: Edition) -> Origin | None:
    if edition.kind == "setting" and edition.path:
        return Origin(path=edition.path, is_all_docs=True)
    if package.manual_location:
        return Origin(path=package.manual_location, parts=RUST_BOOKS, folder="")
    folder = folder_of(package) if edition.kind != "site" else None
    parts = manual_parts(folder) if folder else ()
    return Origin(path=str(folder), parts=parts) if parts else None


def _imported(stack: Stack, packages: list[Package]) -> list[Package]:
    items = (item for item in stack.items if item.kind == "library" and item.weight >= Weight.IMPORTED)
    names = [item.package.describes or item.package.name for item in items if item.package]
    return sorted(
        (package for package in packages if package.name in names), key=lambda p: names.index(p.name)
    )


def _names_of(package: Package) -> list[str]:
    """A standard library's modules are everyday words, so only its language names it."""
    modules = () if package.standard else package.modules
    return [name.lower() for name in (package.name, *modules)]
