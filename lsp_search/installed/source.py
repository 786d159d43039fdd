"""The `installed` source: the docs of the packages on the user's disk."""

import asyncio
import logging
import time
from collections import deque
from collections.abc import AsyncIterator, Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from msgspec.structs import replace

from lsp_search.common.failures import Failure
from lsp_search.common.folders import cache_folder
from lsp_search.common.hits import Hit, Outcome
from lsp_search.common.lazy import lazy
from lsp_search.common.messages import message
from lsp_search.common.page import Page
from lsp_search.common.progress import Progress, silent
from lsp_search.common.tasks import Tasks
from lsp_search.common.worker import Worker
from lsp_search.context.stack import Package
from lsp_search.installed import health
from lsp_search.installed.building import IndexBuilder, Priority, as_finished, finish
from lsp_search.installed.document import page_at
from lsp_search.installed.lookup import Lookup
from lsp_search.installed.names import is_standard, parse_url, release_of
from lsp_search.installed.search import vectors
from lsp_search.installed.search.parsed_query import without_language
from lsp_search.installed.search.ranking import find
from lsp_search.installed.search.snippets import provenance_of
from lsp_search.installed.store.selection import PackageSelection, PackageSelector, named_in
from lsp_search.installed.store.shard import Shard
from lsp_search.installed.store.shard_store import ShardStore
from lsp_search.semantic.model import Model, usable
from lsp_search.sources.base import Check, IndexReport, LocalContext, LocalRequest

if TYPE_CHECKING:
    from lsp_search.installed.checks import check as code_check
    from lsp_search.installed.checks.problem import CodeProblem
else:
    code_check = lazy("lsp_search.installed.checks.check")

T = TypeVar("T")
log = logging.getLogger(__name__)

MODEL_SECONDS = 10
# Work that no search waits for starts after this pause. A shell command has ended by then.
FOLLOW_UP_SECONDS = 1.0
FULL_CHECK_SECONDS = 60  # between looks at every file of a package, which would slow the next search
_SURE_ENOUGH = 0.35  # a search with a hit this strong has no need of the transitive packages
_RECENT_SEARCHES = 8


class InstalledSource:
    name = "installed"

    def __init__(self, worker: Worker) -> None:
        """`worker` is for short jobs. Indexing starts workers of its own."""
        self._worker = worker
        self._store = ShardStore(cache_folder() / self.name)
        self._selector = PackageSelector(self._store)
        self._builder = IndexBuilder(self._store)
        self._tasks = Tasks()
        self._recent: deque[tuple[object, list[Hit]]] = deque(maxlen=_RECENT_SEARCHES)
        self._next_full_check: dict[Package, float] = {}

    async def search(self, request: LocalRequest) -> AsyncIterator[Outcome]:
        """Over what is indexed now, and again whenever a package that the search needs is ready."""
        started = time.monotonic()
        tried: set[Package] = set()
        outcome, selection, missing = await self._search(request, started)
        while wanted := _needed(request, selection, outcome, [p for p in missing if p not in tried]):
            tried.update(wanted)
            pending = self._builder.start(wanted, Priority.WAITED_FOR)
            if pending:
                yield _unfinished(outcome)
            async for is_running in as_finished(pending, request.progress):
                outcome, selection, missing = await self._search(request, started)
                if is_running:
                    yield _unfinished(outcome)
            # Whatever finished while the reader of this stream was busy.
            outcome, selection, missing = await self._search(request, started)
        self._tasks.start(self._follow_up(request, outcome, has_indexed=bool(tried)))
        yield outcome

    async def read(self, url: str, context: LocalContext) -> Page:
        address = parse_url(url)
        if address is None:
            raise Failure(
                message("This is not the address of an installed package's docs. Take one from a search.")
            )
        release = address.release
        selection = await asyncio.to_thread(self._selector.select, context.stack)
        own = [p for p in context.stack.packages if p.location and release_of(p) == release][:1]

        def show(shards: list[Shard]) -> Page | None:
            page = page_at(url, address, shards)
            return page and replace(page, provenance=provenance_of(shards[0].package))

        page = None if own else await asyncio.to_thread(self._store.use_release, release, show)
        for _ in range(2) if own else ():  # the first try may find the shard damaged
            await self._complete(lambda: own, Priority.WAITED_FOR, silent)
            page = page or await asyncio.to_thread(self._store.use, own + selection.packages, show)
        if page is None:
            raise Failure(
                message(
                    "{name} is not in the indexed docs of {package}. Search in a project that has it.",
                    name=address.name[:200],
                    package=f"{release.name} {release.version}"[:200].strip(),
                )
            )
        return page

    async def index(self, context: LocalContext) -> IndexReport:
        stack, progress = context.stack, context.progress
        packages = (await asyncio.to_thread(self._selector.select, stack)).packages
        records = await asyncio.to_thread(self._store.records, packages, thorough=True)
        due = [p for p in packages if context.fresh or p not in records or records[p].patch]
        await finish(
            self._builder.start(due, Priority.WAITED_FOR, "fresh" if context.fresh else "whole"), progress
        )
        await self._complete(lambda: self._selector.select(stack).packages, Priority.WAITED_FOR, progress)
        selection = await asyncio.to_thread(self._selector.select, stack)
        if model := await asyncio.to_thread(usable, context.settings):
            await finish(await self._builder.start_embedding(selection.packages, model), progress)
        await self._builder.trim(selection.packages)
        problems = self._builder.problems(selection.packages, model)
        return await asyncio.to_thread(health.index_report, self._store, selection, problems)

    async def prepare(self, context: LocalContext) -> None:
        def imported() -> list[Package]:
            return self._selector.select(context.stack).imported

        now = time.monotonic()
        due = [p for p in await asyncio.to_thread(imported) if now >= self._next_full_check.get(p, now)]
        self._next_full_check |= dict.fromkeys(due, now + FULL_CHECK_SECONDS)
        await asyncio.to_thread(self._store.records, due, thorough=True)
        await self._complete(imported, Priority.BACKGROUND, context.progress)

    async def check(self, context: LocalContext) -> list[Check]:
        selection = await asyncio.to_thread(self._selector.select, context.stack)
        problems = self._builder.problems(selection.packages)
        return await asyncio.to_thread(health.checks, self.name, self._store, selection, problems)

    async def check_code(
        self,
        code: str,
        language: str | None,
        context: LocalContext,
        *,
        wait_s: float | None = 0.0,
        strict: bool = False,
        unsure: bool = False,
    ) -> "list[CodeProblem]":
        """What the code uses that the installed versions lack or deprecate."""
        return await self.look_up(
            context,
            lambda lookup: code_check.check(
                code, language, context.stack, lookup, strict=strict, unsure=unsure
            ),
            wait_s=wait_s,
        )

    async def look_up(
        self,
        context: LocalContext,
        job: Callable[[Lookup], T],
        packages: Sequence[Package] = (),
        *,
        wait_s: float | None = 0.0,
    ) -> T:
        """Run a job in a thread, once `packages` (else the imported and direct ones) are indexed.

        After `wait_s` it runs on what there is, and the indexing goes on.
        """

        def needed() -> list[Package]:
            return list(packages) or self._selector.select(context.stack).first

        def run() -> T:
            searched = [*packages, *self._selector.select(context.stack).packages]
            return self._store.use(searched, lambda shards: job(Lookup(shards)))

        indexing = self._tasks.start(self._complete(needed, Priority.WAITED_FOR, context.progress))
        await asyncio.wait([indexing], timeout=wait_s)
        return await asyncio.to_thread(run)

    async def close(self) -> None:
        await self._tasks.close()
        await self._builder.close()

    async def _complete(
        self, wanted: Callable[[], list[Package]], priority: Priority, progress: Progress
    ) -> None:
        """Index what is wanted and missing. Each round may add more: what those packages inherit from."""
        tried: set[Package] = set()

        def missing() -> list[Package]:
            packages = [package for package in wanted() if package not in tried]
            indexed = self._store.records(packages)
            return [package for package in packages if package not in indexed]

        while packages := await asyncio.to_thread(missing):
            tried.update(packages)
            await finish(self._builder.start(packages, priority), progress)
        if tried:
            await self._builder.trim(await asyncio.to_thread(wanted))

    async def _follow_up(self, request: LocalRequest, outcome: Outcome, *, has_indexed: bool) -> None:
        """Make the next search better: by the other packages if this one was unsure, and by the model."""
        await asyncio.sleep(FOLLOW_UP_SECONDS)

        def packages() -> list[Package]:
            return self._selector.select(request.stack).packages

        if has_indexed:
            await self._builder.trim(await asyncio.to_thread(packages))
        if not _is_sure(outcome):
            await self._complete(packages, Priority.BACKGROUND, silent)
        if model := await asyncio.to_thread(usable, request.settings):
            selection = await asyncio.to_thread(self._selector.select, request.stack)
            await self._builder.start_embedding(selection.first, model)

    async def _search(
        self, request: LocalRequest, started: float
    ) -> tuple[Outcome, PackageSelection, list[Package]]:
        """Also returns the project's packages, and those of them that are not indexed."""
        rewrite, stack = request.rewrite, request.stack
        selection, model = await asyncio.to_thread(
            lambda: (self._selector.select(stack, rewrite.error), usable(request.settings))
        )
        similar = await self._compare(rewrite.local, selection.packages, model) if model else {}

        def search(shards: list[Shard]) -> tuple[list[Hit], set[Package]]:
            key = rewrite, request.limit, shards, stack, similar
            hits = next((hits for earlier, hits in self._recent if earlier == key), None)
            if hits is None:
                hits = find(rewrite, stack, shards, request.limit, similar)
                self._recent.append((key, hits))
            return hits, {shard.package for shard in shards}

        hits, searched = await asyncio.to_thread(self._store.use, selection.packages, search)
        missing = [package for package in selection.packages if package not in searched]
        outcome = Outcome(
            source=self.name,
            local=True,
            status="ok" if hits else "empty",
            hits=tuple(hits),
            detail=health.search_detail(selection, missing, self._builder.problems(missing)),
            ms=round(1000 * (time.monotonic() - started)),
        )
        return outcome, selection, missing

    async def _compare(
        self, text: str, packages: list[Package], model: Model
    ) -> dict[Path, vectors.Similarities]:
        """Nothing, if the model cannot be used: words alone then decide."""
        if paths := await asyncio.to_thread(self._store.use, packages, partial(vectors.embedded, model)):
            try:
                return await self._worker.run(
                    vectors.compare, without_language(text), model, paths, timeout=MODEL_SECONDS
                )
            except Exception:
                log.warning("The model failed, so the installed docs are ranked without it", exc_info=True)
        return {}


def _needed(
    request: LocalRequest, selection: PackageSelection, outcome: Outcome, missing: list[Package]
) -> list[Package]:
    """The missing packages that a search waits for, the most urgent first."""
    if not missing:
        return []
    named, absent = named_in(request.rewrite, missing), set(missing)
    if first := [package for package in dict.fromkeys(named + selection.first) if package in absent]:
        return first
    # With no manifest and no imports to say what matters, all of the environment does.
    is_aimless = all(map(is_standard, selection.first))
    is_unknown_name = len(request.rewrite.local.split()) == 1 and not _is_sure(outcome)
    is_unanswered = not request.rewrite.error and (is_unknown_name or not outcome.hits)
    return missing if is_aimless or is_unanswered else []


def _is_sure(outcome: Outcome) -> bool:
    return any((hit.strength or 0) >= _SURE_ENOUGH for hit in outcome.hits)


def _unfinished(outcome: Outcome) -> Outcome:
    return outcome if outcome.hits else replace(outcome, status="pending")
