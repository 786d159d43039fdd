"""The `guides` source: the manuals and changelogs of the project's packages and language."""

import asyncio
import re
import time
from collections.abc import AsyncIterator, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import DecodeError, msgpack
from msgspec.structs import replace

from lsp_search.common.cache import Cache
from lsp_search.common.failures import Failure
from lsp_search.common.folders import cache_folder
from lsp_search.common.hits import Hit, Outcome, Status
from lsp_search.common.lazy import lazy
from lsp_search.common.messages import Message, message
from lsp_search.common.page import Page
from lsp_search.common.worker import Worker
from lsp_search.context.stack import Package
from lsp_search.guides import selection
from lsp_search.guides.building import ManualBuilder
from lsp_search.guides.documents import GuideAddress, StubEntry, entries_for, hit_of, page_of, parse_address
from lsp_search.guides.editions import Edition, editions_of
from lsp_search.guides.model import GuidePage
from lsp_search.guides.problems import MissingManual, ProblemLog
from lsp_search.guides.search.model import Match, Target
from lsp_search.guides.search.service import GuideSearch
from lsp_search.guides.selection import Present, Wanted
from lsp_search.guides.storage import ManualStorage, open_manual
from lsp_search.installed.checks.problem import CodeProblem
from lsp_search.installed.lookup import Lookup
from lsp_search.installed.source import InstalledSource
from lsp_search.net.http import Http
from lsp_search.sources.base import Check, IndexReport, LocalContext, LocalRequest

if TYPE_CHECKING:
    from lsp_search.guides.fixes import error_pages, finding
    from lsp_search.installed import document
else:
    error_pages = lazy("lsp_search.guides.fixes.error_pages")
    finding = lazy("lsp_search.guides.fixes.finding")
    document = lazy("lsp_search.installed.document")

MAX_DOWNLOADS = 6  # that one search starts; the next search goes on with the rest
MAX_REPLACEMENTS = 20
STUB_SECONDS = 10  # that a page waits for the installed docs
_NAMED_PROBLEMS = 3


class GuidesSource:
    name = "guides"

    def __init__(self, http: Http, cache: Cache, worker: Worker, installed: InstalledSource) -> None:
        """`worker` is for short jobs. Reading a manual starts workers of its own."""
        self._installed = installed
        self._storage = ManualStorage(cache_folder() / self.name)
        self._builder = ManualBuilder(http, cache, self._storage)
        self._problems = ProblemLog(cache)
        self._search = GuideSearch(worker)

    async def search(self, request: LocalRequest) -> AsyncIterator[Outcome]:
        """Over the manuals that are here, and again as each that the search is about arrives."""
        started = time.monotonic()

        def choose() -> tuple[list[Package], list[Wanted]]:
            packages = selection.project_packages(request.stack, request.settings)
            subjects = selection.subjects(request.rewrite, request.stack, packages)
            return subjects, selection.wanted(subjects, request.settings, self._storage)

        subjects, missing = await asyncio.to_thread(choose)
        pending: set[asyncio.Task[None]] = set()
        for wanted in missing:
            if running := self._builder.running(wanted):
                pending.add(running)
            elif await self._is_due(wanted, request) and (
                len(pending) < MAX_DOWNLOADS or not wanted.is_downloadable
            ):
                pending.add(self._builder.start(wanted, request))
        while True:
            yield await self._outcome(request, subjects, missing, started)
            if not pending:
                return
            _, pending = await asyncio.wait(pending, return_when=asyncio.FIRST_COMPLETED)

    async def read(self, url: str, context: LocalContext) -> Page:
        if not (address := parse_address(url)):
            raise Failure(message("This is not the address of a page of a manual. Take one from a search."))
        if not (found := await asyncio.to_thread(self._find_page, address, context)):
            raise Failure(
                message(
                    "{path} is not in a manual of {release} here. Search in a project that has it.",
                    path=address.path[:200],
                    release=f"{address.name} {address.version}"[:200].strip(),
                )
            )
        page, edition = found
        entries = await self._entries(page, edition, context) if page.stubs else []
        return await asyncio.to_thread(page_of, url, page, edition, entries, context.stack)

    async def index(self, context: LocalContext) -> IndexReport:
        tasks = []
        for wanted in await asyncio.to_thread(self._dependencies_wanted, context, context.fresh):
            problem = None if context.fresh else await self._problems.last(wanted, context.settings)
            if wanted.is_reachable and not (problem and problem.is_absent):
                tasks.append(self._builder.start(wanted, context, is_index=True))
        if tasks:
            await asyncio.wait(tasks)
        paths = [manual.path for manual in await asyncio.to_thread(self._present, context)]
        reasons = [gap.sentence for gap in await self._gaps(context) if not gap.is_absent]
        reasons += await self._search.embed(paths, context.settings, context.progress)
        sizes = await asyncio.to_thread(lambda: [manual.size for manual in map(open_manual, paths) if manual])
        return IndexReport(len(sizes), sum(sizes), tuple(reasons))

    async def prepare(self, context: LocalContext) -> None:
        """Nothing: a manual is read when a command needs it."""

    async def check(self, context: LocalContext) -> list[Check]:
        manuals = await asyncio.to_thread(self._present, context)
        if names := ", ".join(manual.edition.title for manual in manuals):
            summary = Check(self.name, True, message("Manuals on this machine: {names}.", names=names))
        else:
            summary = Check(self.name, None, message("No manual is here yet. A search or index gets them."))
        return [summary, *(Check(self.name, None, gap.sentence) for gap in await self._gaps(context))]

    async def name_replacements(
        self, problems: Sequence[CodeProblem], context: LocalContext
    ) -> list[CodeProblem]:
        """The problems, with what the manuals on this machine say of them."""

        def complete() -> list[CodeProblem]:
            paths = {manual.edition.name: manual.path for manual in self._present(context)}
            asked = sorted((p for p in problems if p.package in paths), key=lambda p: not p.is_sure)
            told = {p: finding.with_replacement(p, paths[p.package]) for p in asked[:MAX_REPLACEMENTS]}
            return [told.get(problem, problem) for problem in problems]

        return await asyncio.to_thread(complete) if problems else []

    def has_text(self, package: Package, text: str) -> bool:
        """Whether the package's published manual, if it is here, has exactly this name or phrase."""
        paths = self._storage.paths_of(
            package.ecosystem, package.name, package.version or "", ("release", "changelog")
        )
        whole = re.compile(rf"(?<!\w){re.escape(text)}(?!\w)")
        for manual in filter(None, map(open_manual, paths[:1] if package.public else [])):
            for page, section in map(manual.section_at, manual.sections_with(text)[:20]):
                written = " ".join(page.markdown.split("\n")[section.line : section.end])
                if whole.search(" ".join([written.replace("\\", ""), *section.names])):
                    return True
        return False

    async def close(self) -> None:
        await asyncio.gather(self._builder.close(), self._search.close())

    async def _is_due(self, wanted: Wanted, context: LocalContext) -> bool:
        problem = None if context.fresh else await self._problems.last(wanted, context.settings)
        return wanted.is_reachable and not (problem and problem.stops_a_search)

    async def _outcome(
        self, request: LocalRequest, subjects: list[Package], missing: list[Wanted], started: float
    ) -> Outcome:
        awaited = [wanted for wanted in missing if self._builder.running(wanted)]
        manuals = {m.path: m for m in await asyncio.to_thread(self._present, request, subjects)}
        hits = await self._hits(request, manuals, subjects)
        failed = [wanted for wanted in missing if wanted.path not in manuals and wanted not in awaited]
        gaps = await self._problems.explain(failed, request.settings)
        details = [gap.sentence for gap in gaps[:_NAMED_PROBLEMS]]
        if names := ", ".join(wanted.edition.title for wanted in awaited):
            details.insert(0, message("Getting the manual of {names}.", names=names))
        without_hits: Status = "pending" if awaited else "error" if gaps and gaps[0].is_failure else "empty"
        return Outcome(
            source=self.name,
            local=True,
            status="ok" if hits else without_hits,
            hits=tuple(hits),
            detail=_joined(details),
            missing=tuple(gap.name for gap in gaps if not gap.is_absent and request.settings.download_guides),
            ms=round(1000 * (time.monotonic() - started)),
        )

    async def _hits(
        self, request: LocalRequest, manuals: dict[Path, Present], subjects: list[Package]
    ) -> list[Hit]:
        targets = [
            Target(
                path=manual.path,
                package=manual.edition.name,
                version=manual.package.version,
                aliases=() if manual.package.standard else manual.package.modules,
                is_subject=manual.package in subjects,
                is_unlikely=manual.package not in subjects and bool(request.stack.imports),
            )
            for manual in manuals.values()
        ]
        rewrite, limit = request.rewrite, request.limit
        hits = error_pages.error_pages(rewrite.error) if rewrite.error else []
        if targets:
            matches = await self._search.search(targets, rewrite, request.settings, limit)
            found: Sequence[tuple[Match, Message | None]] = [(match, None) for match in matches]
            if error := rewrite.error:
                found = await asyncio.to_thread(lambda: finding.with_fixes(matches, targets, error, limit))
            hits += [
                replace(hit_of(m, manuals[m.target.path].edition, request.stack), advice=advice)
                for m, advice in found
            ]
        return sorted(hits, key=lambda hit: (not hit.advice, -(hit.strength or 0))) if rewrite.error else hits

    async def _gaps(self, context: LocalContext) -> list[MissingManual]:
        """Why each direct dependency that has no manual here has none."""
        missing = await asyncio.to_thread(self._dependencies_wanted, context)
        return await self._problems.explain(missing, context.settings)

    def _present(self, context: LocalContext, first: Sequence[Package] = ()) -> list[Present]:
        packages = selection.project_packages(context.stack, context.settings)
        return selection.present(packages, context.settings, self._storage, first)

    def _dependencies_wanted(self, context: LocalContext, again: bool = False) -> list[Wanted]:
        packages = selection.dependencies(
            context.stack, selection.project_packages(context.stack, context.settings)
        )
        return selection.wanted(packages, context.settings, self._storage, again=again, renew=True)

    def _find_page(self, address: GuideAddress, context: LocalContext) -> tuple[GuidePage, Edition] | None:
        """In the project's own manual if it has this one, since a setting or a language may set it apart."""
        paths = self._storage.paths_of(*address[:3])
        own = {manual.path for manual in self._present(context)} if paths[1:] else set()
        for manual in filter(None, map(open_manual, sorted(paths, key=lambda path: path not in own))):
            try:
                if page := manual.page(address.path):
                    return page, msgpack.decode(manual.about, type=Edition)
            except DecodeError:
                manual.path.unlink(missing_ok=True)
        return None

    async def _entries(self, page: GuidePage, edition: Edition, context: LocalContext) -> list[StubEntry]:
        """Only the installed docs of the manual's own version may fill its stubs."""

        def fill(lookup: Lookup) -> list[StubEntry]:
            return entries_for(
                page.stubs, partial(document.reference_of, lookup), partial(document.members_of, lookup)
            )

        own = [
            package
            for package in context.stack.packages
            if package.name == edition.name
            and package.location
            and any(one.version == edition.version for one in editions_of(package, context.settings))
        ]
        return await self._installed.look_up(context, fill, own, wait_s=STUB_SECONDS) if own else []


def _joined(sentences: Sequence[Message]) -> Message | None:
    rest = _joined(sentences[1:]) if sentences[1:] else None
    return message("{first} {rest}", first=sentences[0], rest=rest) if rest else next(iter(sentences), None)
