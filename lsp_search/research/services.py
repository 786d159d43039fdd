"""The long-lived parts that the use cases share."""

import asyncio
from functools import cached_property
from typing import TYPE_CHECKING

from lsp_search.common.cache import Cache
from lsp_search.common.folders import cache_folder
from lsp_search.common.lazy import lazy
from lsp_search.common.settings import Settings
from lsp_search.common.tasks import Tasks
from lsp_search.common.worker import Worker
from lsp_search.guides.source import GuidesSource
from lsp_search.installed.checks.problem import CodeProblem
from lsp_search.installed.source import InstalledSource
from lsp_search.net.http import Http
from lsp_search.ranking.ranker import Ranker
from lsp_search.sources.base import LocalContext, LocalSource
from lsp_search.sources.caller import Caller
from lsp_search.sources.web import WebSources

if TYPE_CHECKING:
    from lsp_search.pages import reader
else:
    reader = lazy("lsp_search.pages.reader")

_SIDE_WORKER_IDLE_S = 120


class Services:
    def __init__(self) -> None:
        self.cache = Cache(cache_folder())
        self.http = Http()
        self.tasks = Tasks()
        self.worker = Worker()  # holds the model
        # Apart, so that a slow page never holds up ranking, nor a summary the next page.
        self.page_worker, self.summary_worker = Worker(_SIDE_WORKER_IDLE_S), Worker(_SIDE_WORKER_IDLE_S)
        self.caller = Caller(self.http, self.cache)
        self.web = WebSources(self.caller, self.cache)
        self.installed = InstalledSource(self.worker)
        self.guides = GuidesSource(self.http, self.cache, self.worker, self.installed)
        self.local: dict[str, LocalSource] = {source.name: source for source in (self.installed, self.guides)}
        self.ranker = Ranker(self.worker, self.cache)

    @cached_property
    def pages(self) -> "reader.Reader":
        return reader.Reader(self.http, self.cache, self.page_worker)

    def local_sources(self, settings: Settings) -> list[LocalSource]:
        return [self.local[name] for name in dict.fromkeys(settings.sources) if name in self.local]

    async def check_code(
        self,
        code: str,
        language: str | None,
        context: LocalContext,
        wait_s: float | None,
        *,
        strict: bool = False,
    ) -> list[CodeProblem]:
        """What the installed versions lack or deprecate, with the replacements that their manuals name."""
        problems = await self.installed.check_code(
            code, language, context, wait_s=wait_s, strict=strict, unsure=True
        )
        return [p for p in await self.guides.name_replacements(problems, context) if p.is_sure]

    async def close(self) -> None:
        await self.tasks.close()
        await asyncio.gather(self.web.close(), *(source.close() for source in self.local.values()))
        workers = self.worker, self.page_worker, self.summary_worker
        await asyncio.gather(self.http.close(), *(worker.close() for worker in workers))
        self.cache.close()
