"""The `guides` source: the manuals and changelogs of the project's packages and language."""

import asyncio
import re
import time
from collections.abc import AsyncIterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

from msgspec import DecodeError, msgpack

from lsp_search.common.cache import Cache
from lsp_search.common.failures import Failure
from lsp_search.common.folders import cache_folder
from lsp_search.common.hits import Outcome, Status
from lsp_search.common.lazy import lazy
from lsp_search.common.messages import Message, message
from lsp_search.common.page import Page
from lsp_search.common.worker import Worker
from lsp_search.context.stack import Package
from lsp_search.guides import selection
from lsp_search.guides.building import ManualBuilder, Problem, may_resume
from lsp_search.guides.documents import GuideAddress, entries_for, hit_of, page_of, parse_address
from lsp_search.guides.editions import Edition, editions_of
from lsp_search.guides.model import GuidePage
from lsp_search.guides.search.service import GuideSearch, Target
from lsp_search.guides.selection import Present, Wanted
from lsp_search.guides.storage import ManualStorage, open_manual
from lsp_search.installed.lookup import Lookup
from lsp_search.installed.source import InstalledSource
from lsp_search.net.http import Http
from lsp_search.sources.base import Check, IndexReport, LocalContext, LocalRequest

if TYPE_CHECKING:
    from lsp_search.installed import document
else:
    document = lazy("lsp_search.installed.document")

MAX_DOWNLOADS = 6  # that one search starts; the next search goes on with the rest
STUB_SECONDS = 10  # that a page waits for the installed docs
_NAMED_PROBLEMS = 3


class GuidesSource:
    name = "guides"

    def __init__(self, http: Http, cache: Cache, worker: Worker, installed: InstalledSource) -> None:
        """`worker` is for short jobs. Reading a manual starts workers of its own."""
        self._installed = installed
        self._storage = ManualStorage(cache_folder() / self.name)
        self._builder = ManualBuilder(http, cache, self._storage)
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
        return await asyncio.to_thread(page_of, url, page, edition, entries)

    async def index(self, context: LocalContext) -> IndexReport:
        missing = await asyncio.to_thread(self._dependencies_wanted, context, again=context.fresh)
        tasks = []
        for wanted in missing:
            problem = None if context.fresh else await self._builder.problem(wanted, context)
            if (wanted.on_disk or wanted.is_downloadable) and not (problem and problem.is_absent):
                tasks.append(self._builder.start(wanted, context, is_index=True))
        if tasks:
            await asyncio.wait(tasks)
        paths = [manual.path for manual in await asyncio.to_thread(self._present, context)]
        problems = await self._problems(await asyncio.to_thread(self._dependencies_wanted, context), context)
        reasons = [_sentence(wanted, problem) for wanted, problem in problems if not problem.is_absent]
        reasons += await self._search.embed(paths, context.settings, context.progress)
        sizes = await asyncio.to_thread(lambda: [manual.size for manual in map(open_manual, paths) if manual])
        return IndexReport(len(sizes), sum(sizes), tuple(reasons))

    async def prepare(self, context: LocalContext) -> None:
        """Nothing: a manual is read when a command needs it."""

    async def check(self, context: LocalContext) -> list[Check]:
        manuals = await asyncio.to_thread(self._present, context)
        missing = await asyncio.to_thread(self._dependencies_wanted, context)
        if names := ", ".join(manual.edition.title for manual in manuals):
            summary = Check(self.name, True, message("Manuals on this machine: {names}.", names=names))
        else:
            summary = Check(self.name, None, message("No manual is here yet. A search or index gets them."))
        problems = await self._problems(missing, context)
        return [
            summary,
            *(Check(self.name, None, _sentence(*pair)) for pair in problems if not pair[1].is_absent),
        ]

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
        problem = None if context.fresh else await self._builder.problem(wanted, context)
        return bool(wanted.on_disk or wanted.is_downloadable) and (not problem or may_resume(problem))

    async def _outcome(
        self, request: LocalRequest, subjects: list[Package], missing: list[Wanted], started: float
    ) -> Outcome:
        awaited = [wanted.edition.title for wanted in missing if self._builder.running(wanted)]
        manuals = {m.path: m for m in await asyncio.to_thread(self._present, request, subjects)}
        targets = [
            Target(
                path=manual.path,
                package=manual.edition.name,
                version=manual.package.api_version,
                aliases=() if manual.package.standard else manual.package.modules,
                is_imported=manual.package in subjects,
            )
            for manual in manuals.values()
        ]
        matches = (
            await self._search.search(targets, request.rewrite, request.settings, request.limit)
            if targets
            else []
        )
        missing = [w for w in missing if w.path not in manuals and w.edition.title not in awaited]
        problems = await self._problems(missing, request)
        details = [_sentence(*pair) for pair in problems[:_NAMED_PROBLEMS]]
        if awaited:
            details.insert(0, message("Getting the manual of {names}.", names=", ".join(awaited)))
        has_failed = any(
            wanted.is_downloadable or wanted.edition.kind == "setting"
            for wanted, p in problems
            if not p.is_absent
        )
        status: Status = "ok" if matches else "pending" if awaited else "error" if has_failed else "empty"
        return Outcome(
            source=self.name,
            local=True,
            status=status,
            hits=tuple(hit_of(match, manuals[match.target.path].edition) for match in matches),
            detail=_joined(details),
            missing=tuple(wanted.edition.name for wanted, problem in problems if not problem.is_absent),
            ms=round(1000 * (time.monotonic() - started)),
        )

    async def _problems(
        self, missing: Sequence[Wanted], context: LocalContext
    ) -> list[tuple[Wanted, Problem]]:
        """Why each is missing, the failures first. A package on the disk that has no manual is no news."""
        problems = []
        for wanted in missing:
            problem = await self._builder.problem(wanted, context)
            if wanted.is_published and not wanted.is_downloadable:
                setting = (
                    message("offline mode is on")
                    if context.settings.offline
                    else message("downloadGuides is off")
                )
                problem = Problem(message("It has not been downloaded, and {setting}.", setting=setting), 0)
            if problem and (wanted.is_published or wanted.edition.kind == "setting" or not problem.is_absent):
                problems.append((wanted, problem))
        return sorted(problems, key=lambda pair: pair[1].is_absent)

    def _present(self, context: LocalContext, first: Sequence[Package] = ()) -> list[Present]:
        packages = selection.project_packages(context.stack, context.settings)
        return selection.present(packages, context.settings, self._storage, first)

    def _dependencies_wanted(self, context: LocalContext, *, again: bool = False) -> list[Wanted]:
        packages = selection.dependencies(
            context.stack, selection.project_packages(context.stack, context.settings)
        )
        return selection.wanted(packages, context.settings, self._storage, again=again)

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

    async def _entries(self, page: GuidePage, edition: Edition, context: LocalContext) -> list[str]:
        """Only the installed docs of the manual's own version may fill its stubs."""

        def fill(lookup: Lookup) -> list[str]:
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


def _sentence(wanted: Wanted, problem: Problem) -> Message:
    return message("No manual of {release}: {reason}", release=wanted.edition.title, reason=problem.reason)


def _joined(sentences: Sequence[Message]) -> Message | None:
    rest = _joined(sentences[1:]) if sentences[1:] else None
    return message("{first} {rest}", first=sentences[0], rest=rest) if rest else next(iter(sentences), None)
