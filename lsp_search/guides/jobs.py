"""What the worker processes do to turn an archive or a folder into an indexed manual."""

import gc
import re
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from msgspec import Struct, msgpack
from msgspec.structs import replace

from lsp_search.common.failures import Failure
from lsp_search.common.messages import message
from lsp_search.guides import store
from lsp_search.guides.editions import Edition
from lsp_search.guides.files import Files, read_files, text_of
from lsp_search.guides.model import Origin
from lsp_search.guides.reading.drafts import Draft, draft_page
from lsp_search.guides.reading.layout import DocsLayout, find_layout, own_manifests
from lsp_search.guides.reading.links import link_pages, without_order
from lsp_search.known.homes import guide_url


class Share(Struct, frozen=True):
    """One worker's part of the pages."""

    layout: DocsLayout
    drafts: bytes  # encoded, since they only pass through the parent
    count: int
    repository: str | None  # as the archive's own metadata names it


def draft_share(origin: Origin, edition: Edition, number: int, shares: int) -> Share:
    gc.set_threshold(100_000)  # reading makes many objects and few cycles, and the process does nothing else
    files = read_files(Path(origin.path), origin.parts)
    if origin.files_url and edition.kind == "release":
        _check_version(files, edition)
    layout = find_layout(
        files, edition.name, edition.version, language=edition.language, folder=origin.folder
    )
    if origin.is_all_docs and not _is_project(files, layout):
        layout = find_layout(files, edition.name, edition.version, language=edition.language, folder="")
    layout = replace(layout, modules=origin.modules)
    by_size = sorted(layout.paths, key=lambda path: -len(files[path]))
    drafts = [draft for path in by_size[number::shares] if (draft := draft_page(files, layout, path))]
    return Share(layout, msgpack.encode(drafts), len(drafts), _repository(files))


def write_manual(path: Path, origin: Origin, edition: Edition, shares: Sequence[Share]) -> None:
    drafts = [draft for share in shares for draft in msgpack.decode(share.drafts, type=list[Draft])]
    drafts.sort(key=lambda draft: draft.page.path)
    pages = link_pages(drafts, shares[0].layout.root, edition.address)
    linked = (replace(page, online_url=_online_url(origin, edition, page.path)) for page in pages)
    store.write(path, linked, msgpack.encode(edition))


def _is_project(files: Files, layout: DocsLayout) -> bool:
    """Rather than a manual that happens to have a folder named `guides`."""
    is_marked = any(
        name in files for name in ("PKG-INFO", "pyproject.toml", "package.json", "Cargo.toml", "go.mod")
    )
    return bool(layout.pages) and (is_marked or layout.root.startswith("doc"))


def _check_version(files: Files, edition: Edition) -> None:
    """In a repository of several packages, a tag that is only a number may be another package's."""
    versions = own_manifests(files, edition.name)
    others = [version for folder, version in versions.items() if folder and not version.startswith("0.0.0")]
    if others and edition.version not in versions.values():
        raise Failure(message("The repository's tag is that of version {version}.", version=others[0][:40]))


def _online_url(origin: Origin, edition: Edition, path: str) -> str | None:
    if edition.kind in ("setting", "working-copy"):
        return None
    on_site = guide_url(edition.ecosystem, edition.name, edition.version, without_order(path))
    return on_site or (origin.files_url + quote(path) if origin.files_url else origin.home_url)


def _repository(files: Files) -> str | None:
    header = text_of(files.get("PKG-INFO", b"")).partition("\n\n")[0]
    found = re.search(
        r"(?im)^(?:project-url: *(?:source|repo|code|home|github).*?|home-page: *)(https://github\S+)", header
    )
    return found[1] if found else None
