"""The places where a manual may be, in the order in which they are tried."""

import asyncio
from collections.abc import Awaitable, Callable
from pathlib import Path

from msgspec.structs import replace

from lsp_search.guides.downloads import Downloader, tag_forms
from lsp_search.guides.model import Origin
from lsp_search.guides.selection import Wanted
from lsp_search.known.homes import package_home
from lsp_search.query.origin import github_repository
from lsp_search.query.outgoing import why_private


class Routes:
    """Each gives something to read, or nothing if it does not apply."""

    def __init__(self, wanted: Wanted, downloader: Downloader, turn: asyncio.Semaphore) -> None:
        self._wanted = wanted
        self._downloader = downloader
        self._turn = turn
        self._archive = self._completed(Origin(path=str(downloader.target)))
        known = wanted.edition.repository
        self._repository = known.name if known else github_repository(wanted.package.repository_url)

    def in_order(self) -> list[Callable[[], Awaitable[Origin | None]]]:
        edition = self._wanted.edition
        if not self._wanted.is_downloadable:
            return [self._on_disk]
        if edition.kind == "language":
            return [self._python_docs]
        has_sdist = edition.ecosystem == "python" and not edition.repository
        return [self._on_disk, *([self._source_distribution] if has_sdist else []), self._github]

    def learn_repository(self, url: str | None) -> None:
        """From a source distribution, since a package that is only locked has no metadata."""
        self._repository = self._repository or github_repository(url)

    async def _on_disk(self) -> Origin | None:
        return self._wanted.on_disk and self._completed(self._wanted.on_disk)

    async def _source_distribution(self) -> Origin:
        async with self._turn:
            await self._downloader.source_distribution()
        return self._archive

    async def _github(self) -> Origin | None:
        edition, name = self._wanted.edition, self._repository
        if not name or why_private(name, self._downloader.settings):
            return None
        known = edition.repository
        async with self._turn:
            if known and edition.kind == "site":
                await self._downloader.branch(name, known.ref)
                ref = known.ref or "HEAD"
            else:
                ref = await self._downloader.release_tag(
                    name, [known.ref] if known else tag_forms(edition, name)
                )
        return replace(
            self._archive, folder=known and known.folder, files_url=f"https://github.com/{name}/blob/{ref}/"
        )

    async def _python_docs(self) -> Origin:
        async with self._turn:
            await self._downloader.python_docs()
        return replace(self._archive, folder="")

    def _completed(self, origin: Origin) -> Origin:
        package, edition = self._wanted.package, self._wanted.edition
        home = package_home(edition.ecosystem, edition.name, package.version, package.docs_url)
        if package.ecosystem != "python" or package.standard or not package.location:
            return replace(origin, home_url=home)
        return replace(
            origin, home_url=home, modules=dict.fromkeys(package.modules, str(Path(package.location).parent))
        )
