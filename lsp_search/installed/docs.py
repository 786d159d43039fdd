"""The `installed` source: the docs of the packages on the user's disk."""

import asyncio
import logging
import time
from collections import deque
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from msgspec import Struct

from lsp_search.common.failures import Failure
from lsp_search.common.folders import cache_folder
from lsp_search.common.hits import Hit, Outcome
from lsp_search.common.messages import Message, message
from lsp_search.common.page import Page
from lsp_search.common.progress import Progress, silent
from lsp_search.common.settings import Settings
from lsp_search.common.worker import Worker
from lsp_search.context.stack import Package, Stack
from lsp_search.installed.building import IndexBuilder
from lsp_search.installed.lookup import Lookup
from lsp_search.installed.names import parse_url, release_of
from lsp_search.installed.search import vectors
from lsp_search.installed.search.parsed_query import without_language
from lsp_search.installed.search.ranking import find
from lsp_search.installed.store.selection import MAX_PACKAGES
from lsp_search.installed.store.shard import Shard
from lsp_search.installed.store.shard_store import ShardStore
from lsp_search.query.question import Rewrite

log = logging.getLogger(__name__)

MODEL_SECONDS = 10
_NAMED_AS_MISSING = 3
_RECENT_SEARCHES = 8


class IndexReport(Struct, frozen=True):
    packages: int
    entries: int
    problems: tuple[Message, ...] = ()


class InstalledDocs:
    def __init__(self, worker: Worker) -> None:
        """`worker` is for short jobs. Indexing starts workers of its own."""
        self._worker = worker
        self._store = ShardStore(cache_folder() / "installed")
        self._builder = IndexBuilder(self._store)
        self._recent: deque[tuple[object, list[Hit]]] = deque(maxlen=_RECENT_SEARCHES)

    async def index(
        self, stack: Stack, settings: Settings, *, everything: bool, progress: Progress
    ) -> IndexReport:
        """Without `everything`: only the standard library and the imported and direct packages."""
        first: list[Package] | None = None
        selection = await asyncio.to_thread(self._store.selection, stack)
        while selection.first != first:
            first, rest = selection.first, selection.rest if everything else []
            problems = await self._builder.index(first, rest, progress)
            selection = await asyncio.to_thread(self._store.selection, stack)
        if everything and (model := await _model(settings)):
            problems += await self._builder.embed(first + rest, *model, progress)
        if everything and selection.left_out:
            problems.append(
                message(
                    "{count} packages are left out: a project may have {limit}, imported ones first.",
                    count=selection.left_out,
                    limit=MAX_PACKAGES,
                )
            )
        sizes = await asyncio.to_thread(
            self._store.use, first + rest, lambda all: [s.header.size for s in all]
        )
        return IndexReport(len(sizes), sum(sizes), tuple(problems))

    async def search(self, rewrite: Rewrite, stack: Stack, settings: Settings, limit: int) -> Outcome:
        """Over what is indexed now."""
        started = time.monotonic()
        selection = await asyncio.to_thread(self._store.selection, stack)
        if not selection.packages:
            detail = message("No installed packages were found for this file.")
            return Outcome(source="installed", local=True, status="empty", detail=detail, ms=0)
        similar = await self._compare(rewrite.local, selection.packages, settings)

        def search(shards: list[Shard]) -> tuple[list[Hit], set[Package]]:
            query = rewrite, limit, shards, stack, similar
            hits = next((hits for earlier, hits in self._recent if earlier == query), None)
            if hits is None:
                hits = find(rewrite, stack, shards, limit, similar)
                self._recent.append((query, hits))
            return hits, {shard.package for shard in shards}

        hits, searched = await asyncio.to_thread(self._store.use, selection.packages, search)
        return Outcome(
            source="installed",
            local=True,
            status="ok" if hits else "empty",
            hits=tuple(hits),
            detail=_not_searched([package for package in selection.packages if package not in searched]),
            ms=round(1000 * (time.monotonic() - started)),
        )

    async def read(self, url: str, stack: Stack) -> Page:
        from lsp_search.installed.document import page_at

        address = parse_url(url)
        if address is None:
            raise Failure(
                message("This is not the address of an installed package's docs. Take one from a search.")
            )
        release, show = address.release, partial(page_at, url, address)
        page: Page | None = None
        if own := [
            package for package in stack.packages if package.location and release_of(package) == release
        ]:
            around = await asyncio.to_thread(self._store.selection, stack)
            for _ in range(2):  # the first try may find the shard damaged
                await self._builder.index(own[:1], [], silent)
                page = page or await asyncio.to_thread(self._store.use, own[:1] + around.packages, show)
        page = page or await asyncio.to_thread(self._store.use_release, release, show)
        if page is None:
            raise Failure(
                message(
                    "{name} is not in the indexed docs of {package}. Search in a project that has it.",
                    name=address.name[:200],
                    package=f"{release.name} {release.version}"[:200].strip(),
                )
            )
        return page

    async def check_code(self, code: str, language: str | None, stack: Stack) -> list[Message]:
        """What the code uses that the installed versions lack or deprecate."""

        def check_against(shards: list[Shard]) -> list[Message]:
            from lsp_search.installed.checks.check import check
            from lsp_search.installed.checks.problem import remarks

            return remarks(check(code, language, stack, Lookup(shards)))

        selection = await asyncio.to_thread(self._store.selection, stack)
        return await asyncio.to_thread(self._store.use, selection.packages, check_against)

    async def close(self) -> None:
        await self._builder.close()

    async def _compare(
        self, text: str, packages: list[Package], settings: Settings
    ) -> dict[Path, vectors.Similarities]:
        """Nothing, if the model is not set or cannot be used: words alone then decide."""
        model = await _model(settings)
        if not model:
            return {}
        paths = await asyncio.to_thread(self._store.use, packages, partial(vectors.embedded, model[1]))
        try:
            return (
                await self._worker.run(
                    vectors.compare, without_language(text), *model, paths, timeout=MODEL_SECONDS
                )
                if paths
                else {}
            )
        except Exception:
            log.warning("The model failed, so the installed docs are ranked without it", exc_info=True)
            return {}


async def _model(settings: Settings) -> tuple[str, str] | None:
    """Its folder and fingerprint."""

    def locate() -> tuple[str, str] | None:
        from lsp_search.semantic.model import available, fingerprint

        folder = available(settings)
        return (folder, fingerprint(folder)) if folder else None

    return await asyncio.to_thread(locate) if settings.model else None


def _not_searched(packages: Sequence[Package]) -> Message | None:
    names = ", ".join(package.name for package in packages[:_NAMED_AS_MISSING])
    if len(packages) > _NAMED_AS_MISSING:
        return message(
            "Not indexed yet: {names} and {count} more. Run index to add them.",
            names=names,
            count=len(packages) - _NAMED_AS_MISSING,
        )
    return message("Not indexed yet: {names}. Run index to add them.", names=names) if packages else None
